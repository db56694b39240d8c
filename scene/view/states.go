package view

import (
	"slices"
	"strconv"
	"strings"
)

// None is the number of no state.
const None = -1

// State is a view, in the context of the one that it was opened from. So closing a dialog always leads to the same state.
type State struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
	// Parent is the menu or window that a menu hangs from, or the window that a window was opened from.
	Parent int   `json:"parent"`
	View   *View `json:"view"`
	// Menu tells a menu from the others of its parent. A list that drops down from a gadget has none.
	Menu string `json:"menu,omitempty"`
}

// States are those of one application, each after its parent.
type States []*State

// Window is the state itself or, for a menu, the window under it.
func (all States) Window(s *State) *State {
	for s.View.Kind == Menu {
		s = all[s.Parent]
	}
	return s
}

// Lineage lists a state's window, the window that this was opened from, and so on.
func (all States) Lineage(s *State) (windows []*State) {
	for at := all.Window(s).Number; at != None; at = all[at].Parent {
		windows = append(windows, all[at])
	}
	return windows
}

// Identify returns the state of a view that followed another state. menu is for a menu that has just opened.
// A new state has no Name until it is added.
func (all States) Identify(from *State, v *View, menu string) *State {
	s := &State{Number: len(all), Parent: all.Window(from).Number, View: v.Kept()}
	if v.Kind == Menu {
		at := from
		for at.View.Menus > v.Menus {
			at = all[at.Parent]
		}
		if at.View.Menus == v.Menus {
			return at
		}
		s.Parent, s.Menu = at.Number, menu
	}
	for _, earlier := range all.Lineage(from) {
		if v.SameState(earlier.View) {
			return earlier
		}
		if v.Kind == earlier.View.Kind && v.Title == earlier.View.Title && !v.Twin {
			s.Parent = earlier.Parent
			break
		}
	}
	for _, known := range all {
		// A menu is known by the way to it, as its items come and go.
		if known.Parent == s.Parent && known.Menu == s.Menu && (s.Menu != "" || v.SameState(known.View)) {
			return known
		}
	}
	return s
}

// Add names a new state, and adds it. event is what led to it.
func (all *States) Add(s *State, event string) {
	*all = append(*all, s)
	name := all.name(s, event)
	unique := name
	for n := 2; slices.ContainsFunc(*all, func(other *State) bool { return other.Name == unique }); n++ {
		unique = name + " " + strconv.Itoa(n)
	}
	s.Name = unique
}

// name goes by what a state shows and where it was opened, and not by the order of finding, so that two explorations agree.
func (all States) name(s *State, event string) string {
	v, name := s.View, s.View.Title
	switch {
	case v.Kind == Nothing:
		return "gone after " + event
	case v.Twin:
		return "second " + name
	case v.Kind == Menu && s.Menu == "", v.Kind == Popup:
		name = event + " list"
	case v.Kind == Menu:
		name = event + " menu"
	case name == "":
		name = event
	}
	lineage := all.Lineage(s)
	if len(lineage) > 2 && v.Kind == Window {
		name += " over " + lineage[1].View.Title
	}
	var variants []string
	for _, window := range lineage {
		if variant := all.variant(window); variant != "" {
			variants = append(variants, variant)
		}
	}
	if variants != nil {
		name += " (" + strings.Join(variants, ", ") + ")"
	}
	return name
}

// variant says how a state differs from the first of its window, or is "" for that one.
func (all States) variant(s *State) string {
	first := all.FirstVariant(s)
	if first == s || s.View.Title == "" {
		return ""
	}
	if tab := s.View.Tab(); tab != "" && tab != first.View.Tab() {
		return tab
	}
	for _, side := range []struct {
		word       string
		has, lacks *View
	}{{"with ", s.View, first.View}, {"without ", first.View, s.View}} {
		for _, c := range side.has.Controls {
			if same, found := side.lacks.Find(c.Caption); !c.Disabled && (!found || same.Disabled) {
				return side.word + c.Caption
			}
		}
	}
	return "changed"
}

// FirstVariant is the state in which a window was first seen in its context.
func (all States) FirstVariant(s *State) *State {
	return all[slices.IndexFunc(all, func(other *State) bool {
		return other.Parent == s.Parent && other.View.Kind == s.View.Kind && other.View.Title == s.View.Title
	})]
}

// Telltale gives some words that a state has, and the windows under it have not: a test waits for them to come, and later to go.
// They are its title if that will do.
func (all States) Telltale(s *State) (words string, isTitle bool) {
	v := s.View
	var under []string
	if s.Parent != None {
		for _, w := range all.Lineage(all[s.Parent]) {
			under = append(append(under, w.View.Title), w.View.Words()...)
			// A list of values has the one that its entry shows.
			for _, c := range w.View.Controls {
				under = append(under, c.Value)
			}
		}
	}
	candidates := v.Words()
	titled := v.Title != "" && v.Kind != Menu && v.Kind != Popup
	if titled {
		candidates = slices.Insert(candidates, 0, v.Title)
	}
	if candidates == nil {
		return "", false
	}
	known := strings.Join(under, "\n")
	own := max(slices.IndexFunc(candidates, func(text string) bool { return !strings.Contains(known, text) }), 0)
	return candidates[own], titled && own == 0
}
