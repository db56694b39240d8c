// Package capturetest has a person who works the simulated machine, and replays
// what was recorded of that. It is quick under the fake clock of testing/synctest.
package capturetest

import (
	"context"
	"image"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Machine is a simulated machine with those options, which ends with the test.
func Machine(t testing.TB, options string) *agenda.Machine {
	machine, err := agenda.New("pc", options)
	Must(t, err)
	t.Cleanup(func() { machine.Close() })
	return machine
}

// Devices are those of a simulated machine.
func Devices(machine *agenda.Machine) rig.Devices {
	return machine.Devices()
}

// Person works a machine at a human pace: a hand that travels, and a look at each result.
type Person struct {
	*agenda.Machine
	// Look is the pause after each action.
	Look time.Duration
	// Hasty is a program in the person's place, whose pointer jumps and whose keys race.
	Hasty bool
	// Relative is a mouse that reports only its movement.
	Relative bool
	// Hands takes the person's input.
	Hands func(hid.Report)

	t      testing.TB
	sent   image.Point
	layout *hid.Layout
	at     image.Point
	on     string
}

// NewPerson sits a person before a machine.
func NewPerson(t testing.TB, machine *agenda.Machine, hands func(hid.Report)) *Person {
	us, _ := hid.LayoutNamed("us")
	at := machine.State().Pointer
	return &Person{Machine: machine, Look: 1200 * time.Millisecond, Hands: hands, t: t, layout: us, at: at, sent: at}
}

// Operator is a pod's own keyboard and mouse, which make the reports of a channel.
func Operator(touches <-chan hid.Report) func(context.Context, func(hid.Report)) error {
	return func(ctx context.Context, deliver func(hid.Report)) error {
		for {
			select {
			case report := <-touches:
				deliver(report)
			case <-ctx.Done():
				return nil
			}
		}
	}
}

// Record has a person work a machine through devices, and saves that as a script in dir.
func Record(t testing.TB, dir string, machine *agenda.Machine, devices rig.Devices, options record.Options, work func(*Person)) record.Summary {
	options.Lag = devices.VideoLag()
	recorder := record.New(options)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = recorder.Video(devices.Video).Stream(ctx, func(*frame.Frame) {}) })
	running.Go(func() { recorder.WatchOperator(ctx, devices) })
	p := NewPerson(t, machine, func(report hid.Report) { Must(t, recorder.Input(devices.Input).Send(t.Context(), report)) })
	time.Sleep(p.Look)
	work(p)
	stop()
	running.Wait()
	summary, err := recorder.Save(t.Context(), filepath.Join(dir, "session.loot"))
	Must(t, err)
	return summary
}

func (p *Person) send(report hid.Report, pause time.Duration) {
	if p.Hands(report); p.Hasty && pause != p.Look {
		pause = 5 * time.Millisecond
	}
	time.Sleep(pause)
}

func (p *Person) point(buttons hid.Buttons, wheel int8, pause time.Duration) {
	if by := p.at.Sub(p.sent); p.Relative {
		p.sent = p.at
		p.send(hid.Report{Kind: hid.RelativePointer, X: int16(by.X), Y: int16(by.Y), Buttons: buttons, Wheel: wheel}, pause)
		return
	}
	size := p.Screenshot().Rect.Max
	p.send(hid.Report{Kind: hid.AbsolutePointer, X: hid.ToAbsolute(p.at.X, size.X), Y: hid.ToAbsolute(p.at.Y, size.Y), Buttons: buttons, Wheel: wheel}, pause)
}

func (p *Person) travel(to image.Point, buttons hid.Buttons) {
	const steps = 10
	if p.Hasty {
		p.at = to
		p.point(buttons, 0, 0)
		return
	}
	for i, from := 1, p.at; i <= steps; i++ {
		p.at = from.Add(to.Sub(from).Mul(i).Div(steps))
		p.point(buttons, 0, 40*time.Millisecond)
	}
	time.Sleep(250 * time.Millisecond)
}

// Hover moves the pointer onto a part of the screen, a little off its middle.
func (p *Person) Hover(name string) {
	area := p.Locate(name)
	if area.Empty() {
		p.t.Fatalf("%s is not on the screen", name)
	}
	if p.Relative {
		// The person nudges the mouse, to see where its pointer is.
		p.at.X++
		p.point(0, 0, 200*time.Millisecond)
		p.at = p.State().Pointer
		p.sent = p.at
	}
	if strings.HasPrefix(p.on, "agenda/menu/") {
		p.at.Y += 20 // or the way to an item would cross the next menu's title
		p.point(0, 0, 40*time.Millisecond)
	}
	p.travel(area.Min.Add(area.Max).Div(2).Add(image.Pt(2, 1)), 0)
	p.on = name
}

