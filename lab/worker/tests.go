package worker

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/evidence"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

var errHalted = errors.New("halted")

const longestName = 300

// failFast is the end of an attempt whose run is to start no more tests, as one has failed. Otherwise it is nil.
func (a *attempt) failFast() (end *queue.End) {
	a.Replica.Read(func(s *queue.State) {
		if run := s.Run(a.run.ID); run != nil && run.Spec.FailFast && run.Failing() {
			end = &queue.End{Fault: queue.Skipped, Final: true, Message: runner.FailedFast}
		}
	})
	return end
}

// Begin implements job.Host. A test has the queue's leave before it may do anything.
func (a *attempt) Begin(test job.Test) error {
	if why := a.Paused(); a.halt == nil && why != "" {
		a.halt = &queue.End{Fault: queue.Interrupted, Message: why}
	}
	if a.halt == nil && !test.Again {
		a.halt = a.failFast()
	}
	if a.halt != nil {
		return errHalted
	}
	start := &queue.Start{Attempt: a.id, Test: test.Position, Name: clip.To(a.public(test.Result.Name), longestName), Repeatable: test.Repeatable, Again: test.Again}
	if err := a.ask(queue.Event{Start: start}); err != nil {
		return status.Broken.Mark(err)
	}
	a.test, a.judged = &test, nil
	a.begun++
	return nil
}

// Print implements job.Host.
func (a *attempt) Print(line string) { a.printer.print(line) }

// Judged implements job.Host.
func (a *attempt) Judged(result trace.Result) { a.judged = &result }

// concludeKilled gives a verdict to the test under way, whose process has died.
func (a *attempt) concludeKilled(kept *evidence.Attempt, death error) {
	result := a.cutOff(death)
	a.Finish(result)
	result.Script = a.job.File
	for i := range result.Stack {
		result.Stack[i].File = a.dir.Name(result.Stack[i].File)
	}
	// Without room for this, only the report lacks the verdict.
	if file, err := kept.Create(filepath.Join(kept.Dir(), trace.EndingName)); err == nil {
		_ = trace.WriteEnding(file, a.begun, result)
		file.Close()
	}
}

// cutOff is the result of that test. A failure that it had found stands.
func (a *attempt) cutOff(death error) trace.Result {
	result, message := a.test.Result, a.public(death.Error())
	if a.judged != nil {
		result = *a.judged
		result.Teardown, message = message, "in Teardown: "+message
	}
	if a.judged == nil || result.Verdict.Status() == status.OK {
		result.Verdict, result.Message, result.Stack, result.Known, result.Flaky = runner.VerdictOf(death), message, nil, "", false
	}
	result.Duration = time.Since(result.Started)
	return result
}

// Finish implements job.Host.
func (a *attempt) Finish(result trace.Result) {
	finish := &queue.Finish{
		Attempt: a.id, Test: a.test.Position, Outcome: a.outcome(result),
		Former: clip.To(a.public(a.test.Former), longestName), Lines: a.printer.flushBut(job.LongestLine),
	}
	a.test = nil
	a.failed = a.failed || !finish.Outcome.Verdict.Good()
	switch {
	case result.Verdict == trace.Broken:
		if a.halt = a.hostLost(result.Nodes...); a.halt != nil {
			finish.Outcome.Verdict, finish.Outcome.Message = queue.Interrupted, a.halt.Message
		} else {
			a.halt = &queue.End{Fault: queue.Broken, Message: finish.Outcome.Message, Suspect: result.Node}
		}
	case result.Teardown != "":
		// The rest of the file would most likely do the same to the next nodes.
		why := fmt.Sprintf("the Teardown of %s failed: %s", a.job.File, finish.Outcome.Teardown)
		a.halt, finish.Aside = &queue.End{Fault: queue.Broken, Final: true, Message: why}, map[string]string{}
		for _, node := range result.Nodes {
			finish.Aside[node] = why
		}
	}
	if err := a.ask(queue.Event{Finish: finish}); err != nil && a.halt == nil {
		a.halt = &queue.End{Fault: queue.Interrupted, Message: err.Error()}
	}
}

func (a *attempt) outcome(result trace.Result) queue.Outcome {
	o := queue.OutcomeOf(result)
	o.Message, o.Teardown = a.public(o.Message), a.public(o.Teardown)
	for i := range o.Stack {
		o.Stack[i].File = a.public(o.Stack[i].File)
	}
	if o.Miss != nil {
		o.Miss = &trace.Miss{Pattern: a.public(o.Miss.Pattern), Nearest: o.Miss.Nearest, Cause: a.public(o.Miss.Cause)}
	}
	a.Replica.Read(func(s *queue.State) {
		if verdict, why := a.stopping(s); verdict != "" && !o.Verdict.Good() && strings.Contains(o.Message, why) {
			o.Verdict = verdict
		}
	})
	return o
}
