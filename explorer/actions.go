package explorer

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// action is something that could be done in a state.
type action struct {
	from      *State
	event, do string
	// control is the one that it uses first, if any.
	control view.Control
	// key is the same for actions of which one need be tried, such as one button in two states of a window.
	key string
	// delay is how many steps further away it is taken to be, so that others go first.
	delay int
	// harm says why it is left out by default.
	harm string
	// If a menu opens, menu is its object, and opening what is done in place of do.
	menu, opening string
	// exit marks a way out, which is also tried in any state that has no other.
	exit bool
	// guess marks an input that the application may well refuse, and checked one that waits for its own effect.
	guess, checked bool
	// ends marks an action after which the application may be out of sight.
	ends bool
	// typed are the values that it enters.
	typed []string
}

// The delays. What opens windows comes first, as it finds the most.
const (
	later    = 2
	exiting  = 3
	inDialog = 8
	minor    = 12
	last     = 30
)

func press(keys string) string { return "Keyboard.Press(" + format.Quote(keys) + ")" }

// actions lists all that could be done in a state.
func (g *Graph) actions(s *State) []action {
	var all []action
	switch v := s.View; {
	case v.Twin || v.Kind == view.Nothing || g.isRenamed(s):
	case v.Kind == view.Menu:
		all = g.menuActions(s)
	case v.Kind == view.Window:
		all = slices.Concat(g.gadgetActions(s), g.rowActions(s), g.formActions(s), g.settingActions(s), g.shortcuts(s), g.windowExits(s))
	default:
		all = g.pageActions(s)
	}
	for i := range all {
		a := &all[i]
		a.from = s
		if a.key == "" {
			a.key = g.States.Window(s).View.Title + "/" + s.Menu + "/" + a.event
		}
		// A window's menus are all tried before what is in its dialogs.
		if s.View.Kind == view.Window && s.Parent != view.None && !a.exit {
			a.delay += inDialog
		}
		if a.harm != "" {
			a.delay += later
		}
	}
	return all
}

// isRenamed is true of a window with the menu bar of one under it. That is the same program on another document, and offers nothing new.
func (g *Graph) isRenamed(s *State) bool {
	titles := func(v *view.View) (captions []string) {
		for _, c := range v.Controls {
			if c.Role == view.MenuTitle {
				captions = append(captions, c.Caption)
			}
		}
		return captions
	}
	own := titles(s.View)
	return own != nil && slices.ContainsFunc(g.States.Lineage(s)[1:], func(under *State) bool { return slices.Equal(titles(under.View), own) })
}

// use is the action of setting off a control.
func (g *Graph) use(s *State, c view.Control, do string) action {
	return action{event: c.Caption, do: do, control: c, harm: g.harm(s, c), ends: g.ends(s, c) || vanishes.MatchString(c.Caption)}
}

func (g *Graph) menuActions(s *State) (all []action) {
	if s.Menu == "" {
		return []action{{event: "Esc", do: press("Esc"), exit: true, key: s.Name + "/Esc"}}
	}
	choices := 0
	for _, c := range s.View.Controls {
		if c.Disabled {
			continue
		}
		a := g.use(s, c, fmt.Sprintf("%s.Select(%s)", s.Menu, format.Quote(c.Caption)))
		a.menu = fmt.Sprintf("%s.WhoIs(%s)", s.Menu, format.Quote(c.Caption))
		a.opening = a.menu + ".Open()"
		if c.Check != "" {
			a.delay = later
		}
		// A long list of choices, such as of languages, teaches little.
		const someChoices = 4
		if choices++; choices > someChoices && (c.Check == gadgets.Radio || s.View.Menus > 2) {
			a.delay = last
		}
		all = append(all, a)
	}
	return append(all, action{event: "Esc", do: s.Menu + ".Close()", exit: true, delay: last})
}

