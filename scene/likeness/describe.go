package likeness

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// ErrUnsuited is wrapped by the reason why a picture can be found only exactly.
var ErrUnsuited = errors.New("it stays exact")

// Unsuited gives such a reason.
func Unsuited(reason string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsuited, fmt.Sprintf(reason, args...))
}

// counts reports whether a pixel of a pattern's picture is compared at all.
func counts(picture *image.NRGBA, options patterns.Options, at image.Point) bool {
	inArea := len(options.Areas) == 0 || slices.ContainsFunc(options.Areas, func(a patterns.Area) bool { return at.In(a.Rect) })
	return inArea && picture.NRGBAAt(at.X, at.Y).A == 255 && !slices.ContainsFunc(options.Ignore, at.In)
}

// Describe says what a pattern means that lies on the screen with its corner at a point.
func (s *Screen) Describe(ctx context.Context, p *patterns.Pattern, corner image.Point) (*patterns.Likeness, error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	cut := p.Image().Rect.Add(corner)
	shown := func(at image.Point) bool { return counts(p.Image(), p.Options(), at.Sub(corner)) }
	l := &patterns.Likeness{TextHeight: s.textHeight}
	captions, foreign, err := s.captionsIn(ctx, cut, shown)
	if err != nil {
		return nil, err
	}
	near := s.vicinity(cut)
	icons, body, err := near.iconsIn(cut, shown)
	if err != nil {
		return nil, err
	}
	for _, words := range foreign {
		strokes := s.letteringAt(words)
		if strokes.Empty() || side(strokes) > largestIcon || 5*area(strokes.Intersect(cut)) < 3*area(strokes) {
			return nil, Unsuited("the words at %v cannot be read, and are too long or cut through", words.Min)
		}
		icons = append(icons, near.lettering(strokes))
	}
	l.Captions, l.Icons = captions, icons
	if len(l.Captions) > 0 {
		s.noteRole(&l.Captions[0], l.Icons)
	} else if whole := geom.Union(thingsOf(l)); len(l.Icons) > 1 && foreign == nil && side(whole) <= 3*s.unit() && stretch(whole.Size(), image.Pt(1, 1)) <= widestStretch {
		// A pale icon is traced in pieces, and in other ones each time.
		l.Icons = []patterns.Element{{Rect: whole, Clear: near.clearance(blot{rect: whole, peak: faintestEdge})}}
	}
	s.noteTickBox(l, func(at image.Point) bool { return at.In(cut) && shown(at) })
	things := thingsOf(l)
	switch {
	case len(things) == 0:
		return nil, Unsuited("it has neither words nor a whole icon")
	case max(len(l.Captions), len(l.Icons)) > patterns.MaxElements:
		return nil, Unsuited("it has more than %d captions or icons", patterns.MaxElements)
	}
	var grounds []tone
	for i, element := range l.Elements() {
		was := s.setting(element.Rect, i < len(l.Captions))
		was.noteIn(element)
		grounds = append(grounds, was.ground)
		element.Rect = element.Rect.Sub(corner)
	}
	if !s.plainBetween(interior(body), append(things, badges(near.icons, things)...), grounds, shown) {
		return nil, Unsuited("it has areas of colour besides its words and icons")
	}
	if click := p.Options().Click; click != nil && !click.Add(corner).In(geom.Union(things).Inset(-things[0].Dy())) {
		// Another font moves things about, so an offset could land on another gadget.
		field, _ := s.Gadgets().Field(things[0])
		l.ClicksField = len(l.Captions) > 0 && click.Add(corner).In(field)
		if !l.ClicksField {
			return nil, Unsuited("its click point is away from its words and icons")
		}
	}
	return l, nil
}

func thingsOf(l *patterns.Likeness) (things []image.Rectangle) {
	for _, element := range l.Elements() {
		things = append(things, element.Rect)
	}
	return things
}

// interior leaves out the rim of a cut, which often has a little of the next row or of a border.
func interior(r image.Rectangle) image.Rectangle { return r.Inset(min(r.Dx(), r.Dy()) / 5) }

