package view

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/cells/form"
)

// readPage reads a menu or a form of character cells. It gives nil for any other screen.
func readPage(on *scene.Scene) *View {
	grid := on.Grid(cells.PCFont(), on.Bounds())
	page := form.Read(grid, on.Picture)
	v := &View{Kind: Page, Title: heading(grid), Rect: on.Bounds(), on: on}
	if page.Current < 0 && page.Popup == "" && v.Title == "" {
		return nil
	}
	if page.Popup != "" {
		v.Kind = Popup
	}
	// On a page that is half drawn, the heading can pass for the highlighted entry.
	if page.Current >= 0 && page.Entries[page.Current].Caption != v.Title {
		v.Current = page.Entries[page.Current].Caption
	}
	for _, entry := range page.Entries {
		if hasLetters(entry.Caption) && !strings.ContainsRune(entry.Caption, cells.Unknown) && !scene.Passing.MatchString(entry.Caption) {
			v.Controls = append(v.Controls, Control{Role: Entry, Caption: entry.Caption, Value: entry.Value})
		}
	}
	return v
}

// heading is the words in a frame at the top of a page, or "".
func heading(grid *cells.Grid) string {
	const deepest = 3 // rows
	for _, row := range grid.Rows[:min(deepest, len(grid.Rows))] {
		line := strings.TrimSpace(string(row))
		words := strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '│' || r == '║' })
		if words != line && hasLetters(words) && !slices.Contains(row, cells.Unknown) {
			words, _, _ = strings.Cut(words, "  ")
			return words
		}
	}
	return ""
}
