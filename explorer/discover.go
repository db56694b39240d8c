package explorer

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// discover takes the nearest untried action again and again, until there is none or the replay needs the time that is left.
func (e *explorer) discover(ctx context.Context) error {
	budget := time.Until(e.options.Deadline)
	for err := e.restart(ctx); ; {
		if err != nil {
			return err
		}
		// A replay does not wait to see what comes, but it has checks to run.
		if time.Until(e.options.Deadline) < min(max(2*e.acting, budget/4), budget/2) {
			return e.endRound(ctx)
		}
		if e.at == nil {
			err = e.restart(ctx)
			continue
		}
		a, route, restart := e.plan()
		switch {
		case a == nil:
			return e.endRound(ctx)
		case restart:
			err = e.restart(ctx)
		case route != nil:
			err = e.follow(ctx, route[0])
		default:
			err = e.try(ctx, *a)
		}
	}
}

// plan chooses the next action. It may need a route from here, or else the set-up.
func (e *explorer) plan() (best *action, route []*Step, restart bool) {
	const restartCost, deepest = 4, 6 // steps, and windows
	fromHere, fromStart, least := e.routes(e.at), e.routes(e.States[0]), 0
	for _, s := range e.States {
		way, near := fromHere[s.Number]
		far, reached := fromStart[s.Number]
		distance := len(way)
		if reached && (!near || restartCost+len(far) < distance) {
			distance, near = restartCost+len(far), false
		} else if !near {
			continue
		}
		lineage := e.States.Lineage(s)
		// What the first window offers at the start is best tried there.
		if lineage[len(lineage)-1].Number != 0 {
			distance += 2 * restartCost
		}
		for _, a := range e.actions(s) {
			if cost := distance + a.delay; !e.tried(a) && e.permits(a) && len(lineage) <= deepest && (best == nil || cost < least) {
				best, route, restart, least = &a, way, !near, cost
			}
		}
	}
	if !restart {
		return best, route, false
	}
	// A way out is quicker than the set-up, and makes for longer tests.
	exits := slices.DeleteFunc(e.actions(e.at), func(a action) bool { return !a.exit || !e.permits(a) || e.Tried[a.ownKey()] })
	if len(exits) == 0 {
		return best, nil, true
	}
	exit := slices.MinFunc(exits, func(a, b action) int { return a.delay - b.delay })
	return &exit, nil, false
}

// ownKey is the key of an action in its own state alone.
func (a action) ownKey() string { return a.from.Name + "//" + a.event }

func (g *Graph) tried(a action) bool { return g.Tried[a.key] || g.Tried[a.ownKey()] }

// place is where a control is now, if it may open a menu. It reports false if that is missing or disabled.
func (e *explorer) place(caption string) (_ image.Rectangle, usable bool) {
	c, found := e.seen.Find(caption)
	if !found && e.seen.Rows != nil {
		c = e.seen.Rows[0]
	}
	if c.Role == gadgets.Tab {
		return image.Rectangle{}, true
	}
	return c.Rect, e.seen.Kind != view.Menu || caption == "" || found && !c.Disabled
}

// follow takes a known step, on the way to somewhere.
func (e *explorer) follow(ctx context.Context, step *Step) error {
	to := e.States[step.To]
	clicked, usable := e.place(step.Caption)
	if !usable {
		step.Misses, step.Why = step.Misses+1, "its control was missing or disabled"
		return e.restart(ctx)
	}
	e.round = append(e.round, step)
	failure, err := e.run(ctx, step.Do+"\n"+e.arrival(step))
	if failure != nil {
		step.Misses, step.Why = step.Misses+1, failure.Error()
		_, err = e.examine(ctx, true)
		return err
	}
	if err != nil {
		return err
	}
	v, err := e.machine.Look(ctx, shortRest, e.seen, clicked)
	if err != nil {
		return err
	}
	// A menu that was opened through its object is known to be there.
	if now := e.States.Identify(e.at, v, to.Menu); now != to && to.Menu == "" {
		step.Misses, step.Why = step.Misses+1, "it led to another state"
		if e.seen = v; now.Name == "" {
			return e.restart(ctx)
		}
		to = now
	}
	e.arrive(to, v)
	return nil
}

// arrival waits for the state that a step leads to, as a test does.
func (g *Graph) arrival(step *Step) (code string) {
	from, to := g.Evidence[step.From].Shows, g.Evidence[step.To].Shows
	if to != "" {
		code = "Screen.Wait(" + to + ")"
	}
	if g.closes(step) && from != "" && from != to {
		code += "\nScreen.WaitGone(" + from + ")"
	}
	return code
}

// try takes an action for the first time, and adds what comes of it.
func (e *explorer) try(ctx context.Context, a action) error {
	clicked, usable := e.place(a.control.Caption)
	// What came before may have disabled it, so it has another chance after the set-up.
	if e.attempts[a.key]++; !usable && e.attempts[a.key] == 1 {
		return e.restart(ctx)
	}
	e.Tried[a.key], e.Tried[a.ownKey()] = true, true
	step := &Step{From: e.at.Number, To: view.None, Event: a.event, Do: a.do, Caption: a.control.Caption}
	e.round = append(e.round, step)
	if e.at.View.Kind != view.Menu {
		if err := e.declare(ctx); err != nil {
			return err
		}
	}
	failure, err := e.run(ctx, a.do)
	if failure != nil {
		e.Failed = append(e.Failed, Note{e.at.Name, a.event, failure.Error()})
		e.options.Tell(fmt.Sprintf("%s: %s failed: %v", e.at.Name, a.event, failure))
		found, err := e.examine(ctx, true)
		if found && e.attempts[a.key] == 1 {
			// It was not this action's fault.
			e.Tried[a.key], e.Tried[a.ownKey()], e.Failed = false, false, e.Failed[:len(e.Failed)-1]
		}
		return err
	}
	if err != nil {
		return err
	}
	v, err := e.outcome(ctx, a, clicked)
	if err != nil {
		return err
	}
	if e.hasLeft(v) && !a.ends {
		if found, err := e.examine(ctx, false); found || err != nil {
			return err
		}
	}
	return e.keep(ctx, a, step, v)
}

