package patterns

import "image"

// Stencil is a dense set of tests on nearby pixels, simple enough for a
// FirstStage that sees each pixel once: each compares two pixels of one row, all
// at one distance and against one threshold.
type Stencil struct {
	// Rises are the pixels whose luma is at least Least above that of the pixel
	// Reach to their left, and Falls those as far below. They are offsets from
	// the picture's top-left corner.
	Rises, Falls []image.Point
	Reach        int
	Least        uint8
}

// Holds tells whether the screen passes every test with the picture's top-left
// corner at a place. A test that is off the screen fails.
func (s *Stencil) Holds(screen *image.YCbCr, corner image.Point) bool {
	return s.steps(screen, corner, s.Rises, 1) && s.steps(screen, corner, s.Falls, -1)
}

func (s *Stencil) steps(screen *image.YCbCr, corner image.Point, pixels []image.Point, sign int) bool {
	for _, offset := range pixels {
		at := corner.Add(offset)
		if !at.In(screen.Rect) || at.X-s.Reach < screen.Rect.Min.X {
			return false
		}
		i := screen.YOffset(at.X, at.Y)
		if sign*(int(screen.Y[i])-int(screen.Y[i-s.Reach])) < int(s.Least) {
			return false
		}
	}
	return true
}

// A stencil must pass wherever the scan and confirm would, so it takes only steps
// that are certain to be of some size, and then asks for a share of that size.
const (
	stencilMargin = 3
	fewestTests   = 6
)

var certainSteps = []int{12, 18, 27, 40, 60}

// Stencil chooses tests for one of the pattern's pictures, all within a window
// of some size, at one of some reaches. It is nil if the picture has too few
// sharp steps in luma from left to right.
func (p *Pattern) Stencil(variant int, window image.Point, reaches []int) *Stencil {
	l := p.looks()[variant]
	var best *Stencil
	bestWorth := 0
	for _, reach := range reaches {
		steps := stepMap{look: l, area: l.parts[0].Rect, reach: reach, rows: map[int][]int{}}
		for _, certain := range certainSteps {
			area, worth := steps.richest(window, certain)
			// A higher threshold is worth a few tests, since less noise and texture reach it.
			if worth *= 100 + certain; worth > bestWorth {
				if s := steps.stencil(area, certain); len(s.Rises)+len(s.Falls) >= fewestTests {
					best, bestWorth = s, worth
				}
			}
		}
	}
	return best
}

// stepMap is the step that each pixel of a look is certain to show: positive for
// a rise, negative for a fall.
type stepMap struct {
	look  *look
	area  image.Rectangle
	reach int
	rows  map[int][]int
}

func (m stepMap) row(y int) []int {
	if m.rows[y] == nil {
		row := make([]int, m.area.Max.X)
		for x := m.area.Min.X; x < len(row); x++ {
			here, left := image.Pt(x, y), image.Pt(x-m.reach, y)
			row[x] = max(0, m.look.least(here, left)) - max(0, m.look.least(left, here))
		}
		m.rows[y] = row
	}
	return m.rows[y]
}

// richest returns the window whose tests say the most, and how much.
func (m stepMap) richest(window image.Point, certain int) (best image.Rectangle, bestWorth int) {
	// Of a large picture, only some bands are tried.
	stride := 1 + m.area.Dx()*m.area.Dy()/8192
	columns := make([]int, m.area.Max.X)
	for top := m.area.Min.Y; top == m.area.Min.Y || top+window.Y <= m.area.Max.Y; top += stride {
		clear(columns)
		for y := top; y < min(top+window.Y, m.area.Max.Y); y++ {
			m.addWorth(columns, y, y > top, certain)
		}
		worth := 0
		for x, column := range columns {
			if worth += column; x >= window.X {
				worth -= columns[x-window.X]
			}
			if worth > bestWorth {
				best, bestWorth = image.Rect(x+1-window.X, top, x+1, top+window.Y).Intersect(m.area), worth
			}
		}
	}
	return best, bestWorth
}

// addWorth counts a test for less if the one above it or to its left nearly implies it.
func (m stepMap) addWorth(columns []int, y int, hasAbove bool, certain int) {
	row, above := m.row(y), []int(nil)
	if hasAbove {
		above = m.row(y - 1)
	}
	for x, step := range row {
		sign := min(max(step, -1), 1)
		switch {
		case sign*step < certain:
		case hasAbove && sign*above[x] >= certain:
			columns[x]++
		case sign*row[x-1] >= certain:
			columns[x] += 2
		default:
			columns[x] += 4
		}
	}
}

func (m stepMap) stencil(window image.Rectangle, certain int) *Stencil {
	s := &Stencil{Reach: m.reach, Least: uint8(certain / stencilMargin)}
	for y := window.Min.Y; y < window.Max.Y; y++ {
		for x := window.Min.X; x < window.Max.X; x++ {
			if step := m.row(y)[x]; step >= certain {
				s.Rises = append(s.Rises, image.Pt(x, y))
			} else if step <= -certain {
				s.Falls = append(s.Falls, image.Pt(x, y))
			}
		}
	}
	return s
}
