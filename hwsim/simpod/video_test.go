package simpod_test

import (
	"context"
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/link/pod/wire"
	"github.com/lootrig/lootrig/patterns"
)

// shown is what a source shows now.
func shown(t *testing.T, source frame.Source) (f *frame.Frame) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_ = source.Stream(ctx, func(first *frame.Frame) {
		f = first.Clone()
		cancel()
	})
	return f
}

func samePicture(a, b *image.YCbCr) bool {
	return a != nil && b != nil && slices.Equal(a.Y, b.Y) && slices.Equal(a.Cb, b.Cb) && slices.Equal(a.Cr, b.Cr)
}

// projector is a source whose frames a test makes.
type projector chan *frame.Frame

func (projector) Refresh() {}

func (p projector) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	for {
		select {
		case f, ok := <-p:
			if !ok {
				return context.DeadlineExceeded
			}
			deliver(f)
		case <-ctx.Done():
			return nil
		}
	}
}

func noise(random *rand.Rand, size image.Point, amplitude int) *image.YCbCr {
	picture := frame.NewPicture(size)
	for i := range picture.Y {
		picture.Y[i] = uint8(random.IntN(amplitude))
	}
	return picture
}

func TestMatchesAndPicturesAreThoseOfTheMachine(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		r.machine.Show(scene(okButton))
		r.start()
		client, ok := r.connect(), patternOf(t, okButton)
		screen := r.follow(t.Context(), client, ok)
		if first := screen.last(t, time.Second); first.known || !first.Signal {
			t.Fatalf("the first frame is %+v", first)
		}
		// A still screen must send a frame when a new pattern has been searched for.
		client.Watcher().Watch(ok)
		if seen := screen.last(t, 2*time.Second); len(seen.places) != 1 || seen.places[0].Rect != okButton.Area || len(seen.changed) > 0 {
			t.Fatalf("after Watch: %+v", seen)
		}
		larger := scene(cancelButton, okButton)
		larger.Size = image.Pt(201, 113)
		for _, next := range []awkward.Scene{scene(cancelButton), larger, {}, scene(okButton), scene(okButton, cancelButton)} {
			r.machine.Show(next)
			seen, truth := screen.last(t, time.Second), shown(t, awkward.New(next, awkward.Habits{}))
			if seen.Size != next.Size || seen.Signal != truth.Signal || (len(seen.places) == 1) != slices.Contains(next.Buttons, okButton) {
				t.Fatalf("%v is seen as %+v", next, seen)
			}
			if (seen.Picture != nil) != (r.Baud == 0 && seen.Signal) || seen.Picture != nil && !samePicture(seen.Picture, truth.Picture) {
				t.Errorf("%v has the wrong pixels", next)
			}
			if snapshot := must(client.Video().Snapshot(t.Context()))(t); snapshot.Signal != truth.Signal || truth.Signal && !samePicture(snapshot.Picture, truth.Picture) {
				t.Errorf("%v has the wrong snapshot", next)
			}
		}
	})
}

func TestAPromptOfOneFrameIsNeverFoldedAway(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		r.start()
		client, ok := r.connect(), patternOf(t, okButton)
		client.Watcher().Watch(ok)
		screen := r.follow(t.Context(), client, ok)
		screen.after(2 * time.Second)
		r.stall(time.Second)
		moving := cancelButton
		for i := range 200 {
			moving.Area = cancelButton.Area.Add(image.Pt(i%7, 0))
			if r.machine.Show(scene(moving)); i%10 == 0 {
				time.Sleep(8 * time.Millisecond)
				r.machine.Show(scene(moving, okButton))
			}
			time.Sleep(8 * time.Millisecond)
		}
		prompts := slices.DeleteFunc(screen.after(3*time.Second), func(s sighting) bool { return len(s.places) == 0 })
		if len(prompts) != 20 {
			t.Errorf("%d prompts of 20 were seen", len(prompts))
		}
	})
}

func TestAWatchDoesNotInheritTheResultOfAnEarlierOne(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		r.machine.Show(scene(okButton))
		r.start()
		client, ok := r.connect(), patternOf(t, okButton)
		screen, watcher := r.follow(t.Context(), client, ok), client.Watcher()
		watcher.Watch(ok)
		screen.after(2 * time.Second)
		watcher.Unwatch(ok)
		// So many others push it out of the pod's memory.
		for i := range 300 {
			other := must(patterns.New("other", okButton.Picture().SubImage(okButton.Picture().Rect.Inset(i%2))))(t)
			if r.Baud == 0 {
				watcher.Watch(other)
				watcher.Unwatch(other)
			}
		}
		r.machine.Show(scene())
		watcher.Watch(ok)
		frames := screen.after(2 * time.Second)
		if slices.ContainsFunc(frames, func(s sighting) bool { return len(s.places) > 0 }) || !frames[len(frames)-1].known {
			t.Errorf("got %+v", frames)
		}
	})
}

