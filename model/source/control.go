package source

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
)

// control is a window or something in one, from any description of a user interface.
type control struct {
	name, kind string
	// text is its caption, or that of its label.
	text     string
	children []*control
	opens    *control
	closes   bool
	// unusable means disabled or hidden.
	unusable bool
	values   map[string][]string
	// shows and hides are words that its use brings onto the screen, or takes away.
	shows, hides []string
}

func (c *control) isWindow() bool { return c.kind == "window" || c.kind == "dialog" }
func (c *control) inMenu() bool   { return c.kind == "menu" || c.kind == "item" }

// kinds gives each type of control its class in the library, and the call that uses it.
var kinds = map[string]struct{ class, use string }{
	"window":  {"Window", ""},
	"dialog":  {"DialogBox", ""},
	"panel":   {"", ""},
	"menu":    {"", "Open()"},
	"item":    {"", "Choose()"},
	"button":  {"PushButton", "Click()"},
	"tab":     {"Button", "Click()"},
	"check":   {"OnOffButton", "Toggle()"},
	"radio":   {"RadioButton", "Select()"},
	"textbox": {"TextBox", "Write(%s)"},
	"list":    {"ListBox", "Click()"},
	"label":   {"Label", "Localize()"},
}

// defaultInput is what is typed into a text box that has no values.
const defaultInput = "test"

// unfolder makes a state of each control, and a class of each window.
type unfolder struct {
	m       *model.Model
	views   map[*control]*windowClass
	ordered []*windowClass
	// names are those of LOOT's variables and classes.
	names, stateNames model.Names
}

// windowClass is a window, as the script knows it.
type windowClass struct {
	state           *model.State
	class, variable string
	header, id      string
	fields          model.Names
	gadgets         []string
	hasMenus        bool
}

// unfold makes a tree: each case goes from the first window to a control that has no children.
func unfold(windows []*control) (_ *model.Model, err error) {
	u := unfolder{m: &model.Model{}, views: map[*control]*windowClass{}, names: model.Names{"ChildWindow": 1}, stateNames: model.Names{}}
	for _, window := range windows {
		u.view(window)
	}
	for _, window := range windows {
		u.children(window, u.views[window].state, u.views[window], "")
	}
	if len(u.m.States) > maxParts {
		return nil, errTooManyParts
	}
	u.m.Start = u.ordered[0].state
	u.m.Teardown = "// Closes the menus and dialogs that a case leaves open. Put a real way back to the start here.\n" +
		`for i = 1 to 3 do Keyboard.Press("Esc") loop`
	u.m.Declarations, err = u.declarations()
	return u.m, err
}

func (u *unfolder) view(window *control) *windowClass {
	v := &windowClass{state: u.m.AddState(u.stateNames.Distinct(window.name, " ")), fields: model.Names{"Bar": 1}}
	suffix := map[string]string{"window": "Window", "dialog": "Dialog"}[window.kind]
	// With its suffix, a class cannot take the name of one in the library.
	v.class = u.names.Distinct(cmp.Or(strings.TrimSuffix(strings.TrimSuffix(format.Name(window.name), "_"), suffix), "Main")+suffix, "")
	v.variable = u.names.Distinct(format.Variable(v.class), "")
	v.header = fmt.Sprintf("Class %s specialization %s", v.class, kinds[window.kind].class)
	v.id = fmt.Sprintf("SetId(%s)", id(window, v.variable+"/title"))
	v.state.Window, v.state.Shows = window.name, v.variable
	u.views[window], u.ordered = v, append(u.ordered, v)
	return v
}

// id finds a control by its text, or else by a picture that is still to capture.
func id(c *control, picture string) string {
	if c.text == "" {
		return "Pattern(" + format.Quote(picture) + ")"
	}
	return "Text(" + format.Quote(c.text) + ")"
}

// children adds what can be used after a control. menu is the LOOT for the open menu, if there is one.
func (u *unfolder) children(parent *control, from *model.State, v *windowClass, menu string) {
	for _, c := range parent.children {
		switch {
		case c.unusable:
		case c.isWindow():
			inner := u.view(c)
			t := u.m.Connect(from, c.name, inner.state)
			t.Do, t.Class = "// It opens by itself.", opening(c)
			u.children(c, inner.state, inner, "")
		default:
			u.control(c, from, v, menu)
		}
	}
}

