package kernel_test

import (
	"context"
	"errors"
	"image"
	"testing"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/power"
	hardware "github.com/lootrig/lootrig/rig"
)

func TestWhatNewlyAppearsAfterInputCountsAtOnce(t *testing.T) {
	onRig(t, func(r *rig) {
		r.onPress = func(hid.Report) { r.after(45*ms, func() { r.show(prompt, here) }) }
		pressed := r.press("a")
		match, err := r.Screen.Wait(r.ctx, prompt.Locator, kernel.Default)
		r.ok(err)
		r.wantTime(46*ms, 46*ms)
		if match.Rect.Min != here || match.At.Time.Sub(pressed.Time) != 45*ms {
			t.Errorf("found at %v, %v after the press", match.Rect, match.At.Time.Sub(pressed.Time))
		}
	})
}

func TestWhatWasThereIsJudgedOnlyAfterTheLag(t *testing.T) {
	onRig(t, func(r *rig) {
		r.show(menu, here)
		r.sleep(10 * ms)
		r.onPress = func(hid.Report) { r.after(lag, func() { r.hide(here) }) }
		r.press("a")
		if has, err := r.Screen.Has(r.ctx, menu.Locator, 0); has || err != nil {
			t.Errorf("a menu that the key closed still counted: %v, %v", has, err)
		}
	})
}

func TestWaitNewTakesOnlyAnAppearanceAfterTheLastPress(t *testing.T) {
	for name, i := range map[string]icon{"followed": prompt, "not followed": popup} {
		t.Run(name, func(t *testing.T) {
			onRig(t, func(r *rig) {
				waitNew := func() error { return errOf(r.Screen.WaitNew(r.ctx, i.Locator, 300*ms)) }
				r.onPress = func(hid.Report) { r.after(ms, func() { r.show(i, here) }) }
				r.press("a")
				r.ok(waitNew())

				r.onPress = func(hid.Report) { r.after(ms, func() { r.paint(func() { r.erase(here); r.draw(i, below) }) }) }
				r.press("a")
				r.ends(status.Failed, "was there before", waitNew()) // it only scrolled
			})
		})
	}
}

func TestOneNoisyFrameMakesNothingNewOrGone(t *testing.T) {
	onRig(t, func(r *rig) {
		r.show(prompt, here)
		r.sleep(10 * ms)
		r.press("a")
		r.after(100*ms, func() { r.hide(here) })
		r.after(133*ms, func() { r.show(prompt, here) })
		r.after(600*ms, func() { r.hide(here) })
		r.after(633*ms, func() { r.show(prompt, here) })
		r.ends(status.Failed, "did not newly appear", errOf(r.Screen.WaitNew(r.ctx, prompt.Locator, 400*ms)))
		r.ends(status.Failed, "did not go", errOf(r.Screen.WaitGone(r.ctx, prompt.Locator, time.Second)))
	})
}

func TestAfterPowerAPatternCountsOnlyOnceItHasGone(t *testing.T) {
	for name, away := range map[string]func(r *rig, back bool){
		"it goes": func(r *rig, back bool) {
			if back {
				r.show(menu, here)
			} else {
				r.hide(here)
			}
		},
		"the signal drops": (*rig).signal,
	} {
		t.Run(name, func(t *testing.T) {
			onRig(t, func(r *rig) {
				r.show(menu, here)
				r.sleep(10 * ms)
				r.ok(errOf(r.Power.Do(r.ctx, power.Reset)))
				r.after(500*ms, func() { away(r, false) })
				r.after(900*ms, func() { away(r, true) })
				r.ok(r.wait(menu))
				r.wantTime(911*ms, 911*ms)
			})
		})
	}
}

func TestAnOldFrameNeverMatchesOnceTheSignalHasGone(t *testing.T) {
	onRig(t, func(r *rig) {
		r.show(menu, here)
		r.ok(r.wait(menu))
		r.sleep(ms)
		r.locked(func() { r.dark = true }) // the source has not said so yet
		r.ends(status.Failed, "no video signal", r.wait(menu))
	})
}

func TestWithoutASignalNoQueryAnswersFalseNilOrGone(t *testing.T) {
	onRig(t, func(r *rig) {
		r.signal(false)
		r.sleep(ms)
		for _, err := range []error{
			errOf(r.Screen.Has(r.ctx, menu.Locator, 0)),
			errOf(r.Screen.Has(r.ctx, menu.Locator, 100*ms)),
			errOf(r.Screen.Find(r.ctx, menu.Locator)),
			errOf(r.Screen.FindAll(r.ctx, menu.Locator)),
			errOf(r.Screen.WaitGone(r.ctx, menu.Locator, kernel.Default)),
			errOf(r.Screen.WaitStill(r.ctx, image.Rectangle{}, 100*ms, kernel.Default)),
			errOf(r.Screen.Size(r.ctx)),
			errOf(r.Screen.Scene(r.ctx, image.Rectangle{})),
		} {
			r.ends(status.Failed, "no video signal", err)
		}
		if signal, err := r.Screen.HasSignal(r.ctx); signal || err != nil {
			t.Errorf("HasSignal gave %v, %v", signal, err)
		}
		r.after(time.Second, func() { r.signal(true) })
		if has, err := r.Screen.Has(r.ctx, menu.Locator, 0); has || err != nil {
			t.Errorf("once the picture came, Has gave %v, %v", has, err)
		}
	})
}

