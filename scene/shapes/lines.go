package shapes

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Line is marks that follow each other closely: a caption, a line of text or an icon.
type Line struct {
	Rect image.Rectangle
	// Glyphs are its marks from left to right, those above each other taken as one.
	Glyphs []Glyph
}

// Glyph is a character, or several that touch.
type Glyph struct {
	Rect image.Rectangle
	// Marks counts its separate blots, and Pixels their area.
	Marks, Pixels int
}

const (
	tallestLine = 48
	// A lower mark is a dot, an accent or a dash, and makes no line by itself.
	lowestLetter = 5
	// Fainter marks are the ringing of JPEG, or separators.
	leastContrast = 36
)

// isContent leaves out rules, frames and the pointer.
func isContent(m *Mark) bool {
	w, h := m.Rect.Dx(), m.Rect.Dy()
	rule := h <= 3 && w > 24 || w <= 3 && h > 24
	frame := w > 28 && h > 14 && m.Pixels < 5*(w+h)
	return m.Peak >= leastContrast && h <= tallestLine && !rule && !frame && (!m.Border || w <= 28 && h <= 28 && min(w, h) > 6)
}

// Lines joins marks into lines, in reading order. It reads nothing, so icons and any script count too.
func Lines(marks []Mark) []Line {
	var letters, dots []Line
	for i := range marks {
		m := &marks[i]
		switch single := (Line{m.Rect, []Glyph{{m.Rect, 1, m.Pixels}}}); {
		case !isContent(m):
		case m.Rect.Dy() < lowestLetter:
			dots = append(dots, single)
		default:
			letters = append(letters, single)
		}
	}
	lines := join(letters)
	for _, dot := range dots {
		middle := geom.Centre(dot.Rect)
		for _, reach := range []image.Point{{wordGap, 0}, {wordGap, 4}} {
			if at := slices.IndexFunc(lines, func(l Line) bool { return middle.In(image.Rectangle{l.Rect.Min.Sub(reach), l.Rect.Max.Add(reach)}) }); at >= 0 {
				lines[at].add(dot)
				break
			}
		}
	}
	lines = join(lines)
	for i := range lines {
		lines[i].stack()
	}
	slices.SortFunc(lines, func(a, b Line) int { return a.Rect.Min.Y - b.Rect.Min.Y })
	for row := lines; len(row) > 0; {
		middle, count := geom.Centre(row[0].Rect).Y, 1
		for count < len(row) && row[count].Rect.Min.Y < middle {
			count++
		}
		slices.SortFunc(row[:count], func(a, b Line) int { return a.Rect.Min.X - b.Rect.Min.X })
		row = row[count:]
	}
	return lines
}

// wordGap is the least that a space between words may be taken for.
const wordGap = 12

// join sweeps from left to right, adding each part to a line that it continues.
func join(parts []Line) (lines []Line) {
	slices.SortFunc(parts, func(a, b Line) int { return a.Rect.Min.X - b.Rect.Min.X })
	var open []int
	for _, part := range parts {
		open = slices.DeleteFunc(open, func(i int) bool { return lines[i].Rect.Max.X+tallestLine < part.Rect.Min.X })
		if at := slices.IndexFunc(open, func(i int) bool { return continues(lines[i].Rect, part.Rect) }); at >= 0 {
			lines[open[at]].add(part)
		} else {
			open, lines = append(open, len(lines)), append(lines, part)
		}
	}
	return lines
}

func continues(line, part image.Rectangle) bool {
	shared, lower := min(line.Max.Y, part.Max.Y)-max(line.Min.Y, part.Min.Y), min(line.Dy(), part.Dy())
	return 2*shared > lower && line.Union(part).Dy() <= min(5*lower/2+2, tallestLine) && part.Min.X-line.Max.X <= max(wordGap, lower)
}

func (l *Line) add(other Line) {
	l.Rect, l.Glyphs = l.Rect.Union(other.Rect), append(l.Glyphs, other.Glyphs...)
}

func (l *Line) stack() {
	slices.SortFunc(l.Glyphs, func(a, b Glyph) int { return a.Rect.Min.X - b.Rect.Min.X })
	stacked := l.Glyphs[:1]
	for _, g := range l.Glyphs[1:] {
		last := &stacked[len(stacked)-1]
		if 2*(min(last.Rect.Max.X, g.Rect.Max.X)-g.Rect.Min.X) > min(g.Rect.Dx(), last.Rect.Dx()) {
			*last = Glyph{last.Rect.Union(g.Rect), last.Marks + g.Marks, last.Pixels + g.Pixels}
		} else {
			stacked = append(stacked, g)
		}
	}
	l.Glyphs = stacked
}

// IsText reports whether the line has the shape of words, and not of an icon or a title bar's three buttons.
func (l Line) IsText() bool { return len(l.Glyphs) >= 4 && 2*l.Rect.Dx() >= 5*l.Rect.Dy() }

// ShowsTime reports whether the line has a colon between digits, as a clock does.
func (l Line) ShowsTime() bool {
	for i := 1; i+1 < len(l.Glyphs); i++ {
		left, colon, right := l.Glyphs[i-1].Rect, l.Glyphs[i], l.Glyphs[i+1].Rect
		level := geom.Abs(left.Min.Y-right.Min.Y) <= 1 && geom.Abs(left.Max.Y-right.Max.Y) <= 1 && geom.Abs(colon.Rect.Max.Y-left.Max.Y) <= 2
		tight := max(colon.Rect.Min.X-left.Max.X, right.Min.X-colon.Rect.Max.X) <= left.Dy()/2+1 && right.Min.X-left.Max.X <= left.Dy()+2
		dots := colon.Marks == 2 && colon.Rect.Dx() <= left.Dy()/3+1 && colon.Rect.Dy() < left.Dy() && 4*colon.Pixels <= 3*colon.Rect.Dx()*colon.Rect.Dy()
		if level && tight && dots {
			return true
		}
	}
	return false
}
