package shapes

import (
	"image"
	"iter"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

const (
	// sharp is the least step of luma that is an edge.
	sharp = 10
	// An edge may have gaps of up to longestGap, and stop up to rounding short of a corner.
	longestGap, rounding = 3, 8
	// thickest is the widest border that is counted to its frame.
	thickest = 4
	// pointerSize is how much of an edge the mouse pointer may hide.
	pointerSize = 24
)

// The smallest frames that are taken for a window and for a gadget's box.
var smallestWindow, smallestBox = image.Pt(96, 60), image.Pt(20, 16)

// tracer follows straight edges. The picture's own border is one.
type tracer struct {
	*image.YCbCr
	// hues counts a change of colour alone, which compression smears too much to trace by.
	hues bool
}

// level reports an edge between the pixel at x, y and the one above it.
func (t tracer) level(x, y int) bool {
	if r := t.Rect; x < r.Min.X || x >= r.Max.X || y <= r.Min.Y || y >= r.Max.Y {
		return x >= r.Min.X && x < r.Max.X && (y == r.Min.Y || y == r.Max.Y)
	}
	at := t.YOffset(x, y)
	return distance(t.Y[at], t.Y[at-t.YStride]) >= sharp || t.hues && t.tinted(t.COffset(x, y), t.COffset(x, y-1))
}

// upright reports an edge between the pixel at x, y and the one to its left.
func (t tracer) upright(x, y int) bool {
	if r := t.Rect; y < r.Min.Y || y >= r.Max.Y || x <= r.Min.X || x >= r.Max.X {
		return y >= r.Min.Y && y < r.Max.Y && (x == r.Min.X || x == r.Max.X)
	}
	at := t.YOffset(x, y)
	return distance(t.Y[at], t.Y[at-1]) >= sharp || t.hues && t.tinted(t.COffset(x, y), t.COffset(x-1, y))
}

func (t tracer) tinted(one, other int) bool {
	return max(distance(t.Cb[one], t.Cb[other]), distance(t.Cr[one], t.Cr[other])) >= 2*sharp
}

// unbroken returns the last position of an edge without a gap, going by step from a position on it.
func unbroken(from, step int, on func(int) bool) int {
	for on(from + step) {
		from += step
	}
	return from
}

// bridge is unbroken, but crosses gaps of up to widest to a stretch of at least shortest.
func bridge(from, step, widest, shortest int, on func(int) bool) int {
	from = unbroken(from, step, on)
	for gap := 1; gap <= widest; gap++ {
		resumes := from + gap*step
		if end := unbroken(resumes, step, on); (end-resumes)*step >= shortest {
			from, gap = end, 0
		}
	}
	return from
}

// follow crosses small gaps, but not to the stroke of a letter.
func follow(from, step int, on func(int) bool) int { return bridge(from, step, longestGap, 14, on) }

// pastPointer carries on an edge that ended without a corner, as one does where the pointer crosses it.
func pastPointer(from, step int, on func(int) bool) int {
	return bridge(from, step, pointerSize, rounding, on)
}

// covers reports whether an edge runs along at least percent of a stretch.
func covers(from, to, percent int, on func(int) bool) bool {
	spare := (to - from) * (100 - percent) / 100
	for at := from; at < to && spare >= 0; at++ {
		if !on(at) {
			spare--
		}
	}
	return spare >= 0 && to > from
}

func (t tracer) row(y int) func(int) bool    { return func(x int) bool { return t.level(x, y) } }
func (t tracer) column(x int) func(int) bool { return func(y int) bool { return t.upright(x, y) } }

// side is an upright edge that starts at a frame's top.
type side struct {
	x, bottom int
	found     bool
}

// sideOf finds the side at which a top edge ends, going by step from x.
func (t tracer) sideOf(top, x, step, least int) side {
	end := follow(x, step, t.row(top))
	s := t.findSide(top, x, end, step, least)
	if !s.found && s.x == end {
		s = t.findSide(top, x, pastPointer(end, step, t.row(top)), step, least)
	}
	return s
}

// findSide goes along a top edge from x to end, to the first edge that starts
// there and goes down past least. One that comes from above is a wall: it
// belongs to something else, and the top edge does not go on behind it.
func (t tracer) findSide(top, x, end, step, least int) side {
	var wall side
	for ; (end-x)*step >= -rounding; x += step {
		on, start := t.column(x), top+rounding
		if !on(start) {
			continue
		}
		head, bottom := follow(start, -1, on), follow(start, 1, on)+1
		// Short of a round corner a side touches the top, as a caret does not.
		meets := head <= top+1 || (end-x)*step <= 2 && !wall.found
		if meets && head >= top-thickest && bottom+rounding/2 >= least {
			s := side{x, bottom, true}
			if _, _, floored := t.floor(s, -step); floored {
				return s
			}
			// Without a floor, either the pointer is on it or it is the pointer.
			if s.bottom = pastPointer(bottom-1, 1, on) + 1; s.bottom-top > pointerSize {
				return s
			}
		}
		if head < top-2*rounding && bottom > top+2*rounding && !wall.found {
			// The outer edge of a border may be in line with something, and the inner one not.
			wall, end = side{x, bottom, true}, x-step*(rounding-thickest)
		}
	}
	if wall.found {
		return side{x: wall.x}
	}
	return side{x: end}
}

// floor finds the edge that leaves the foot of a side inwards, and where it ends.
func (t tracer) floor(s side, step int) (y, end int, found bool) {
	start := s.x + step*rounding
	for _, offset := range [...]int{0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, -8, -9, -10, -11, -12} {
		if on := t.row(s.bottom + offset); on(start) {
			if last := follow(start, step, on); !found || (last-end)*step > rounding {
				y, end, found = s.bottom+offset, last, true
			}
		}
	}
	return y, end, found && (end-start)*step >= 4
}

// frame completes the frame whose top edge passes over inside. Where another
// window hides a corner, the sides that show still give the whole extent.
func (t tracer) frame(top int, inside image.Rectangle, smallest image.Point) (r image.Rectangle, closed bool) {
	least := max(inside.Max.Y, top+smallest.Y)
	left, right := t.sideOf(top, inside.Min.X, -1, least), t.sideOf(top, inside.Max.X-1, 1, least)
	percent := max(min(90, 100-100*pointerSize/max(right.x-left.x, 1)), 70)
	spans := func(y int) bool { return covers(left.x+rounding, right.x-rounding, percent, t.row(y)) }
	if !spans(top) {
		return r, false
	}
	var whole image.Rectangle
	for _, s := range []struct {
		side
		inwards int
	}{{left, 1}, {right, -1}} {
		if !s.found {
			continue
		}
		y, end, found := t.floor(s.side, s.inwards)
		if !found {
			continue
		}
		own := image.Rect(left.x, top, right.x, y)
		// Where only one side reaches the floor, the other must be hidden, not some line short of the floor's end.
		meets := min(left.bottom, right.bottom)+rounding >= y || end >= left.x-rounding && end <= right.x+rounding
		if left.found && right.found && meets && spans(y) {
			whole = whole.Union(own)
		}
		r = r.Union(own).Union(image.Rect(s.x, top, end, y))
	}
	if !whole.Empty() {
		return t.withBorder(whole), true
	}
	return t.withBorder(r), false
}

// withBorder grows a frame over the parallel edges just outside it.
func (t tracer) withBorder(r image.Rectangle) image.Rectangle {
	t.hues = true
	outermost := func(at, step int, edge func(int) func(int) bool, from, to int) int {
		for beyond := at + step*thickest; beyond != at; beyond -= step {
			on := edge(beyond)
			// An edge that runs on past the frame is something else's.
			foreign := covers(from-2*rounding, from, 100, on) || covers(to, to+2*rounding, 100, on)
			if covers(from+rounding/2, to-rounding/2, 50, on) && (!foreign || beyond == at+step) {
				return beyond
			}
		}
		return at
	}
	return image.Rect(
		outermost(r.Min.X, -1, t.column, r.Min.Y, r.Max.Y), outermost(r.Min.Y, -1, t.row, r.Min.X, r.Max.X),
		outermost(r.Max.X, 1, t.column, r.Min.Y, r.Max.Y), outermost(r.Max.Y, 1, t.row, r.Min.X, r.Max.X))
}

// frames yields the frames around an area, from the inside outwards, and whether each shows all round.
func frames(picture *image.YCbCr, inside image.Rectangle, smallest image.Point) iter.Seq2[image.Rectangle, bool] {
	return func(yield func(image.Rectangle, bool) bool) {
		t, previous, wasClosed := tracer{YCbCr: picture}, image.Rectangle{}, false
		for top := inside.Min.Y; top >= picture.Rect.Min.Y && inside.In(picture.Rect); top-- {
			if !covers(inside.Min.X, inside.Max.X, 80, t.row(top)) {
				continue
			}
			r, closed := t.frame(top, inside, smallest)
			if r.Dx() < smallest.X || r.Dy() < smallest.Y || !inside.In(r) {
				continue
			}
			// The inner edge of a border may be broken where the outer one is whole.
			if Alike(r, previous) && (wasClosed || !closed) {
				continue
			}
			previous, wasClosed = r, closed
			if !yield(r, closed) {
				return
			}
		}
	}
}

// Alike reports whether two frames differ by no more than a border.
func Alike(a, b image.Rectangle) bool { return a.In(b.Inset(-rounding)) && b.In(a.Inset(-rounding)) }

// core is the part of a match that is surely inside whatever frame it has.
func core(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X+r.Dx()/4, r.Min.Y+r.Dy()/3, r.Max.X-r.Dx()/4, r.Max.Y-r.Dy()/3)
}

