package doctor

import (
	"context"
	"errors"
	"image"
	"maps"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
)

// longestLag is how long a machine gets to show an input. It is also how long a
// screen is watched beforehand, which outlasts a caret's blink and a clock's second.
const longestLag = 1500 * time.Millisecond

// nudge is harmless input that shows on screen, and that every second round undoes.
type nudge struct {
	name  string
	steps func(round int) []hid.Step
	// shows is where it will, if that is known.
	shows func(round int, screen image.Point) image.Rectangle
}

var (
	// spots are away from hot corners, and from the centre, where dialogs are.
	spots = [2]hid.Report{{Kind: hid.AbsolutePointer, X: 9000, Y: 26000}, {Kind: hid.AbsolutePointer, X: 24000, Y: 26000}}

	absoluteNudge = nudge{
		name:  "the absolute pointer",
		steps: func(round int) []hid.Step { return []hid.Step{{Report: spots[round%2]}} },
		shows: func(round int, screen image.Point) image.Rectangle {
			tip := image.Pt(hid.ToPixel(spots[round%2].X, screen.X), hid.ToPixel(spots[round%2].Y, screen.Y))
			return image.Rect(-16, -16, 32, 32).Add(tip)
		},
	}
	relativeNudge = nudge{
		name: "the relative pointer",
		steps: func(round int) []hid.Step {
			counts := int16(20 - round%2*40)
			return []hid.Step{{Report: hid.Report{Kind: hid.RelativePointer, X: counts, Y: counts}}}
		},
	}
)

func (d *Doctor) nudges(layoutName string) ([]nudge, error) {
	if len(d.Keys) == 0 {
		return []nudge{absoluteNudge, relativeNudge}, nil
	}
	layout, err := hid.LayoutNamed(layoutName)
	if err != nil {
		return nil, err
	}
	pace, _ := hid.PaceNamed("slow") // it exists
	var presses []hid.Report
	for _, text := range d.Keys {
		chord, err := layout.ParseChord(text)
		if err != nil {
			return nil, err
		}
		press := hid.Report{Modifiers: chord.Modifiers}
		copy(press.Keys[:], chord.Keys)
		presses = append(presses, press)
	}
	return []nudge{{name: "the keys", steps: func(round int) []hid.Step {
		return []hid.Step{{Report: presses[round%len(presses)], Pause: pace.Hold}, {}}
	}}}, nil
}

// response is how a video followed an input.
type response struct {
	nudge string
	lags  []time.Duration
}

// try returns the videos that followed the first nudge that any did, in every round.
func try(ctx context.Context, input hid.Device, nudges []nudge, eyes []*eye, rounds int) (map[*eye]*response, error) {
	for _, n := range nudges {
		followers, err := n.trial(ctx, input, eyes, rounds)
		if len(followers) > 0 || err != nil && !errors.Is(err, hid.ErrUnsupported) {
			return followers, err
		}
	}
	return nil, nil
}

func (n nudge) trial(ctx context.Context, input hid.Device, eyes []*eye, rounds int) (map[*eye]*response, error) {
	// The first two rounds may only wake the screen or bring the pointer into sight.
	const warmUp = 2
	for round := range warmUp {
		if _, err := hid.Play(ctx, input, n.steps(round)); err != nil {
			return nil, err
		}
	}
	if err := pause.For(ctx, longestLag); err != nil {
		return nil, err
	}
	idle := time.Now()
	if err := pause.For(ctx, longestLag); err != nil {
		return nil, err
	}
	followers, restless := map[*eye]*response{}, map[*eye][]change{}
	for _, e := range eyes {
		followers[e], restless[e] = &response{nudge: n.name}, e.since(idle)
	}
	// A round is always followed by the one that undoes it.
	for round := 0; round < rounds && (len(followers) > 0 || round%2 == 1); round++ {
		sent := time.Now()
		delivered, err := hid.Play(ctx, input, n.steps(round))
		if err != nil {
			return nil, err
		}
		for _, e := range slices.Collect(maps.Keys(followers)) {
			shown, err := n.await(e, round, sent, restless[e])
			if err != nil {
				return nil, err
			}
			if followers[e].lags = append(followers[e].lags, max(shown.Sub(delivered[0]), 0)); shown.IsZero() {
				delete(followers, e)
			}
		}
		// Uneven pauses meet every phase of the frame clock, and keep step with no animation.
		if err := pause.For(ctx, time.Duration(150+round*47%100)*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return followers, nil
}

// await returns when a round showed, away from all that changes by itself; zero if it did not.
func (n nudge) await(e *eye, round int, sent time.Time, restless []change) (time.Time, error) {
	for late := false; ; {
		for _, c := range e.since(sent) {
			expected := n.shows == nil || c.area.Overlaps(n.shows(round, e.size()))
			if expected && !slices.ContainsFunc(restless, func(r change) bool { return r.area.Inset(-4).Overlaps(c.area) }) {
				return c.at, nil
			}
		}
		if late {
			return time.Time{}, nil
		}
		err := pause.For(e.life, glance)
		if late = time.Since(sent) > longestLag; late && err == nil {
			_, err = e.fresh()
		}
		if err != nil {
			return time.Time{}, err
		}
	}
}