func TestABlackScreenFailsTheTestAndADeadGrabberBreaksTheRig(t *testing.T) {
	onRig(t, func(r *rig) {
		r.paint(func() { fill(r.canvas, r.canvas.Rect, 0) })
		err := r.wait(menu)
		r.ends(status.Failed, `Pattern("menu") did not appear in 2s`, err)
		if failure := r.failure(err); failure.Screen == nil || len(failure.Missed) != 1 || failure.Missed[0].Pattern != menu.Pattern() {
			t.Errorf("the evidence is %+v", failure)
		}
		r.after(100*ms, func() { r.lost <- errors.New("unplugged") })
		r.ends(status.Broken, "video: unplugged", r.wait(menu))
		r.ends(status.Broken, "video: unplugged", errOf(r.Keyboard.Press(r.ctx, "a")))
	})
}

func TestAStalledLinkConfirmsNothing(t *testing.T) {
	for name, i := range map[string]icon{"last seen present": menu, "last seen absent": prompt} {
		t.Run(name, func(t *testing.T) {
			onRig(t, func(r *rig) {
				r.show(menu, here)
				r.sleep(ms)
				r.locked(func() { r.stalled = true })
				r.ends(status.Broken, "no new frame", r.wait(i))
			})
		})
	}
}

func TestAWaitCatchesASingleFrame(t *testing.T) {
	onRig(t, func(r *rig) {
		r.after(300*ms, func() { r.show(prompt, here); r.hide(here) })
		r.ok(r.wait(prompt))
	})
}

func TestNarrowing(t *testing.T) {
	onRig(t, func(r *rig) {
		r.paint(func() { r.draw(menu, here); r.draw(prompt, there); r.draw(prompt, below) })
		for want, targets := range map[image.Point][]locate.Locator{
			there: {prompt.RightOf(menu.Locator), prompt.Nth(1), prompt.In(image.Rect(100, 0, 320, 100))},
			below: {prompt.Below(menu.Locator), prompt.Nth(2), prompt.In(image.Rect(0, 100, 320, 240)).Nth(1)},
		} {
			for _, target := range targets {
				if all, err := r.Screen.FindAll(r.ctx, target); err != nil || len(all) != 1 || all[0].Rect.Min != want {
					t.Errorf("%v gave %v, %v", target, all, err)
				}
			}
		}
		r.ends(status.Failed, "without the narrowing", errOf(r.Screen.Wait(r.ctx, prompt.Nth(3), 10*ms)))
	})
}

func TestACaretIsStillButACountdownIsNot(t *testing.T) {
	onRig(t, func(r *rig) {
		for i := range 20 {
			r.after(time.Duration(i)*500*ms+ms, func() { r.paint(func() { fill(r.canvas, image.Rect(50, 100, 51, 116), uint8(128*(i%2))) }) })
		}
		changes := 0
		r.when(kernel.Change(image.Rect(40, 90, 200, 130)), func(kernel.Occurrence) error { changes++; return nil })
		r.ok(errOf(r.Screen.WaitStill(r.ctx, image.Rectangle{}, kernel.Default, kernel.Default)))
		r.wantTime(time.Second, 2*time.Second)
		for i := range 4 {
			r.after(time.Duration(i)*time.Second+ms, func() { r.paint(func() { fill(r.canvas, image.Rect(150, 100+3*i, 153, 102+3*i), 0) }) })
		}
		r.ends(status.Failed, "not still", errOf(r.Screen.WaitStill(r.ctx, image.Rectangle{}, kernel.Default, 3500*ms)))
		if changes != 4 {
			t.Errorf("Change fired %d times for 4 digits", changes)
		}
	})
}

func TestTimeoutScaleStretchesWaitsButNotWithin(t *testing.T) {
	onRig(t, func(r *rig) {
		slow := kernel.New(r.ctx, hardware.Devices{}, kernel.Options{Timeout: time.Second, TimeoutScale: 3})
		defer slow.Close()
		r.ends(status.Failed, "no handler ran in 3s", slow.Time.Await(r.ctx, kernel.Default))
		r.ends(status.Failed, "within 500ms", slow.Within(r.ctx, 500*ms, nil, func(ctx context.Context) error {
			return slow.Time.Await(ctx, time.Second)
		}))
		r.wantTime(3501*ms, 3501*ms)
		r.ends(status.Wrong, "needs a node with video", errOf(slow.Screen.Size(r.ctx)))
	})
}
