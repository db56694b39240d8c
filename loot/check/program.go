package check

import (
	"os"
	"slices"
	"sync"
	"weak"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

// Program is a checked script with its imports. It is safe for concurrent use.
type Program struct {
	// Unit is the script's own file: its Path, Tests, Setup and Teardown.
	*Unit
	Project *project.Files
	// Declared are the nodes of the `nodes` sections, those of imports included.
	Declared []Node
	// OnNodes are the nodes that OnNode names, each once.
	OnNodes []Node
	// Mentions are the names written in the script's own file, and in the
	// imported code that it can reach.
	Mentions []Mention
	// Computed are the places at which a name is computed; their Name is empty.
	Computed []Mention
	// UsesDevice is the first place that needs a node, or nil.
	UsesDevice *syntax.Pos

	graph struct {
		sync.Mutex
		weak.Pointer[reach]
	}
}

// Node is a node's name in a script.
type Node struct {
	Name string
	// Label, if set, asks for any free node that has it.
	Label string
	Pos   syntax.Pos
}

// Test is a Test, or a file's program.
type Test struct {
	Name string
	Pos  syntax.Pos
	// Times is 0 unless the test says `N times`.
	Times int
	// Table is nil unless the test says `with row from`.
	Table *Table
	// Matrix has an entry for each `with name in [...]`. The test runs for each combination of their values.
	Matrix []Axis
	// Repeatable means that the test may be started again after a crash.
	Repeatable bool
	Tags       []string
	// Known names the bug for which the test is expected to fail.
	Known string
	// After has the earlier tests that this one builds on, directly or through others.
	After []*Test
	// Milestone names the snapshot that is saved when the test has passed.
	Milestone string
	Func      *code.Func

	isProgram bool
}

// Axis is a parameter of a test, with its values.
type Axis struct {
	Name   string
	Values []builtin.Value
}

// Table is where a test's rows come from.
type Table struct {
	// Path is that of a file which exists.
	Path string
	Pos  syntax.Pos
	// Columns are those that the test's own body names.
	Columns []Mention
}

// Mention is a name that a script expects the world to know.
type Mention struct {
	Kind builtin.Kind
	Name string
	Pos  syntax.Pos
}

// Named returns the mentions of one kind, the first for each name.
func (p *Program) Named(kind builtin.Kind) []Mention {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(p.Mentions), func(m Mention) bool {
		repeated := m.Kind != kind || seen[m.Name]
		seen[m.Name] = seen[m.Name] || m.Kind == kind
		return repeated
	})
}

// Instantiations returns the instantiation sections in the order in which they run.
func (p *Program) Instantiations() (sections []*code.Func) {
	for _, unit := range p.Imports {
		sections = append(sections, unit.Instantiation...)
	}
	return append(sections, p.Instantiation...)
}

// StandingHandlers returns the top-level When statements of each file that has any, those of imports first.
func (p *Program) StandingHandlers() (sections []*code.Func) {
	for _, unit := range append(slices.Clip(p.Imports), p.Unit) {
		if unit.Standing != nil {
			sections = append(sections, unit.Standing)
		}
	}
	return sections
}

// mention returns the name that a call gives as its first String, if that is a constant.
func mention(call *code.Call) (_ Mention, ok bool) {
	declared := call.Func.Builtin
	if declared == nil || declared.Names == "" {
		return Mention{}, false
	}
	name, ok := constants(call)[slices.IndexFunc(call.Func.Params, func(p *code.Param) bool { return p.Type == text })].(string)
	return Mention{declared.Names, name, call.Pos}, ok
}

// link makes the program whose main file is unit.
func link(unit *Unit, files *project.Files) (*Program, Errors) {
	p := &Program{Unit: unit, Project: files}
	var mistakes Errors
	for unit := range unit.written {
		mistakes = append(mistakes, unit.Errors...)
	}
	r := p.reach()
	for _, effects := range r.order {
		if len(effects.Arms) > 0 && p.UsesDevice == nil {
			p.UsesDevice = &effects.Arms[0].Pos
		}
		for _, call := range effects.Calls {
			if found, ok := mention(call); ok {
				p.Mentions = append(p.Mentions, found)
			} else if found.Kind != "" {
				p.Computed = append(p.Computed, found)
			}
			declared := call.Func.Builtin
			if declared != nil && declared.NeedsNode() && p.UsesDevice == nil {
				p.UsesDevice = new(r.blame(effects, call.Pos))
			}
		}
	}
	slices.SortStableFunc(p.Mentions, func(a, b Mention) int { return comparePos(a.Pos, b.Pos) })
	mistakes = slices.Concat(mistakes, p.linkNodes(r), p.compilePatterns())
	if len(mistakes) == 0 {
		mistakes = slices.Concat(p.checkPlaces(r), r.checkDiscards(), p.checkEmptyTests())
	}
	return p, mistakes
}

func (p *Program) checkEmptyTests() (mistakes Errors) {
	for _, test := range p.Tests {
		if len(test.Func.Body) == 0 && len(mistakes) < maxErrors {
			mistakes = append(mistakes, syntax.Errorf(test.Pos, `this test is empty, so it would always pass; give it a step, or Skip("to be written")`))
		}
	}
	return mistakes
}

func (p *Program) linkNodes(r *reach) (mistakes Errors) {
	declared := map[string]Node{}
	var names []string
	for _, unit := range append(slices.Clip(p.Imports), p.Unit) {
		for _, node := range unit.Nodes {
			if first, twice := declared[node.Name]; !twice {
				declared[node.Name], names, p.Declared = node, append(names, node.Name), append(p.Declared, node)
			} else if len(mistakes) < maxErrors {
				mistakes = append(mistakes, syntax.Errorf(node.Pos, "the node %s is already declared at %s", node.Name, first.Pos))
			}
		}
	}
	seen := map[string]bool{}
	for _, effects := range r.order {
		for _, arm := range effects.Arms {
			for _, name := range arm.Nodes {
				if _, known := declared[name.Text]; !known && len(declared) > 0 && len(mistakes) < maxErrors {
					mistakes = append(mistakes, syntax.Errorf(name.Pos, "%s is not among the nodes that the script declares%s", name.Text, suggest.Hint(name.Text, names)))
				}
				if !seen[name.Text] {
					seen[name.Text] = true
					p.OnNodes = append(p.OnNodes, Node{name.Text, declared[name.Text].Label, name.Pos})
				}
			}
		}
	}
	return mistakes
}

// locateTables finds the file and the columns of each test's table.
func (u *Unit) locateTables(files *project.Files) {
	for _, test := range u.Tests {
		table := test.Table
		if table == nil {
			continue
		}
		path, err := files.Locate(table.Path, u.Path)
		if _, statErr := os.Stat(path); err == nil && os.IsNotExist(statErr) {
			err = project.NoFile(path)
		}
		if err != nil {
			u.errorf(table.Pos, "%v", err)
		}
		table.Path = path
		for effects := range within(&test.Func.Effects) {
			for _, call := range effects.Calls {
				if found, ok := mention(call); ok && found.Kind == builtin.ColumnName {
					table.Columns = append(table.Columns, found)
				}
			}
		}
	}
}