// Window returns the extent of the window whose title, or other part, is at id.
// Without any frame around id, that is the whole picture.
func Window(picture *image.YCbCr, id image.Rectangle) image.Rectangle {
	for r := range frames(picture, core(id), smallestWindow) {
		if id.In(r.Inset(-rounding)) {
			return r
		}
	}
	return picture.Rect
}

// Covered reports whether a place within a window's extent belongs to another
// window on top: one that crosses the extent's edge, or has a title bar of its own.
func Covered(picture *image.YCbCr, window, place image.Rectangle) bool {
	// A short menu is smaller than any window, and its own frame must not be passed over.
	smallest := image.Pt(min(smallestWindow.X, window.Dx()-rounding), min(smallestWindow.Y, window.Dy()-rounding))
	for r, closed := range frames(picture, core(place), smallest) {
		switch {
		case window.In(r.Inset(-rounding)):
			return false
		case !r.In(window.Inset(-rounding)) && (closed || HasTitleBar(picture, r)):
			return true
		// What starts at the window's own left edge is a pane, or a list below its selected row.
		case closed && r.Min.X > window.Min.X+thickest && HasTitleBar(picture, r):
			return true
		}
	}
	return false
}

// HasTitleBar looks for a band across the top of a frame with a small mark, the close box, in the middle of its right end.
// Tabs and the headings of a list have no such mark. The band's height is the unit, as it follows that of its text.
func HasTitleBar(picture *image.YCbCr, frame image.Rectangle) bool {
	const thinnest, smallestMark = 16, 6 // pixels, in which a title and a cross can still be drawn
	t := tracer{YCbCr: picture}
	for bar := thinnest; bar <= min(frame.Dx()/3, frame.Dy()/2); bar++ {
		y := frame.Min.Y + bar
		if !covers(frame.Min.X+rounding, frame.Max.X-rounding, 90, t.row(y)) {
			continue
		}
		corner := image.Rect(frame.Max.X-3*bar/2-rounding, frame.Min.Y+thickest+1, frame.Max.X-thickest, y-2)
		return slices.ContainsFunc(blobs(picture, corner, 1, nil), func(b blob) bool {
			side := min(b.rect.Dx(), b.rect.Dy())
			square := max(b.rect.Dx(), b.rect.Dy()) <= side+max(2, side/5)
			// The last letter of a row of tabs is further from the end.
			centre := geom.Centre(b.rect)
			return square && side >= max(smallestMark, bar/7) && geom.Abs(centre.Y-(y-bar/2)) <= bar/4 && frame.Max.X-centre.X < bar
		})
	}
	return false
}

// Overlying returns another window that lies on some of a window.
func Overlying(picture *image.YCbCr, window image.Rectangle) (image.Rectangle, bool) {
	const probes = 3
	for i := range probes * probes {
		p := window.Min.Add(image.Pt(window.Dx()*(2*(i%probes)+1), window.Dy()*(2*(i/probes)+1)).Div(2 * probes))
		if spot := image.Rect(p.X-rounding, p.Y-1, p.X+rounding, p.Y+2); Covered(picture, window, spot) {
			return Window(picture, spot), true
		}
	}
	return image.Rectangle{}, false
}
