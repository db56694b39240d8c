package likeness

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
)

// Seat is the place of an icon in its row. One icon that is redrawn may pass for another, but a row of them does not.
type Seat struct {
	patterns.Match
	// SameLook is set if the row has the size and the ground of its picture.
	SameLook bool
}

// row is a picture of an icon among its neighbours, cut into squares of the icon's size.
type row struct {
	own    tile
	ground tone
	// arms lead away from the icon.
	arms [][]tile
}

type tile struct {
	square
	sketch
	// weight is 1 if its strokes are as strong as the icon's. Faint ones, such as separators, may be gone in another theme.
	weight float64
}

func newRow(p *patterns.Pattern, icon image.Point) *row {
	middle := geom.Centre(p.Image().Rect)
	if click := p.Options().Click; click != nil {
		middle = *click
	}
	place := image.Rectangle{Max: icon}.Add(middle.Sub(icon.Div(2)))
	r := &row{ground: groundOf(frame.FromImage(p.Image()), place.Inset(2))}
	filled := image.NewRGBA(p.Image().Rect)
	draw.Draw(filled, filled.Rect, image.NewUniform(r.ground.rgba()), image.Point{}, draw.Src)
	draw.Draw(filled, filled.Rect, p.Image(), image.Point{}, draw.Over)
	drawn, size := strokesOf(frame.FromImage(filled)), side(place)
	tileAt := func(at image.Point) tile {
		of := square{float64(at.X), float64(at.Y), float64(size)}
		return tile{of, drawn.sketch(of), drawn.strength(of)}
	}
	r.own = tileAt(middle)
	for _, way := range []image.Point{{size, 0}, {-size, 0}, {0, size}, {0, -size}} {
		var arm []tile
		for at := middle.Add(way); at.In(filled.Rect.Inset(size / 3)); at = at.Add(way) {
			next := tileAt(at)
			next.weight = min(next.weight/max(r.own.weight, 1), 1)
			if next.weight > 0 {
				arm = append(arm, next)
			}
		}
		r.arms = append(r.arms, arm)
	}
	return r
}

// A row fits byChance somewhere on most screens that lack it. Its icon must fit by leastOwn.
const byChance, leastOwn = 0.45, 0.7

// fit is how well a row lies on a screen with its icon at some place.
type fit struct {
	square
	own, all float64
}

// FindSeats finds the icon at the click point of a picture of its row, given the icon's size. It gives the best place, if that is clearly so.
// With repeats, something else tells the icon from its twins, and it gives those too.
func (s *Screen) FindSeats(ctx context.Context, picture *patterns.Pattern, icon image.Point, repeats bool) (seats []Seat, err error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	r := newRow(picture, icon)
	fits := r.fits(s.strokes(), r.starts(s.strokes(), s.clusters()))
	if len(fits) == 0 {
		return nil, nil
	}
	if repeats {
		fits = twinsAmong(fits)
	} else {
		fits = leaderOf(fits)
	}
	for _, f := range fits {
		middle, scale := image.Pt(int(f.x), int(f.y)), f.side/r.own.side
		size := image.Pt(int(scale*float64(icon.X)), int(scale*float64(icon.Y)))
		place := image.Rectangle{Max: size}.Add(middle.Sub(size.Div(2)))
		sameLook := math.Abs(scale-1) < 0.1 && groundOf(s.picture, place.Inset(2)).dark() == r.ground.dark()
		seats = append(seats, Seat{patterns.Match{Rect: place, Click: middle, Score: f.all, Engine: Engine}, sameLook})
	}
	return seats, nil
}

// leaderOf keeps the best of some fits, or none. The less well it fits, the more it must lead by.
func leaderOf(fits []fit) []fit {
	const leastLead, clearLead, leastWithLead = 0.04, 0.1, 0.9
	best := fits[0]
	lead := best.all - byChance
	if len(fits) > 1 {
		lead = min(lead, best.all-fits[1].all)
	}
	if best.own < leastOwn || lead < min(leastLead+1-best.all, clearLead) || best.all+lead < leastWithLead {
		return nil
	}
	return fits[:1]
}

// twinsAmong keeps the fits whose icon is about as close as that of the best, whatever their neighbours are.
func twinsAmong(fits []fit) []fit {
	const closely, leastAll, slack = 0.85, 0.7, 0.07
	best := fits[0]
	return slices.DeleteFunc(fits, func(f fit) bool { return best.own < closely || best.all < leastAll || f.own < best.own-slack })
}

// starts lists the clusters that are most like the icon, each at the scale that suits it best.
func (r *row) starts(on *strokes, clusters []cluster) (starts []fit) {
	const tried = 40
	for _, c := range clusters {
		var best fit
		for _, scale := range [...]float64{0.5, 0.65, 0.8, 1, 1.25, 1.5, 1.75, 2, 2.5, 3} {
			at := square{float64(c.rect.Min.X+c.rect.Max.X) / 2, float64(c.rect.Min.Y+c.rect.Max.Y) / 2, scale * r.own.side}
			// A part of it may be lost on a dark ground, and it may be only an arrow on its button.
			if share := float64(side(c.rect)) / at.side; share < 0.2 || share > 1.1 {
				continue
			}
			k := on.sketch(at)
			if own := r.own.cosine(&k); own > best.own {
				best = fit{square: at, own: own}
			}
		}
		if best.own > 0 {
			starts = append(starts, best)
		}
	}
	slices.SortFunc(starts, func(a, b fit) int { return cmp.Compare(b.own, a.own) })
	return starts[:min(len(starts), tried)]
}

// growth is the share by which a tile's size is tried larger and smaller.
const growth = 0.08

// laid is how well the row fits with its icon at a place, if its distances have grown by some factor. Each tile is sought from the one before.
func (r *row) laid(on *strokes, icon fit, scale float64) float64 {
	const ownWeight = 2
	sum, weight := ownWeight*icon.own, float64(ownWeight)
	for _, arm := range r.arms {
		was, is := r.own.square, icon.square
		for _, next := range arm {
			at, cosine := on.climb(&next.sketch, square{is.x + scale*(next.x-was.x), is.y + scale*(next.y-was.y), scale * next.side}, 0)
			was, is, sum, weight = next.square, at, sum+next.weight*cosine, weight+next.weight
		}
	}
	return sum / weight
}

// fits lays the row on each start, and lists the places, the best first.
func (r *row) fits(on *strokes, starts []fit) (fits []fit) {
	for _, start := range starts {
		var f fit
		f.square, f.own = on.climb(&r.own.sketch, start.square, growth)
		// An icon that is drawn anew may fill more of its button, or less.
		for _, share := range [...]float64{1, 1 + growth, 1 - growth, 1 + 2*growth, 1 - 2*growth} {
			if share == 1 || f.own >= leastOwn {
				f.all = max(f.all, r.laid(on, f, share*f.side/r.own.side))
			}
		}
		fits = append(fits, f)
	}
	slices.SortFunc(fits, func(a, b fit) int { return cmp.Compare(b.all, a.all) })
	var distinct []fit
	for _, f := range fits {
		if !slices.ContainsFunc(distinct, func(better fit) bool { return math.Hypot(f.x-better.x, f.y-better.y) <= better.side/2 }) {
			distinct = append(distinct, f)
		}
	}
	return distinct
}
