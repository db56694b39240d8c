package scene

import (
	"context"
	"image"
	"slices"
	"unicode/utf8"

	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/text"
)

type gridKey struct {
	font *cells.Font
	area image.Rectangle
}

// Grid returns the character cells of an area in a font. It must not be changed.
func (s *Scene) Grid(font *cells.Font, area image.Rectangle) *cells.Grid {
	const mostKept = 16
	s.mu.Lock()
	defer s.mu.Unlock()
	key := gridKey{font, area.Intersect(s.Bounds())}
	if s.grids[key] == nil {
		if len(s.grids) == mostKept {
			clear(s.grids)
		}
		s.grids[key] = font.Read(s.Picture, key.area)
	}
	return s.grids[key]
}

// InOtherFont reports whether most of the text in an area, and more than some characters, is text that a grid of it could not read.
func (s *Scene) InOtherFont(ctx context.Context, grid *cells.Grid, area image.Rectangle, some int) (bool, error) {
	if readInFull(grid) {
		return false, nil
	}
	lines, err := s.Text.Lines(ctx, area)
	unread := 0
	for _, word := range slices.Concat(lines...) {
		if read, unknown := count(grid, word.Rect); read <= unknown {
			unread += utf8.RuneCountInString(word.Text)
		}
	}
	read, _ := count(grid, area)
	return unread > max(read, some), err
}

// FindInCells returns the places of a phrase in a grid of an area. Where the grid
// has none, but cells that it could not read may hold the phrase, those are in doubt.
func (s *Scene) FindInCells(ctx context.Context, grid *cells.Grid, phrase text.Phrase, area image.Rectangle) ([]text.Place, error) {
	places := text.Search(text.LinesOf(grid), phrase)
	if len(places) > 0 || readInFull(grid) {
		return places, nil
	}
	places, err := s.Text.Find(ctx, phrase, area)
	places = slices.DeleteFunc(places, func(p text.Place) bool {
		read, unknown := count(grid, p.Rect)
		return read > 0 && unknown == 0
	})
	if !phrase.Regexp {
		places = append(places, partlyRead(grid, []rune(phrase.Words))...)
	}
	for i := range places {
		places[i].Greyed, places[i].Doubt = false, "perhaps shown, but not all in glyphs that the font has"
	}
	return places, err
}

func readInFull(grid *cells.Grid) bool {
	return len(grid.Rows) > 0 && !slices.ContainsFunc(grid.Rows, func(row []rune) bool { return slices.Contains(row, cells.Unknown) })
}

// count counts the characters and the unknown cells that touch an area.
func count(grid *cells.Grid, area image.Rectangle) (read, unknown int) {
	for y, row := range grid.Rows {
		if !grid.Rect(y, 0, len(row)).Overlaps(area) {
			continue
		}
		for x, r := range row {
			switch {
			case r == ' ' || !grid.Rect(y, x, x+1).Overlaps(area):
			case r == cells.Unknown:
				unknown++
			default:
				read++
			}
		}
	}
	return read, unknown
}

// partlyRead lists the runs of cells that have at least half of some words, and unknown cells for the rest.
func partlyRead(grid *cells.Grid, words []rune) (places []text.Place) {
	for y, row := range grid.Rows {
		for x := 0; x+len(words) <= len(row); x++ {
			unknown := 0
			fits := slices.EqualFunc(row[x:x+len(words)], words, func(cell, wanted rune) bool {
				if cell == cells.Unknown {
					unknown++
				}
				return cell == wanted || cell == cells.Unknown
			})
			if fits && unknown > 0 && 2*unknown <= len(words) {
				places = append(places, text.Place{Rect: grid.Rect(y, x, x+len(words))})
			}
		}
	}
	return places
}
