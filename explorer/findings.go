package explorer

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/monkey"
	"github.com/lootrig/lootrig/scene/view"
)

// Finding is a crash, a hang or an error dialog.
type Finding struct {
	// Kind is "crash", "hang" or "error".
	Kind, Message string
	// Evidence is the folder with the trace of the round in which it was seen.
	Evidence string

	// steps lead to it, and then proof fails.
	steps []*Step
	proof string
}

// After names the last event before it.
func (f *Finding) After() string {
	if len(f.steps) == 0 {
		return "the set-up"
	}
	return f.steps[len(f.steps)-1].Event
}

func errorDialog(v *view.View) *Finding {
	message := "an error dialog appeared: " + strings.Join(slices.Compact(append([]string{v.Title}, v.Lines...)), ": ")
	shown := words(append(v.Lines, v.Title)[0])
	return &Finding{Kind: "error", Message: message, proof: fmt.Sprintf("if Screen.Has(%s, 3s) then Fail(%s) endif", shown, format.Quote(message))}
}

// hasLeft reports whether a view shows nothing of the application.
func (e *explorer) hasLeft(v *view.View) bool {
	return v.Kind == view.Nothing || e.first.Kind == view.Page && v.Kind == view.Window
}

// examine reports a crash if the application has gone. After a failure it also asks whether that still answers, which ends the round.
func (e *explorer) examine(ctx context.Context, failed bool) (found bool, _ error) {
	v, err := e.machine.Look(ctx, 0, e.first, image.Rectangle{})
	if err == nil && e.hasLeft(v) {
		// The application may be slow to draw, or hidden by a menu of its own.
		if e.at != nil && e.at.View.Kind == view.Menu {
			_, err = e.run(ctx, press("Esc"))
		}
		if err == nil {
			v, err = e.machine.Look(ctx, longRest, e.first, image.Rectangle{})
		}
	}
	if err != nil {
		return false, err
	}
	if e.hasLeft(v) {
		const message = "the application has gone, so it has crashed or was closed"
		proof := fmt.Sprintf("Settle(1s)\nif not Screen.Has(%s, 3s) then Fail(%q) endif", e.Evidence[0].Shows, message)
		return true, e.report(&Finding{Kind: "crash", Message: message, proof: proof})
	}
	if !failed {
		return false, nil
	}
	const probe = "ExpectAnAnswer()"
	e.at = nil
	failure, err := e.run(ctx, probe)
	if failure != nil {
		// A screen that was still being drawn has passed for one that changes by itself.
		failure, err = e.run(ctx, "Settle(2s)\n"+probe)
	}
	if failure != nil {
		// The steps that changed nothing, and the one that failed, were only its victims.
		e.round = e.round[:max(len(e.round)-max(e.idle-1, 0)-1, min(len(e.round), 1))]
		if culprit := len(e.round) - 1; culprit >= 0 && !e.round[culprit].Replayed {
			e.round[culprit].Misses, e.round[culprit].Why = banned, "the application hung"
		}
		return true, e.report(&Finding{Kind: "hang", Message: failure.Error(), proof: probe})
	}
	if err != nil {
		return false, err
	}
	// The probe may have opened a menu, which a light set-up would leave open.
	_, err = e.run(ctx, press("Esc"))
	return false, err
}

// report ends the round with a finding, unless the same event has brought the same before.
func (e *explorer) report(f *Finding) (err error) {
	f.steps, e.at = slices.Clone(e.round), nil
	if slices.ContainsFunc(e.Findings, func(old *Finding) bool { return old.Message == f.Message && old.After() == f.After() }) {
		return nil
	}
	e.options.Tell(fmt.Sprintf("found after %s: %s", f.After(), f.Message))
	f.Evidence, err = e.machine.NextRound(status.Failed.Errorf("%s", f.Message))
	e.Findings = append(e.Findings, f)
	return err
}

// Subject lets the monkey take a finding's steps again, and shrink them. path is where their script is to be.
// The script has its own copy of the classes, so that it outlasts the next exploration.
func (r *Result) Subject(f *Finding, path string) (monkey.Subject, []monkey.Step, error) {
	built := r.build(func(*Step) bool { return true }, false)
	m := built.Model
	m.Path, m.Declarations = ModelFile, r.Classes.source()
	var walk model.Case
	at := m.Start
	for i, step := range f.steps {
		t := built.transitions[step]
		if t == nil || t.From != at || i == len(f.steps)-1 {
			to := built.states[step.To]
			if i == len(f.steps)-1 || to == nil {
				to = m.AddState(fmt.Sprint("after step ", i+1))
				to.Window = at.Window
			}
			t = m.Connect(at, step.Event, to)
			t.Do, t.Class = step.Do, model.SystemInteraction
		}
		walk, at = append(walk, t), t.To
	}
	if walk == nil {
		walk = model.Case{m.Connect(at, "Wait", at)}
		walk[0].Do = "Time.Sleep(1s)"
	}
	walk[len(walk)-1].Expect = f.proof
	space, err := explore.New(m.Complete())
	return monkey.Model{Space: space, Path: path}, monkey.Moves(walk), err
}
