package monkey

import (
	"errors"
	"fmt"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/script"
)

// Model is a subject whose steps are transitions, each checked as the model says.
type Model struct {
	*explore.Space
	// Path is where its scripts are taken to be.
	Path string
}

// move is a transition, and which of its values it takes.
type move struct {
	*model.Transition
	value int
}

// Moves are the steps of a case, each with its first values.
func Moves(c model.Case) (steps []Step) {
	for _, t := range c {
		steps = append(steps, move{Transition: t})
	}
	return steps
}

// Invent implements Subject. Each round favours what the others did least.
func (m Model) Invent(options Options) ([][]Step, error) {
	cases, err := generate.Cases(m.Space, "weighted", generate.Options{Count: options.Rounds, MaxLength: options.Steps, Seed: options.Seed})
	if err == nil && len(cases) == 0 {
		err = errors.New("no walk of the model ends within that many steps; raise --max-length")
	}
	random, rounds := generate.Seeded(options.Seed), make([][]Step, len(cases))
	for i, c := range cases {
		for _, t := range c {
			rounds[i] = append(rounds[i], move{t, random.IntN(t.Uses())})
		}
	}
	return rounds, err
}

// Mend implements Subject, by the shortest way to each step that can still be reached.
func (m Model) Mend(steps []Step) (mended []Step) {
	walk := m.Walk()
	for _, step := range steps {
		wanted := step.(move)
		if walk.Seek(model.Far, func(_, t *model.Transition, _ int) bool { return t == wanted.Transition }) {
			mended = append(mended, Moves(walk.Case[len(mended):len(walk.Case)-1])...)
			mended = append(mended, wanted)
		}
	}
	return mended
}

// Script implements Subject.
func (m Model) Script(steps []Step) (string, error) {
	options := script.Options{Path: m.Path, Declarations: Probe, Before: watchRestart, Catch: "ExpectAnAnswer()\nFail(e)"}
	var c model.Case
	for _, step := range steps {
		c, options.Values = append(c, step.(move).Transition), append(options.Values, step.(move).value)
	}
	written, err := script.Write(m.Space, []model.Case{c}, options)
	if written.Switches {
		// The machine may lose its picture on purpose.
		options.Before = ""
		written, err = script.Write(m.Space, []model.Case{c}, options)
	}
	if err == nil && len(written.Undefined) > 0 {
		err = fmt.Errorf("%s does not say how to cause %s", m.Model.Path, written.Undefined[0])
	}
	return written.Source, err
}
