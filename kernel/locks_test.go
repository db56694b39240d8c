package kernel_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	hardware "github.com/lootrig/lootrig/rig"
)

// typist is a machine that keeps what is typed, and is slow to set its lamps.
type typist struct {
	*hid.Decoder
	lamps hid.Lamps
	stuck bool
	text  string
}

func (*typist) Close() error { return nil }

func (m *typist) Send(_ context.Context, report hid.Report) error {
	for _, press := range m.Feed(report) {
		m.text += press.Text
		if lit := m.LEDs; !m.stuck {
			time.AfterFunc(600*ms, func() { m.lamps.Set(lit) })
		}
	}
	return nil
}

func TestLocksDoNotChangeWhatIsTyped(t *testing.T) {
	for name, c := range map[string]struct {
		lit     hid.LEDs
		stuck   bool
		presses []string
		want    string
		status  status.Code
	}{
		"Caps Lock left on":             {lit: hid.CapsLock, want: "Ab"},
		"Caps Lock just pressed":        {presses: []string{"CapsLock", "c"}, want: "CAb"},
		"Caps Lock just turned off":     {lit: hid.CapsLock, presses: []string{"CapsLock"}, want: "Ab"},
		"Caps Lock pressed twice":       {presses: []string{"CapsLock", "CapsLock"}, want: "Ab"},
		"Caps Lock stuck":               {lit: hid.CapsLock, stuck: true, status: status.Failed},
		"Num Lock left off":             {presses: []string{"Numpad7", "Numpad1"}, want: "71Ab"},
		"Num Lock turned off by a test": {lit: hid.NumLock, presses: []string{"NumLock", "Numpad7"}, want: "Ab"},
	} {
		synctest.Test(t, func(t *testing.T) {
			us, _ := hid.LayoutNamed("us")
			machine := &typist{Decoder: hid.NewDecoder(us), stuck: c.stuck}
			machine.LEDs = c.lit
			machine.lamps.Set(c.lit)
			watch := func(ctx context.Context, changed func(hid.LEDs)) error { return machine.lamps.Watch(ctx, nil, changed) }
			node := kernel.New(t.Context(), hardware.Devices{Input: machine, Lamps: watch}, kernel.Options{})
			defer node.Close()
			for _, keys := range c.presses {
				if _, err := node.Keyboard.Press(t.Context(), keys); err != nil {
					t.Fatal(name, err)
				}
			}
			if _, err := node.Keyboard.Type(t.Context(), "Ab"); machine.text != c.want || status.Of(err) != c.status {
				t.Errorf("%s: typed %q, %v", name, machine.text, err)
			}
		})
	}
}
