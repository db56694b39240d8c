package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
)

var gtkKinds = map[string]string{
	"GtkWindow": "window", "GtkApplicationWindow": "window", "AdwWindow": "window", "AdwApplicationWindow": "window",
	"GtkDialog": "dialog", "GtkMessageDialog": "dialog", "GtkAboutDialog": "dialog", "GtkFileChooserDialog": "dialog", "GtkAssistant": "dialog",
	"GtkButton": "button", "GtkToolButton": "button", "GtkToggleButton": "button", "GtkToggleToolButton": "button", "GtkLinkButton": "button",
	"GtkMenuButton": "button", "GtkFontButton": "button", "GtkColorButton": "button", "GtkSwitch": "button",
	"GtkCheckButton": "check", "GtkRadioButton": "radio",
	"GtkEntry": "textbox", "GtkSearchEntry": "textbox", "GtkPasswordEntry": "textbox", "GtkSpinButton": "textbox", "GtkTextView": "textbox",
	"GtkTreeView": "list", "GtkListBox": "list", "GtkListView": "list", "GtkComboBox": "list", "GtkComboBoxText": "list", "GtkDropDown": "list",
	"GtkLabel":    "label",
	"GtkMenuItem": "item", "GtkImageMenuItem": "item", "GtkCheckMenuItem": "item", "GtkRadioMenuItem": "item",
}

// caption removes a toolkit's mark for the key of a caption, and what follows its words.
func caption(text, mark string) string {
	if strings.Contains(text, mark) {
		text = strings.NewReplacer(mark+mark, mark, mark, "").Replace(text)
	}
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	text, _, _ = strings.Cut(text, "\t")
	return strings.TrimRight(text, ":.… ")
}

// label gives each box the caption of the label that names it, or else of one just before it, in that label's place.
func label(controls []*control, names map[*control]string) []*control {
	used, labelOf := map[*control]bool{}, map[string]*control{}
	for _, c := range slices.Backward(controls) {
		if names[c] != "" {
			labelOf[names[c]] = c
		}
	}
	for i, c := range controls {
		if c.kind != "textbox" && c.kind != "list" {
			continue
		}
		own := labelOf[c.name]
		if own == nil && i > 0 && controls[i-1].kind == "label" && names[controls[i-1]] == "" {
			own = controls[i-1]
		}
		if own != nil {
			c.text, used[own] = own.text, true
		}
	}
	for _, c := range controls {
		c.name = cmp.Or(c.name, c.text, c.kind)
	}
	return slices.DeleteFunc(controls, func(c *control) bool { return used[c] || c.kind == "label" && c.text == "" })
}

// gtkReader reads GtkBuilder files.
type gtkReader struct {
	// names has the id of the widget that each label is for.
	names map[*control]string
	// responders are the ids of the buttons that end a dialog.
	responders map[string]bool
}

func gtkWindows(root *tag) (windows []*control) {
	r := gtkReader{map[*control]string{}, map[string]bool{}}
	var menus []*control
	for t := range root.all {
		if t.name == "action-widget" {
			r.responders[strings.TrimSpace(t.text)] = t.attributes["response"] != "help" && t.attributes["response"] != "apply"
		}
	}
	for _, t := range root.children {
		if t.name == "menu" {
			menus = append(menus, slices.DeleteFunc(gtkMenu(t), func(c *control) bool { return c.kind != "menu" })...)
		}
		windows = append(windows, slices.DeleteFunc(r.controls(t), func(c *control) bool { return !c.isWindow() })...)
	}
	if len(menus) > 0 && len(windows) == 0 {
		windows = append(windows, &control{kind: "window"})
	}
	for i, window := range windows {
		// A window is often hidden until the program shows it.
		if window.name, window.unusable = cmp.Or(window.name, window.text, "main"), false; i == 0 {
			window.children = append(menus, window.children...)
		}
	}
	return windows
}

// controls returns what a user can see of an element. Containers give way to their contents.
func (r gtkReader) controls(t *tag) []*control {
	property := func(name string) string { return strings.TrimSpace(t.child("property", name).text) }
	is := func(name string, words ...string) bool {
		return slices.Contains(words, strings.ToLower(property(name)))
	}
	var inside []*control
	for _, child := range t.children {
		inside = append(inside, r.controls(child)...)
	}
	c := &control{kind: gtkKinds[cmp.Or(t.attributes["parent"], t.attributes["class"])], name: t.attributes["id"]}
	c.unusable = is("sensitive", "false", "no", "0") || is("visible", "false", "no", "0")
	switch {
	case t.attributes["type"] == "tab" && len(inside) == 1:
		inside[0].kind = "tab"
		return inside
	case c.kind == "" && c.unusable:
		return nil
	case c.kind == "":
		return inside
	case t.name == "template":
		c.name = t.attributes["class"]
	}
	c.text, c.closes = caption(cmp.Or(property("label"), property("title")), "\x00"), r.responders[c.name]
	if is("use_underline", "true", "yes", "1") {
		c.text = caption(c.text, "_")
	}
	if stock, ok := strings.CutPrefix(c.text, "gtk-"); ok {
		c.text = cmp.Or(map[string]string{"ok": "OK"}[stock], format.Name(stock))
	}
	if r.names[c] = property("mnemonic_widget"); c.kind == "item" && len(inside) > 0 {
		c.kind = "menu"
	}
	if c.isWindow() || c.kind == "menu" {
		c.children = label(inside, r.names)
	}
	if bar := t.child("child").child("object"); c.text == "" && bar.attributes["class"] == "GtkHeaderBar" {
		c.text = bar.child("property", "title").text
	}
	return []*control{c}
}

// gtkMenu reads the items of a GMenu.
func gtkMenu(t *tag) (items []*control) {
	for _, child := range t.children {
		text := caption(child.child("attribute", "label").text, "_")
		switch {
		case child.name == "section":
			items = append(items, gtkMenu(child)...)
		case child.name == "submenu" && text != "":
			items = append(items, &control{name: text, text: text, kind: "menu", children: gtkMenu(child)})
		case child.name == "item" && text != "":
			items = append(items, &control{name: text, text: text, kind: "item"})
		}
	}
	return items
}
