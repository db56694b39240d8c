// Package monkey uses an application at random until something goes wrong, and
// then looks for the shortest script that makes the same thing go wrong.
package monkey

import (
	"context"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/trace"
)

// Step is one thing that the monkey does. Only its Subject knows what.
type Step any

// Subject is what the monkey plays with.
type Subject interface {
	// Invent returns the steps of each round.
	Invent(options Options) ([][]Step, error)
	// Mend turns what is left of some steps into steps that can be taken.
	Mend(steps []Step) []Step
	// Script calls Note once it is at the start, and after each step.
	Script(steps []Step) (string, error)
}

// Try runs a script's only test, and counts its calls of Note.
type Try func(ctx context.Context, source string) (result trace.Result, notes int, err error)

// Options bound a hunt.
type Options struct {
	Seed          uint64
	Rounds, Steps int
	// Tries is how many runs may be spent on shrinking.
	Tries int
	// Tell is given each run's purpose and length, before it starts.
	Tell func(purpose string, number, steps int)
}

// Finding is a failure, and a script that has shown it.
type Finding struct {
	Message, Source string
	// Steps is the script's length, and Before that of the round that first failed.
	Steps, Before int
}

type hunter struct {
	Options
	subject Subject
	try     Try
	steps   []Step
	Finding
	tries int
}

// Hunt returns the first failure, or nil. If it is cut short while shrinking, it returns both the error and the finding so far.
func Hunt(ctx context.Context, subject Subject, try Try, options Options) (*Finding, error) {
	rounds, err := subject.Invent(options)
	if err != nil {
		return nil, err
	}
	return hunt(ctx, subject, try, rounds, options)
}

// Shrink is Hunt, for one round of given steps.
func Shrink(ctx context.Context, subject Subject, try Try, steps []Step, options Options) (*Finding, error) {
	return hunt(ctx, subject, try, [][]Step{steps}, options)
}

func hunt(ctx context.Context, subject Subject, try Try, rounds [][]Step, options Options) (*Finding, error) {
	h := hunter{Options: options, subject: subject, try: try}
	for i, steps := range rounds {
		h.Tell("round", i+1, len(steps))
		failed, err := h.run(ctx, steps)
		if err != nil {
			return nil, err
		}
		if failed {
			h.Before = len(steps)
			err = h.shrink(ctx)
			return &h.Finding, err
		}
	}
	return nil, nil
}

// run keeps steps if they fail as the finding did, or at all if there is none yet.
func (h *hunter) run(ctx context.Context, steps []Step) (kept bool, _ error) {
	source, err := h.subject.Script(steps)
	if err != nil {
		return false, err
	}
	result, notes, err := h.try(ctx, source)
	switch code := result.Verdict.Status(); {
	case err != nil || code == status.OK:
		return false, err
	case code != status.Failed:
		return false, code.Errorf("%s", result.Message)
	case notes == 0:
		return false, status.Wrong.Errorf("the start was not reached, so the set-up does not bring the machine back there: %s", result.Message)
	case h.steps != nil && gist(result.Message) != gist(h.Message):
		return false, nil
	}
	// The steps after the one that failed were never taken.
	h.steps, h.Message, h.Source, h.Finding.Steps = steps[:min(notes, len(steps))], result.Message, source, len(steps)
	return true, nil
}

// gist leaves out the part of a message that depends on where things were.
func gist(message string) string {
	gist, _, _ := strings.Cut(message, ";")
	return gist
}

// shrink takes out ever smaller runs of steps, for as long as the failure stays.
func (h *hunter) shrink(ctx context.Context) error {
	tried := map[string]bool{}
	attempt := func(steps []Step) (bool, error) {
		if len(steps) == 0 || len(steps) >= h.Finding.Steps || h.tries >= h.Tries {
			return false, nil
		}
		source, err := h.subject.Script(steps)
		if err != nil || tried[source] {
			return false, err
		}
		tried[source] = true
		h.tries++
		h.Tell("shrinking, try", h.tries, len(steps))
		return h.run(ctx, steps)
	}
	if _, err := attempt(h.steps); err != nil {
		return err
	}
	for size := max(len(h.steps)-1, 1); size > 0 && h.tries < h.Tries; size = size * 2 / 3 {
		for at := 0; at+size <= len(h.steps); {
			shorter, err := attempt(h.subject.Mend(slices.Concat(h.steps[:at], h.steps[at+size:])))
			if err != nil {
				return err
			}
			if !shorter {
				at += (size + 1) / 2
			}
		}
	}
	return nil
}

// watchRestart is a handler for both kinds of subject.
const watchRestart = `When Screen.SignalLost() do Fail("the machine restarted or lost its picture") endwhen`

// Probe declares ExpectAnAnswer, which tells a hang.
const Probe = `// Fails if no key changes the screen, apart from what changes by itself, such as a clock.
procedure ExpectAnAnswer() {
restless: List of Region
asking := false
answered := false
When Screen.Change() do
byItself := false
for area in restless do byItself = byItself or area.Contains(Event.Center) loop
if not asking then restless.Add(Event.Region.Grow(48)) elseif not byItself then answered = true endif
endwhen
Time.Sleep(1500ms)
asking = true
for key in ["Tab", "Down", "Up", "Alt+F", "Esc"] do
Keyboard.Press(key)
Time.Sleep(700ms)
if answered then return endif
loop
Time.Sleep(5s)
if not answered then Fail("the machine hangs: no key changes its screen") endif
}`
