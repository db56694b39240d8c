package cut

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/likeness"
)

// Exact returns the cut as one that is saved without a likeness.
func (c Cut) Exact() Cut {
	c.from = nil
	return c
}

// Alike returns the cut with what it means, so that it is also found in another font, scale or theme.
// If that would not be safe it returns the cut as it is, and says why with a likeness.ErrUnsuited.
func (c Cut) Alike(ctx context.Context) (Cut, error) {
	from := c.from
	c = c.Exact()
	if from == nil {
		return c, nil
	}
	options := c.Options()
	meaning, err := from.scene().Likeness.Describe(ctx, c.Pattern, c.Rect.Min)
	if err != nil {
		return c, err
	}
	for _, caption := range meaning.Captions {
		// A word is kept whole, so it could reach under the mask of a secret.
		if slices.ContainsFunc(from.Masks, caption.Rect.Add(c.Rect.Min).Inset(1).Overlaps) {
			return c, likeness.Unsuited("something lies over its words")
		}
	}
	options.Likeness = meaning
	alike, err := patterns.NewWith(c.Name(), c.Image(), options)
	if err == nil && !c.Pinned {
		alike, err = from.narrowed(ctx, alike, c.Rect)
	}
	if err == nil {
		err = cmp.Or(from.onlyWhereExact(ctx, alike, c.Rect, c.Pinned), c.Unlike.onlyWhereExact(ctx, alike, image.Rectangle{}, false))
	}
	if err == nil {
		c.Pattern = alike
	}
	return c, err
}

// narrowed tells a pattern that is in one place exactly from a few places that are like it, by where those lie.
func (s *Screen) narrowed(ctx context.Context, p *patterns.Pattern, own image.Rectangle) (*patterns.Pattern, error) {
	const mostLikes = 3
	options := p.Options()
	meaning := *options.Likeness
	places, err := s.scene().Likeness.Find(ctx, p, s.Bounds())
	for _, place := range places {
		if middle := geom.Centre(place.Rect); !middle.In(own) {
			meaning.Likes = append(meaning.Likes, middle.Sub(geom.Centre(own)))
		}
	}
	if meaning.Likes == nil || len(meaning.Likes) > mostLikes || s.Count(p) > 1 {
		return p, err
	}
	options.Likeness = &meaning
	return patterns.NewWith(p.Name(), p.Image(), options)
}

// onlyWhereExact makes sure that likeness finds a pattern at its own place, if it has one here, and unless it is pinned, nowhere that the exact search does not.
func (s *Screen) onlyWhereExact(ctx context.Context, p *patterns.Pattern, own image.Rectangle, pinned bool) error {
	if s == nil {
		return nil
	}
	places, err := s.scene().Likeness.Find(ctx, p, s.Bounds())
	if err != nil {
		return err
	}
	exact, found := patterns.Find(p, s.Frame), own.Empty()
	for _, place := range places {
		middle := geom.Centre(place.Rect)
		found = found || middle.In(own)
		switch {
		case pinned, slices.ContainsFunc(exact, func(m patterns.Match) bool { return middle.In(m.Rect) }):
		case own.Empty():
			return likeness.Unsuited("its like showed before the step that it checks")
		default:
			return likeness.Unsuited("its like is also at %v", place.Rect.Min)
		}
	}
	if !found {
		return likeness.Unsuited("its words and icons cannot be told from what is around them")
	}
	return nil
}

// settled is Alike for those who need not say why a cut stays exact.
func (c Cut) settled() Cut {
	alike, _ := c.Alike(context.Background()) // it is then as it was
	return alike
}
