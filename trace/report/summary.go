package report

import (
	"fmt"
	"time"

	"github.com/lootrig/lootrig/trace"
)

// summary is what the page knows without opening a segment; page/run.js has its types.
type summary struct {
	Started  time.Time            `json:"started"`
	Length   millis               `json:"length"`
	Totals   string               `json:"totals"`
	Tests    []*test              `json:"tests"`
	Sources  map[string]string    `json:"sources"`
	Patterns map[string][]byte    `json:"patterns"`
	Segments map[string][]segment `json:"segments"`
	// Seen has the screens that were read, by node.
	Seen map[string][]sighting `json:"seen"`
}

type test struct {
	trace.Result
	Start millis `json:"start"`
	End   millis `json:"end"`
	// TornDown is when Teardown began, if there was one.
	TornDown     millis         `json:"tornDown,omitempty"`
	Notes        []string       `json:"notes,omitempty"`
	Verification string         `json:"verification,omitempty"`
	Stills       map[string]int `json:"stills,omitempty"`
	events

	recorded *trace.Test
	verifier trace.Verifier
}

type millis float64

func toMillis(d time.Duration) millis { return millis(d.Microseconds()) / 1000 }

// summarize reads the trace once, however many nodes it has, and keeps only what the page has room for.
func summarize(log *trace.Log) (*summary, *segments, error) {
	segments := newSegments(log)
	s := &summary{Started: log.Started, Length: toMillis(log.Length), Tests: []*test{}, Sources: log.Sources, Patterns: map[string][]byte{}, Segments: segments.byNode}
	tests, listed := map[int]*test{}, room{testBudget, testBudget}
	var tally trace.Tally
	for _, t := range log.Tests {
		tally.Add(t.Result)
		left := listed.of(t.Verdict)
		if *left--; *left < 0 {
			continue
		}
		shown := &test{Result: t.Result, Start: toMillis(t.Start), End: toMillis(t.End), Notes: t.Notes(), recorded: t}
		shown.Output, shown.Pictures = nil, nil // the page has events and stills in their place
		s.Tests, tests[t.Number] = append(s.Tests, shown), shown
	}
	if s.Totals = tally.String(); len(s.Tests) < len(log.Tests) {
		s.Totals += fmt.Sprintf("; %d are not listed, see loot report --test", len(log.Tests)-len(s.Tests))
	}
	events := room{eventBudget, eventBudget}
	for entry, err := range trace.Read(log.Path) {
		switch t := tests[entry.Test]; {
		case err != nil:
			return nil, nil, err
		case entry.Kind == trace.KindFrame:
			segments.addFrame(entry)
		case t == nil:
		case entry.Kind == trace.KindTest:
			t.verifier = trace.Verifier{}
			t.begin(events.of(t.Verdict))
		case t.verifier != nil:
			t.take(entry, segments)
			if picture := log.Patterns[entry.Pattern]; picture != nil {
				s.Patterns[entry.Pattern] = picture
			}
		}
	}
	for _, t := range s.Tests {
		t.finish()
	}
	segments.finish()
	return s, segments, nil
}

func (t *test) take(entry trace.Entry, segments *segments) {
	t.verifier.Add(entry)
	switch entry.Kind {
	case trace.KindAct, trace.KindSecret, trace.KindPlan: // only other tools read these
	case trace.KindResult:
		if entry.At == t.recorded.End {
			t.finish()
		} else if t.TornDown == 0 {
			t.TornDown = toMillis(entry.At)
		}
	case trace.KindStill:
		if t.Stills == nil {
			t.Stills = map[string]int{}
		}
		t.Stills[entry.Text] = segments.addStill(entry.Data)
	default:
		t.add(entry)
	}
}

func (t *test) finish() {
	if t.verifier == nil {
		return
	}
	if v := t.verifier.Verify(t.recorded); v.Count[1] > 0 {
		t.Verification = v.String()
	}
	t.verifier = nil
	t.end()
}
