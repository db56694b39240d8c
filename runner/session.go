package runner

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

// Machine is a node with its devices open.
type Machine struct {
	Node configs.Node
	Rig  rig.Devices
}

// session is one script on its machines.
type session struct {
	*Run
	script *Script
	// names are the lab's names of the nodes, sorted; nodes and cameras go by them.
	names       []string
	nodes       map[string]*builtin.Node
	devices     map[string]rig.Devices
	consoles    map[string]*consoleLog
	cameras     []*trace.Camera
	interpreter *interp.Interpreter
	// roles gives the lab's name for each of the script's.
	roles map[string]string
	// followsByTest means that the script names too many patterns to follow them all.
	followsByTest bool
	// planned is kept through a test's rounds.
	planned struct {
		test    *check.Test
		actions []check.Action
	}

	// tried is by a case's Index, and broken is set once a rig has broken.
	tried  map[int]tried
	broken bool

	// result and number are those of the case under way.
	resultMu sync.Mutex
	result   trace.Result
	number   int
	// printed is the bytes in its Output.
	printed int
}

func (r *Run) newSession(ctx context.Context, script *Script, machines map[string]Machine) (*session, error) {
	s := &session{Run: r, script: script, tried: map[int]tried{}, roles: map[string]string{}, nodes: map[string]*builtin.Node{}, devices: map[string]rig.Devices{}, consoles: map[string]*consoleLog{}}
	s.followsByTest = !kernel.WorthFollowing(script.Program.PatternCount())
	env := interp.Environment{Host: r.options.Host(), Nodes: map[string]*builtin.Node{}, Operation: s.step, Memory: r.options.Memory, Stuck: r.options.Stuck}
	env.Options = kernel.Options{Timeout: r.options.Timeout, TimeoutScale: r.options.TimeoutScale}
	if find := r.options.Pattern; find != nil {
		env.Pattern = func(name, path string, labels []string) (*patterns.Pattern, error) {
			return find(script.Program.Project, name, path, labels)
		}
	}
	env.Print, env.Metric, env.Shot, env.Attach, env.AttachFiles = s.print, s.metric, s.shot, s.attach, s.attachFiles
	for path, source := range script.sources {
		if r.first(path) {
			r.trace.Add(time.Now(), trace.Entry{Kind: trace.KindSource, Text: path, Data: []byte(source)})
		}
	}
	for role, machine := range machines {
		options, err := KernelOptions(machine.Node)
		if err != nil {
			s.close()
			return nil, err
		}
		name := machine.Node.Name
		s.roles[role] = name
		camera := r.trace.Camera(name)
		s.consoles[name] = &consoleLog{Observer: camera}
		options.Timeout, options.TimeoutScale, options.Observer, options.Redactor = r.options.Timeout, r.options.TimeoutScale, s.consoles[name], r.options.Redactor
		node := &builtin.Node{Node: kernel.New(ctx, machine.Rig, options), Name: name, Labels: machine.Node.Labels, Vars: machine.Node.Vars}
		if !s.followsByTest {
			node.Screen.Follow(script.Program.Patterns(node.Labels)...)
		}
		env.Nodes[role], s.nodes[name], s.devices[name], s.cameras = node, node, machine.Rig, append(s.cameras, camera)
	}
	s.names = slices.Sorted(maps.Keys(s.nodes))
	s.interpreter = interp.New(script.Program, env)
	return s, nil
}

func (s *session) close() {
	for _, node := range s.nodes {
		_ = node.Close() // each case has already released its keys, or said why not
	}
	for _, camera := range s.cameras {
		camera.Flush()
	}
}

// follow has the nodes search for the patterns that a test can ask about.
func (s *session) follow(test *check.Test) {
	if s.followsByTest {
		for _, node := range s.nodes {
			node.Screen.FollowOnly(s.script.Program.PatternsOf(test, node.Labels)...)
		}
	}
}

func (s *session) step(node string, pos syntax.Pos, text string) func(error) {
	at := placeOf(pos)
	s.note(trace.Entry{Kind: trace.KindStep, Node: node, Text: text, Place: at}, func(*trace.Result) {})
	if s.options.Step != nil {
		s.options.Step(node, at, s.options.Redactor.Text(text))
	}
	return func(err error) {
		end := trace.Entry{Kind: trace.KindDone, Node: node}
		if err != nil {
			end.Kind, end.Place = trace.KindUndone, at
		}
		s.note(end, func(*trace.Result) {})
	}
}

// plan records the actions that a test cannot pass without.
func (s *session) plan(test *check.Test) {
	if s.planned.test != test {
		s.planned.test, s.planned.actions = test, s.script.Program.Plan(test)
	}
	for _, action := range s.planned.actions {
		node := s.roles[action.Node]
		if action.Node == "" && len(s.names) == 1 {
			node = s.names[0]
		}
		if action.Certain {
			s.trace.Add(s.result.Started, trace.Entry{Kind: trace.KindPlan, Test: s.number, Node: node, Place: placeOf(action.Pos)})
		}
	}
}

func (s *session) shot(node, name string, picture *frame.Frame) {
	if name == "" {
		name = "shot"
	}
	s.keepPicture(node, name, frame.ToRGBA(picture.Picture, picture.Bounds()))
}

func placeOf(pos syntax.Pos) trace.Place {
	return trace.Place{File: pos.Filename, Line: pos.Line, Column: pos.Column}
}

// KernelOptions are the settings of the kernel that come from a node's lab file entry.
func KernelOptions(node configs.Node) (kernel.Options, error) {
	layout, pace, err := rig.Keyboard(node)
	return kernel.Options{Layout: layout, Pace: pace}, err
}
