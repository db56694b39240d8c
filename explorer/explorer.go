// Package explorer works through an unknown application from its pixels, and makes a model and a suite of it.
//
// It first discovers: it takes each action that a state offers, and looks at what comes. It then replays: it runs
// the steps again, as the very tests that the suite will hold, and keeps only the steps and checks that held.
package explorer

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/model/monkey"
	"github.com/lootrig/lootrig/scene/view"
	"github.com/lootrig/lootrig/session"
)

// Machine is the node on which the application runs.
type Machine interface {
	// Run runs some LOOT. What it declares lasts, and may be declared again.
	Run(ctx context.Context, source string) error
	// Look waits until the screen has rested for some time, and reads it as view.Read does.
	Look(ctx context.Context, rest time.Duration, before *view.View, clicked image.Rectangle) (*view.View, error)
	// Picture gives a part of the screen as a PNG.
	Picture(ctx context.Context, area image.Rectangle) ([]byte, error)
	// NextRound ends one round, which starts with the set-up, and begins another. If it ended in a failure, evidence is the folder of its trace.
	NextRound(failure error) (evidence string, _ error)
	// Reopen closes the node, so that it is next opened as it would be for a run. All declarations are lost.
	Reopen()
}

// Options bound an exploration.
type Options struct {
	// Setup is the LOOT that brings the application to its start.
	Setup string
	// Allow has the captions that may be used although they read as harmful, or "all".
	Allow []string
	// Values has texts for fields, by their captions, or Secret("NAME").
	Values map[string]string
	// Deadline is when the replay must have ended.
	Deadline time.Time
	// Tell is given a line of progress.
	Tell func(line string)
}

// Result is what an exploration found.
type Result struct {
	*Graph
	Findings []*Finding
	// LeftOut has the actions that were not allowed, and Failed those that could not be taken.
	LeftOut, Failed []Note
	// Untried counts the actions that there was no time for.
	Untried int
}

// Note says something about an event in a state.
type Note struct{ State, Event, Why string }

type explorer struct {
	Result
	options Options
	machine Machine

	// at is the state that the application is in, or nil if that is not known.
	at *State
	// seen is the latest view, and first the one from the start of the round.
	seen, first *view.View
	// round has the steps since the set-up.
	round []*Step
	// lastSeen has the latest view of each window, by its title.
	lastSeen map[string]*view.View
	// declared is the source of the classes that the machine has.
	declared string
	// attempts counts the tries of each action, by its key, and idle the actions in a row that changed nothing.
	attempts map[string]int
	idle     int
	// acting is the time taken by the LOOT that has passed.
	acting time.Duration
}

// How long the screen must rest: after an action, after one that has shown no effect so far, and after the set-up.
const (
	shortRest = 350 * time.Millisecond
	longRest  = 1200 * time.Millisecond
	// startTimeout is how long the application may take to show once the set-up has ended.
	startTimeout = 30 * time.Second
)

// Explore goes on from a graph, which may be nil. With an error it also returns what it had found until then.
func Explore(ctx context.Context, machine Machine, earlier *Graph, options Options) (*Result, error) {
	e := &explorer{options: options, machine: machine, attempts: map[string]int{}}
	if e.Graph = earlier; earlier == nil {
		e.Graph = &Graph{Version: Version, Tried: map[string]bool{}}
	}
	e.Setup, e.Values = options.Setup, options.Values
	inTime, cancel := context.WithDeadline(ctx, options.Deadline)
	defer cancel()
	err := e.discover(inTime)
	if e.Findings != nil {
		// Some time is left for shrinking them.
		inTime, cancel = context.WithTimeout(inTime, time.Until(options.Deadline)*3/4)
		defer cancel()
	}
	if err == nil {
		err = e.replay(inTime)
	}
	if inTime.Err() != nil && ctx.Err() == nil {
		err = nil
	}
	e.listUntried()
	return &e.Result, err
}

func (e *explorer) listUntried() {
	listed := map[string]bool{}
	for _, s := range e.States {
		for _, a := range e.actions(s) {
			switch {
			case e.tried(a) || listed[a.key]:
			case e.permits(a):
				e.Untried++
			default:
				e.LeftOut = append(e.LeftOut, Note{s.Name, a.event, a.harm})
			}
			listed[a.key] = true
		}
	}
}

func (e *explorer) permits(a action) bool {
	return a.harm == "" || allows(e.options.Allow, a.event, a.control.Caption)
}

// run runs some LOOT. failure is the application's or the statement's, and err ends the exploration.
func (e *explorer) run(ctx context.Context, source string) (failure, err error) {
	began := time.Now()
	if err = e.machine.Run(ctx, source); err == nil {
		e.acting += time.Since(began)
	}
	if code := status.Of(err); err != nil && ctx.Err() == nil && (code == status.Failed || code == status.Wrong) {
		return errors.New(session.Bare(err)), nil
	}
	return nil, err
}

// declare gives the machine the classes, if they have changed. That renews their objects, so no menu may be open.
func (e *explorer) declare(ctx context.Context) error {
	source := monkey.Probe + "\n\n" + e.Classes.source()
	if source == e.declared {
		return nil
	}
	e.declared = source
	return e.machine.Run(ctx, source)
}

// fullSetup is the set-up of the model.
func (g *Graph) fullSetup() string {
	lines := []string{g.Setup, "ForgetMenus()"}
	if len(g.States) > 0 && g.Evidence[0].Shows != "" {
		lines = append(lines, fmt.Sprintf("Screen.Wait(%s, %v)", g.Evidence[0].Shows, startTimeout))
	}
	return strings.Join(lines, "\n")
}

// restart begins a round. It first makes sure that the last one did not end in a crash, which the set-up would hide.
func (e *explorer) restart(ctx context.Context) error {
	if err := e.endRound(ctx); err != nil {
		return err
	}
	if err := e.declare(ctx); err != nil {
		return err
	}
	failure, err := e.run(ctx, e.fullSetup())
	if failure != nil {
		return status.Wrong.Errorf("the set-up does not bring the application to its start: %w", failure)
	}
	if err != nil {
		return err
	}
	if len(e.States) == 0 {
		return e.findStart(ctx)
	}
	if e.first, err = e.machine.Look(ctx, shortRest, e.first, image.Rectangle{}); err != nil {
		return err
	}
	e.arrive(e.States[0], e.first)
	return nil
}

func (e *explorer) endRound(ctx context.Context) error {
	if e.at != nil && e.at.View.Kind != view.Nothing {
		if _, err := e.examine(ctx, false); err != nil {
			return err
		}
	}
	e.at, e.round, e.idle, e.lastSeen = nil, nil, 0, map[string]*view.View{}
	_, err := e.machine.NextRound(nil)
	return err
}

// findStart waits for the first window or page.
func (e *explorer) findStart(ctx context.Context) (err error) {
	for limit := time.Now().Add(startTimeout); e.first == nil || e.first.Kind == view.Nothing; {
		if time.Now().After(limit) {
			return status.Wrong.Errorf("the set-up has ended, and no window or firmware page shows")
		}
		if e.first, err = e.machine.Look(ctx, longRest, nil, image.Rectangle{}); err != nil {
			return err
		}
	}
	start := &State{Parent: view.None, View: e.first.Kept()}
	e.arrive(start, e.first)
	return e.addState(ctx, start, "start")
}

func (e *explorer) arrive(s *State, v *view.View) {
	e.at, e.seen = s, v
	if v.Kind == view.Window {
		e.lastSeen[v.Title] = v.Kept()
	}
}
