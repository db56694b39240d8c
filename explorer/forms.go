package explorer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// fieldKind is the values for the fields whose captions have some words.
type fieldKind struct {
	caption   *regexp.Regexp
	plausible string
	bad       []string
}

// fieldKinds are tried in order. The addresses are ones that are reserved for examples.
var fieldKinds = []fieldKind{
	{anyOf(`e-?mail`), "ada@example.invalid", []string{"ada@"}},
	{anyOf(`url address host server`), "example.invalid", []string{"::"}},
	{anyOf(`(tele)?phone mobile fax`), "555-0199", []string{"none"}},
	{anyOf(`date birthday`), "2001-02-03", []string{"2001-02-30"}},
	{anyOf(`age number count amount quantity size width height port line column value price`), "12", []string{"twelve", "-1"}},
	{anyOf(`surname last_name family_name`), "Lovelace", nil},
	{anyOf(`name user(name)?`), "Ada", nil},
	{regexp.MustCompile(``), "Sample", nil},
}

// oddText has the signs that programs forget to quote.
const oddText = `<&'"%s>`

func kindOf(field view.Control) fieldKind {
	return fieldKinds[slices.IndexFunc(fieldKinds, func(k fieldKind) bool { return k.caption.MatchString(field.Caption) })]
}

func isField(c view.Control) bool { return c.Role == gadgets.Field && !c.Disabled }

// submitButton is the button that ends a dialog's form. It may be disabled until the form is filled.
func submitButton(s *State) (view.Control, bool) {
	buttons := slices.DeleteFunc(slices.Clone(s.View.Controls), func(c view.Control) bool { return c.Role != gadgets.Button || declines.MatchString(c.Caption) })
	if i := slices.IndexFunc(buttons, func(c view.Control) bool { return submits.MatchString(c.Caption) }); i >= 0 && s.Parent != view.None {
		return buttons[i], true
	}
	if len(buttons) == 1 && slices.ContainsFunc(s.View.Controls, isField) {
		return buttons[0], true
	}
	return view.Control{}, false
}

// form is a window's fields, and the button that ends it.
type form struct {
	*Graph
	state  *State
	fields []view.Control
	button view.Control
}

// after is the action of pressing the button after some statements.
func (f form) after(with string, lines []string) action {
	v := f.state.View
	a := f.use(f.state, f.button, strings.Join(append(lines, f.Classes.of(v).gadget(v, f.button)+".Click()"), "\n"))
	a.event, a.guess, a.delay = f.button.Caption+" with "+with, true, 1
	return a
}

// filled is the action of pressing the button once each field has its value. There is none if all values are empty.
func (f form) filled(with string, value func(i int) string) []action {
	var lines, typed []string
	v, overwrites := f.state.View, false
	for i, field := range f.fields {
		text := value(i)
		if text == "" {
			continue
		}
		code := format.Quote(text)
		if secretValue.MatchString(text) {
			code = text
		}
		lines, typed = append(lines, fmt.Sprintf("%s.Write(%s)", f.Classes.of(v).gadget(v, field), code)), append(typed, text)
		overwrites = overwrites || field.Value != ""
	}
	if lines == nil {
		return nil
	}
	a := f.after(with, lines)
	a.typed = typed
	if a.harm == "" && overwrites {
		a.harm = overwriting
	}
	return []action{a}
}

// secretValue is a given value that names a secret.
var secretValue = regexp.MustCompile(`^Secret\("\w+"\)$`)

func (f form) plausible(i int) string { return kindOf(f.fields[i]).plausible }

