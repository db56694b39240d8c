package record

import (
	"image"
	"math"
	"slices"
	"strconv"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/shapes"
)

// In another font, a distance in text heights is out by up to one part in this many.
const drift = 5

// besideWords is for a click on plain ground. It goes by the distance from a caption of the same window,
// if the ground is wide enough that no other font can take the click off it.
func (s *session) besideWords(c click, on *cut.Screen) (target, bool) {
	own := image.Rectangle{c.at, c.at}.Inset(-4).Intersect(on.Bounds())
	t, found := s.besideWordsIn(c, on, own, s.roomAt(on, c.at))
	if pane := on.Window(own); !found && c.wheel {
		return s.besideWordsIn(c, on, own, pane.Inset(min(pane.Dx(), pane.Dy())/8)) // the wheel turns all of a pane
	}
	return t, found
}

func (s *session) besideWordsIn(c click, on *cut.Screen, own, room image.Rectangle) (target, bool) {
	// Words on the same ground keep their distance best.
	all := s.nearest(on, c.at)
	inBox := keep(all, func(near caption) bool { return near.rect.In(room) })
	anchors := slices.Concat(first(inBox, captionsTried), first(all, 2*captionsTried))
	if c.wheel {
		slices.SortStableFunc(anchors, byPlainness) // it has room to spare
	}
	for _, near := range anchors {
		if len(near.words()) <= shortestPart && digits(near) == 0 || near.isSingle() || !near.rect.In(room) && !s.together(on, near.rect, own) || digits(near) > 0 && s.ticks(near.rect, c.seen) {
			continue
		}
		spot, fits := safeSpot(c.at, near.rect, room)
		if !fits || spot != c.at && s.leavesMark(c, near.height()) {
			continue
		}
		if t, found := s.byCaption(near); found {
			place, _ := s.only(t.anchor, on)
			return beside(at(t.anchor, on, place.Rect), spot), true
		}
	}
	return target{}, false
}

// besideNumber is for a click on a small framed picture, such as that of a slide. It goes to the middle, from the number at its side.
func (s *session) besideNumber(c click, on *cut.Screen) (target, bool) {
	const largest = 16 // text heights
	h := textHeight(on)
	frame, framed := shapes.Box(on.Picture, image.Rectangle{c.at, c.at}.Inset(-2))
	if !framed || max(frame.Dx(), frame.Dy()) > largest*h || min(frame.Dx(), frame.Dy()) < 3*h {
		return target{}, false
	}
	for _, near := range s.nearest(on, frame.Min) {
		if digits(near) == 0 || len(near.line) > 1 || near.rect.Overlaps(frame) || !near.rect.Overlaps(frame.Inset(-h)) {
			continue
		}
		t, found := s.byCaption(near)
		return beside(at(t.anchor, on, near.rect), geom.Centre(frame)), found
	}
	return target{}, false
}

// roomAt is the plain ground around a point, or the word that it is on, even one that cannot be read for sure. A row of icons reads as a taller word.
func (s *session) roomAt(on *cut.Screen, point image.Point) image.Rectangle {
	lines := s.lines(on)
	for _, word := range slices.Concat(lines...) {
		if area := word.Rect.Inset(-2); point.In(area) && word.Rect.Dx() > word.Rect.Dy() && 3*word.Rect.Dy() <= 4*textHeight(on) {
			return area
		}
	}
	return on.Room(point)
}

// safeSpot is the nearest spot to a point that stays within some room however its distance from an anchor drifts.
func safeSpot(point image.Point, anchor, room image.Rectangle) (spot image.Point, fits bool) {
	along := func(at, from, to, low, high int) (int, bool) {
		for shift := 0; shift < high-low; shift++ {
			for _, x := range []int{at - shift, at + shift} {
				if slack := 1 + max(from-x, x-to, 0)/drift; x-slack >= low && x+slack < high {
					return x, true
				}
			}
		}
		return at, false
	}
	x, across := along(point.X, anchor.Min.X, anchor.Max.X, room.Min.X, room.Max.X)
	y, down := along(point.Y, anchor.Min.Y, anchor.Max.Y, room.Min.Y, room.Max.Y)
	spot = image.Pt(x, y)
	// Where it is level with the anchor, Beside takes the middle.
	landing := landing(anchor, spot)
	return spot, across && down && landing.In(room)
}

// landing is where Beside puts a click that was at a point.
func landing(anchor image.Rectangle, point image.Point) image.Point {
	away, middle := geom.Distance(point, anchor), geom.Centre(anchor)
	if away.X == 0 {
		point.X = middle.X
	}
	if away.Y == 0 {
		point.Y = middle.Y
	}
	return point
}

// leavesMark reports whether a click changed the very spot, as one on a canvas does.
func (s *session) leavesMark(c click, textHeight int) bool {
	spot, around := image.Rect(-2, -2, 2, 2).Add(c.at), image.Rectangle{c.at, c.at}.Inset(-4*textHeight)
	for _, change := range s.film.between(c.pressed, c.left) {
		if !change.bar && change.Overlaps(spot) && change.In(around) && !s.painted {
			return true
		}
	}
	return false
}

// beside moves a target's click to a point, by a distance in the heights of its anchor.
func beside(t target, point image.Point) target {
	past := func(at, from, to int) string {
		return decimal(float64(max(at-to, 0)+min(at-from, 0))/float64(t.rect.Dy()), 1)
	}
	across, down := past(point.X, t.rect.Min.X, t.rect.Max.X), past(point.Y, t.rect.Min.Y, t.rect.Max.Y)
	switch {
	case down != "0":
		t.code = codef("Beside(%v, %s, %s)", t.anchor, across, down)
	case across != "0":
		t.code = codef("Beside(%v, %s)", t.anchor, across)
	}
	return t
}

// along moves a target's click to a point that is level with its anchor.
func along(t target, point image.Point) target {
	t.code = codef("Along(%v, %s)", t.anchor, decimal(float64(point.X-t.rect.Min.X)/float64(max(t.rect.Dx(), 1)), 2))
	return t
}

func decimal(x float64, places int) string {
	unit := math.Pow10(places)
	return strconv.FormatFloat(math.Round(x*unit)/unit+0, 'f', -1, 64) // adding zero takes the sign from -0
}
