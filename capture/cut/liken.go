package cut

import (
	"context"
	"errors"
	"image"
	"image/color"
	"slices"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/likeness"
)

// Likened is what became of one pattern of a library.
type Likened struct {
	Path string
	// WhyExact is nil if it now has a likeness.
	WhyExact error
	// Needless are its variants that the likeness finds.
	Needless []string
}

// Liken gives a likeness to each pattern that has none. It is taken from the first of
// some screenshots that shows the pattern, or else from the pattern's own picture.
func Liken(ctx context.Context, all []*patterns.Pattern, screenshots []string, report func(Likened)) error {
	left := map[*patterns.Pattern]bool{}
	all = slices.DeleteFunc(slices.Clone(all), func(p *patterns.Pattern) bool {
		left[p] = true
		return p.Options().Likeness != nil
	})
	add := func(p *patterns.Pattern, from *Screen, place image.Rectangle, alone bool) error {
		left[p] = false
		c, err := Cut{Pattern: p, Rect: place, from: from}.Alike(ctx)
		done := Likened{Path: p.Name()}
		switch {
		case errors.Is(err, likeness.ErrUnsuited):
			done.WhyExact, err = err, nil
		case err == nil:
			meaning := c.Options().Likeness
			if alone {
				meaning = withoutRoles(*meaning)
				for _, element := range meaning.Elements() {
					element.Around = color.RGBA{} // unknown, so no other colours can pass for a theme
				}
			}
			err = patterns.AddLikeness(p.Name(), meaning)
			if err == nil {
				done.Needless, err = needless(ctx, p.Name())
			}
		}
		if err == nil {
			report(done)
		}
		return err
	}
	var screen *Screen
	var screenPath string
	err := patterns.SearchFiles(all, screenshots, func(r patterns.FileResult) error {
		at := slices.IndexFunc(r.Matches, func(m patterns.Match) bool { return m.Variant == 0 })
		if at < 0 || !left[r.Pattern] {
			return nil
		}
		if screenPath != r.Path {
			screen, screenPath = Read(r.Frame.Clone().Picture), r.Path
		}
		return add(r.Pattern, screen, r.Matches[at].Rect, false)
	})
	for _, p := range all {
		if err == nil && left[p] {
			sheet, place := alone(p.Image())
			err = add(p, sheet, place, true)
		}
	}
	return err
}

// withoutRoles suits a picture that is seen alone, as only its surroundings show what a caption is part of.
func withoutRoles(l patterns.Likeness) *patterns.Likeness {
	l.Captions = slices.Clone(l.Captions)
	for i := range l.Captions {
		c := &l.Captions[i]
		c.Roles, c.State, c.Disabled = nil, "", nil
	}
	return &l
}

// alone puts a picture on its own ground.
func alone(picture image.Image) (*Screen, image.Rectangle) {
	sheet, shifts := Spread([]Caption{{picture, picture.Bounds()}})
	return Read(sheet), picture.Bounds().Add(shifts[0])
}

func needless(ctx context.Context, path string) (names []string, err error) {
	p, err := patterns.Load(path)
	if err != nil {
		return nil, err
	}
	options := p.Options()
	options.Likeness = withoutRoles(*options.Likeness)
	own, err := patterns.NewWith(path, p.Image(), options)
	for _, name := range slices.Compact(p.Variants()) {
		if err != nil || name == path {
			continue
		}
		var variant *patterns.Pattern
		var places []likeness.Place
		if variant, err = patterns.Load(name); err == nil {
			sheet, _ := alone(variant.Image())
			places, err = sheet.scene().Likeness.Find(ctx, own, sheet.Bounds())
		}
		if len(places) == 1 && places[0].Doubt == "" {
			names = append(names, name)
		}
	}
	return names, err
}