// outcome looks at what an action has brought. If that is nothing yet, a window may still be on its way.
func (e *explorer) outcome(ctx context.Context, a action, clicked image.Rectangle) (*view.View, error) {
	v, err := e.machine.Look(ctx, shortRest, e.seen, clicked)
	if err != nil || a.checked || a.exit && v.Title != e.seen.Title {
		return v, err
	}
	rests := 1
	if a.control.Asks || v.Kind == view.Page && v.Current == "" {
		rests = 4
	}
	for ; err == nil && rests > 0 && e.mayBeUnfinished(a, v); rests-- {
		v, err = e.machine.Look(ctx, longRest, e.seen, clicked)
	}
	return v, err
}

// mayBeUnfinished reports whether nothing has opened yet, a form has closed without an answer, or a page has no highlight yet.
func (e *explorer) mayBeUnfinished(a action, v *view.View) bool {
	stayed := v.Title == e.seen.Title && v.Tab() == e.seen.Tab()
	return v.Menus <= e.seen.Menus && (stayed || a.guess && e.lastSeen[v.Title] != nil) || v.Kind == view.Page && v.Current == ""
}

// keep adds a step that has been taken, and the state that it led to.
func (e *explorer) keep(ctx context.Context, a action, step *Step, v *view.View) error {
	from, to := e.at, e.States.Identify(e.at, v, a.menu)
	unchanged := to == from && slices.Equal(v.Words(), e.seen.Words())
	var before *view.View
	if slices.ContainsFunc(e.States.Lineage(from), func(s *State) bool { return s.View.Title == v.Title }) {
		before = e.lastSeen[v.Title]
	}
	e.arrive(to, v)
	isNew := to.Name == ""
	if isNew {
		if err := e.addState(ctx, to, a.event); err != nil {
			return err
		}
	}
	step.To, step.Expect = to.Number, e.effects(a, before, v)
	step.Class = e.class(a, step)
	if v.Replaced && !e.closes(step) && from.View.Kind == view.Window {
		step.Expect = append(step.Expect, Check{Code: "Screen.WaitGone(" + e.of(from).Shows + ")"})
	}
	if to.View.Kind == view.Nothing {
		step.Expect = []Check{{Code: "Screen.WaitGone(" + e.Evidence[0].Shows + ")"}}
	}
	e.options.Tell(fmt.Sprintf("%s -[%s]-> %s", from.Name, a.event, to.Name))
	if isError(v) && to != from && !e.closes(step) && (!a.guess || isInternalError(v)) {
		return e.report(errorDialog(v))
	}
	e.Steps = append(e.Steps, step)
	switch {
	case to.Menu != "" && to.Parent == from.Number && a.do != a.opening:
		// The click has opened a menu, of which its object knows nothing.
		step.Do = a.opening
		return e.closeMenus(ctx)
	case a.control.Check == gadgets.TickBox && to == e.States.Window(from):
		return e.untick(ctx, step)
	case !unchanged || a.checked:
		e.idle = 0
	default:
		// A hung application takes clicks without a word.
		const suspicious = 3
		if e.idle++; e.idle == suspicious {
			_, err := e.examine(ctx, true)
			return err
		}
	}
	return nil
}

// closeMenus presses Esc until the window under some menus is in front.
func (e *explorer) closeMenus(ctx context.Context) error {
	window, v := e.States.Window(e.at), e.seen
	for range v.Menus {
		if v.Kind != view.Menu {
			break
		}
		err := e.machine.Run(ctx, press("Esc"))
		if err == nil {
			v, err = e.machine.Look(ctx, shortRest, v, image.Rectangle{})
		}
		if err != nil {
			return err
		}
	}
	e.round = e.round[:max(len(e.round)-e.at.View.Menus, 0)]
	if !v.SameState(window.View) {
		return e.restart(ctx)
	}
	e.arrive(window, v)
	return nil
}

// untick chooses a ticked item once more, as part of the same step, since the application may keep the setting beyond the set-up.
func (e *explorer) untick(ctx context.Context, step *Step) error {
	again := "Settle(" + shortRest.String() + ")\n" + step.Do
	failure, err := e.run(ctx, again)
	if failure != nil {
		_, err = e.examine(ctx, true)
		return err
	}
	if err != nil {
		return err
	}
	step.Do, step.Expect = step.Do+"\n"+again, nil
	v, err := e.machine.Look(ctx, shortRest, e.seen, image.Rectangle{})
	if err == nil {
		e.arrive(e.at, v)
	}
	return err
}

// addState adds the state that is on the screen.
func (e *explorer) addState(ctx context.Context, s *State, event string) (err error) {
	e.add(s, event)
	if s.View.Kind != view.Nothing {
		e.of(s).Picture, err = e.machine.Picture(ctx, s.View.Rect)
	}
	if err == nil && s.View.Kind == view.Page {
		err = e.walkPage(ctx, s)
	}
	if err != nil || s.View.Kind == view.Menu {
		return err
	}
	// Listing the actions adds the members that they use, which cannot be declared while a menu is open.
	e.actions(s)
	return e.declare(ctx)
}
