package report

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/trace"
)

const (
	// A test that has more events than these keeps its first and its last.
	firstEvents, lastEvents = 2_000, 50_000
	// Once the tests that passed have this many between them, later ones keep none. Failures have as many again.
	eventBudget = 150_000
	// The same for the tests themselves, of which later ones count only in the totals.
	testBudget = 20_000
	// longestText is what a row of the page has room for.
	longestText = 500
)

type event struct {
	At      millis          `json:"at"`
	Kind    trace.Kind      `json:"kind"`
	Node    string          `json:"node"`
	Text    string          `json:"text"`
	Place   trace.Place     `json:"place,omitzero"`
	Point   image.Point     `json:"point,omitzero"`
	Rect    image.Rectangle `json:"rect,omitzero"`
	Pattern string          `json:"pattern,omitempty"`
	Engine  string          `json:"engine,omitempty"`
}

// room is what is left of a pair of budgets.
type room struct{ passed, failed int }

func (r *room) of(verdict trace.Verdict) *int {
	if verdict.Status() == 0 {
		return &r.passed
	}
	return &r.failed
}

// events are those that the page shows of one test.
type events struct {
	Events []event `json:"events,omitempty"`
	Left   int     `json:"eventsLeftOut,omitempty"`
	// room is nil if there was none when the test began.
	room *int
}

func (e *events) begin(room *int) {
	if *room > 0 {
		e.room = room
	}
}

func (e *events) add(entry trace.Entry) {
	shown := event{toMillis(entry.At), entry.Kind, entry.Node, clip.To(entry.Text, longestText), entry.Place, entry.Point, entry.Rect, entry.Pattern, entry.Engine}
	switch {
	case e.room == nil:
		e.Left++
	case len(e.Events) < firstEvents+lastEvents:
		e.Events = append(e.Events, shown)
		*e.room--
	default:
		e.Events[firstEvents+e.Left%lastEvents] = shown // the last ones are a ring
		e.Left++
	}
}

func (e *events) end() {
	if oldest := firstEvents + e.Left%lastEvents; e.room != nil && e.Left > 0 {
		e.Events = slices.Concat(e.Events[:firstEvents], e.Events[oldest:], e.Events[firstEvents:oldest])
	}
	slices.SortStableFunc(e.Events, func(a, b event) int { return cmp.Compare(a.At, b.At) })
}
