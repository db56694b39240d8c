package replay

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/trace"
)

// secretPause ends a secret: the kernel lets the screen rest for longer after one.
const secretPause = 140 * time.Millisecond

// Machine is a frame.Source, a hid.Device, a power.Switch and a power.Media.
type Machine struct {
	deck *deck
	node string
	wake chan struct{}
	// asked means that a frame is wanted, though the film may not have moved.
	asked atomic.Bool
	// film is used by one Stream at a time.
	film *trace.Film
	// first is the time of the first picture, which may have come just after the test began.
	first    time.Duration
	giveBack func()

	// The deck's lock guards the rest.
	gates         []gate
	hands         trace.Hands
	lastSecretKey time.Time
}

// Stream plays the film.
func (m *Machine) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	d, film := m.deck, m.film
	d.mu.Lock()
	start := max(d.filmTime, m.first)
	d.mu.Unlock()
	film.At(start)

	m.asked.Store(true)
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for film.Err() == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-m.wake:
		case <-alarm.C:
		}
		wanted := m.asked.Swap(false)
		d.mu.Lock()
		captured := time.Now()
		position, limit := d.position()
		next, more := film.Next()
		if more && next < position {
			// Behind: every frame is still shown, as one of them may be a brief prompt.
			position, captured = next, d.moment(next)
			m.Refresh()
		}
		d.mu.Unlock()
		if wanted || more && next <= position {
			shown := *film.At(max(position, start))
			shown.Captured = captured
			deliver(&shown)
		}
		if next, more := film.Next(); more && next <= limit {
			d.mu.Lock()
			alarm.Reset(time.Until(d.moment(next)))
			d.mu.Unlock()
		}
	}
	return film.Err()
}

// Refresh makes the stream deliver the present picture.
func (m *Machine) Refresh() {
	m.asked.Store(true)
	m.rouse()
}

func (m *Machine) rouse() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// Send lets the film go on, if the report does what was recorded next.
func (m *Machine) Send(_ context.Context, report hid.Report) error {
	m.deck.mu.Lock()
	defer m.deck.mu.Unlock()
	for _, act := range m.hands.Acts(report) {
		if report.Kind == hid.Keyboard && m.inSecret() {
			continue
		}
		if err := m.deck.pass(m, act); err != nil {
			return err
		}
	}
	return nil
}

// inSecret reports whether a key belongs to a recorded secret, whatever it is.
func (m *Machine) inSecret() bool {
	if time.Since(m.lastSecretKey) > secretPause && m.deck.pass(m, trace.Act{Name: secret}) != nil {
		return false
	}
	m.lastSecretKey = time.Now()
	return true
}

// Power lets the film go on, if the action was recorded next.
func (m *Machine) Power(_ context.Context, action power.Action) error {
	m.deck.mu.Lock()
	defer m.deck.mu.Unlock()
	return m.deck.pass(m, trace.Act{Name: "power " + string(action)})
}

// Snapshot is as Power.
func (m *Machine) Snapshot(ctx context.Context, action power.SnapshotAction, name string) error {
	return m.Power(ctx, power.Action(action.Of(name)))
}

// Insert does nothing: the film shows what the recorded medium did.
func (*Machine) Insert(context.Context, string) error { return nil }

// Eject does nothing.
func (*Machine) Eject(context.Context) error { return nil }

// Close comes after the last Stream has ended.
func (m *Machine) Close() error {
	m.film.Close()
	m.deck.remove(m)
	m.giveBack()
	return nil
}
