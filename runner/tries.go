package runner

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/loot/table"
	"github.com/lootrig/lootrig/trace"
)

// tried is what has become of a case in its session.
type tried struct {
	verdict trace.Verdict
	// place is that of its result among the run's, which a later try replaces.
	place int
	// failure is its first, if it had one.
	failure *trace.Result
}

// settle gives a case its last verdict. A retry has the nodes and the variables of the failure, and follows
// the tests that the case builds on: alone and afresh, a test could pass that is sure to fail in its place.
// The error is that of Options.Before.
func (s *session) settle(ctx context.Context, c Case) error {
	err := s.try(ctx, c)
	for range s.options.Retries {
		if err != nil || s.tried[c.Index].verdict != trace.Failed || c.Test.Known != "" {
			break
		}
		for _, again := range append(s.prerequisites(c), c) {
			if err != nil || ctx.Err() != nil || s.broken || s.unmet(again) != nil {
				return err
			}
			err = s.try(ctx, again)
		}
	}
	return err
}

func (s *session) try(ctx context.Context, c Case) error {
	past, again := s.tried[c.Index]
	if s.options.Before != nil {
		if err := s.options.Before(Started{s.script, c, s.names, again}); err != nil {
			return err
		}
	}
	result := s.run(ctx, c)
	if !again {
		past.place = newPlace
	}
	if result.Verdict == trace.Failed && past.failure == nil && s.options.Retries > 0 {
		past.failure = &result
	}
	past.verdict, past.place = result.Verdict, s.finish(s.number, result, past.place)
	s.tried[c.Index], s.broken = past, result.Verdict == trace.Broken
	return nil
}

// prerequisites lists the cases that c builds on, in order.
func (s *session) prerequisites(c Case) (cases []Case) {
	if len(c.Test.After) == 0 {
		return nil
	}
	for _, earlier := range s.script.Cases {
		if earlier.Test == c.Test {
			break
		}
		// A milestone stands for all the tests up to its own.
		covered := func(test *check.Test) bool { return earlier.Resume && test.Pos.Offset < earlier.Test.Pos.Offset }
		if slices.Contains(c.Test.After, earlier.Test) || slices.ContainsFunc(c.Test.After, covered) {
			cases = append(cases, earlier)
		}
	}
	return cases
}

// unmet returns the verdict and message of a case that builds on one that has not passed, or nil.
func (s *session) unmet(c Case) *trace.Result {
	needed := s.prerequisites(c)
	if first := s.script.Cases[0]; first.Resume && !c.Resume {
		needed = append(needed, first)
	}
	for _, earlier := range needed {
		switch past, ran := s.tried[earlier.Index]; {
		case !ran || past.verdict == trace.Interrupted:
			return &trace.Result{Verdict: trace.Interrupted, Message: fmt.Sprintf("not run: its script was cut off since %q, which it builds on", earlier.Name)}
		case past.verdict != trace.Passed:
			return &trace.Result{Verdict: trace.Skipped, Message: fmt.Sprintf("skipped: it builds on %q, which did not pass", earlier.Name)}
		}
	}
	return nil
}

// weigh amends the verdict on a body that ended with err, by the test's known bug and its earlier tries.
func (s *session) weigh(ctx context.Context, c Case, err error) {
	r, bug, first := &s.result, s.shown(c.Test.Known), s.tried[c.Index].failure
	switch {
	case bug != "" && r.Verdict == trace.Passed:
		r.Verdict, r.Message = trace.Failed, fmt.Sprintf("it passed, but is marked as the known failure %s; if that is mended, take the mark off", bug)
	case bug != "" && r.Verdict == trace.Failed && ctx.Err() == nil && interp.OwnFailure(err):
		r.Verdict, r.Known, r.Message = trace.Skipped, bug, fmt.Sprintf("known failure %s: %s", bug, r.Message)
	case first != nil && r.Verdict == trace.Passed:
		r.Flaky, r.Message, r.Stack = true, first.Message, first.Stack
	case first != nil && r.Verdict == trace.Skipped:
		r.Verdict, r.Message = trace.Failed, fmt.Sprintf("failed (%s), then skipped its retry: %s", first.Message, r.Message)
	}
}

// ResultOf is a case's result before it has a verdict.
func (w World) ResultOf(script *Script, c Case, nodes []string) trace.Result {
	result := trace.Result{Script: script.Path(), Index: c.Index, Name: w.Redactor.Text(c.Name), Tags: c.Test.Tags, Nodes: nodes, Started: time.Now()}
	if row, ok := c.Row.(table.Row); ok {
		result.Row = fmt.Sprintf("%s:%d", filepath.Base(c.Test.Table.Path), row.Line)
	}
	return result
}
