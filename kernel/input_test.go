package kernel_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/patterns/screentest"
)

func TestModifiersGoDownFirstAndUpLast(t *testing.T) {
	onRig(t, func(r *rig) {
		r.press("Ctrl+c")
		want := []hid.Report{{Modifiers: hid.LeftCtrl}, {Modifiers: hid.LeftCtrl, Keys: [6]hid.Key{hid.KeyC}}, {Modifiers: hid.LeftCtrl}, {}}
		if !slices.Equal(r.reports, want) {
			t.Errorf("sent %v", r.reports)
		}
	})
}

func TestNoKeyIsSentIfOneCannotBe(t *testing.T) {
	onRig(t, func(r *rig) {
		r.ends(status.Wrong, `cannot type 'é'`, errOf(r.Keyboard.Type(r.ctx, "café")))
		r.ends(status.Wrong, "one of the secret's characters", errOf(r.Keyboard.TypeSecret(r.ctx, "café")))
		r.ends(status.Wrong, "Enter", errOf(r.Keyboard.Press(r.ctx, "Entr")))
		r.wantTyped("")
	})
}

func TestCancellingAndReleasingLeaveNothingDown(t *testing.T) {
	onRig(t, func(r *rig) {
		ctx, cancel := context.WithCancel(r.ctx)
		r.ok(errOf(r.Keyboard.Down(ctx, "Shift")))
		r.after(50*ms, cancel)
		if _, err := r.Keyboard.Type(ctx, "abcdef"); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		r.wantTyped("ab")
		r.ok(r.Release())
		if last := r.reports[len(r.reports)-1]; last != (hid.Report{}) {
			t.Errorf("the last report is %+v", last)
		}
	})
}

func TestNoUSBFailsTheTestAndALostDeviceBreaksTheRig(t *testing.T) {
	onRig(t, func(r *rig) {
		r.refuse = hid.ErrOffline
		r.ends(status.Failed, "no USB", errOf(r.Keyboard.Type(r.ctx, "abc")))
		r.refuse = errors.New("unplugged")
		r.ends(status.Broken, "input: unplugged", errOf(r.Keyboard.Type(r.ctx, "abc")))
	})
}

func TestPressUntilLooksBeforeEachPress(t *testing.T) {
	onRig(t, func(r *rig) {
		r.onPress = func(hid.Report) {
			if len(r.typed()) == 3 {
				r.after(lag, func() { r.show(menu, here) })
			}
		}
		for range 2 {
			r.ok(errOf(r.Keyboard.PressUntil(r.ctx, "d", menu.Locator, kernel.Default)))
			r.wantTyped("ddd")
		}
		r.ends(status.Failed, "of pressing d", errOf(r.Keyboard.PressUntil(r.ctx, "d", popup.Locator, kernel.Default)))
	})
}

func TestTapUntilGoesOnThroughLossOfSignalAndUSB(t *testing.T) {
	onRig(t, func(r *rig) {
		r.signal(false)
		r.refuse = hid.ErrOffline
		r.after(950*ms, func() { r.locked(func() { r.refuse = nil }) })
		r.after(1150*ms, func() { r.paint(func() { r.dark = false; r.draw(menu, here) }) })
		r.ok(errOf(r.Keyboard.TapUntil(r.ctx, "d", menu.Locator, 100*ms, kernel.Default)))
		r.wantTyped("dd")
	})
}

// clicked is where the left button last went down.
func (r *rig) clicked() image.Point {
	for _, report := range slices.Backward(r.reports) {
		if report.Buttons == hid.LeftButton {
			return image.Pt(hid.ToPixel(report.X, 320), hid.ToPixel(report.Y, 240))
		}
	}
	return image.Point{}
}

func (r *rig) click(aim kernel.Aim) error {
	return errOf(r.Mouse.Click(r.ctx, aim, hid.LeftButton, 1, kernel.Default))
}

func TestAClickWaitsForItsPatternToStopMoving(t *testing.T) {
	onRig(t, func(r *rig) {
		for i := range 11 {
			r.after(time.Duration(i)*30*ms, func() {
				r.paint(func() { fill(r.canvas, r.canvas.Rect, 128); r.draw(menu, here.Add(image.Pt(10*i, 0))) })
			})
		}
		r.ok(r.click(kernel.At(menu.Locator)))
		if want := here.Add(image.Pt(100+32, 16)); r.clicked() != want {
			t.Errorf("clicked %v, want %v", r.clicked(), want)
		}
	})
}

func TestAClickNeverGuesses(t *testing.T) {
	onRig(t, func(r *rig) {
		r.paint(func() { r.draw(menu, here); r.draw(menu, there) })
		err := r.click(kernel.At(menu.Locator))
		r.ends(status.Failed, "is in 2 places: (16,16) (200,16)", err)
		match, err := r.Screen.Wait(r.ctx, menu.Locator, kernel.Default)
		r.ok(err)
		r.hide(here)
		r.sleep(ms)
		r.ends(status.Failed, "no longer there", r.click(match))
		r.ends(status.Failed, "outside the screen", r.click(kernel.Point{X: 320}))
		if len(r.reports) > 0 {
			t.Errorf("sent %v", r.reports)
		}
	})
}