func (g *Graph) gadgetActions(s *State) (all []action) {
	v, window := s.View, g.Classes.of(s.View)
	hasFields := slices.ContainsFunc(v.Controls, isField)
	for _, c := range v.Controls {
		if first, _ := v.Find(c.Caption); c.Disabled || first.Rect != c.Rect {
			continue
		}
		a := g.use(s, c, "")
		switch c.Role {
		case view.MenuTitle:
			a.menu = fmt.Sprintf("%s.WhoIs(%s)", window.part(menuBar), format.Quote(c.Caption))
			a.do, a.opening = a.menu+".Open()", a.menu+".Open()"
			a.key = v.Title + "/" + a.menu
			// Another state of the window may enable what was greyed out.
			if g.hasGreyedItems(a.menu) {
				a.key += "/" + s.Name
			}
		case gadgets.Button:
			a.do, a.guess, a.delay = window.gadget(v, c)+".Click()", hasFields, 1
			if declines.MatchString(c.Caption) || isMessage(v) && len(v.Controls) == 1 {
				a.exit, a.delay = s.Parent != view.None, exiting
			}
		case gadgets.Tab:
			if c.State == gadgets.On {
				continue
			}
			a.do, a.delay = fmt.Sprintf("%s.Select(%s)", window.part(tabs), format.Quote(c.Caption)), 1
		case gadgets.TickBox, gadgets.Switch:
			// It is put back as it was.
			toggle := window.gadget(v, c) + ".Toggle()"
			a.do, a.delay, a.checked = toggle+"\n"+toggle, minor, true
		case gadgets.DropDown:
			a.do, a.delay = window.gadget(v, c)+".Click()", minor
		default:
			continue
		}
		all = append(all, a)
	}
	return all
}

// hasGreyedItems reports whether a menu has an item that was greyed out each time, or has not been opened.
func (g *Graph) hasGreyedItems(menu string) bool {
	greyed, enabled := map[string]bool{}, map[string]bool{}
	for _, s := range g.States {
		if s.Menu != menu {
			continue
		}
		for _, c := range s.View.Controls {
			greyed[c.Caption], enabled[c.Caption] = true, enabled[c.Caption] || !c.Disabled
		}
	}
	for caption := range greyed {
		if !enabled[caption] {
			return true
		}
	}
	return false
}

const rightClick = "Right-click a "

// rowActions select, open and right-click the first row of a list. A dialog's rows are part of its form.
func (g *Graph) rowActions(s *State) []action {
	v := s.View
	if _, submitted := submitButton(s); v.Rows == nil || submitted {
		return nil
	}
	window := g.Classes.of(v)
	row, harm := "FirstRow("+window.part(list)+")", g.harm(s, v.Rows[0])
	menu := window.part(contextMenu)
	return []action{
		{event: "Select a row", do: "Mouse.Click(" + row + ")", harm: harm, delay: 1},
		{event: "Open a row", do: "Mouse.DoubleClick(" + row + ")", harm: harm, delay: later},
		{event: rightClick + "row", do: "Mouse.ClickRight(" + row + ")", control: v.Rows[0], harm: harm, delay: minor, menu: menu, opening: menu + ".OpenAt(" + row + ")"},
	}
}

var shortcut = regexp.MustCompile(`^((Ctrl|Alt|Shift)\+)+(\w|F\d\d?)$|^F\d\d?$`)

// shortcuts presses the keys that the window's menus show for items which open a window.
func (g *Graph) shortcuts(s *State) (all []action) {
	for _, step := range g.Steps {
		menu := g.States[step.From]
		item, found := menu.View.Find(step.Caption)
		if found && menu != s && g.States.Window(menu) == s && shortcut.MatchString(item.Value) && g.States[step.To].Parent == s.Number && g.States[step.To].View.Kind == view.Window {
			keys := action{event: item.Value, do: press(item.Value), harm: g.harm(menu, item), delay: minor}
			all = append(all, keys)
		}
	}
	return all
}

func (g *Graph) windowExits(s *State) []action {
	if s.Parent == view.None {
		return nil
	}
	all := []action{{event: "Esc", do: press("Esc"), exit: true, delay: minor}}
	if !slices.ContainsFunc(s.View.Controls, func(c view.Control) bool { return declines.MatchString(c.Caption) }) {
		// It may be the first window under a new title, so its going is no crash.
		all = append(all, action{event: "Close the window", do: g.Classes.of(s.View).Object + ".Close()", exit: true, ends: true, delay: last})
	}
	return all
}
