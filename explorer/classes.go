package explorer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// classes has a LOOT class for each window's title.
type classes []*class

type class struct {
	Title   string   `json:"title"`
	Object  string   `json:"object"`
	Members []member `json:"members,omitempty"`
}

type member struct {
	Name  string `json:"name"`
	Class string `json:"class"`
	// ID is a pattern, for those that need one.
	ID string `json:"id,omitempty"`
}

// gadgetClasses are the library's classes for the roles that are found by a caption.
var gadgetClasses = map[gadgets.Role]string{
	gadgets.Button: "PushButton", gadgets.Field: "TextBox", gadgets.DropDown: "DropDown", gadgets.TickBox: "OnOffButton",
	gadgets.Switch: "OnOffButton", gadgets.Radio: "RadioButton", gadgets.Slider: "Slider",
}

// The members that need no id.
var (
	menuBar     = member{Name: "Bar", Class: "TopMenu"}
	contextMenu = member{Name: "Context", Class: "PopUpMenu"}
	tabs        = member{Name: "Pages", Class: "Tabs"}
	list        = member{Name: "Rows", Class: "ListBox"}
)

// firmware is the object for all pages of character cells.
const firmware = "firmware"

func words(text string) string { return "Text(" + format.Quote(text) + ")" }

// of returns the class of a view's window, which is added if need be.
func (all *classes) of(v *view.View) *class {
	names := model.Names{firmware: 1, "earlierCounts": 1, "latestCounts": 1}
	for _, c := range *all {
		if c.Title == v.Title {
			return c
		}
		names[c.Object] = 1
	}
	const longest = 4 // words
	title := strings.Fields(v.Title)
	c := &class{Title: v.Title, Object: names.Distinct(format.Variable(strings.Join(title[:min(longest, len(title))], " ")), "")}
	*all = append(*all, c)
	return c
}

// part names a member in LOOT, and adds it if need be.
func (c *class) part(m member) string {
	names := model.Names{menuBar.Name: 1, contextMenu.Name: 1, tabs.Name: 1, list.Name: 1}
	for _, own := range c.Members {
		if own.Class == m.Class && own.ID == m.ID {
			return c.Object + "." + own.Name
		}
		names[own.Name] = 1
	}
	if m.ID != "" {
		m.Name = names.Distinct(m.Name, "")
	}
	c.Members = append(c.Members, m)
	return c.Object + "." + m.Name
}

// gadget is part for a control of a view. Of several with one caption it names the first.
func (c *class) gadget(v *view.View, control view.Control) string {
	id := words(control.Caption)
	if twins := slices.DeleteFunc(slices.Clone(v.Controls), func(other view.Control) bool {
		return other.Caption != control.Caption || other.Role != control.Role
	}); len(twins) > 1 {
		id += ".Nth(1)"
	}
	return c.part(member{Name: format.Name(control.Caption), Class: gadgetClasses[control.Role], ID: id})
}

func (c *class) name() string { return format.Name(c.Object + " window") }

const helpers = `// Waits for some words in a window.
procedure ExpectText(window: Window, words: String) { Screen.Wait(Text(words).OrGreyed().Inside(window)) }

// Waits until a gadget is enabled, or until it is not.
procedure ExpectEnabled(part: Part) { Screen.Wait(part.AsPattern().Enabled()) }
procedure ExpectDisabled(part: Part) {
Screen.Wait(part)
Eventually(not Screen.Has(part.AsPattern().Enabled()))
}

// The first row of a list, whatever it holds.
function Pattern FirstRow(rows: ListBox) { return TextMatching("\\pL\\pL+").Inside(rows).Sure().Nth(1) }
`

// source declares the classes, and an object of each.
func (all classes) source() string {
	var text, objects, renewals strings.Builder
	for _, c := range all {
		var menus, others string
		for _, m := range c.Members {
			line := m.Name + ": " + m.Class + "\n"
			if m.ID != "" {
				line = fmt.Sprintf("%s(%s): %s\n", m.Name, m.ID, m.Class)
			}
			if m == menuBar || m == contextMenu {
				menus += line
			} else {
				others += line
			}
		}
		fmt.Fprintf(&text, "Class %s specialization Window\n", c.name())
		if others != "" {
			text.WriteString("Gadgets:\n" + others)
		}
		if menus != "" {
			text.WriteString("Menus:\n" + menus)
			fmt.Fprintf(&renewals, "%s = %s()\n", c.Object, c.name())
		}
		fmt.Fprintf(&text, "Operations:\n%s() { SetId(%s) }\nend\n\n", c.name(), words(c.Title))
		fmt.Fprintf(&objects, "%s: %s\n", c.Object, c.name())
	}
	return fmt.Sprintf("%s%s\n%s\n// Forgets the menus that an earlier test left open.\nprocedure ForgetMenus() {\n%s}\n\ninstantiation\n%s: ScreenTextual\n%s%s",
		&text, helpers, countHelpers, &renewals, firmware, countVariables, &objects)
}
