package builtin

import (
	"errors"
	"fmt"
	"image"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
)

// Pattern is something to look for. It becomes a locator only on a node, whose
// labels may pick another picture.
type Pattern struct {
	// source is the pattern as a script writes it.
	source string
	on     func(c Call) (locate.Locator, error)
	depth  int
	// whole, if set, is what the pattern means as a container.
	whole *Pattern
}

// patternOf makes the pattern for a locator that is the same on every node.
func patternOf(source string, l locate.Locator) *Pattern {
	return &Pattern{source: source, on: func(Call) (locate.Locator, error) { return l, nil }}
}

// Locator returns the pattern as the calling node sees it.
func (p *Pattern) Locator(c Call) (locate.Locator, error) {
	if p == nil {
		return locate.Locator{}, errors.New("this Pattern is nil")
	}
	return p.on(c)
}

func (p *Pattern) String() string { return p.source }

func (p *Pattern) equal(other Value) bool {
	q, ok := other.(*Pattern)
	return ok && p.source == q.source
}

// Match is a place at which a pattern was seen.
type Match struct {
	kernel.Match
	// pattern is nil for a change of the screen.
	pattern *Pattern
	// index is the pattern's among those of a WaitAny.
	index int
}

func (m *Match) String() string {
	if m.pattern == nil {
		return Str(m.Rect)
	}
	return fmt.Sprintf("%v at %s", m.pattern, Str(m.Rect.Min))
}

func (m *Match) equal(other Value) bool {
	n, ok := other.(*Match)
	return ok && m.Rect == n.Rect && m.Locator == n.Locator
}

func init() {
	declare(
		Func{Signature: "Pattern Pattern(name: String)", Names: PatternName, Run: namedPattern,
			Doc: "The picture patterns/NAME.png, beside the script or in a folder above it."},
		deriving("Exactly", "Finds the pictures in the pattern only as they were cut, and not by likeness.", locate.Locator.Exactly),
	)
	measures("Match", func(m *Match) image.Rectangle { return m.Rect })
	declare(
		property("Region Match.Region()", "The rectangle that it covers.", matchRegion),
		property("Point Match.Point()", "Where a click on it lands.", func(m *Match) image.Point { return m.Click }),
		property("Point Match.Center()", "The middle.", func(m *Match) image.Point { return geom.Centre(m.Rect) }),
		property("Instant Match.Instant()", "The first frame of the appearance.", matchInstant),
		property("Real Match.Score()", "1 for identical pixels, and less for others.", func(m *Match) float64 { return m.Score }),
		property("Integer Match.Index()", "Which of the patterns of WaitAny it is, from 0.", func(m *Match) int64 { return int64(m.index) }),
		property("Pattern Match.Pattern()", "What was looked for.", func(m *Match) Value { return orNil(m.pattern) }),
		conversion("Match", "Region", matchRegion),
		conversion("Match", "Instant", matchInstant),
	)
}

func matchRegion(m *Match) image.Rectangle { return m.Rect }
func matchInstant(m *Match) Instant        { return m.At }

func namedPattern(c Call) (Value, error) {
	name, script := c.Args[0].(string), c.Strand.Script()
	return &Pattern{source: "Pattern(" + Source(name) + ")", on: func(c Call) (locate.Locator, error) {
		picture, err := c.Host.Pattern(name, script, c.Node.Labels)
		if err != nil {
			return locate.Locator{}, err
		}
		return locate.Picture(picture), nil
	}}, nil
}

// pictureOf returns the picture of a pattern that is one.
func pictureOf(c Call, p *Pattern) (*patterns.Pattern, error) {
	l, err := p.Locator(c)
	if err == nil && l.Pattern() == nil {
		err = fmt.Errorf("%v is not a picture", p)
	}
	return l.Pattern(), err
}