func TestASecretIsInNoEventAndNoStoredPicture(t *testing.T) {
	onRig(t, func(r *rig) {
		r.show(menu, below)
		r.sleep(ms)
		r.onPress = func(hid.Report) { r.after(lag, func() { r.show(popup, here) }) } // the echo
		r.ok(errOf(r.Keyboard.TypeSecret(r.ctx, "hunter")))
		r.onPress = nil
		r.ok(r.wait(popup))
		shot, err := r.Screen.Shot(r.ctx)
		r.ok(err)
		r.sleep(ms)
		for _, stored := range []*image.YCbCr{shot.Picture, r.lastShown(), r.failure(r.wait(prompt)).Screen.Picture} {
			echo, beside := stored.SubImage(popup.picture.Rect.Add(here)).(*image.YCbCr), stored.SubImage(menu.picture.Rect.Add(below)).(*image.YCbCr)
			if !flat(echo) || flat(beside) {
				t.Errorf("blank: the echo %v, the rest %v", flat(echo), flat(beside))
			}
		}
		for _, event := range r.events {
			if strings.Contains(event.Text, "hunter") || event.Kind == kernel.EventReport {
				t.Errorf("leaked in %+v", event)
			}
		}
		r.hide(here)
		r.show(prompt, here)
		r.sleep(ms)
		if flat(r.lastShown().SubImage(prompt.picture.Rect.Add(here)).(*image.YCbCr)) {
			t.Error("the area stayed blank after the echo had gone")
		}
	})
}

func TestASecretStaysBlankWhereverItsEchoGoes(t *testing.T) {
	onRig(t, func(r *rig) {
		r.onPress = func(report hid.Report) {
			r.after(lag, func() {
				r.paint(func() {
					r.erase(here)
					r.draw(popup, map[bool]image.Point{false: here, true: there}[report.Keys[0] == hid.KeyEnter])
				})
			})
		}
		r.ok(errOf(r.Keyboard.TypeSecret(r.ctx, "hunter\n")))
		for _, change := range []func(){
			func() { r.erase(there); r.draw(popup, below.Add(image.Pt(3, -7))) },
			func() { r.dark = true },
			func() { r.dark = false },
			func() { r.draw(popup, here) },
		} {
			r.paint(change)
			r.sleep(ms)
			if r.dark {
				continue
			}
			for _, stored := range []*image.YCbCr{r.Screen.Evidence().Picture, r.lastShown()} {
				if !flat(stored.SubImage(popup.picture.Rect.Add(below.Add(image.Pt(3, -7)))).(*image.YCbCr)) || !flat(stored.SubImage(popup.picture.Rect.Add(here)).(*image.YCbCr)) {
					t.Fatal("the echo shows")
				}
			}
		}
	})
}

func TestASecretIsBlankedWhereItShowsAgainInAnotherLook(t *testing.T) {
	for _, echo := range []string{"Qx7rT2pw", "********"} {
		onRig(t, func(r *rig) {
			write := func(words string, scale float64, ink, paper color.Color, at image.Point) image.Rectangle {
				c := screentest.NewCanvas(image.Pt(300, 40), scale, paper)
				c.Text(image.Pt(8, 4), words, ink)
				r.paint(func() { draw.Draw(r.canvas, c.Rect.Add(at), c.RGBA, image.Point{}, draw.Src) })
				return image.Rect(12, 12, 150, 22).Add(at)
			}
			write("", 1, color.Black, color.White, here)
			r.sleep(ms)
			r.onPress = func(hid.Report) { r.after(lag, func() { write(echo, 1, color.Black, color.White, here) }) }
			r.ok(errOf(r.Keyboard.TypeSecret(r.ctx, "Qx7rT2pw")))
			again := write("No user Qx7rT2pw", 1.4, color.RGBA{255, 200, 0, 255}, color.Black, image.Pt(16, 100))
			other := write("No user Qz5mK9ab", 1.4, color.RGBA{255, 200, 0, 255}, color.Black, below)
			r.sleep(time.Second)
			stored := []*image.YCbCr{r.Screen.Evidence().Picture}
			if echo != "********" {
				stored = append(stored, r.lastShown())
			}
			for _, picture := range stored {
				if !flat(picture.SubImage(again).(*image.YCbCr)) || flat(picture.SubImage(other).(*image.YCbCr)) {
					t.Errorf("after the echo %s, the secret shows or another line does not", echo)
				}
			}
		})
	}
}

func flat(picture *image.YCbCr) bool {
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if picture.YCbCrAt(x, y).Y != picture.Y[0] {
				return false
			}
		}
	}
	return true
}

func TestNoPressComesWhileAToolkitFinishesADrop(t *testing.T) {
	onRig(t, func(r *rig) {
		dropped, err := r.Mouse.Drag(r.ctx, kernel.Point{X: 200, Y: 50}, kernel.Point{X: 10, Y: 10}, kernel.Default)
		r.ok(err)
		r.ok(r.click(kernel.Point{X: 100, Y: 100}))
		if gap := time.Since(dropped.Time); gap < 500*ms {
			t.Errorf("the click came after %v", gap)
		}
	})
}

func TestSeparateClicksOnOneSpotMakeNoDoubleClick(t *testing.T) {
	onRig(t, func(r *rig) {
		var presses []time.Time
		r.onPress = func(hid.Report) { presses = append(presses, time.Now()) }
		for _, x := range []int{100, 103, 200} {
			r.ok(r.click(kernel.Point{X: x, Y: 50}))
		}
		r.ok(errOf(r.Mouse.Drag(r.ctx, kernel.Point{X: 200, Y: 50}, kernel.Point{X: 10, Y: 10}, kernel.Default)))
		for i, waits := range []bool{true, false, true} {
			if gap := presses[i+1].Sub(presses[i]); gap > 500*ms != waits {
				t.Errorf("press %d came after %v", i+2, gap)
			}
		}
	})
}
