package explorer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// add puts a new state into the graph. event is the one that led to it.
func (g *Graph) add(s *State, event string) {
	g.States.Add(s, strings.TrimPrefix(event, rightClick))
	evidence := &Evidence{Shows: g.shows(s)}
	for _, code := range g.checks(s) {
		evidence.Checks = append(evidence.Checks, Check{Code: code})
	}
	g.Evidence = append(g.Evidence, evidence)
}

func (g *Graph) shows(s *State) string {
	switch telltale, isTitle := g.States.Telltale(s); {
	case telltale == "":
		return ""
	case s.View.Kind == view.Page || s.View.Kind == view.Popup:
		return firmware + ".Words(" + format.Quote(telltale) + ")"
	case isTitle && !s.View.Twin:
		return g.Classes.of(s.View).Object
	default:
		return words(telltale) + ".OrGreyed()"
	}
}

// checks wait for a state's controls.
func (g *Graph) checks(s *State) (all []string) {
	const most = 12
	v := s.View
	for _, c := range v.Controls {
		switch {
		case v.Twin:
		case s.Menu != "":
			all = append(all, fmt.Sprintf("Screen.Wait(%s.WhoIs(%s))", s.Menu, format.Quote(c.Caption)))
		case v.Kind == view.Page:
			all = append(all, fmt.Sprintf("%s.Wait(%s)", firmware, format.Quote(c.Caption)))
		case v.Kind != view.Window || gadgetClasses[c.Role] == "":
		case c.Role != gadgets.Button:
			all = append(all, "Screen.Wait("+g.Classes.of(v).gadget(v, c)+")")
		case c.Disabled:
			all = append(all, "ExpectDisabled("+g.Classes.of(v).gadget(v, c)+")")
		default:
			all = append(all, "ExpectEnabled("+g.Classes.of(v).gadget(v, c)+")")
		}
	}
	all = append(g.noteCount(v), slices.Compact(all)...)
	return all[:min(most, len(all))]
}

var digits = regexp.MustCompile(`\d+`)

// effects wait for the words that an action has brought into a window. before is how that looked last, or nil if it has just opened.
func (g *Graph) effects(a action, before, after *view.View) (all []Check) {
	const most, shortest = 5, 3
	if after.Kind != view.Window || after.Twin || choosesFiles(after) {
		return nil
	}
	var old []string
	if before != nil {
		old, all = before.Words(), g.expectCount(before, after)
	}
	// A line whose numbers alone have changed depends on all that came before.
	news := slices.DeleteFunc(slices.Clone(after.Lines), func(line string) bool {
		return len(line) < shortest || slices.ContainsFunc(old, func(was string) bool {
			return was == line || strings.Contains(line, " ") && digits.ReplaceAllString(was, "") == digits.ReplaceAllString(line, "")
		})
	})
	echoes := func(line string) int {
		if slices.ContainsFunc(a.typed, func(value string) bool { return strings.Contains(line, value) }) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(news, func(a, b string) int { return echoes(b) - echoes(a) })
	for _, line := range slices.Compact(news) {
		all = append(all, Check{Code: fmt.Sprintf("ExpectText(%s, %s)", g.Classes.of(after).Object, format.Quote(line))})
	}
	return all[:min(most, len(all))]
}

// class sorts a step by what it did to the windows.
func (g *Graph) class(a action, step *Step) model.Class {
	from, to := g.States[step.From], g.States[step.To]
	switch {
	case to.View.Menus > from.View.Menus:
		return model.MenuOpen
	case to.View.Kind == view.Nothing, a.exit && to != from:
		return model.Termination
	case to.View.Twin:
		return model.UnrestrictedFocus
	case to.Parent == g.States.Window(from).Number && to.View.Kind != view.Menu:
		return model.RestrictedFocus
	}
	return model.SystemInteraction
}
