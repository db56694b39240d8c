package report

import (
	"context"
	"image"
	"math"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/trace"
)

// mostSightings bounds the time that reading takes, and the size of the page.
const mostSightings = 1000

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

// see reads the screens of the steps and verdicts of the summary's tests.
func (s *summary) see(ctx context.Context, log *trace.Log) error {
	watchers := map[string]*watcher{}
	for _, node := range log.Nodes {
		watchers[node] = &watcher{times: s.timesOn(node)}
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
		if count > mostSightings {
			return status.Wrong.Errorf("the steps have more than %d screens to read; choose some tests with --test", mostSightings)
		}
		return err
	}
	for entry, err := range trace.Read(log.Path, trace.KindFrame) {
		if err != nil {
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

func (s *summary) timesOn(node string) (times []millis) {
	for _, t := range s.Tests {
		for _, e := range t.Events {
			if e.Node == node {
				times = append(times, e.At)
			}
		}
		if slices.Contains(t.Nodes, node) {
			times = append(times, t.End, t.TornDown)
		}
	}
	slices.Sort(times)
	return times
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
