package likeness

import (
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// bitmap is an icon's very pixels. Many programs draw the same ones in every theme, even where they then hardly show, and enlarge them by repeating some.
// A pixel is its own colour and some share of the ground, so from one ground to another it moves by just that share of their difference.
// Unless the video is compressed that holds to a level or two. So it finds what is too faint or too jagged to be known by its shape.
type bitmap struct {
	// own is the icon's place. pixels has a rim around it too, and the strongest come first.
	own    image.Rectangle
	pixels []pixel
	ground tone
}

type pixel struct {
	tone
	// at is counted from the icon's corner.
	at image.Point
	// least and most bound the share of the ground that shows through it.
	least, most float64
}

func newBitmap(p *paint) *bitmap {
	b := &bitmap{own: p.own, ground: p.ground}
	for i, t := range p.tones {
		at := p.area.Min.Add(image.Pt(i%p.area.Dx(), i/p.area.Dx()))
		// Its own colour can be no darker than black, and no lighter than white.
		next := pixel{tone: t, at: at.Sub(p.own.Min), most: min(1, (t.y+1)/(p.ground.y+1), (256-t.y)/(256-p.ground.y))}
		if p.through[0][i].likely == 1 && t.distance(p.ground) <= 1 {
			next.least, next.most = 1, 1
		}
		if at.In(p.own.Inset(-1)) && at.In(p.shown) {
			b.pixels = append(b.pixels, next)
		}
	}
	slices.SortStableFunc(b.pixels, func(one, other pixel) int { return int(100*one.most) - int(100*other.most) })
	return b
}

// enlargements are the scales that desktops offer.
var enlargements = [...]float64{1, 1.25, 1.5, 1.75, 2}

// find returns the icon's place, if a cluster is that icon. At its own size, a part of it will do.
// Enlargements take long to try, so the cluster must first have roughly the icon's shape.
func (b *bitmap) find(c cluster, hasShape func() bool) (place image.Rectangle, found bool) {
	const rough, smallestPart = 2, 5
	for _, scale := range enlargements {
		size := image.Pt(int(scale*float64(b.own.Dx())), int(scale*float64(b.own.Dy())))
		spare, pace := size.Sub(c.rect.Size()), 1.0
		switch {
		case scale == 1 && min(spare.X, spare.Y) >= -rough && smallestPart*area(c.rect) >= area(b.own) && c.drawing().ground.distance(b.ground) > groundNoise:
		case scale > 1 && max(geom.Abs(spare.X), geom.Abs(spare.Y)) <= rough && hasShape():
			pace = 0.25
		default:
			continue
		}
		for y := float64(min(-spare.Y, 0) - 1); y <= float64(max(-spare.Y, 0)+1); y += pace {
			for x := float64(min(-spare.X, 0) - 1); x <= float64(max(-spare.X, 0)+1); x += pace {
				place = image.Rectangle{Max: size}.Add(c.rect.Min.Add(image.Pt(int(x), int(y))))
				if place.Inset(-2*rough-1).In(c.picture.Rect) && b.isAt(c.picture, placing{float64(c.rect.Min.X) + x, float64(c.rect.Min.Y) + y, scale, scale}) {
					return place, true
				}
			}
		}
	}
	return place, false
}

// isAt takes the place of the icon's corner, and the size of a pixel.
func (b *bitmap) isAt(picture *image.YCbCr, corner placing) bool {
	// Of the pixels that are drawn, so many must be just as they were, and so few may have become plain ground.
	const noise, leastKept, mostLost = 4, 0.4, 0.06
	shown := func(at image.Point) tone {
		return toneAt(picture, int(corner.x+corner.paceX*(float64(at.X)+0.5)), int(corner.y+corner.paceY*(float64(at.Y)+0.5)))
	}
	ground := shown(image.Pt(-2, -2))
	var drawn, kept, lost float64
	for _, was := range b.pixels {
		is, share := shown(was.at), was.least
		if moved := ground.y - b.ground.y; math.Abs(moved) >= 1 {
			share = min(max((is.y-was.y)/moved, was.least), was.most)
		}
		if is.distance(was.onto(b.ground, ground, share)) > noise {
			return false
		}
		if was.distance(b.ground) < 2*faintestEdge {
			continue
		}
		drawn++
		if is.distance(ground) <= 1 {
			lost++
		} else if is.distance(was.tone) <= noise {
			kept++
		}
	}
	return kept >= max(leastKept*drawn, float64(side(b.own))) && lost <= mostLost*drawn
}