func TestStampsAreOnTheHostsClockWithinTheirDoubt(t *testing.T) {
	for _, delay := range [][2]time.Duration{{time.Millisecond, time.Millisecond}, {0, 30 * time.Millisecond}, {30 * time.Millisecond, 0}} {
		onBothLines(t, func(t *testing.T, r *rig) {
			r.delay = delay
			r.start()
			client := r.connect()
			screen := r.follow(t.Context(), client, nil)
			screen.after(time.Second)
			for i := range 10 {
				truth := time.Now()
				if r.machine.Show(scene([]awkward.Button{okButton, cancelButton}[i%2])); i == 5 {
					r.stall(300 * time.Millisecond)
				}
				seen := screen.last(t, 900*time.Millisecond)
				if seen.Captured.Sub(truth).Abs() > seen.Doubt || seen.Doubt > (delay[0]+delay[1])/2+10*time.Millisecond {
					t.Errorf("off by %v, with a doubt of %v", seen.Captured.Sub(truth), seen.Doubt)
				}
			}
			delivered := must(hid.Play(t.Context(), client.Input(), stroke(hid.KeyA)))(t)
			if off := delivered[0].Sub(r.machine.State().Strokes[0].Down).Abs(); off > 25*time.Millisecond || delivered[1].Sub(delivered[0]).Round(time.Millisecond) != hold {
				t.Errorf("delivered at %v, which is off by %v", delivered, off)
			}
			asked := time.Now()
			client.Video().Refresh()
			if seen := screen.last(t, time.Second); seen.Captured.Before(asked) {
				t.Errorf("the refresh is %v old", asked.Sub(seen.Captured))
			}
		})
	}
}

func TestASlowLineTradesPixelsForPromptEventsAndBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, film, random := newRig(t, awkward.Habits{}), make(projector), rand.New(rand.NewPCG(1, 2))
		r.Video, r.Baud = film, 921600
		r.start()
		screen, size := r.follow(t.Context(), r.connectOn(r.plug(), true), nil), image.Pt(160, 96)
		var picture *image.YCbCr
		for range 60 {
			picture = noise(random, size, 256)
			film <- frame.Of(picture, time.Now())
			time.Sleep(30 * time.Millisecond)
		}
		frames := screen.after(5 * time.Second)
		for _, seen := range frames {
			if age := seen.at.Sub(seen.Captured); age > wire.PixelPatience+100*time.Millisecond {
				t.Errorf("a frame took %v", age)
			}
		}
		if last := frames[len(frames)-1]; last.Picture != nil || last.Size != size || !last.Signal || len(last.changed) == 0 {
			t.Errorf("the last frame of the noise is %+v", last.Frame)
		}
		picture.Y[0] ^= 0x80
		film <- frame.Of(picture, time.Now())
		if seen := screen.last(t, time.Second); !samePicture(seen.Picture, picture) || len(seen.changed) != 1 || seen.changed[0].Dx() > frame.Tile {
			t.Errorf("pixels did not come back with the one change: %v", seen.changed)
		}
	})
}

func TestWithoutPixelsNoiseIsNoChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, film, random := newRig(t, awkward.Habits{}), make(projector), rand.New(rand.NewPCG(1, 2))
		r.Video = film
		r.start()
		screen := r.follow(t.Context(), r.connectOn(r.plug(), false), nil)
		for range 20 {
			time.Sleep(30 * time.Millisecond)
			film <- frame.Of(noise(random, image.Pt(160, 96), 6), time.Now())
		}
		if frames := screen.after(time.Second); len(frames) != 1 {
			t.Errorf("%d frames came", len(frames))
		}
	})
}

func TestOnAStillScreenTheHostHearsWhereEachRunOfSkippedFramesEnds(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		film := make(projector)
		r.Video = film
		r.start()
		screen, picture := r.follow(t.Context(), r.connect(), nil), frame.NewPicture(image.Pt(160, 96))
		time.Sleep(time.Second)
		r.stall(time.Second)
		for _, skipped := range []int{0, 0, 1, 2, 0, 0, 0, 3, 0, 0} {
			f := frame.Of(picture, time.Now())
			f.Skipped = skipped
			film <- f
			time.Sleep(30 * time.Millisecond)
		}
		var heard []int
		for _, seen := range screen.after(3 * time.Second) {
			heard = append(heard, seen.Skipped)
		}
		if !slices.Equal(heard, []int{0, 1, 2, 0, 3, 0}) {
			t.Errorf("the host heard %v", heard)
		}
	})
}

func TestASecondStreamStartsWithThePresentScreen(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		r.start()
		client, ok := r.connect(), patternOf(t, okButton)
		client.Watcher().Watch(ok)
		ctx, cancel := context.WithCancel(t.Context())
		first := r.follow(ctx, client, ok)
		first.after(2 * time.Second)
		r.machine.Show(scene(okButton))
		synctest.Wait()
		cancel()
		if err := <-first.ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the first stream ended with %v", err)
		}
		time.Sleep(time.Second)
		r.machine.Show(scene(cancelButton))
		synctest.Wait()
		frames := r.follow(t.Context(), client, ok).after(time.Second)
		truth := shown(t, awkward.New(scene(cancelButton), awkward.Habits{}))
		if len(frames) != 1 || !frames[0].known || len(frames[0].places) > 0 || r.Baud == 0 && !samePicture(frames[0].Picture, truth.Picture) {
			t.Errorf("got %+v", frames)
		}
	})
}

func TestALostGrabberIsToldToTheHost(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		film := make(projector)
		r.Video = film
		r.start()
		screen := r.follow(t.Context(), r.connect(), nil)
		close(film)
		if err := <-screen.ended; !strings.Contains(err.Error(), "video is lost") {
			t.Errorf("the host got %v", err)
		}
		time.Sleep(5 * time.Second)
		if err := r.stop(); err == nil {
			t.Error("the pod ended without an error")
		}
	})
}

func TestDoubtOfAPictureCrossesTheLinkThoughNothingElseChanges(t *testing.T) {
	onBothLines(t, func(t *testing.T, r *rig) {
		frames := make(projector)
		r.Video = frames
		r.start()
		screen, picture := r.follow(t.Context(), r.connect(), nil), frame.NewPicture(image.Pt(64, 48))
		for _, suspect := range []bool{false, true, false} {
			f := frame.Of(picture, time.Now())
			f.Suspect = suspect
			if frames <- f; screen.last(t, time.Second).Suspect != suspect {
				t.Errorf("suspect is not %v", suspect)
			}
		}
	})
}