// formActions fill a window's fields in several ways, or choose a row of its list, and submit that.
func (g *Graph) formActions(s *State) (all []action) {
	button, found := submitButton(s)
	if !found {
		return nil
	}
	v := s.View
	f := form{g, s, slices.DeleteFunc(slices.Clone(v.Controls), func(c view.Control) bool { return !isField(c) }), button}
	const someRows = 3
	for _, row := range v.Rows[:min(someRows, len(v.Rows))] {
		a := f.after(row.Caption, []string{fmt.Sprintf("%s.Select(%s)", g.Classes.of(v).part(list), format.Quote(row.Caption))})
		a.harm = cmp.Or(a.harm, g.harm(s, row))
		all = append(all, a)
	}
	if slices.ContainsFunc(f.fields, func(c view.Control) bool { return g.Values[c.Caption] != "" }) {
		all = append(all, f.filled("given values", func(i int) string { return cmp.Or(g.Values[f.fields[i].Caption], f.plausible(i)) })...)
	}
	if searches.MatchString(v.Title + " " + button.Caption) {
		known := append(g.knownWords(s), make([]string, len(f.fields))...)
		all = slices.Concat(all, f.filled("known words", func(i int) string { return known[i] }), f.filled("unknown words", func(int) string { return "Zyxw" }))
	} else {
		all = append(all, f.filled("plausible values", f.plausible)...)
	}
	for at, field := range f.fields {
		for _, bad := range kindOf(field).bad {
			// The first field is filled too, as it is mostly the one that is required.
			all = append(all, f.filled(field.Caption+" "+bad, func(i int) string { return map[int]string{0: f.plausible(0), at: bad}[i] })...)
		}
	}
	first := func(value string) func(int) string { return func(i int) string { return map[int]string{0: value}[i] } }
	all = append(all, f.filled("odd signs", first(oddText))...)
	if i := slices.IndexFunc(v.Controls, func(c view.Control) bool { return declines.MatchString(c.Caption) }); i >= 0 && v.Controls[i].Role == gadgets.Button && len(f.fields) > 0 {
		f.button = v.Controls[i]
		all = append(all, f.filled("a value typed", first(f.plausible(0)))...)
	}
	return all
}

// knownWords are those of a row that the window under a search shows. It is not the first row, which other actions may change.
func (g *Graph) knownWords(s *State) []string {
	for _, under := range g.States.Lineage(s)[1:] {
		if rows := under.View.Rows; rows != nil {
			return strings.Fields(rows[len(rows)/2].Caption)
		}
	}
	return nil
}

// settingActions change one setting of a dialog, see that it has been kept when the dialog is opened again, and put it back.
func (g *Graph) settingActions(s *State) (all []action) {
	button, found := submitButton(s)
	if !found || button.Disabled || s.Parent == view.None || slices.ContainsFunc(s.View.Controls, isField) {
		return nil
	}
	v, window := s.View, g.Classes.of(s.View)
	submit := window.gadget(v, button) + ".Click()"
	reopen := []string{submit, "Screen.WaitGone(" + g.of(s).Shows + ")"}
	for _, step := range g.routes(g.States[s.Parent])[s.Number] {
		reopen = append(reopen, step.Do)
	}
	for _, c := range v.Controls {
		var change, kept, undo string
		switch chosen, grouped := chosenBeside(v, c); {
		case c.Disabled || c.State != gadgets.On && c.State != gadgets.Off:
			continue
		case c.Role == gadgets.TickBox || c.Role == gadgets.Switch:
			box, on := window.gadget(v, c), c.State == gadgets.On
			change, kept, undo = fmt.Sprintf("%s.Set(%t)", box, !on), fmt.Sprintf("Eventually(%s.IsOn() == %t)", box, !on), fmt.Sprintf("%s.Set(%t)", box, on)
		case c.Role == gadgets.Radio && c.State == gadgets.Off && grouped:
			change, kept, undo = window.gadget(v, c)+".Select()", "Eventually("+window.gadget(v, c)+".IsOn())", window.gadget(v, chosen)+".Select()"
		default:
			continue
		}
		a := g.use(s, button, strings.Join(slices.Concat([]string{change}, reopen, []string{kept, undo, submit}), "\n"))
		a.event, a.delay, a.checked = "Keep "+c.Caption, minor, true
		a.harm = cmp.Or(a.harm, g.harm(s, c))
		all = append(all, a)
	}
	return all
}

// chosenBeside finds the one radio button that is on, among those which follow each other around a control.
func chosenBeside(v *view.View, c view.Control) (chosen view.Control, found bool) {
	at, count := slices.Index(v.Controls, c), 0
	for _, way := range []int{-1, 1} {
		for i := at + way; i >= 0 && i < len(v.Controls) && v.Controls[i].Role == gadgets.Radio; i += way {
			if v.Controls[i].State == gadgets.On {
				chosen, count = v.Controls[i], count+1
			}
		}
	}
	return chosen, count == 1
}
