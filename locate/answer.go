package locate

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/lootrig/lootrig/patterns"
)

// Slack is how far a match may wander, in pixels, and be in the same place.
const Slack = 2

// Verdict says whether the thing is at one place. A place that rests on several has the highest of theirs.
type Verdict uint8

const (
	// There is a sure find.
	There Verdict = iota
	// Perhaps is a place that cannot be told from the thing, nor accepted as it.
	Perhaps
	// Refused is the thing in a state that does not count, as a greyed word is. It is not there, but nor has it gone.
	Refused
)

// Place is where a locator's thing is, or may be.
type Place struct {
	patterns.Match
	Verdict Verdict
	// Cause explains any other verdict than There. It completes "it is", and quotes nothing from the screen.
	Cause string
	// Alike means that it rests on a picture's likeness, or on words that are only likely.
	Alike bool
}

// Explain says why the place does not count.
func (p Place) Explain() string { return fmt.Sprintf("at %v it is %s", p.Rect.Min, p.Cause) }

// given returns p as it stands if it holds only where q does.
func (p Place) given(q Place) Place {
	if q.Verdict > p.Verdict {
		p.Verdict, p.Cause = q.Verdict, q.Cause
	}
	p.Alike = p.Alike || q.Alike
	return p
}

// unless returns p as it stands if it holds only where a place in doubt does not.
func (p Place) unless(rival Place) Place {
	return p.given(Place{Verdict: Perhaps, Cause: "in doubt, since " + rival.Explain()})
}

// Answer is what a picture shows of a locator. The thing is not there only if
// no place is There or Perhaps, and Unseen is empty.
type Answer struct {
	// Places are in reading order.
	Places []Place
	// Unseen, if set, says why the picture cannot show all of the places.
	Unseen string
}

// With returns the places that have a verdict.
func (a Answer) With(verdict Verdict) (places []Place) {
	for _, p := range a.Places {
		if p.Verdict == verdict {
			places = append(places, p)
		}
	}
	return places
}

// tidy sorts the places, and keeps the surest of those that are the same.
func (a Answer) tidy() Answer {
	var distinct []Place
	at := map[image.Rectangle]int{}
	for _, p := range a.Places {
		if i, again := at[p.Rect]; !again {
			at[p.Rect], distinct = len(distinct), append(distinct, p)
		} else if p.Verdict < distinct[i].Verdict {
			distinct[i] = p
		}
	}
	slices.SortStableFunc(distinct, func(p, q Place) int { return ReadingOrder(p.Rect, q.Rect) })
	return Answer{distinct, a.Unseen}
}

// SamePlace reports whether two matches are one that has not moved.
func SamePlace(a, b image.Rectangle) bool {
	return a.Min.Sub(b.Min).In(image.Rect(-Slack, -Slack, Slack+1, Slack+1))
}

// ReadingOrder takes places whose tops differ by a pixel or two to be on one line.
func ReadingOrder(a, b image.Rectangle) int {
	if down := a.Min.Y - b.Min.Y; down < -Slack || down > Slack {
		return down
	}
	return cmp.Compare(a.Min.X, b.Min.X)
}

// OffScreen says why a screen does not show a region, or gives "". A region may
// overhang an edge, but one that is mostly beyond it was meant for another video mode.
func OffScreen(region image.Rectangle, size image.Point) string {
	shown := region.Intersect(image.Rectangle{Max: size}).Size()
	covers := func(shown, wanted, screen int) bool { return shown > 0 && (shown == screen || 2*shown >= wanted) }
	if covers(shown.X, region.Dx(), size.X) && covers(shown.Y, region.Dy(), size.Y) {
		return ""
	}
	return fmt.Sprintf("Region(%d, %d, %d, %d) is off the screen, which is %dx%d", region.Min.X, region.Min.Y, region.Dx(), region.Dy(), size.X, size.Y)
}
