package kernel_test

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/patterns"
)

// tooMany is more patterns than a screen follows.
var tooMany = slices.Repeat([]*patterns.Pattern{popup.Pattern()}, 10_000)

// answers plays random changes, and returns all that the screen then says of when the pop-up came and went.
func answers(t *testing.T, seed uint64, named []*patterns.Pattern) (said [3]time.Duration) {
	onRig(t, func(r *rig) {
		random := rand.New(rand.NewPCG(seed, 1))
		r.Screen.FollowOnly(named...)
		for range 12 {
			time.Sleep(time.Duration(1+random.IntN(5)) * 37 * ms)
			place := []image.Point{here, there, below}[random.IntN(3)]
			switch random.IntN(12) {
			case 0, 1, 2:
				r.show(popup, place)
			case 3:
				r.paint(func() { r.erase(here); r.erase(there); r.draw(popup, below) })
			case 4:
				r.show(menu, place)
			case 5, 6:
				r.press("Enter")
			default:
				r.hide(place)
			}
		}
		time.Sleep(time.Second)
		if match, err := r.Screen.WaitNew(r.ctx, popup.Locator, 100*ms); err == nil {
			said[0] = match.At.Time.Sub(r.start)
		}
		if match, err := r.Screen.Wait(r.ctx, popup.Locator, 100*ms); err == nil {
			said[1] = match.At.Time.Sub(r.start)
		}
		if went, err := r.Screen.WaitGone(r.ctx, popup.Locator, 100*ms); err == nil {
			said[2] = went.Time.Sub(r.start)
		}
	})
	return said
}

func TestAPatternThatWasNotFollowedKeepsTheFrameInWhichItCameOrWent(t *testing.T) {
	var seen [3]int
	for seed := range uint64(40) {
		followed, replayed := answers(t, seed, tooMany[:1]), answers(t, seed, tooMany)
		if followed != replayed {
			t.Errorf("seed %d: followed, it was new, there and gone at %v; from the history, at %v", seed, followed, replayed)
		}
		for i, at := range followed {
			seen[i] += int(min(at, 1))
		}
	}
	if slices.Contains(seen[:], 0) {
		t.Errorf("some kind of answer was never given: %v", seen)
	}
}

// dateAfterAFilm shows the pop-up, and asks for it after more frames than a history holds.
func dateAfterAFilm(r *rig, period time.Duration) (came time.Time, dated kernel.Instant) {
	r.Screen.FollowOnly(tooMany...)
	time.Sleep(time.Second)
	came = time.Now()
	r.show(popup, here)
	for i := range 250 {
		time.Sleep(period)
		r.paint(func() { fill(r.canvas, image.Rect(0, 64, 320, 240), uint8(i%2*200)) })
	}
	match, err := r.Screen.Wait(r.ctx, popup.Locator, time.Second)
	r.ok(err)
	return came, match.At
}

func TestAScreenTooBusyForAHistoryFollowsEveryPattern(t *testing.T) {
	onRig(t, func(r *rig) {
		if came, dated := dateAfterAFilm(r, 10*ms); dated != (kernel.Instant{Time: came}) {
			t.Errorf("it came at %v, and was dated %+v", came, dated)
		}
	})
}

func TestAnAppearanceOlderThanTheHistoryHasTheDoubtOfIt(t *testing.T) {
	onRig(t, func(r *rig) {
		if came, dated := dateAfterAFilm(r, time.Second); !dated.Time.After(came) || dated.Time.Add(-dated.Doubt).After(came) {
			t.Errorf("it came at %v, and was dated %+v", came, dated)
		}
	})
}

func TestObserversAreToldOfTheFramesInWhichAPatternCameAndWent(t *testing.T) {
	onRig(t, func(r *rig) {
		var marks []bool
		for _, change := range []func(){func() { r.show(popup, there) }, func() { r.show(prompt, here) }, func() { r.hide(there) }, func() { r.hide(here) }} {
			change()
			time.Sleep(ms)
			r.locked(func() { marks = append(marks, r.shown.Decisive) })
		}
		if !slices.Equal(marks, []bool{false, true, false, true}) {
			t.Error(marks)
		}
	})
}
