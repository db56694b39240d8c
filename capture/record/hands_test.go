package record_test

import (
	"image"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/lootrig/lootrig/capture/capturetest" //nolint:revive // the tests read as what a person does
	"github.com/lootrig/lootrig/capture/record"
	firmware "github.com/lootrig/lootrig/firmware/pod"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/simrig"
	"github.com/lootrig/lootrig/link/pod"
	"github.com/lootrig/lootrig/link/pod/wire"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

func relativeOnly(_ *testing.T, m *agenda.Machine) rig.Devices {
	devices := Devices(m)
	devices.Input = fault.Plan{RelativeOnly: true}.Port(m)
	return devices
}

// replaysThrough also checks that the script finds a planted bug, and goes by no position.
func (r recording) replaysThrough(t *testing.T, attach attachment, machine, bug string) {
	t.Helper()
	if len(r.Warnings) > 0 || strings.Contains(r.script, "(Point(") {
		t.Errorf("%+v", r.Summary)
	}
	synctest.Test(t, func(t *testing.T) {
		m := Machine(t, machine)
		result, _ := Run(t, r.Path, attach(t, m), nil)
		r.expect(t, result, m.State())
	})
	if result, _ := r.replay(t, machine+"&bug="+bug); result.Verdict != trace.Failed {
		t.Errorf("%s passed", bug)
	}
}

func TestARelativeMouseIsRecordedBySight(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	behindDongle := func(t *testing.T, m *agenda.Machine) rig.Devices {
		parts, err := simrig.Attach(t.Context(), Devices(m), simrig.Parts{Dongle: dongle.Options{FPS: 10}, RelativePointer: true})
		Must(t, err)
		t.Cleanup(func() { parts.Close() })
		return parts.Devices
	}
	for _, c := range []struct {
		machine, bug string
		attach       attachment
		work         func(*Person)
	}{
		{"hover=on&clock=seconds&lag=40ms", "sort-reversed", relativeOnly, everyGesture},
		{"theme=dark&scale=1.5", "search-wrong-phone", relativeOnly, search},
		{"size=800x600", "search-wrong-phone", behindDongle, search},
	} {
		t.Run(c.machine, func(t *testing.T) {
			r := recordThrough(t, c.machine, c.attach, record.Options{}, func(p *Person) {
				p.Relative = true
				c.work(p)
			})
			r.replaysThrough(t, relativeOnly, c.machine+"&seed=2", c.bug)
		})
	}
}

// cable is a pod's door, through which one host comes.
type cable struct {
	ends chan io.ReadWriteCloser
	cut  func()
}

func (c cable) Accept() (io.ReadWriteCloser, error) {
	if end, open := <-c.ends; open {
		return end, nil
	}
	return nil, net.ErrClosed
}

func (c cable) Close() error {
	c.cut()
	return nil
}

// behindPod is the pod's firmware and the host's driver for it. What is sent to touches comes from the pod's own USB ports.
func behindPod(t *testing.T, devices rig.Devices, touches <-chan hid.Report) rig.Devices {
	options := firmware.Options{Key: wire.NewKey(), Operator: Operator(touches)}
	hostEnd, podEnd := net.Pipe()
	ends := make(chan io.ReadWriteCloser, 1)
	ends <- podEnd
	door := cable{ends, sync.OnceFunc(func() { close(ends) })}
	go func() { _ = firmware.Run(t.Context(), devices, options, door) }() // the host would see it fail
	client, err := pod.Open(t.Context(), hostEnd, options.Key, true)
	Must(t, err)
	t.Cleanup(func() { client.Close(); time.Sleep(time.Minute) })
	return client.Devices()
}

func TestAPodsOwnKeyboardAndMouseAreRecorded(t *testing.T) {
	t.Setenv("PASSWORD", agenda.Password)
	for name, attach := range map[string]attachment{"positions": func(_ *testing.T, m *agenda.Machine) rig.Devices { return Devices(m) }, "movement only": relativeOnly} {
		t.Run(name, func(t *testing.T) {
			if name == "positions" {
				skipIfShort(t)
			}
			var touches chan hid.Report
			withPod := func(t *testing.T, m *agenda.Machine) rig.Devices {
				touches = make(chan hid.Report)
				return behindPod(t, attach(t, m), touches)
			}
			r := recordThrough(t, "hover=on&lag=40ms", withPod, record.Options{}, func(p *Person) {
				p.Relative, p.Hands = true, func(report hid.Report) { touches <- report }
				search(p)
				p.Drag("agenda/title", image.Pt(40, -30))
				p.Press("Ctrl+L")
				p.Type("Quentin\t" + agenda.Password)
				p.Click("sign-in/ok")
			})
			if r.has(t, `Type("Smith")`, `Type("Quentin`, `Secret("PASSWORD")`, "Mouse.Drag("); strings.Contains(r.script, agenda.Password) {
				t.Error("the password was written down")
			}
			r.replaysThrough(t, withPod, "seed=2", "search-wrong-phone")
		})
	}
}
