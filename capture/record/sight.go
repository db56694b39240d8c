package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/shapes"
)

// arrow is the head of the machine's pointer: a wedge from its tip, which no
// ground shows through. So it is found also on top of words, where its outline is not.
type arrow struct {
	// rows has the lightness of each row's pixels. Row n has n+1 of them.
	rows [][]uint8
}

// settling is how long after the mouse has moved a busy machine may still move its pointer.
const settling = time.Second

// sightings follows the pointer of a relative mouse through the film. moves are the moments of its reports.
func (s *session) sightings(moves []time.Time) (seen trail) {
	lastMove := func(at time.Time) time.Time {
		return moves[max(latest(len(moves), at, func(i int) time.Time { return moves[i] }), 0)]
	}
	moving := func(at time.Time) bool { return at.Sub(lastMove(at)).Abs() < settling }
	head, found := s.learnArrow(moving)
	if !found {
		for _, at := range moves {
			seen = append(seen, step{at, nowhere})
		}
		return seen
	}
	tip := nowhere
	for at, areas := range s.film.frames() {
		if tip == nowhere && !moving(at) && at.After(s.film.modes[0].at) || head.isAt(s.film, at, tip) {
			continue
		}
		tip = head.find(s.film, at, areas)
		// The trail goes by input, which the video shows later.
		sent := lastMove(at.Add(-s.Lag / 2))
		if sent.After(at) || at.Sub(sent) > s.reaction() {
			sent = at.Add(-s.Lag / 2)
		}
		if len(seen) > 0 && sent.Before(seen[len(seen)-1].at) {
			sent = seen[len(seen)-1].at
		}
		seen.add(sent, tip)
	}
	return seen
}

// learnArrow takes the first arrow that the mouse brings onto plain ground.
func (s *session) learnArrow(moving func(time.Time) bool) (arrow, bool) {
	const largest, around = 96, 24
	for _, c := range s.film.changes {
		if max(c.Dx(), c.Dy()) > largest || !moving(c.at) {
			continue
		}
		picture := s.film.crop(c.at, s.film.clip(c.at, c.Inset(-around)))
		if picture == nil {
			continue
		}
		for _, mark := range shapes.Analyse(picture, picture.Rect).Marks {
			if !mark.IsArrow() || !mark.Rect.Inset(-2).In(picture.Rect) {
				continue
			}
			// On a ground of the outline's colour, the mark is only what is inside that.
			for _, inset := range []image.Point{{}, {1, 2}} {
				tip := mark.Rect.Min.Sub(inset)
				if head, outlined := arrowAt(picture, tip, 11*mark.Rect.Dy()/20+inset.Y); outlined && !head.isAt(s.film, c.at.Add(-time.Nanosecond), tip) {
					return head, true
				}
			}
		}
	}
	return arrow{}, false
}

// arrowAt also reports whether the wedge has an outline that stands out from its inside.
func arrowAt(picture *image.YCbCr, tip image.Point, height int) (head arrow, outlined bool) {
	const contrast = 96
	for y := range height {
		head.rows = append(head.rows, slices.Clone(picture.Y[picture.YOffset(tip.X, tip.Y+y):][:y+1]))
	}
	last := head.rows[height-1]
	inside := int(last[height/2])
	return head, min(geom.Abs(int(last[0])-inside), geom.Abs(int(last[height-1])-inside)) > contrast
}

func (a arrow) isAt(f *film, at time.Time, tip image.Point) bool {
	picture := f.crop(at, image.Rect(0, 0, len(a.rows), len(a.rows)).Add(tip))
	return picture != nil && a.unlikeness(picture, tip, a.tolerance()) < a.tolerance()
}

// tolerance allows for the noise of a dongle in each pixel.
func (a arrow) tolerance() int { return 24 * len(a.rows) * (len(a.rows) + 1) / 2 }

// unlikeness sums the differences from a picture, and gives up at a limit.
func (a arrow) unlikeness(picture *image.YCbCr, tip image.Point, limit int) (sum int) {
	for y := len(a.rows) - 1; y >= 0 && sum < limit; y-- {
		shown := picture.Y[picture.YOffset(tip.X, tip.Y+y):]
		for x, luma := range a.rows[y] {
			sum += geom.Abs(int(luma) - int(shown[x]))
		}
	}
	return sum
}

// find returns the tip's likeliest place in or beside some areas, or nowhere.
func (a arrow) find(f *film, at time.Time, areas []image.Rectangle) image.Point {
	best, least, size := nowhere, a.tolerance(), len(a.rows)
	for _, area := range areas {
		area = f.clip(at, area.Inset(-2*size))
		picture := f.crop(at, area)
		for y := area.Min.Y; y+size <= area.Max.Y; y++ {
			for x := area.Min.X; x+size <= area.Max.X; x++ {
				if sum := a.unlikeness(picture, image.Pt(x, y), least); sum < least {
					best, least = image.Pt(x, y), sum
				}
			}
		}
	}
	return best
}
