package likeness

import (
	"context"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// IconsAt lists the icons that a click at a point may be meant for: the nearest first, and of those the outermost.
func (s *Screen) IconsAt(ctx context.Context, at image.Point) (places []image.Rectangle, err error) {
	const reach, smallest = 32, 6
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	away := func(r image.Rectangle) int {
		way := geom.Distance(at, r)
		return max(way.X, way.Y)
	}
	near := s.vicinity(image.Rectangle{at, at}.Inset(-reach)).icons
	for _, i := range near {
		isRule := min(i.rect.Dx(), i.rect.Dy()) <= 3 && i.rect.Dy() > i.rect.Dx()
		// Faint buttons side by side can hang together. What is drawn on them is stronger.
		isButtons := slices.ContainsFunc(near, func(inner icon) bool { return encloses(i.rect, inner.rect) && 2*int(inner.peak) > 3*int(i.peak) })
		isRow := i.rect.Dy() >= smallest && i.rect.Dx() > 2*i.rect.Dy()
		if !i.frame && !isRule && !isButtons && !isRow && side(i.rect) >= smallest && 2*away(i.rect) <= side(i.rect) {
			places = append(places, i.rect)
		}
	}
	slices.SortFunc(places, func(a, b image.Rectangle) int {
		if away(a) != away(b) {
			return away(a) - away(b)
		}
		return area(b) - area(a)
	})
	return places, nil
}

// Twins lists the other icons that have the shape of one, on whatever ground. In another theme, one of them may be the better likeness.
func (s *Screen) Twins(ctx context.Context, place image.Rectangle) (twins []image.Rectangle, err error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	own := newShape(s.picture, place, groundOf(s.picture, place.Inset(-1)), place)
	for _, c := range s.clusters() {
		scale := float64(side(c.rect)) / float64(side(place))
		if c.rect.Overlaps(place) || max(scale, 1/scale) > widestDrift || slices.ContainsFunc(twins, c.rect.Overlaps) {
			continue
		}
		if _, _, alike := own.resembles(c); alike && !s.isWords(c.rect) {
			twins = append(twins, c.rect)
		}
	}
	return twins, nil
}
