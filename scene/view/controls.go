package view

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// joinedShortcut ends an item that is so long that its shortcut reads as part of it.
var joinedShortcut = regexp.MustCompile(` ((Ctrl|Alt|Shift)\+.*|F\d\d?)$`)

func hasLetters(word string) bool {
	return utf8.RuneCountInString(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })) > 1
}

// captionOf leaves out what may be an icon or an arrow, and the end that does not count in a caption.
func captionOf(line text.Line) string {
	isSign := func(w text.Word) bool {
		return !strings.ContainsFunc(w.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) || !w.Sure && utf8.RuneCountInString(w.Text) == 1
	}
	for len(line) > 0 && isSign(line[0]) {
		line = line[1:]
	}
	for len(line) > 0 && isSign(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return strings.TrimRight(joinedShortcut.ReplaceAllString(line.String(), ""), ":….")
}

// control makes a control of a line. It reports whether a script would be sure to find its caption.
func (r reader) control(role gadgets.Role, line text.Line) (_ Control, legible bool) {
	c := Control{Role: role, Caption: captionOf(line), Rect: line.Rect()}
	c.Asks = strings.Contains(line.String(), "..") || strings.Contains(line.String(), "…")
	if c.Caption == "" {
		return c, false
	}
	places, _ := r.on.Text.Find(r.ctx, text.Phrase{Words: c.Caption}, c.Rect) // Read tells if the context has ended
	for _, p := range places {
		if p.Rect.Overlaps(c.Rect) && p.Doubt == "" {
			c.Disabled = p.Greyed
			return c, true
		}
	}
	return c, false
}

// readWindow reads the window in front, or a dialog without a title that lies on it.
func (r reader) readWindow(v *View) {
	w := v.windows[len(v.windows)-1]
	var own, covering []text.Line
	for _, line := range r.lines {
		switch place := line.Rect(); {
		case !geom.Centre(place).In(w.rect), !w.bare && place.Min.Y < w.line.Max.Y:
		case !w.bare && shapes.Covered(r.on.Picture, w.rect, place):
			covering = append(covering, line)
		default:
			own = append(own, line)
		}
	}
	if covering != nil {
		if dialog := r.bare(covering, shapes.Window(r.on.Picture, covering[0].Rect())); dialog != nil {
			v.windows, w, own = append(v.windows, dialog[0]), dialog[0], covering
		}
	}
	v.Kind, v.Title, v.Rect = Window, w.id, w.rect
	found := r.on.Survey(own)
	own = r.takeMenuBar(v, w, own, found)
	for _, g := range found {
		if g.Role != gadgets.Tab || isAmongTabs(g, found, w.rect) {
			own = r.takeGadget(v, g, own)
		}
	}
	r.findRows(v, own)
	for _, line := range own {
		if !slices.ContainsFunc(line, func(word text.Word) bool { return !word.Sure }) && !scene.Passing.MatchString(line.String()) {
			v.Lines = append(v.Lines, line.String())
		}
	}
}

// isAmongTabs reports whether a tab has another beside it, or is at the window's left edge. Lines of data can look like a column of tabs.
func isAmongTabs(tab scene.Captioned, found []scene.Captioned, window image.Rectangle) bool {
	return tab.Rect.Min.X-window.Min.X < 6*tab.Rect.Dy() || slices.ContainsFunc(found, func(g scene.Captioned) bool {
		return g.Role == gadgets.Tab && g.Rect != tab.Rect && geom.Abs(geom.Centre(g.Rect).Y-geom.Centre(tab.Rect).Y) < tab.Rect.Dy()/2
	})
}

// takeMenuBar takes a row of plain words that starts in the corner under the title bar. It returns the other lines.
func (r reader) takeMenuBar(v *View, w window, lines []text.Line, found []scene.Captioned) []text.Line {
	if len(lines) == 0 || w.bare {
		return lines
	}
	first := lines[0].Rect()
	h, end := first.Dy(), 0
	for end < len(lines) && geom.Abs(geom.Centre(lines[end].Rect()).Y-geom.Centre(first).Y) <= h/2 && (end == 0 || lines[end].Rect().Min.X-lines[end-1].Rect().Max.X < 3*h) {
		end++
	}
	isGadget := slices.ContainsFunc(found, func(g scene.Captioned) bool { return g.Role != gadgets.Tab && g.Caption == captionOf(lines[0]) })
	if end < 2 || isGadget || first.Min.X-w.rect.Min.X > 2*h || first.Min.Y-w.line.Max.Y > 2*h {
		return lines
	}
	for _, line := range lines[:end] {
		if c, legible := r.control(MenuTitle, line); legible {
			v.Controls = append(v.Controls, c)
		}
	}
	return lines[end:]
}

// takeGadget takes a gadget's caption, and what it holds if it is a box. It returns the other lines.
func (r reader) takeGadget(v *View, g scene.Captioned, lines []text.Line) []text.Line {
	named, nearest := -1, 0
	for i, line := range lines {
		away := geom.Distance(geom.Centre(line.Rect()), g.Rect)
		if strings.HasSuffix(strings.TrimSuffix(line.String(), ":"), g.Caption) && (named < 0 || away.X+away.Y < nearest) {
			named, nearest = i, away.X+away.Y
		}
	}
	if named < 0 || g.Role == gadgets.List {
		return lines
	}
	line := lines[named]
	c, legible := r.control(g.Role, line[len(line)-len(strings.Fields(g.Caption)):])
	if !legible {
		return lines
	}
	c.Box = g.Rect
	c.State, c.Disabled = g.State, g.Disabled || c.Disabled && g.Role == gadgets.Button
	lines = slices.Delete(slices.Clone(lines), named, named+1)
	if g.Role == gadgets.Field || g.Role == gadgets.DropDown {
		if held := slices.IndexFunc(lines, func(l text.Line) bool { return geom.Centre(l.Rect()).In(g.Rect) }); held >= 0 {
			c.Value = captionOf(lines[held])
		}
	}
	v.Controls = append(v.Controls, c)
	return lines
}

// findRows finds the first column of the window's largest box, if that has no gadgets.
func (r reader) findRows(v *View, lines []text.Line) {
	box, found := shapes.LargestBox(r.on.Picture, v.Rect)
	if !found || slices.ContainsFunc(v.Controls, func(c Control) bool { return c.Role != gadgets.Tab && c.Rect.In(box) }) {
		return
	}
	var first image.Rectangle
	for _, line := range lines {
		place := line.Rect()
		if !place.In(box) || !first.Empty() && geom.Abs(place.Min.X-first.Min.X) > first.Dy()/2 {
			continue
		}
		if row, legible := r.control(gadgets.List, line); legible && hasLetters(row.Caption) && !row.Disabled {
			first = place
			v.Rows = append(v.Rows, row)
		}
	}
	if len(v.Rows) < 2 {
		v.Rows = nil
	}
}
