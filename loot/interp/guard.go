package interp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// guards are the handlers that last to the end of a test: those of Setup, and those at the top level of a file.
// The turn guards them.
type guards struct {
	// main is the test's own strand.
	main *strand
	// stop ends the test with the failure of a guard that no strand was there to meet.
	stop  context.CancelCauseFunc
	posts []*post
}

// post is the guards of one node.
type post struct {
	node     *builtin.Node
	pos      syntax.Pos
	handlers []*kernel.Handler
	// leave and left are those of the goroutine that runs the handlers while no strand is on the node, or nil.
	leave, left chan struct{}
}

func (g *guards) postOf(node *builtin.Node) *post {
	for _, p := range g.posts {
		if p.node == node {
			return p
		}
	}
	return nil
}

// armGuard arms a handler on the strand's node until the test ends.
func (s *strand) armGuard(when *code.When, rank rank) (err error) {
	g, p := s.guards, s.guards.postOf(s.node)
	if p == nil {
		p = &post{node: s.node, pos: when.Pos}
		g.posts = append(g.posts, p)
	}
	p.handlers, err = s.arm(p.handlers, when, rank)
	return err
}

// armStanding arms the top-level handlers of the script and its imports on each node.
func (g *guards) armStanding() error {
	// A handler that ran during Setup must not end the test's first Time.Await.
	for _, p := range g.posts {
		p.node.Time.ForgetRuns()
	}
	main := g.main
	nodes := []*builtin.Node{main.node}
	if len(main.env.Nodes) > 1 {
		nodes = nil
		for _, name := range slices.Sorted(maps.Keys(main.env.Nodes)) {
			nodes = append(nodes, main.env.Nodes[name])
		}
	}
	for _, section := range main.program.StandingHandlers() {
		for _, node := range nodes {
			if err := g.armSection(section, node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *guards) armSection(section *code.Func, node *builtin.Node) error {
	g.vacate(node)
	defer g.watch(node)
	s := g.main.on(node)
	s.frame = newFrame(section, nil)
	return s.top(section.Pos, func() error {
		for _, stmt := range section.Body {
			if err := s.armGuard(stmt.(*code.When), standing); err != nil {
				return err
			}
		}
		return nil
	})
}

// on returns a new strand, at the same place but on a node.
func (s *strand) on(node *builtin.Node) *strand {
	return &strand{Interpreter: s.Interpreter, ctx: s.ctx, round: s.round, node: node, nowhere: s.nowhere && node == s.node, frame: s.frame}
}

// watch starts to run a node's guards, now that no strand is on it. g may be nil.
func (g *guards) watch(node *builtin.Node) {
	if g == nil || node == g.main.node {
		return
	}
	p := g.postOf(node)
	if p == nil || p.left != nil {
		return
	}
	leave, left, s := make(chan struct{}), make(chan struct{}), g.main.on(node)
	p.leave, p.left, s.frame = leave, left, newFrame(&code.Func{Decl: code.Decl{Name: "When"}}, nil)
	go func() {
		defer close(left)
		s.take()
		defer s.give()
		if err := s.top(p.pos, func() error { return s.aside(func() error { return node.Block(s.ctx, leave) }) }); err != nil {
			g.stop(s.fail(p.pos, err))
		}
	}()
}

// vacate ends watch, so that a strand can use the node. A handler that is running ends first. g may be nil.
func (g *guards) vacate(node *builtin.Node) {
	if g == nil {
		return
	}
	if p := g.postOf(node); p != nil && p.left != nil {
		left := p.left
		close(p.leave)
		p.leave, p.left = nil, nil
		_ = g.main.aside(func() error { <-left; return nil })
	}
}

// end disarms the guards of a test that ended with outcome, and returns its final one.
func (g *guards) end(outcome error) error {
	for _, p := range g.posts {
		if outcome != nil {
			g.stop(outcome)
		}
		g.vacate(p.node)
		outcome = g.main.on(p.node).disarm(p.pos, p.handlers, outcome)
	}
	// A guard's failure is why the strands were cancelled, whatever they made of that.
	if failure, ok := errors.AsType[*Error](context.Cause(g.main.ctx)); ok {
		return failure
	}
	return outcome
}
