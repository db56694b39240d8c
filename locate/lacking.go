package locate

import (
	"context"
	"image"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
)

// Lack is a picture that is nowhere on a screen.
type Lack struct {
	*patterns.Pattern
	// Within is the window or region in which it was looked for, and is empty for the whole screen.
	Within image.Rectangle
}

// Lacking lists the pictures for want of which l has no place. A window's comes before those inside it are looked for.
func (l Locator) Lacking(ctx context.Context, on *scene.Scene) []Lack {
	s := search{ctx: ctx, Scene: on, answers: map[question]Answer{}}
	return s.lacking(l, image.Rectangle{})
}

func (s *search) lacking(l Locator, within image.Rectangle) []Lack {
	if l.IsZero() || l.pictures(func(Locator) bool { return false }) {
		return nil
	}
	switch n := l.tree.Value(); n.kind {
	case picture:
		if len(s.find(l, s.Bounds()).Places) > 0 || s.err != nil {
			return nil
		}
		return []Lack{{n.picture, within}}
	case in:
		return s.lacking(n.of, n.region)
	case except:
		return s.lacking(n.of, within)
	case inside:
		outer := s.find(n.other, s.Bounds()).Places
		if len(outer) == 0 {
			return s.lacking(n.other, within)
		}
		var all image.Rectangle
		for _, place := range outer {
			all = all.Union(place.Rect)
		}
		return s.lacking(n.of, all)
	default:
		return append(s.lacking(n.other, within), s.lacking(n.of, within)...)
	}
}
