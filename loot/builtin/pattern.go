package builtin

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/lootrig/lootrig/kernel"
)

// Pattern is something to look for. It becomes a target only on a node, whose
// labels may pick another picture.
type Pattern struct {
	// source is the pattern as a script writes it.
	source string
	on     func(c Call) (kernel.Target, error)
	depth  int
}

// maxNarrowing bounds how often a pattern is narrowed, counting its anchors.
const maxNarrowing = 100

var errNarrowed = fmt.Errorf("this pattern has been narrowed more than %d times", maxNarrowing)

// PatternOf makes the pattern for a target that is the same on every node.
func PatternOf(target kernel.Target) *Pattern {
	return &Pattern{source: target.String(), on: func(Call) (kernel.Target, error) { return target, nil }}
}

// Target returns the pattern as the calling node sees it.
func (p *Pattern) Target(c Call) (kernel.Target, error) {
	if p == nil {
		return kernel.Target{}, errors.New("this Pattern is nil")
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
	return ok && m.Rect == n.Rect && m.Target.String() == n.Target.String()
}

func init() {
	declare(
		Func{Signature: "Pattern Pattern(name: String)", Names: PatternName, Run: namedPattern,
			Doc: "The picture patterns/NAME.png, beside the script or in a folder above it."},
		narrowing("In(region: Region)", "Only the places inside a region.",
			func(t kernel.Target, region image.Rectangle) kernel.Target { return t.In(region) }),
		narrowing("RightOf(anchor: Pattern)", "Only the nearest place on the anchor's line, to its right.", kernel.Target.RightOf),
		narrowing("Below(anchor: Pattern)", "Only the nearest place in the anchor's column, under it.", kernel.Target.Below),
		narrowing("Nth(n: Integer)", "Only the nth place in reading order, counting from 1.",
			func(t kernel.Target, n int64) kernel.Target { return t.Nth(int(n)) }),
	)
	measures("Match", func(m *Match) image.Rectangle { return m.Rect })
	declare(
		property("Region Match.Region()", "The rectangle that it covers.", matchRegion),
		property("Point Match.Point()", "Where a click on it lands.", func(m *Match) image.Point { return m.Click }),
		property("Point Match.Center()", "The middle.", func(m *Match) image.Point { return center(m.Rect) }),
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
	return &Pattern{source: "Pattern(" + Source(name) + ")", on: func(c Call) (kernel.Target, error) {
		picture, err := c.Host.Pattern(name, script, c.Node.Labels)
		if err != nil {
			return kernel.Target{}, err
		}
		return kernel.Picture(picture), nil
	}}, nil
}

// narrowing declares a member of Pattern. If its argument is a pattern, A is a target.
func narrowing[A any](signature, doc string, narrow func(kernel.Target, A) kernel.Target) Func {
	name, _, _ := strings.Cut(signature, "(")
	return Func{Signature: "Pattern Pattern." + signature, Doc: doc, Run: func(c Call) (Value, error) {
		wider, arg := c.Self.(*Pattern), c.Args[0]
		anchor, anchored := arg.(*Pattern)
		p := &Pattern{source: fmt.Sprintf("%v.%s(%s)", wider, name, Source(arg)), depth: wider.depth + 1}
		if anchored {
			p.depth += anchor.depth
		}
		p.on = func(c Call) (kernel.Target, error) {
			target, err := wider.Target(c)
			arg := arg
			if anchored && err == nil {
				arg, err = anchor.Target(c)
			}
			if err != nil {
				return target, err
			}
			return narrow(target, arg.(A)), nil
		}
		return unless(p, p.depth > maxNarrowing, errNarrowed)
	}}
}