// captionsIn takes whole each word of which a cut has a letter, the longest caption first. foreign has the places of those in a script that cannot be read.
func (s *Screen) captionsIn(ctx context.Context, cut image.Rectangle, shown func(image.Point) bool) (captions []patterns.Caption, foreign []image.Rectangle, err error) {
	for _, line := range s.captions {
		// Whole lines are judged by their height, as one that is half in a cut was not meant.
		if in := line.Rect().Intersect(cut); 5*in.Dy() < 3*line.Rect().Dy() {
			continue
		}
		var runs []text.Line
		adjoins := false
		for _, w := range line {
			in := w.Rect.Intersect(cut)
			taken := (2*in.Dx() > w.Rect.Dx() || 3*in.Dx() > 2*w.Rect.Dy()) && shown(geom.Centre(in))
			if taken && !adjoins {
				runs = append(runs, nil)
			}
			adjoins = taken
			if taken {
				runs[len(runs)-1] = append(runs[len(runs)-1], w)
			}
		}
		for _, run := range runs {
			if isForeign(run) {
				foreign = append(foreign, run.Rect())
				continue
			}
			places, err := s.page.Find(ctx, text.Phrase{Words: run.String()}, run.Rect())
			if err != nil {
				return nil, nil, Unsuited("%v", err)
			}
			at := slices.IndexFunc(places, func(p text.Place) bool { return p.Doubt == "" && geom.Centre(run.Rect()).In(p.Rect) })
			if at < 0 {
				return nil, nil, Unsuited("the words at %v cannot be read for sure", run.Rect().Min)
			}
			c := patterns.Caption{Element: patterns.Element{Rect: places[at].Rect}, Text: run.String(), Greyed: places[at].Greyed}
			c.Follows, c.Precedes = s.neighbours(c.Rect)
			c.Ink = inkOf(s.picture, c.Rect, groundOfWords(s.picture, c.Rect)).rgba()
			captions = append(captions, c)
		}
	}
	slices.SortStableFunc(captions, func(a, b patterns.Caption) int { return len(b.Text) - len(a.Text) })
	return captions, foreign, nil
}

// iconsIn lists the outermost icons of a cut, the largest first. body is the part of it within a frame, if it has one.
func (v vicinity) iconsIn(cut image.Rectangle, shown func(image.Point) bool) (icons []patterns.Element, body image.Rectangle, err error) {
	near := v.icons
	slices.SortFunc(near, func(a, b icon) int { return area(b.rect) - area(a.rect) })
	body = cut
	for _, i := range near {
		in := i.rect.Intersect(cut)
		// People cut carelessly, and often leave out the rim of an icon.
		meant := 5*area(in) >= 3*area(i.rect) && (i.rect.In(cut.Inset(-1)) || !slices.ContainsFunc(near, func(inner icon) bool { return i.hollow && encloses(i.rect, inner.rect) && !i.rect.In(cut.Inset(-3)) }))
		// They also cut out the middle of a large one.
		meant = meant || !i.hollow && cut.Inset(2).In(i.rect) && 3*area(in) >= area(i.rect)
		switch {
		case i.frame && geom.Centre(cut).In(i.rect):
			body = body.Intersect(i.rect)
		case i.frame || !i.notable() || !slices.ContainsFunc(i.parts, func(part image.Rectangle) bool { return part.Overlaps(cut) && shown(geom.Centre(part.Intersect(cut))) }):
		case slices.ContainsFunc(icons, func(outer patterns.Element) bool { return i.rect.In(outer.Rect) }):
		case meant && side(i.rect) <= largestIcon && !i.likeWords():
			icons = append(icons, patterns.Element{Rect: i.rect, Clear: v.clearance(i.blot)})
		case i.rect.In(cut.Inset(-1)) && side(i.rect) <= largestIcon:
			icons = append(icons, v.lettering(i.rect))
		case i.rect.In(cut.Inset(-1)):
			return nil, body, Unsuited("the drawing at %v is too large for an icon", i.rect.Min)
		case slices.ContainsFunc(i.parts, func(part image.Rectangle) bool { return side(part) > 3 && part.In(cut) }),
			2*area(in) > area(i.rect) && min(i.rect.Dx(), i.rect.Dy()) > 3 && !slices.ContainsFunc(near, func(inner icon) bool { return encloses(i.rect, inner.rect) }):
			return nil, body, Unsuited("it cuts through the drawing at %v", i.rect.Min)
		}
	}
	return icons, body, nil
}

// badges are the frames that each hold one of the lesser things, such as a count or initials on a disc.
func badges(near []icon, things []image.Rectangle) (frames []image.Rectangle) {
	for _, i := range near {
		if i.frame && !geom.Centre(things[0]).In(i.rect) && slices.ContainsFunc(things, func(r image.Rectangle) bool { return r.In(i.rect) }) {
			frames = append(frames, i.rect)
		}
	}
	return frames
}

// likeWords is true of a row of many strokes, in which one other letter would be too small to see.
func (i icon) likeWords() bool {
	return i.rect.Dy() > 4 && 2*i.rect.Dx() > 3*gridSide && 2*i.rect.Dx() > 5*i.rect.Dy() && (len(i.parts) > 1 || !i.hollow)
}

// notable is false of a speck of noise.
func (b blot) notable() bool {
	return side(b.rect) >= 5 || b.peak >= 4*faintestEdge && side(b.rect) >= 3
}
