package text

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/shapes"
)

// Phrase returns a search for whole words, in the same case, within one line, that
// are not greyed out. The Score of a match is 1 when the phrase is all of its line.
// A place that is greyed, or may have other words, is reported as a patterns.Doubt.
func (r *Reader) Phrase(phrase string) patterns.Finder { return finder{r, plain(phrase)} }

type finder struct {
	reader *Reader
	phrase string
}

func (f finder) Find(ctx context.Context, picture *image.YCbCr) ([]patterns.Match, error) {
	return f.FindIn(ctx, picture, picture.Rect)
}

// FindIn reads only the lines that touch an area.
func (f finder) FindIn(ctx context.Context, picture *image.YCbCr, area image.Rectangle) ([]patterns.Match, error) {
	lines, err := f.reader.read(ctx, picture, area, f.resembles)
	doubt := func(place image.Rectangle, cause string, known bool) {
		if place.Overlaps(area) {
			patterns.Doubt{Rect: place, Cause: cause, Known: known}.Report(ctx)
		}
	}
	greyed := func(m patterns.Match) bool { return !AcceptsGreyed(ctx) && shapes.Greyed(picture, m.Rect) }
	sure := search(lines, f.phrase)
	for _, m := range f.possible(lines) {
		if !slices.ContainsFunc(sure, func(s patterns.Match) bool { return s.Rect.Overlaps(m.Rect) }) {
			doubt(m.Rect, "perhaps shown, but a character is ambiguous or unknown to Text; use a picture", greyed(m))
		}
	}
	return slices.DeleteFunc(sure, func(m patterns.Match) bool {
		refused := greyed(m)
		if refused {
			doubt(m.Rect, "greyed out; add .OrGreyed() to accept that", true)
		}
		return refused
	}), err
}

// possible lists the places at which either reader saw the phrase, as far as the network has its characters.
func (f finder) possible(lines []Line) []patterns.Match {
	var taken []Line
	for _, line := range lines {
		if !slices.ContainsFunc(line, func(w Word) bool { return !w.Sure }) {
			continue
		}
		first, second := slices.Clone(line), slices.Clone(line)
		for i, w := range line {
			if first[i].Sure, second[i].Sure = true, true; w.rival != "" {
				second[i].Text = w.rival
			}
		}
		taken = append(taken, first, second)
	}
	return search(taken, strings.Map(legible, f.phrase))
}

// resembles reports whether a rough reading is near enough to the phrase to be
// worth Tesseract's time: it has a third of the phrase's pairs of letters.
func (f finder) resembles(rough string) bool {
	rough, phrase := " "+strings.ToLower(rough)+" ", strings.ToLower(strings.Map(legible, f.phrase))
	padded, shared := " "+phrase+" ", 0
	for i := range len(padded) - 1 {
		if strings.Contains(rough, padded[i:i+2]) {
			shared++
		}
	}
	return 3*shared >= len(padded)-1 || strings.Contains(rough, phrase)
}