func opening(window *control) model.Class {
	if window.kind == "dialog" {
		return model.RestrictedFocus
	}
	return model.UnrestrictedFocus
}

func (u *unfolder) control(c *control, from *model.State, v *windowClass, menu string) {
	var to *model.State
	if c.opens != nil {
		to = u.views[c.opens].state
	} else {
		to = u.m.AddState(u.stateNames.Distinct(from.Name+"/"+c.name, " "))
		to.Window = from.Window
	}
	t := u.m.Connect(from, c.name, to)
	object := v.object(c, menu)
	switch t.Do, t.Class = object+"."+kinds[c.kind].use, model.SystemInteraction; {
	case c.kind == "panel":
		t.Do, t.Class = "// It only groups controls.", model.MenuOpen
	case c.kind == "menu":
		t.Class, menu = model.MenuOpen, object
	case c.kind == "textbox":
		u.typed(c, t, v)
	case c.opens != nil:
		t.Class = opening(c.opens)
	case c.closes:
		t.Class, to.Check = model.Termination, v.variable+".WaitGone()"
	}
	if !c.closes && !c.inMenu() && c.opens == nil && len(c.children) == 0 && c.kind != "button" {
		to.Shows = v.variable
	}
	t.Expect = effects(c)
	u.children(c, to, v, menu)
}

// object declares a control in its window's class, and returns the LOOT for it.
func (v *windowClass) object(c *control, menu string) string {
	switch {
	case c.kind == "panel":
		return ""
	case c.inMenu():
		v.hasMenus = true
		return fmt.Sprintf("%s.WhoIs(%s)", cmp.Or(menu, v.variable+".Bar"), format.Quote(cmp.Or(c.text, c.name)))
	}
	field := v.fields.Distinct(format.Name(c.name), "")
	v.gadgets = append(v.gadgets, fmt.Sprintf("%s(%s): %s", field, id(c, v.variable+"/"+field), kinds[c.kind].class))
	return v.variable + "." + field
}

// typed gives a text box its input, and a further transition for each other kind of value that it has.
func (u *unfolder) typed(c *control, t *model.Transition, v *windowClass) {
	input := &model.Input{Name: u.names.Distinct(format.Variable(v.variable+" "+c.name), ""), Values: c.values}
	if len(c.values) == 0 {
		input.Values = map[string][]string{"default": {defaultInput}}
	}
	u.m.Inputs, t.Do = append(u.m.Inputs, input), strings.Replace(t.Do, "%s", input.Name, 1)
	for _, kind := range model.ValueKinds {
		if len(input.Values[kind]) == 0 {
			continue
		}
		taking := t
		if t.Takes != nil {
			taking = u.m.Connect(t.From, c.name+" "+kind, t.To)
			taking.Do, taking.Class = t.Do, t.Class
		}
		taking.Takes = []model.Take{{Input: input, Kind: kind}}
	}
}

func effects(c *control) string {
	var lines []string
	for _, words := range c.shows {
		lines = append(lines, "Screen.Wait(Text("+format.Quote(words)+"))")
	}
	for _, words := range c.hides {
		lines = append(lines, "Screen.WaitGone(Text("+format.Quote(words)+"))")
	}
	return strings.Join(lines, "\n")
}

func (u *unfolder) declarations() (string, error) {
	var lines, instances []string
	for _, v := range u.ordered {
		if lines = append(lines, v.header); v.hasMenus {
			lines = append(lines, "Menus:", "Bar: TopMenu")
		}
		if len(v.gadgets) > 0 {
			lines = append(append(lines, "Gadgets:"), v.gadgets...)
		}
		lines = append(lines, "Operations:", fmt.Sprintf("%s() { %s }", v.class, v.id), "end", "")
		instances = append(instances, v.variable+": "+v.class)
	}
	tidy, err := format.Source("its classes", strings.Join(append(append(lines, "instantiation"), instances...), "\n"))
	return strings.TrimSpace(tidy), err
}
