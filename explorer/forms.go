package explorer

import (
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

// formActions fill a window's fields in several ways, or choose a row of its list, and submit that.
func (g *Graph) formActions(s *State) (all []action) {
	button, found := submitButton(s)
	if !found {
		return nil
	}
	v, window := s.View, g.Classes.of(s.View)
	submit := func(with string, lines []string) action {
		a := g.use(s, button, strings.Join(append(lines, window.gadget(v, button)+".Click()"), "\n"))
		a.event, a.guess, a.delay = button.Caption+" with "+with, true, 1
		return a
	}
	const someRows = 3
	for _, row := range v.Rows[:min(someRows, len(v.Rows))] {
		a := submit(row.Caption, []string{fmt.Sprintf("%s.Select(%s)", window.part(list), format.Quote(row.Caption))})
		if harm := g.harm(s, row); harm != "" {
			a.harm = harm
		}
		all = append(all, a)
	}
	fields := slices.DeleteFunc(slices.Clone(v.Controls), func(c view.Control) bool { return !isField(c) })
	fill := func(with string, value func(i int) string) {
		var lines, typed []string
		overwrites := false
		for i, field := range fields {
			if text := value(i); text != "" {
				lines, typed = append(lines, fmt.Sprintf("%s.Write(%s)", window.gadget(v, field), format.Quote(text))), append(typed, text)
				overwrites = overwrites || field.Value != ""
			}
		}
		a := submit(with, lines)
		a.typed = typed
		if a.harm == "" && overwrites {
			a.harm = overwriting
		}
		if lines != nil {
			all = append(all, a)
		}
	}
	if searches.MatchString(v.Title + " " + button.Caption) {
		known := append(g.knownWords(s), make([]string, len(fields))...)
		fill("known words", func(i int) string { return known[i] })
		fill("unknown words", func(int) string { return "Zyxw" })
	} else {
		fill("plausible values", func(i int) string { return kindOf(fields[i]).plausible })
	}
	for at, field := range fields {
		for _, bad := range kindOf(field).bad {
			// The first field is filled too, as it is mostly the one that is required.
			fill(field.Caption+" "+bad, func(i int) string { return map[int]string{0: kindOf(fields[0]).plausible, at: bad}[i] })
		}
	}
	fill("odd signs", func(i int) string { return map[int]string{0: oddText}[i] })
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
	if !found || s.Parent == view.None || slices.ContainsFunc(s.View.Controls, isField) {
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
		// A setting is put back before anything can come of it, unless the button itself acts on it.
		if a.harm == "" && g.harm(s, c) != "" {
			a.harm = g.harm(s, c)
		}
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
