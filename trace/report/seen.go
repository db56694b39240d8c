package report

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/trace"
)

// These bound the time that reading takes, and the size of the page.
const mostSightings, mostFailures = 1000, 10

// moments are the times at which each node's screen is to be read.
type moments map[string][]millis

// failures are the verdicts of the first tests that failed on a node. A known failure needs no explaining.
func (s *summary) failures() moments {
	at, count := moments{}, 0
	for _, t := range s.Tests {
		if t.Verdict != trace.Failed || len(t.Nodes) == 0 || count == mostFailures {
			continue
		}
		node, judged := cmp.Or(t.Node, t.Nodes[0]), t.End
		if t.TornDown > 0 && !strings.HasPrefix(t.Message, "in Teardown: ") {
			judged = t.TornDown
		}
		at[node] = append(at[node], judged)
		count++
	}
	return at
}

// steps are all the events and verdicts.
func (s *summary) steps() moments {
	at := moments{}
	for _, t := range s.Tests {
		for _, e := range t.Events {
			at[e.Node] = append(at[e.Node], e.At)
		}
		for _, node := range t.Nodes {
			at[node] = append(at[node], t.End, t.TornDown)
		}
	}
	return at
}

// sighting is what a picture shows, and for how long it was on the screen.
type sighting struct {
	From  millis `json:"from"`
	Until millis `json:"until"`
	Items []item `json:"items"`
}

type item struct {
	Rect   image.Rectangle `json:"rect"`
	Words  string          `json:"words"`
	Unsure bool            `json:"unsure,omitempty"`
}

// watcher follows one node's film, and reads the pictures that were showing at some times.
type watcher struct {
	// times are in order, and still ahead.
	times  []millis
	mirror frame.Mirror
	shown  *frame.Frame
	since  millis
	last   *scene.Scene
}

// see reads the screens that were showing at some moments.
func (s *summary) see(ctx context.Context, log *trace.Log, at moments) error {
	watchers := map[string]*watcher{}
	for node, times := range at {
		watchers[node] = &watcher{times: slices.Sorted(slices.Values(times))}
	}
	s.Seen = map[string][]sighting{}
	count := 0
	// leave deals with a node's picture when the next replaces it.
	leave := func(node string, until millis) error {
		seen, err := watchers[node].leave(ctx, until)
		if seen != nil {
			s.Seen[node] = append(s.Seen[node], *seen)
			count++
		}
		if len(watchers[node].times) == 0 {
			delete(watchers, node)
		}
		if count > mostSightings {
			return status.Wrong.Errorf("the steps have more than %d screens to read; choose some tests with --test", mostSightings)
		}
		return err
	}
	for entry, err := range trace.Read(log.Path, trace.KindFrame) {
		if err != nil || len(watchers) == 0 {
			return err
		}
		if w := watchers[entry.Node]; w != nil {
			if err := leave(entry.Node, toMillis(entry.At)); err != nil {
				return err
			}
			w.shown, w.since = w.mirror.Apply(entry.Frame), toMillis(entry.At)
		}
	}
	for node := range watchers {
		if err := leave(node, toMillis(time.Duration(math.MaxInt64))); err != nil {
			return err
		}
	}
	return nil
}

// leave reads the present picture, if one of the times falls before its end.
func (w *watcher) leave(ctx context.Context, until millis) (*sighting, error) {
	passed, _ := slices.BinarySearch(w.times, until)
	w.times = w.times[passed:]
	if passed == 0 || w.shown == nil || w.shown.Picture == nil {
		return nil, nil
	}
	w.last = scene.New(w.shown.Clone().Picture, w.last)
	listed, err := w.last.List(ctx)
	seen := &sighting{From: w.since, Until: until, Items: []item{}}
	for _, each := range listed {
		seen.Items = append(seen.Items, item{each.Rect(), each.String(), each.Unsure})
	}
	return seen, err
}
