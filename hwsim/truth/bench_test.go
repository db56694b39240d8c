// Package truth_test holds the answers of LOOT scripts, through each driver, against what a simulated machine really showed.
package truth_test

import (
	"cmp"
	"context"
	"image"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/simrig"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
)

const timeout = 6 * time.Second

var (
	small, large = image.Pt(320, 240), image.Pt(400, 304)
	links        = map[string]*simrig.Parts{
		"direct": nil, "VNC": {VNC: true}, "MJPEG": {}, "PiKVM": {PiKVM: true}, "NanoKVM": {NanoKVM: true},
		"Comet": {PiKVM: true, Comet: true}, "JetKVM": {JetKVM: true},
		"pod": {Pod: true}, "pod without pixels": {Pod: true, NoPixels: true},
		"V4L2 bridge": {V4L2: true, Dongle: dongle.Options{Bridge: true}}, "V4L2 dongle": {V4L2: true, Dongle: dongle.Options{Size: small}},
	}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// button stands in one of a grid of two columns, by its place in reading order.
func button(label string, slot int) awkward.Button {
	return awkward.Button{Label: label, Area: image.Rect(0, 0, 96, 28).Add(image.Pt(32+slot%2*144, 32+slot/2*64)), Fill: 0x2060c0, Ink: 0xffffff}
}

func showing(buttons ...awkward.Button) awkward.Scene {
	return awkward.Scene{Size: small, Ground: 0x304038, Buttons: buttons}
}

// pictures has the pattern of each label.
var pictures sync.Map

func picture(label, _ string, _ []string) (*patterns.Pattern, error) {
	known, ok := pictures.Load(label)
	if !ok {
		made, err := patterns.New(label, button(label, 0).Picture())
		if err != nil {
			return nil, err
		}
		known, _ = pictures.LoadOrStore(label, made)
	}
	return known.(*patterns.Pattern), nil
}

func load(t *testing.T, source string) *runner.Script {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.loot")
	must(t, os.WriteFile(path, []byte(source), 0o600))
	scripts, err := runner.Load("", path)
	if err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return scripts[0]
}

// bench is a machine behind a link. It is the kernel's observer, so that it can hold up the video as a busy host does.
type bench struct {
	*awkward.Machine
	t     *testing.T
	node  *kernel.Node
	host  builtin.Host
	reset func()

	mu        sync.Mutex
	busyUntil time.Time
}

func attach(t *testing.T, machine *awkward.Machine, link *simrig.Parts, change func(*simrig.Parts)) (*bench, error) {
	b := &bench{Machine: machine, t: t, host: builtin.Host{Pattern: picture}}
	devices := rig.Devices{Video: machine, Input: machine}
	if link != nil {
		parts := *link
		change(&parts)
		attached, err := simrig.Attach(t.Context(), devices, parts)
		if err != nil {
			return nil, err
		}
		t.Cleanup(func() { attached.Close() })
		devices = attached.Devices
	}
	devices.Power = b
	b.node = kernel.New(t.Context(), devices, kernel.Options{Timeout: timeout, Observer: b})
	t.Cleanup(func() { b.node.Close() })
	return b, nil
}

func (b *bench) Power(context.Context, power.Action) error {
	b.reset()
	return nil
}

func (b *bench) Event(kernel.Event) {}

func (b *bench) Frame(*frame.Frame) {
	b.mu.Lock()
	until := b.busyUntil
	b.mu.Unlock()
	fault.Sleep(b.t.Context().Done(), time.Until(until))
}

func (b *bench) overload(d time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.busyUntil = time.Now().Add(d)
}

func (b *bench) after(d time.Duration, do func()) {
	timer := time.AfterFunc(d, do)
	b.t.Cleanup(func() { timer.Stop() })
}

// run runs one test of a script. As for the runner, a rig that has broken spoils a pass.
func (b *bench) run(script *runner.Script, index int) error {
	env := interp.Environment{Host: b.host, Nodes: map[string]*builtin.Node{"pc": {Node: b.node, Name: "pc"}}, Options: kernel.Options{Timeout: timeout}}
	err := interp.New(script.Program, env).Test(b.t.Context(), script.Cases[index].Case)
	return cmp.Or(b.node.Release(), b.node.Err(), err)
}
