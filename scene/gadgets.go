package scene

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

// Gadgets finds the gadgets that belong to captions.
func (s *Scene) Gadgets() *gadgets.Screen {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gadgets == nil {
		s.gadgets = gadgets.New(s.Picture)
	}
	return s.gadgets
}

// Value returns the first line in the area that follows a caption, up to any next caption on that line.
func (s *Scene) Value(ctx context.Context, area image.Rectangle) (string, error) {
	lines, err := s.Text.Lines(ctx, area)
	lines = slices.DeleteFunc(lines, func(l text.Line) bool { return l.String() == ":" })
	if len(lines) == 0 {
		return "", err
	}
	value := lines[0]
	if next := slices.IndexFunc(value, func(w text.Word) bool { return len(w.Text) > 1 && strings.HasSuffix(w.Text, ":") }); next >= 0 {
		value = value[:next]
	}
	return strings.TrimPrefix(value.String(), ": "), err
}

// Isolated returns a scene of the line around a caption, with nothing outside two columns, and that scene's origin in this one.
func (s *Scene) Isolated(caption image.Rectangle, left, right int) (*Scene, image.Point) {
	h := caption.Dy()
	area := image.Rect(max(left-2*h, caption.Min.X-8*h), caption.Min.Y-h, caption.Max.X+6*h, caption.Max.Y+h).Intersect(s.Bounds())
	ground := frame.Median(s.Picture, caption.Inset(-1).Intersect(s.Bounds()))
	part := image.NewYCbCr(image.Rectangle{Max: area.Size()}, image.YCbCrSubsampleRatio420)
	for y := range area.Dy() {
		for x := range area.Dx() {
			from := s.Picture.YCbCrAt(area.Min.X+x, area.Min.Y+y)
			if area.Min.X+x < left || area.Min.X+x >= right {
				from = ground
			}
			part.Y[part.YOffset(x, y)], part.Cb[part.COffset(x, y)], part.Cr[part.COffset(x, y)] = from.Y, from.Cb, from.Cr
		}
	}
	return New(part, nil), area.Min
}

// isLetterOf reports whether what looks like an indicator is only a letter of a longer word.
func isLetterOf(indicator image.Rectangle, line text.Line) bool {
	return slices.ContainsFunc(line, func(w text.Word) bool {
		return geom.Centre(indicator).In(w.Rect) && w.Rect.Dx() > indicator.Dx()+indicator.Dy()/2
	})
}

// Captioned is a gadget with its caption.
type Captioned struct {
	gadgets.Gadget
	Caption  string
	Disabled bool
}

// Survey lists the gadgets that some lines of the scene name, with a best guess at their roles.
func (s *Scene) Survey(lines []text.Line) (all []Captioned) {
	var areas []image.Rectangle
	for _, line := range lines {
		areas = append(areas, line.Rect())
	}
	for _, line := range lines {
		// What a box holds is its value, and a lone sign is an icon.
		if slices.ContainsFunc(all, func(c Captioned) bool { return geom.Centre(line.Rect()).In(c.Rect) }) || utf8.RuneCountInString(line.String()) == 1 {
			continue
		}
		g, disabled, found := s.Gadgets().Of(line.Rect(), areas)
		if !found || slices.ContainsFunc(all, func(c Captioned) bool { return c.Rect.Overlaps(g.Rect.Inset(g.Rect.Dy() / 4)) }) {
			continue
		}
		if g.State != "" && g.Role != gadgets.Tab && isLetterOf(g.Rect, line) {
			continue
		}
		// An indicator may have been read as a letter.
		if len(line) > 1 && geom.Centre(line[0].Rect).In(g.Rect) && !geom.Centre(line[1].Rect).In(g.Rect) {
			line = line[1:]
		}
		all = append(all, Captioned{g, strings.TrimSuffix(line.String(), ":"), disabled})
	}
	return withoutFalseTabs(s.settleTabs(all))
}

// settleTabs looks again at the tabs that may be in front. It drops those that are no tabs after all,
// and compares each whose state is in doubt with those in line with it.
func (s *Scene) settleTabs(all []Captioned) []Captioned {
	const likely = 2 // to one
	all = slices.DeleteFunc(all, func(c Captioned) bool {
		return c.Role == gadgets.Tab && c.State != gadgets.Off && s.Gadgets().TabOdds(c.Rect) < likely
	})
	for i, c := range all {
		if c.Role == gadgets.Tab && c.State == gadgets.Unclear {
			row, column := tabsInLine(c.Rect, all)
			all[i].State = s.Gadgets().TabState(c.Rect, rectsOf(row), rectsOf(column))
		}
	}
	return all
}

func rectsOf(all []Captioned) (rects []image.Rectangle) {
	for _, c := range all {
		rects = append(rects, c.Rect)
	}
	return rects
}

// tabsInLine lists the tabs in the row and in the column of one.
func tabsInLine(tab image.Rectangle, all []Captioned) (row, column []Captioned) {
	for _, other := range all {
		at, h := geom.Centre(other.Rect), tab.Dy()
		if other.Role == gadgets.Tab && at.Y >= tab.Min.Y && at.Y < tab.Max.Y {
			row = append(row, other)
		}
		if other.Role == gadgets.Tab && min(geom.Abs(other.Rect.Min.X-tab.Min.X), geom.Abs(at.X-geom.Centre(tab).X)) <= h {
			column = append(column, other)
		}
	}
	return row, column
}

// withoutFalseTabs keeps the tabs of rows and columns that have several, with just one in front. Menu bars and headings look much like the others.
func withoutFalseTabs(all []Captioned) []Captioned {
	isSet := func(tabs []Captioned) bool {
		states := map[gadgets.State]int{}
		for _, tab := range tabs {
			states[tab.State]++
		}
		return states[gadgets.On] == 1 && len(states) > 1
	}
	return slices.DeleteFunc(slices.Clone(all), func(c Captioned) bool {
		row, column := tabsInLine(c.Rect, all)
		return c.Role == gadgets.Tab && !isSet(row) && !isSet(column)
	})
}
