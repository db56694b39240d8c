package compare

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/trace"
)

// run is one side of a comparison. It keeps each node's film open from test to test.
type run struct {
	films   *trace.Films
	entries map[*trace.Test][]trace.Entry
	open    map[string]*trace.Film
}

func openRun(log *trace.Log, inOrder bool) (*run, error) {
	entries, err := log.Entries(stepKinds...)
	if err != nil {
		return nil, err
	}
	films, err := log.Films(inOrder)
	return &run{films, entries, map[string]*trace.Film{}}, err
}

func (r *run) film(node string) *trace.Film {
	if r.open[node] == nil {
		r.open[node] = r.films.Open(node)
	}
	return r.open[node]
}

func (r *run) steps(test *trace.Test, node string) []step {
	return stepsOf(test, r.entries[test], node)
}

func (r *run) close() {
	for _, film := range r.open {
		film.Close()
	}
	r.films.Close()
}

// looks compares the screens of one node in two runs.
type looks [2]*trace.Film

// differences returns where the screens at two times differ, but for noise, a caret and a clock.
func (l looks) differences(a, b time.Duration) ([]image.Rectangle, [2]*frame.Frame) {
	screens := [2]*frame.Frame{l[0].At(a), l[1].At(b)}
	if screens[0].Size != screens[1].Size {
		return []image.Rectangle{screens[0].Bounds().Union(screens[1].Bounds())}, screens
	}
	if !screens[0].Signal {
		return nil, screens
	}
	other := screens[1].Picture
	if other.SubsampleRatio != screens[0].Picture.SubsampleRatio {
		screens[0] = frame.Of(frame.FromImage(frame.ToRGBA(screens[0].Picture, other.Rect)), time.Time{})
		other = frame.FromImage(frame.ToRGBA(other, other.Rect))
	}
	var detector motion.Detector
	detector.Update(screens[0])
	var areas []image.Rectangle
	for _, spot := range detector.Update(frame.Of(other, time.Time{})) {
		if !new(motion.Carets).Blink(spot) && !inPanel(spot.Rect, other.Rect) {
			areas = append(areas, spot.Rect)
		}
	}
	slices.SortStableFunc(areas, func(a, b image.Rectangle) int { return b.Dx()*b.Dy() - a.Dx()*a.Dy() })
	return areas, screens
}

// inPanel reports whether area is a few letters in the strip at the top or bottom where desktops keep the time.
func inPanel(area, screen image.Rectangle) bool {
	strip := screen.Dy() / 20
	return area.Dx() <= 4*strip && (area.Max.Y <= strip || area.Min.Y >= screen.Max.Y-strip)
}
