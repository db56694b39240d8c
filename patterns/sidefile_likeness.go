package patterns

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/lootrig/lootrig/internal/yamltree"
)

func (r *sideReader) likeness(node ast.Node) *Likeness {
	l := &Likeness{}
	r.Fields(node, "likeness", fields{
		"text-height":  func(e yamltree.Entry) { l.TextHeight = r.number(e) },
		"clicks-field": func(e yamltree.Entry) { l.ClicksField = r.flag(e) },
		"likes": func(e yamltree.Entry) {
			for _, item := range r.Items(e.Value) {
				l.Likes = append(l.Likes, r.point(item, item, "a like"))
			}
		},
		"icons": func(e yamltree.Entry) {
			for _, item := range r.Items(e.Value) {
				var icon Element
				r.element(item, "an icon", &icon, fields{
					"beside":    func(e yamltree.Entry) { icon.Beside = r.colour(e) },
					"clear":     func(e yamltree.Entry) { icon.Clear = r.number(e) },
					"lettering": func(e yamltree.Entry) { icon.Lettering = r.flag(e) },
				})
				l.Icons = append(l.Icons, icon)
			}
		},
		"captions": func(e yamltree.Entry) {
			for _, item := range r.Items(e.Value) {
				var c Caption
				r.element(item, "a caption", &c.Element, fields{
					"text":     func(e yamltree.Entry) { c.Text = r.Text(e.Value) },
					"ink":      func(e yamltree.Entry) { c.Ink = r.colour(e) },
					"follows":  func(e yamltree.Entry) { c.Follows = r.flag(e) },
					"precedes": func(e yamltree.Entry) { c.Precedes = r.flag(e) },
					"greyed":   func(e yamltree.Entry) { c.Greyed = r.flag(e) },
					"relief":   func(e yamltree.Entry) { c.Relief = r.number(e) },
					"disabled": func(e yamltree.Entry) { c.Disabled = new(r.flag(e)) },
				})
				l.Captions = append(l.Captions, c)
			}
		},
	})
	return l
}

func (r *sideReader) element(node ast.Node, owner string, element *Element, more fields) {
	more["at"] = func(e yamltree.Entry) { element.Rect = r.area(e.Value).Rect }
	more["ground"] = func(e yamltree.Entry) { element.Ground = r.colour(e) }
	more["around"] = func(e yamltree.Entry) { element.Around = r.colour(e) }
	more["roles"] = func(e yamltree.Entry) {
		for _, item := range r.Items(e.Value) {
			element.Roles = append(element.Roles, r.word(item, "a role", "plain", "title", "button", "field", "tab", "tickbox", "radio", "switch"))
		}
	}
	more["state"] = func(e yamltree.Entry) { element.State = r.word(e.Value, "state", "on", "off", "mixed") }
	r.Fields(node, owner, more)
	if element.Rect.Empty() || element.Ground.A == 0 {
		r.Fail(node, "%s needs at and ground", owner)
	}
}

func (r *sideReader) word(node ast.Node, what string, choices ...string) string {
	word := r.Text(node)
	if !slices.Contains(choices, word) {
		r.Fail(node, "for %s, write one of %s", what, strings.Join(choices, ", "))
	}
	return word
}

func (r *sideReader) flag(e yamltree.Entry) bool {
	on, err := strconv.ParseBool(r.Text(e.Value))
	if err != nil {
		r.Fail(e.Key, "for %s, write true or false", e.Name)
	}
	return on
}

func (r *sideReader) colour(e yamltree.Entry) color.RGBA {
	digits, marked := strings.CutPrefix(r.Text(e.Value), "#")
	rgb, err := strconv.ParseUint(digits, 16, 24)
	if !marked || len(digits) != 6 || err != nil {
		r.Fail(e.Key, `for %s, write a colour in quotes, such as "#3584e4"`, e.Name)
	}
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
}

func formatColour(c color.RGBA) string { return fmt.Sprintf(`"#%02x%02x%02x"`, c.R, c.G, c.B) }

func (e Element) format() string {
	text := fmt.Sprintf("at: {%s}, ground: %s", box(e.Rect), formatColour(e.Ground))
	if e.Around.A != 0 {
		text += ", around: " + formatColour(e.Around)
	}
	if e.Beside.A != 0 {
		text += ", beside: " + formatColour(e.Beside)
	}
	if e.Clear > 0 {
		text += fmt.Sprint(", clear: ", e.Clear)
	}
	if e.Lettering {
		text += ", lettering: true"
	}
	if e.Relief != 0 {
		text += fmt.Sprint(", relief: ", e.Relief)
	}
	if e.Roles != nil {
		text += ", roles: [" + strings.Join(e.Roles, ", ") + "]"
	}
	if e.State != "" {
		text += fmt.Sprintf(", state: %q", e.State)
	}
	return text
}

func (l *Likeness) format(text []byte) []byte {
	text = append(text, "likeness:\n"...)
	if l.TextHeight > 0 {
		text = fmt.Appendf(text, "  text-height: %d\n", l.TextHeight)
	}
	if l.ClicksField {
		text = append(text, "  clicks-field: true\n"...)
	}
	for i, c := range l.Captions {
		if i == 0 {
			text = append(text, "  captions:\n"...)
		}
		text = fmt.Appendf(text, "    - {text: %q, ink: %s, %s", c.Text, formatColour(c.Ink), c.format())
		for i, on := range []bool{c.Follows, c.Precedes, c.Greyed} {
			if on {
				text = fmt.Appendf(text, ", %s: true", []string{"follows", "precedes", "greyed"}[i])
			}
		}
		if c.Disabled != nil {
			text = fmt.Append(text, ", disabled: ", *c.Disabled)
		}
		text = append(text, "}\n"...)
	}
	for i, way := range l.Likes {
		if i == 0 {
			text = append(text, "  likes:\n"...)
		}
		text = fmt.Appendf(text, "    - {x: %d, y: %d}\n", way.X, way.Y)
	}
	for i, icon := range l.Icons {
		if i == 0 {
			text = append(text, "  icons:\n"...)
		}
		text = fmt.Appendf(text, "    - {%s}\n", icon.format())
	}
	return text
}
