package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/trace"
)

// run takes one case through its whole life. When the body has stopped, input is
// released, the verdict and pictures are saved, and only then does Teardown run.
func (s *session) run(ctx context.Context, c Case) trace.Result {
	s.result = s.options.ResultOf(s.script, c, s.names)
	s.number, s.printed = s.begin(s.result), 0
	for _, camera := range s.cameras {
		camera.Begin(s.number)
	}
	if unmet := s.unmet(c); unmet != nil {
		s.result.Verdict, s.result.Message = unmet.Verdict, s.shown(unmet.Message)
	} else if fault := s.play(ctx, c); fault != nil {
		s.describe(fault)
		s.result.Verdict = trace.Broken // so the session ends, and closing it releases all input
	}
	s.keepConsoles()
	return *s.summary()
}

// play runs a case and its Teardown. The error is a panic.
func (s *session) play(ctx context.Context, c Case) (fault error) {
	defer status.Recover(&fault)
	if c.Resume {
		s.judge(ctx, s.milestone(ctx, power.Load, c))
		return nil
	}
	s.plan(c.Test)
	s.follow(c.Test)
	err := s.interpreter.Test(ctx, c.Case)
	s.judge(ctx, err)
	s.weigh(ctx, c, err)
	if s.result.Verdict != trace.Broken && s.script.Program.Teardown != nil {
		// Should Teardown kill the process, the trace still has the verdict.
		s.trace.Add(time.Now(), trace.Entry{Kind: trace.KindResult, Test: s.number, Result: s.summary()})
		if s.options.Judged != nil {
			s.options.Judged(s.result)
		}
		s.tearDown(ctx, c)
	}
	if c.Test.Milestone != "" && s.result.Verdict == trace.Passed {
		s.judge(ctx, s.milestone(ctx, power.Save, c))
	}
	return nil
}

func (s *session) summary() *trace.Result {
	for _, node := range s.nodes {
		counts := node.TakeCounts()
		s.result.SkippedFrames += counts.SkippedFrames
		s.result.DroppedInputs += counts.DroppedInputs
	}
	s.result.Duration = time.Since(s.result.Started)
	return &s.result
}

func (s *session) tearDown(ctx context.Context, c Case) {
	limit := time.Duration(float64(cmp.Or(s.options.TeardownLimit, DefaultTeardownLimit)) * cmp.Or(s.options.TimeoutScale, 1))
	own, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	go func() {
		overdue := time.After(limit)
		for cancelled := ctx.Done(); own.Err() == nil; {
			select {
			case <-own.Done():
			case <-overdue:
				cancel(status.Failed.Errorf("Teardown did not end in %v", limit))
			case <-s.options.Abort:
				cancel(status.Interrupted.Errorf("interrupted again"))
			case <-cancelled:
				if cancelled = nil; status.Of(context.Cause(ctx)) == status.Broken {
					cancel(context.Cause(ctx))
				}
			}
		}
	}()
	verdict := string(s.result.Verdict)
	if s.result.Known != "" {
		verdict = "known"
	}
	err := s.interpreter.Teardown(own, c.Case, verdict)
	if errors.Is(err, builtin.ErrSkip) {
		err = nil
	}
	broken, rigErr := s.release(err)
	if err = cmp.Or(rigErr, err); err == nil {
		return
	}
	message := s.shown(err.Error())
	if s.result.Verdict.Status() == status.OK {
		s.fail(err, broken)
		s.result.Message = "in Teardown: " + s.result.Message
	} else if broken != "" {
		// The failure keeps its message, but the rig cannot go on.
		s.result.Verdict, s.result.Node = trace.Broken, broken
	}
	s.result.Teardown = message
}

// judge releases all input, and gives the verdict on a body that ended with err.
func (s *session) judge(ctx context.Context, err error) {
	broken, rigErr := s.release(err)
	if placed, ok := errors.AsType[*interp.Error](err); ok && rigErr != nil {
		placed.Err = rigErr
	} else if rigErr != nil {
		err = rigErr
	}
	switch {
	case err == nil:
		s.result.Verdict = trace.Passed
	case errors.Is(err, builtin.ErrSkip):
		s.describe(err)
		s.result.Verdict = trace.Skipped
	case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)):
		s.fail(status.Interrupted.Mark(err), broken)
	default:
		s.fail(err, broken)
	}
}

// release lets go of all input, and finds out whether a node's rig has broken.
// A test that failed over a dying link is no failure of the machine.
func (s *session) release(outcome error) (node string, err error) {
	const slowestCheck = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), slowestCheck)
	defer cancel()
	for _, name := range s.names {
		broken := cmp.Or(s.nodes[name].Release(), s.nodes[name].Err())
		if check := s.devices[name].Check; check != nil && broken == nil && status.Of(outcome) == status.Failed {
			broken = status.Broken.Mark(check(ctx))
		}
		if broken != nil && err == nil {
			node, err = name, broken
		}
	}
	return node, err
}

var verdicts = map[status.Code]trace.Verdict{
	status.Failed:      trace.Failed,
	status.Wrong:       trace.Wrong,
	status.Broken:      trace.Broken,
	status.Interrupted: trace.Interrupted,
}

// VerdictOf is the verdict on a case that err stopped.
func VerdictOf(err error) trace.Verdict { return verdicts[status.Of(err)] }

// fail records why the case ended badly. broken names the node whose rig broke, if one did.
func (s *session) fail(err error, broken string) {
	s.describe(err)
	s.result.Verdict, s.result.Node = VerdictOf(err), cmp.Or(broken, s.result.Node)
	if s.result.Verdict == trace.Failed {
		s.keepEvidence(err)
	}
}

func (s *session) describe(err error) {
	r, redact := &s.result, s.shown
	r.Message, r.Stack, r.Flaky, r.Known = redact(err.Error()), nil, false, ""
	placed, ok := errors.AsType[*interp.Error](err)
	if !ok {
		return
	}
	r.Message, r.Node = redact(placed.Err.Error()), placed.Node
	for _, call := range placed.Stack {
		if !check.InLibrary(call.Pos) {
			place := placeOf(call.Pos)
			place.Source = redact(call.Pos.LineIn(s.script.sources[place.File]))
			r.Stack = append(r.Stack, place)
		}
	}
}
