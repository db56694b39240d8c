package locate

import (
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/geom"
)

// wrapped finds a caption that is broken over several lines, and gives those lines for each of its places.
func (s *search) wrapped(words node, area image.Rectangle) [][]Place {
	all := strings.Fields(words.phrase.Words)
	if !words.wraps || len(all) < 2 || words.phrase.Regexp || words.font != nil {
		return nil
	}
	return slices.DeleteFunc(s.linesOf(words, all, area), func(lines []Place) bool { return len(lines) == 1 })
}

// linesOf lists the ways in which some words are whole lines, one under the other, of which the first is in an area.
func (s *search) linesOf(words node, all []string, area image.Rectangle) (ways [][]Place) {
	for _, line := range s.lines(area) {
		for count := 1; count <= len(all); count++ {
			words.phrase.Words = strings.Join(all[:count], " ")
			// This saves a search for each count.
			if !strings.Contains(strings.ToLower(line.String()), strings.ToLower(words.phrase.Words)) {
				break
			}
			for _, found := range s.find(words.locator(), line.Rect()).Places {
				if first, whole := s.asCaption(words, found); whole {
					ways = append(ways, s.continued(first, words, all[count:])...)
				}
			}
		}
	}
	return ways
}

// continued lists the ways in which the rest of some words follow a line.
func (s *search) continued(first Place, words node, rest []string) (ways [][]Place) {
	if len(rest) == 0 {
		return [][]Place{{first}}
	}
	r, h := first.Rect, first.Rect.Dy()
	for _, way := range s.linesOf(words, rest, image.Rect(0, r.Max.Y, s.Bounds().Max.X, r.Max.Y+7*h/4)) {
		next := way[0].Rect
		if next.Min.X < r.Max.X && next.Max.X > r.Min.X && !s.hasOwnIndicator(next) {
			ways = append(ways, slices.Concat([]Place{first}, way))
		}
	}
	return ways
}

func (s *search) hasOwnIndicator(line image.Rectangle) bool {
	g, found := s.Gadgets().Indicator(line)
	return found && geom.Abs(geom.Centre(g.Rect).Y-geom.Centre(line).Y) <= line.Dy()/3 && g.Rect.Max.X <= line.Min.X
}

// asOneLine gives some lines a place that is one line high, as that height is the unit of a gadget's sizes.
// It is the first line if an indicator is level with that, the last if a box is below, and otherwise their middle.
func (s *search) asOneLine(lines []Place) Place {
	p, all := lines[0], lines[0].Rect
	for _, line := range lines[1:] {
		p, all = p.given(line), all.Union(line.Rect)
	}
	on, first, h := s.Gadgets(), p.Rect, p.Rect.Dy()
	from := func(top int) image.Rectangle { return image.Rect(all.Min.X, top, all.Max.X, top+h) }
	middle, last := from(geom.Centre(all).Y-h/2), from(all.Max.Y-h)
	if g, found := on.Indicator(first); found && geom.Abs(geom.Centre(g.Rect).Y-geom.Centre(first).Y) <= h/3 {
		return p
	}
	p.Rect = middle
	if _, found := on.Field(middle); !found {
		if box, found := on.Field(last); found && box.Min.Y >= all.Max.Y {
			p.Rect = last
		}
	}
	p.Click = geom.Centre(p.Rect)
	return p
}
