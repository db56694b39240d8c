package locate

import (
	"cmp"
	"context"
	"image"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/text"
)

// margin is how far around an area its text is read, so that a word which the area cuts is not taken for a shorter one.
const margin = 32

// The engines of the matches that no correlator found.
const textEngine, edgeEngine = "text", "edges"

// Find answers locators on one scene. Parts that they share are worked out once.
func Find(ctx context.Context, on *scene.Scene, locators ...Locator) ([]Answer, error) {
	s := search{ctx: ctx, Scene: on, answers: map[question]Answer{}}
	answers := make([]Answer, len(locators))
	for i, l := range locators {
		answers[i] = s.find(l, on.Bounds())
	}
	return answers, s.err
}

// Likeliest returns the line of a scene that is most like the words that l starts from.
func (l Locator) Likeliest(ctx context.Context, on *scene.Scene) (text.Line, bool) {
	area := on.Bounds()
	n := l.tree.Value()
	for ; !n.of.IsZero(); n = n.of.tree.Value() {
		if n.kind == in {
			area = area.Intersect(n.region)
		}
	}
	if n.kind != words || area.Empty() {
		return nil, false
	}
	return on.Text.Nearest(ctx, n.phrase, area)
}

type search struct {
	*scene.Scene
	ctx     context.Context
	answers map[question]Answer
	// err is the first error, after which no answer means anything.
	err error
}

type question struct {
	Locator
	area image.Rectangle
}

// find answers l in one area, within which Nth counts. The answer is shared, and must not be changed.
func (s *search) find(l Locator, area image.Rectangle) Answer {
	answer, known := s.answers[question{l, area}]
	if known || l.IsZero() || s.err != nil {
		return answer
	}
	n := l.tree.Value()
	answer = s.evaluate(&n, area).tidy()
	answer.Places = within(answer.Places, area)
	s.answers[question{l, area}] = answer
	return answer
}

func (s *search) evaluate(n *node, area image.Rectangle) (answer Answer) {
	switch n.kind {
	case picture:
		return s.pictures(n, area)
	case words:
		return s.words(n, area)
	case menu:
		for _, frame := range s.OpenedMenus(n.before, n.region) {
			answer.Places = append(answer.Places, covering(frame))
		}
		return answer
	case redrawn:
		return s.redrawn(n)
	case in, rightOf, below, nth:
		wanted := area
		if n.kind == in && !n.of.tree.Value().kind.narrows() {
			wanted = area.Intersect(n.region)
		}
		return n.narrow(s.find(n.of, wanted), s.find(n.other, area), s.Bounds().Size())
	default:
		return s.relate(n, area)
	}
}

func (s *search) words(n *node, area image.Rectangle) (answer Answer) {
	if area.Empty() {
		return answer
	}
	var found []text.Place
	var err error
	if n.font == nil {
		found, err = s.Text.Find(s.ctx, n.phrase, area)
	} else {
		found, answer.Unseen, err = s.inCells(n, area)
	}
	s.err = cmp.Or(s.err, err)
	for _, f := range found {
		p := Place{Match: patterns.Match{Rect: f.Rect, Click: geom.Centre(f.Rect), Score: f.Share, Engine: textEngine}}
		p.Alike = f.Doubt != "" && n.orLikely && !f.Outread && isLikely(n.phrase, f.Chance, s.chanceAt(f.Rect))
		if f.Doubt != "" && !p.Alike {
			p.Verdict, p.Cause = Perhaps, f.Doubt
		}
		if f.Greyed && !n.orGreyed {
			p.Verdict, p.Cause = Refused, "greyed out; add .OrGreyed() to accept that"
		}
		answer.Places = append(answer.Places, p)
	}
	return answer
}

// InOtherFont is why a font cannot tell what a screen says.
const InOtherFont = "the screen's text is in a font that this Font does not have; teach it with Learn, or use Text"

func (s *search) inCells(n *node, area image.Rectangle) (found []text.Place, unseen string, err error) {
	grid := s.Grid(n.font, area.Inset(-margin))
	found, err = s.FindInCells(s.ctx, grid, n.phrase, area)
	if err != nil || len(found) > 0 && found[0].Doubt == "" {
		return found, "", err
	}
	// Firmware starts with its maker's logo, whose few words the recogniser has just searched.
	const inALogo = 64
	foreign, err := s.InOtherFont(s.ctx, grid, area, inALogo)
	if foreign {
		unseen = InOtherFont
	}
	return found, unseen, err
}

func covering(area image.Rectangle) Place {
	return Place{Match: patterns.Match{Rect: area, Click: geom.Centre(area), Score: 1, Engine: edgeEngine}}
}
