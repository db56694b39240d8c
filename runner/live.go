package runner

import (
	"context"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

// Live is one machine whose tests are not scripts: another program decides each step, and says when a test begins and ends.
// Each test gets evidence of its own. Only one goroutine at a time may use it.
type Live struct {
	// Node stays the same when the machine is opened again.
	Node *builtin.Node
	// At, if it has a File, is where the other program is. It replaces the place of each step.
	At trace.Place
	// Withheld is that of kernel.Options.
	Withheld []string

	options Options
	machine Machine
	test    *session
	// begun is set until the test has ended.
	begun bool
	// tests counts those that have kept evidence.
	tests int
	// watched passes the kernel's news to the test's camera.
	watched switchable
}

// NewLive makes a Live that has no machine yet, and whose first test keeps no evidence.
func NewLive(options Options) *Live {
	l := &Live{Node: &builtin.Node{}, options: options}
	l.Begin("", nil)
	return l
}

// Attach starts to watch a machine, which Detach will close.
func (l *Live) Attach(ctx context.Context, machine Machine) error {
	options, err := KernelOptions(machine.Node)
	if err != nil {
		_ = machine.Rig.Close() // nothing has used it
		return err
	}
	options.Timeout, options.TimeoutScale, options.Observer, options.Redactor = l.options.Timeout, l.options.TimeoutScale, &l.watched, l.options.Redactor
	options.Withheld = l.Withheld
	*l.Node = builtin.Node{Node: kernel.New(ctx, machine.Rig, options), Name: machine.Node.Name, Labels: machine.Node.Labels, Vars: machine.Node.Vars}
	l.machine = machine
	l.enrol()
	return nil
}

// Attached reports whether there is a machine.
func (l *Live) Attached() bool { return l.Node.Node != nil }

// Detach releases all input, and closes the machine.
func (l *Live) Detach() {
	if l.Attached() {
		_ = l.Node.Close() // a rig that broke has said so
		_ = l.machine.Rig.Close()
		l.Node.Node = nil
		l.enrol()
	}
}

// Close detaches the machine, and drops a test that has not ended.
func (l *Live) Close() {
	l.Detach()
	l.drop()
}

// drop stops the writer of a test that will not be judged, as the one between two others is not.
func (l *Live) drop() {
	if l.begun {
		_, _ = l.test.Finish() // it keeps no evidence
	}
	l.begun = false
}

// enrol tells the test under way of the machine.
func (l *Live) enrol() {
	s, name := l.test, l.Node.Name
	if !l.Attached() {
		s.names, s.nodes, s.consoles = nil, nil, nil
		return
	}
	s.names, s.nodes = []string{name}, map[string]*builtin.Node{name: l.Node}
	s.devices[name] = l.machine.Rig
	if log, filmed := l.watched.observer().(*consoleLog); filmed {
		s.consoles = map[string]*consoleLog{name: log}
	}
}

// Environment is what the interpreter needs to run a step of whichever test is under way.
func (l *Live) Environment() interp.Environment {
	env := interp.Environment{Host: l.options.Host(), Nodes: map[string]*builtin.Node{l.Node.Name: l.Node}}
	env.Options = kernel.Options{Timeout: l.options.Timeout, TimeoutScale: l.options.TimeoutScale}
	env.Memory, env.Stuck = l.options.Memory, l.options.Stuck
	env.Print = func(node, line string) { l.test.print(node, line) }
	env.Metric = func(node, name string, value float64, unit string) { l.test.metric(node, name, value, unit) }
	env.Shot = func(node, name string, picture *frame.Frame) { l.test.shot(node, name, picture) }
	env.Attach = func(name, text string) error { return l.test.attach(name, text) }
	env.AttachFiles = func(ctx context.Context, name string, args []string) error {
		return l.test.attachFiles(ctx, name, args)
	}
	env.Operation = func(node string, pos syntax.Pos, text string) func(error) {
		if l.At.File != "" {
			pos = syntax.Pos{Filename: l.At.File, Line: l.At.Line}
		}
		return l.test.step(node, pos, text)
	}
	return env
}

// Begin starts a test, after End. If it has a name and the options a Dir, its evidence goes to a folder there, which is returned.
// sources has the texts of the files that At will name.
func (l *Live) Begin(name string, sources map[string]string) (dir string) {
	l.drop()
	l.begun = true
	options := l.options
	if name != "" && options.Dir != "" {
		l.tests++
		dir = filepath.Join(options.Dir, fmt.Sprintf("%03d-%s", l.tests, slug(options.Redactor.Text(name))))
	} else {
		options.Create, options.NoReport = func(string) (io.WriteCloser, error) { return nowhere{}, nil }, true
	}
	options.Dir = dir
	s := &session{Run: Start(options), script: &Script{sources: sources}, devices: map[string]rig.Devices{}}
	for path, source := range sources {
		s.trace.Add(time.Now(), trace.Entry{Kind: trace.KindSource, Text: path, Data: []byte(source)})
	}
	s.result = trace.Result{Script: l.At.File, Name: s.shown(name), Nodes: []string{l.Node.Name}, Started: time.Now()}
	s.number, l.test = s.begin(s.result), s
	if dir != "" {
		camera := s.trace.Camera(l.Node.Name)
		camera.Begin(s.number)
		s.cameras = []*trace.Camera{camera}
		l.watched.switchTo(&consoleLog{Observer: camera})
	}
	l.enrol()
	return dir
}

// End releases all input, judges a test that came to an outcome, and writes its trace. A test that ended badly gets a report too.
// stack, if there is one, is where it failed. The error tells of evidence that was lost.
func (l *Live) End(ctx context.Context, outcome error, stack []trace.Place) (trace.Result, error) {
	s := l.test
	l.begun = false
	s.judge(ctx, outcome)
	s.keepConsoles()
	l.watched.switchTo(nil)
	for _, camera := range s.cameras {
		camera.Flush()
	}
	if outcome != nil && stack != nil {
		s.result.Stack = nil
		for _, place := range stack {
			place.Source = s.shown(place.Source)
			s.result.Stack = append(s.result.Stack, place)
		}
	}
	result := *s.summary()
	s.finish(s.number, result, newPlace)
	s.options.NoReport = s.options.NoReport || result.Verdict.Status() == status.OK
	_, lost := s.Finish()
	return result, lost
}

// switchable is an observer that can be replaced. It keeps the picture, since a screen at rest sends a newcomer none.
type switchable struct {
	mu     sync.Mutex
	to     kernel.Observer
	mirror frame.Mirror
	latest *frame.Frame
}

func (s *switchable) observer() kernel.Observer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.to
}

func (s *switchable) switchTo(to kernel.Observer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.to = to
	if to != nil && s.latest != nil {
		whole := *s.latest
		whole.Captured, whole.Changed = time.Now(), []image.Rectangle{whole.Bounds()}
		to.Frame(&whole)
	}
}

func (s *switchable) Frame(f *frame.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = s.mirror.Apply(f)
	if s.to != nil {
		s.to.Frame(f)
	}
}

func (s *switchable) Event(e kernel.Event) {
	if to := s.observer(); to != nil {
		to.Event(e)
	}
}
