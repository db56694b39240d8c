// Package form understands a page of character cells as a menu or a form: its
// entries, their values, and which of them is highlighted.
package form

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/scene/cells"
)

// Page is the menu or the form that has the keyboard: a pop-up, if one is open. It does not change.
type Page struct {
	Entries []Entry
	// Current is the index of the highlighted entry. It is -1 if that cannot be told, and Doubt says why.
	Current int
	Doubt   string
	// Popup is the text of the pop-up that is open, if any.
	Popup string
	// MoreAbove and MoreBelow are whether arrows or dots show that the page scrolls.
	MoreAbove, MoreBelow bool

	// phrases are those of the whole screen, and marked the texts of all its highlights, tabs and buttons included.
	phrases [][]phrase
	marked  []string
}

const upArrows, downArrows = "↑▲", "↓▼"

// more, alone in a row, stands for the entries that are out of view.
const more = "..."

// Read understands the grid of a picture.
func Read(grid *cells.Grid, picture *image.YCbCr) *Page {
	colours := make([][]cells.Colours, len(grid.Rows))
	for y := range colours {
		colours[y] = grid.Colours(picture, y)
	}
	return newSheet(grid.Rows, colours).page()
}

func (s *sheet) page() *Page {
	p := &Page{Current: -1, Doubt: "nothing is highlighted"}
	if s.bounds.Empty() {
		p.Doubt = "the screen has no text in the font"
		return p
	}
	panel, body := s.bounds, s.bounds
	popup := s.popup()
	if !popup.Empty() {
		panel, body, p.Popup = popup, popup.Inset(1), s.text(popup)
	}
	var lit map[image.Point]bool
	bars := s.bars(panel, !popup.Empty())
	if len(bars) == 1 {
		body, lit = s.around(bars[0].box, panel), bars[0].cells
	}
	p.Entries, p.phrases = entriesOf(s.phrases(body, lit)), s.phrases(s.bounds, lit)
	switch len(bars) {
	case 0:
		p.Current = chosenByInk(p.Entries)
	case 1:
		p.Current = slices.IndexFunc(p.Entries, func(e Entry) bool { return e.lit })
	default:
		p.Doubt = fmt.Sprintf("%d rows are highlighted", len(bars))
	}
	if p.Current >= 0 {
		p.Doubt = ""
	}
	edged := body.Inset(-1).Intersect(s.bounds)
	p.MoreAbove, p.MoreBelow = s.hasArrow(edged, upArrows), s.hasArrow(edged, downArrows)
	for y := body.Min.Y; y < body.Max.Y && p.Current >= 0; y++ {
		if s.text(line(y, body.Min.X, body.Max.X)) == more {
			above := y < p.Entries[p.Current].Box.Min.Y
			p.MoreAbove, p.MoreBelow = p.MoreAbove || above, p.MoreBelow || !above
		}
	}
	for _, each := range s.patches(panel) {
		if each.box.Dy() == 1 {
			p.marked = append(p.marked, Plain(s.wording(each)[0]))
		}
	}
	return p
}

// hasArrow looks for an arrow that is no part of a sentence about keys.
func (s *sheet) hasArrow(area image.Rectangle, arrows string) bool {
	for _, row := range s.rows[area.Min.Y:area.Max.Y] {
		for x := area.Min.X; x < area.Max.X; x++ {
			alone := !slices.ContainsFunc(row[max(x-2, 0):min(x+3, len(row))], func(r rune) bool { return isWording(r) || r == '<' }) || x == area.Max.X-1
			if alone && strings.ContainsRune(arrows, row[x]) {
				return true
			}
		}
	}
	return false
}

// Plain is a value without its brackets. Firmware shows empty text as an underscore.
func Plain(value string) string {
	value = strings.TrimSpace(value)
	if bracketed.MatchString(value) {
		return strings.TrimSpace(value[1 : len(value)-1])
	}
	if value == "_" {
		return ""
	}
	return value
}