// Click clicks each part in turn.
func (p *Person) Click(names ...string) {
	for _, name := range names {
		p.ClickWith(hid.LeftButton, 1, name)
	}
}

// ClickWith clicks a part with any button, any number of times.
func (p *Person) ClickWith(buttons hid.Buttons, times int, name string) {
	p.Hover(name)
	for range times {
		p.point(buttons, 0, 70*time.Millisecond)
		p.point(0, 0, 70*time.Millisecond)
	}
	time.Sleep(p.Look)
}

// ClickHere clicks without moving.
func (p *Person) ClickHere() {
	p.point(hid.LeftButton, 0, 70*time.Millisecond)
	p.point(0, 0, p.Look)
}

// Drag moves a part by a distance.
func (p *Person) Drag(name string, by image.Point) {
	p.Hover(name)
	p.point(hid.LeftButton, 0, 100*time.Millisecond)
	p.travel(p.at.Add(by), hid.LeftButton)
	p.point(0, 0, p.Look)
}

// ScrollDown turns the wheel over a part.
func (p *Person) ScrollDown(name string, notches int) {
	p.Hover(name)
	for range notches {
		p.point(0, -1, 120*time.Millisecond)
	}
	time.Sleep(p.Look)
}

func (p *Person) tap(chord hid.Chord) {
	p.send(hid.Report{Modifiers: chord.Modifiers, Keys: [6]hid.Key{chord.Keys[0]}}, 70*time.Millisecond)
	p.send(hid.Report{}, 130*time.Millisecond)
}

// Press presses chords one after another, and then looks.
func (p *Person) Press(chords ...string) {
	for _, text := range chords {
		chord, err := p.layout.ParseChord(text)
		Must(p.t, err)
		p.tap(chord)
	}
	time.Sleep(p.Look)
}

// Type types text, in which \b is Backspace.
func (p *Person) Type(text string) {
	for _, r := range text {
		chords, _ := p.layout.Chords(r)
		if r == '\b' {
			chords = []hid.Chord{{Keys: []hid.Key{hid.KeyBackspace}}}
		}
		p.tap(chords[0])
	}
	time.Sleep(p.Look)
}

// Run runs a script on devices, with its evidence in a new folder. change may alter the options.
func Run(t testing.TB, path string, devices rig.Devices, change func(*runner.Options)) (result trace.Result, dir string) {
	t.Helper()
	scripts, err := runner.Load("", path)
	Must(t, err)
	options := runner.Options{Timeout: 10 * time.Second, TimeoutScale: 1, Dir: t.TempDir(), NoReport: true}
	options.World = runner.World{Lab: &configs.Lab{}, Local: true, Redactor: &redact.Redactor{}}
	if change != nil {
		change(&options)
	}
	run := runner.Start(options)
	machine := runner.Machine{Node: configs.Node{Name: "pc"}, Rig: devices}
	results, err := run.Script(t.Context(), scripts[0], scripts[0].Cases, map[string]runner.Machine{"pc": machine})
	Must(t, err)
	_, err = run.Finish()
	Must(t, err)
	return results[0], options.Dir
}

// Tour is a session of thirty steps through the address book's menus and dialogs.
func Tour(p *Person) {
	p.Click("agenda/menu/view", "item/find")
	p.Type("Mark\tSmith")
	p.Click("search/find", "found/ok")
	p.Click("agenda/menu/edit", "item/new")
	p.Type("Zoe\tAbbot")
	p.Click("new/save")
	p.Click("agenda/menu/help", "item/about", "about/ok")
	p.Click("agenda/menu/tools", "item/options", "options/ages", "options/ok")
	p.Click("agenda/menu/file", "item/open", "open/cancel")
	p.Press("Ctrl+F")
	p.Type("Nobody\tAtAll\n")
	p.Press("Esc")
	p.Click("agenda/menu/tools", "item/send", "send/text")
	p.Type("Hello there")
	p.Click("send/cancel")
	p.Click("agenda/list/Tara Quinn")
	p.Press("F1")
	p.Press("Esc")
}
