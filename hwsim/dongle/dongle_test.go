package dongle

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/jpeg"
	"github.com/lootrig/lootrig/grabber/v4l2"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/fault"
)

func plain(ground uint32) awkward.Scene {
	return awkward.Scene{Size: image.Pt(160, 120), Ground: ground, NoPointer: true}
}

// sight is a frame as the V4L2 driver delivered it.
type sight struct {
	frame.Frame
	middle color.RGBA
}

// grab returns the frames of ten seconds.
func grab(t *testing.T, machine *awkward.Machine, options Options, format videodev.FourCC) (sights []sight) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	simulated := New(machine, options)
	go func() { _ = simulated.Run(t.Context()) }()
	grabber, err := v4l2.Open(ctx, simulated.Open, v4l2.Options{Format: format})
	if err != nil {
		t.Fatal(err)
	}
	defer grabber.Close()
	err = grabber.Stream(ctx, func(f *frame.Frame) {
		seen := sight{Frame: *f}
		if f.Signal {
			seen.middle = color.RGBAModel.Convert(f.Picture.At(f.Size.X/2-4, f.Size.Y/2)).(color.RGBA)
		}
		sights = append(sights, seen)
	})
	if ctx.Err() == nil {
		t.Fatal(err)
	}
	return sights
}

func near(got color.RGBA, want uint32) bool {
	off := func(a uint8, b uint32) uint8 { return max(a, uint8(b)) - min(a, uint8(b)) }
	return max(off(got.R, want>>16), off(got.G, want>>8), off(got.B, want)) <= 3
}

func TestWhatTheDriverSees(t *testing.T) {
	scaled := image.Pt(320, 200)
	for name, c := range map[string]struct {
		scene   awkward.Scene
		options Options
		format  videodev.FourCC
		size    image.Point
		colour  uint32
	}{
		"MJPEG, scaled":   {plain(0xc04020), Options{Size: scaled}, videodev.MJPEG, scaled, 0xc04020},
		"YUYV, scaled":    {plain(0xc04020), Options{Size: scaled}, videodev.YUYV, scaled, 0xc04020},
		"bridge":          {plain(0xc04020), Options{Bridge: true, Size: scaled}, 0, image.Pt(160, 120), 0xc04020},
		"squeezed once":   {plain(0x000000), Options{Size: scaled, Faults: fault.Plan{Squeezes: 1}}, 0, scaled, 0x101010},
		"squeezed twice":  {plain(0xffffff), Options{Bridge: true, Faults: fault.Plan{Squeezes: 2}}, 0, image.Pt(160, 120), 0xdadada},
		"colour bars":     {awkward.Scene{}, Options{Size: scaled}, 0, scaled, 0x00ff00},
		"bridge, no sync": {awkward.Scene{}, Options{Bridge: true}, 0, image.Point{}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c.options.FPS = 5
				sights := grab(t, awkward.New(c.scene, awkward.Habits{}), c.options, c.format)
				if last := sights[len(sights)-1]; last.Size != c.size || !near(last.middle, c.colour) {
					t.Errorf("saw %v at %v", last.middle, last.Size)
				}
			})
		})
	}
}

func TestLagAndDroppedFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine, changed := awkward.New(plain(0), awkward.Habits{}), time.Now().Add(time.Second)
		time.AfterFunc(time.Second, func() { machine.Show(plain(0xffffff)) })
		sights := grab(t, machine, Options{Bridge: true, Faults: fault.Plan{Seed: 1, Lag: 400 * time.Millisecond, DroppedFrames: 0.25}}, 0)
		skipped := 0
		for _, seen := range sights {
			skipped += seen.Skipped
			if late := seen.Captured.Sub(changed); seen.Signal && near(seen.middle, 0xffffff) != (late > 400*time.Millisecond) {
				t.Errorf("%v after the change the screen is %v", late, seen.middle)
			}
		}
		if skipped < 50 || skipped > 95 {
			t.Errorf("%d of 288 frames were dropped", skipped)
		}
	})
}

func TestOutages(t *testing.T) {
	outage := fault.Outages{Length: time.Second, Period: 8 * time.Second}
	for name, plan := range map[string]fault.Plan{"signal": {Seed: 1, NoSignal: outage}, "unplug": {Seed: 1, Unplug: outage}} {
		synctest.Test(t, func(t *testing.T) {
			begin, end, _ := plan.Schedule(name, outage).Next()
			during, blank, after := 0, 0, 0
			for _, seen := range grab(t, awkward.New(plain(0x808080), awkward.Habits{}), Options{Bridge: true, Faults: plan}, 0) {
				switch within := seen.Captured.After(begin) && seen.Captured.Before(end); {
				case within && seen.Signal:
					during++
				case within:
					blank++
				case seen.Captured.After(end) && seen.Signal:
					after++
				}
			}
			if during > 0 || after == 0 || (blank > 0) != (name == "signal") {
				t.Errorf("%s: %d pictures and %d blank frames during the outage, and %d pictures after", name, during, blank, after)
			}
		})
	}
}

func TestAPictureEncodedBandByBandIsTheSameAsEncodedWhole(t *testing.T) {
	d, size := New(nil, Options{}), image.Pt(150, 170)
	for _, withTables := range []bool{true, false} {
		e := d.newEncoder(image.Point{}, d.jpeg(withTables))
		for _, spot := range []image.Point{{0, 0}, {149, 169}, {70, 16}, {70, 15}} {
			picture := d.ownPicture(size)
			picture.Y[picture.YOffset(spot.X, spot.Y)] ^= 0x80
			want, _ := jpeg.Decode(d.compress(picture))
			got, err := jpeg.Decode(e.encode(picture))
			if err != nil || !bytes.Equal(frame.ToRGBA(got, got.Rect).Pix, frame.ToRGBA(want, want.Rect).Pix) {
				t.Errorf("with a spot at %v: %v", spot, err)
			}
		}
	}
}

func TestScalingOnlyWhatChangedLeavesNothingStale(t *testing.T) {
	d, random := New(nil, Options{}), rand.New(rand.NewPCG(1, 2))
	for _, size := range []image.Point{{64, 250}, {64, 37}, {64, 99}} {
		e, picture := d.newEncoder(size, d.packed(0)), frame.NewPicture(image.Pt(40, 100))
		for range 300 {
			picture = frame.Of(picture, time.Time{}).Clone().Picture
			picture.Y[random.IntN(len(picture.Y))] ^= 0xff
			if !bytes.Equal(e.encode(picture), d.newEncoder(size, d.packed(0)).encode(picture)) {
				t.Fatalf("at %v", size)
			}
		}
	}
}
