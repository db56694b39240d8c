package repair

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// replacement is a pattern's phrases, and the places found for them.
type replacement struct {
	old    *patterns.Pattern
	parts  []image.Rectangle
	sheet  *image.YCbCr
	shifts []image.Point
	wanted []phrase
	found  []*phrase
	screen *cut.Screen
}

// cut takes each piece's words, with the margins that the piece had around them.
func (m replacement) cut() (cut.Cut, error) {
	var areas []image.Rectangle
	var click *image.Point
	for piece, part := range m.parts {
		var was, is image.Rectangle
		for i, w := range m.wanted {
			if w.piece == piece && m.found[i] != nil {
				was, is = was.Union(w.rect), is.Union(m.found[i].rect)
			}
		}
		if is.Empty() {
			continue
		}
		areas = append(areas, image.Rectangle{Min: is.Min.Sub(was.Min.Sub(part.Min)), Max: is.Max.Add(part.Max.Sub(was.Max))}.Union(is))
		if at := m.old.Options().Click; at != nil && (click == nil || at.In(part)) {
			offset := at.Sub(was.Min)
			if at.In(part) {
				offset.X = offset.X * is.Dx() / was.Dx()
			}
			click = new(is.Min.Add(offset))
		}
	}
	c, err := m.screen.Areas(click, areas...)
	if err == nil && len(areas) == 1 && m.screen.Count(c.Pattern) > 1 {
		return m.screen.Areas(click, cut.Grow(areas[0], image.Pt(11, 0))) // the words also begin or end a longer line
	}
	return c, err
}

func (m replacement) judge() (Finding, string) {
	for i, w := range m.wanted {
		if m.found[i] == nil {
			return Different, fmt.Sprintf("%q is missing", w.words)
		}
		if w.unlikeness(*m.found[i]) > 0 {
			return Different, fmt.Sprintf("it said %q, and now says %q", w.words, m.found[i].words)
		}
	}
	for i, w := range m.wanted {
		if !m.found[i].alone {
			return Doubtful, fmt.Sprintf("%q is now part of a longer line", w.words)
		}
		if change := m.changeOfState(w.rect.Add(m.shifts[w.piece]), m.found[i].rect); change != "" {
			return Doubtful, fmt.Sprintf("%q %s", w.words, change)
		}
	}
	for piece, part := range m.parts {
		const largestOrnament = 40
		if max(part.Dx(), part.Dy()) > largestOrnament && !slices.ContainsFunc(m.wanted, func(w phrase) bool { return w.piece == piece }) {
			return Doubtful, "a part of it has no words, and is left out"
		}
	}
	return Cosmetic, fmt.Sprintf("the same words, %q", m.wanted[0].words)
}

// changeOfState says how words differ in a way that may mean something: ticked, selected or disabled.
func (m replacement) changeOfState(was, is image.Rectangle) string {
	if box, had := gadgets.New(m.sheet).Indicator(was); had {
		if now, has := gadgets.New(m.screen.Picture).Indicator(is); !has || now.State != box.State || now.State == gadgets.Unclear {
			return "has another mark beside it, as when ticked or cleared"
		}
	}
	before, now := frame.Median(m.sheet, was.Inset(-2)), frame.Median(m.screen.Picture, is.Inset(-2))
	if !sameColour(before, now) {
		if hasGround(m.screen.Picture, before) {
			return "stands on another ground, though the old one is still in use, as when selected or not"
		}
		return ""
	}
	const otherHue = 24
	old, ink := inkOf(m.sheet, was, before), inkOf(m.screen.Picture, is, now)
	if a, b := apart(old.Y, before.Y), apart(ink.Y, now.Y); 3*min(a, b) < 2*max(a, b) {
		return "is fainter or bolder, as when disabled or enabled"
	}
	if max(apart(old.Cb, ink.Cb), apart(old.Cr, ink.Cr)) > otherHue {
		return "has another colour on the same ground, as a warning may"
	}
	return ""
}

func apart(a, b uint8) int { return int(geom.Apart(a, b)) }

func sameColour(a, b color.YCbCr) bool {
	const noise = 3
	return max(apart(a.Y, b.Y), apart(a.Cb, b.Cb), apart(a.Cr, b.Cr)) <= noise
}

// hasGround reports whether a picture has a plain patch of a colour, such as a line of text could stand on.
func hasGround(picture *image.YCbCr, ground color.YCbCr) bool {
	const step, least = 4, 10
	for y := 0; y+step < picture.Rect.Dy(); y += step {
		for x, run := 0, 0; x < picture.Rect.Dx(); x += step {
			if run++; !sameColour(picture.YCbCrAt(x, y), ground) || !sameColour(picture.YCbCrAt(x, y+step), ground) {
				run = 0
			}
			if run == least {
				return true
			}
		}
	}
	return false
}

// inkOf is the colour in an area that stands out most from its ground.
func inkOf(picture *image.YCbCr, area image.Rectangle, ground color.YCbCr) color.YCbCr {
	ink := ground
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if pixel := picture.YCbCrAt(x, y); apart(pixel.Y, ground.Y) > apart(ink.Y, ground.Y) {
				ink = pixel
			}
		}
	}
	return ink
}
