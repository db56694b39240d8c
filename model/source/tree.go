package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/model"
)

var kindNames = slices.Sorted(maps.Keys(kinds))

// treeReader reads the XML of docs/schemas/controls.xsd. It keeps the first mistake.
type treeReader struct {
	windows map[string]*control
	links   []link
	err     error
}

// link is a control that opens a window, which may come later in the file.
type link struct {
	*control
	*tag
}

func (r *treeReader) failf(at *tag, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%d: %s", at.line, fmt.Sprintf(format, args...))
	}
}

func (r *treeReader) oneOf(at *tag, what, given string, known []string) string {
	if r.err == nil && !slices.Contains(known, given) {
		r.failf(at, "%s cannot be %q%s; expected %.200s", what, given, suggest.Hint(given, known), strings.Join(known, ", "))
	}
	return given
}

func controlTree(root *tag) (windows []*control, _ error) {
	r := treeReader{windows: map[string]*control{}}
	for _, t := range root.children {
		r.oneOf(t, "an element of <gui>", t.name, []string{"control"})
		window := r.control(t)
		if !window.isWindow() || r.windows[window.name] != nil {
			r.failf(t, "each control directly in <gui> is a window or a dialog, with a name of its own")
		}
		windows, r.windows[window.name] = append(windows, window), window
	}
	for _, link := range r.links {
		if link.opens = r.windows[link.attributes["opens"]]; link.opens == nil && r.err == nil {
			r.oneOf(link.tag, "opens", link.attributes["opens"], slices.Sorted(maps.Keys(r.windows)))
		}
	}
	return windows, r.err
}

func (r *treeReader) control(t *tag) *control {
	for _, name := range slices.Sorted(maps.Keys(t.attributes)) {
		r.oneOf(t, "an attribute", name, []string{"name", "type", "text", "opens", "closes", "enabled", "visible"})
	}
	is := func(name, otherwise string) bool {
		value := r.oneOf(t, name, cmp.Or(t.attributes[name], otherwise), []string{"true", "false", "1", "0"})
		return value == "true" || value == "1"
	}
	c := &control{name: t.attributes["name"], text: t.attributes["text"], closes: is("closes", "false"), values: map[string][]string{}}
	c.kind = r.oneOf(t, "type", t.attributes["type"], kindNames)
	c.unusable = !is("enabled", "true") || !is("visible", "true")
	if c.name == "" {
		r.failf(t, "a control needs a name")
	}
	if t.attributes["opens"] != "" {
		r.links = append(r.links, link{c, t})
	}
	for _, child := range t.children {
		switch r.oneOf(child, "an element of <control>", child.name, []string{"control", "value", "shows", "hides"}) {
		case "control":
			c.children = append(c.children, r.control(child))
		case "value":
			kind := r.oneOf(child, "kind", cmp.Or(child.attributes["kind"], "valid"), model.ValueKinds)
			c.values[kind] = append(c.values[kind], child.text)
		case "shows":
			c.shows = append(c.shows, child.text)
		case "hides":
			c.hides = append(c.hides, child.text)
		}
	}
	return c
}
