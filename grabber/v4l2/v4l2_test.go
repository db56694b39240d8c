package v4l2_test

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/v4l2"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/internal/status"
)

var small = image.Pt(96, 64)

func grey(size image.Point, level uint32) awkward.Scene {
	return awkward.Scene{Size: size, Ground: level * 0x010101, NoPointer: true}
}

func plugIn(t *testing.T, options dongle.Options) (*awkward.Machine, *dongle.Dongle) {
	machine := awkward.New(grey(small, 200), awkward.Habits{})
	hardware := dongle.New(machine, options)
	go func() { _ = hardware.Run(t.Context()) }()
	time.Sleep(100 * time.Millisecond)
	return machine, hardware
}

// film is what a grabber has delivered, with the first pixel in place of the picture.
type film struct {
	mu    sync.Mutex
	shots []shot
	ended chan error
}

type shot struct {
	frame.Frame
	luma int
	at   time.Time
}

func record(t *testing.T, open videodev.Opener, options v4l2.Options, each func()) *film {
	t.Helper()
	grabber, err := v4l2.Open(t.Context(), open, options)
	if err != nil {
		t.Fatal(err)
	}
	f := &film{ended: make(chan error, 1)}
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(func() {
		cancel()
		time.Sleep(time.Second) // a slow consumer finishes its frame
	})
	go func() {
		defer grabber.Close()
		f.ended <- grabber.Stream(ctx, func(next *frame.Frame) {
			taken := shot{Frame: *next, at: time.Now()}
			if next.Picture != nil {
				taken.luma = int(next.Picture.Y[0])
			}
			f.mu.Lock()
			f.shots = append(f.shots, taken)
			f.mu.Unlock()
			if each != nil {
				each()
			}
		})
	}()
	return f
}

func (f *film) after(wait time.Duration) []shot {
	time.Sleep(wait)
	f.mu.Lock()
	defer f.mu.Unlock()
	shots := f.shots
	f.shots = nil
	return shots
}

func skipped(shots []shot) (count int) {
	for _, s := range shots {
		count += s.Skipped
	}
	return count
}

func TestADongleGivesEveryFrameWithTrueLevels(t *testing.T) {
	for _, format := range []videodev.FourCC{0, videodev.YUYV} {
		synctest.Test(t, func(t *testing.T) {
			machine, hardware := plugIn(t, dongle.Options{Size: small})
			film := record(t, hardware.Open, v4l2.Options{Format: format}, nil)
			for _, level := range []int{0, 255, 90} {
				machine.Show(grey(small, uint32(level)))
				shots := film.after(time.Second)
				last := shots[len(shots)-1]
				if len(shots) < 28 || skipped(shots) > 0 || last.luma < level-2 || last.luma > level+2 || len(last.Changed) > 0 || last.Size != small {
					t.Errorf("%v at level %d: %d frames, the last %+v", format, level, len(shots), last)
				}
			}
		})
	}
}

func TestABridgeFollowsTheModesOfABoot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine, hardware := plugIn(t, dongle.Options{Bridge: true})
		machine.Show(awkward.Scene{})
		time.Sleep(time.Second)
		film := record(t, hardware.Open, v4l2.Options{}, nil)
		for _, size := range []image.Point{{}, {720, 400}, {}, {1024, 768}, {640, 480}} {
			machine.Show(grey(size, 200))
			film.after(150 * time.Millisecond)
			shots := film.after(100 * time.Millisecond)
			if len(shots) == 0 || slices.ContainsFunc(shots, func(s shot) bool { return s.Size != size || s.Signal != (size.X > 0) || (s.Picture != nil) != s.Signal }) {
				t.Errorf("%v gives %+v", size, shots)
			}
		}
	})
}

func TestAShortUnpluggingIsCountedAndALongOneIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, hardware := plugIn(t, dongle.Options{Size: small, Faults: fault.Plan{Unplug: fault.Outages{Length: 2 * time.Second, Period: 30 * time.Second}}})
		shots := record(t, hardware.Open, v4l2.Options{}, nil).after(31 * time.Second)
		if hidden := skipped(shots); hidden < 55 || hidden > 70 || len(shots) < 800 || slices.ContainsFunc(shots, func(s shot) bool { return !s.Signal }) {
			t.Errorf("%d frames, and %d skipped", len(shots), hidden)
		}
		_, hardware = plugIn(t, dongle.Options{Size: small, Faults: fault.Plan{Unplug: fault.Outages{Length: 20 * time.Second, Period: 50 * time.Second}}})
		if err := <-record(t, hardware.Open, v4l2.Options{}, nil).ended; !strings.Contains(err.Error(), "no frame for") {
			t.Errorf("got %v", err)
		}
	})
}

func TestASlowConsumerGetsFreshFramesAndACountOfTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, hardware := plugIn(t, dongle.Options{Size: small})
		shots := record(t, hardware.Open, v4l2.Options{}, func() { time.Sleep(80 * time.Millisecond) }).after(10 * time.Second)
		for _, s := range shots {
			if age := s.at.Sub(s.Captured); age > 250*time.Millisecond {
				t.Fatalf("a frame is %v old", age)
			}
		}
		if all := len(shots) + skipped(shots); all < 285 || all > 300 {
			t.Errorf("%d frames and %d skipped do not add up", len(shots), skipped(shots))
		}
	})
}

// altered changes the answers of a device.
type altered struct {
	videodev.Device
	alter func(request videodev.Request, arg any, err error) error
}

func (a altered) Ioctl(request videodev.Request, arg any) error {
	return a.alter(request, arg, a.Device.Ioctl(request, arg))
}

func alter(open videodev.Opener, change func(videodev.Request, any, error) error) videodev.Opener {
	return func() (videodev.Device, error) {
		device, err := open()
		return altered{device, change}, err
	}
}

func TestDamagedFramesAreNeverShown(t *testing.T) {
	for name, damage := range map[string]func(*videodev.Buffer){
		"flagged": func(b *videodev.Buffer) { b.Flags |= videodev.BufferError },
		"cut":     func(b *videodev.Buffer) { b.BytesUsed /= 2 },
		"too big": func(b *videodev.Buffer) { b.BytesUsed = 1 << 30 },
	} {
		for _, format := range []videodev.FourCC{videodev.MJPEG, videodev.YUYV} {
			synctest.Test(t, func(t *testing.T) {
				_, hardware := plugIn(t, dongle.Options{Size: small})
				film := record(t, alter(hardware.Open, func(request videodev.Request, arg any, err error) error {
					if request == videodev.DequeueBuffer {
						damage(arg.(*videodev.Buffer))
					}
					return err
				}), v4l2.Options{Format: format}, nil)
				if err := <-film.ended; !strings.Contains(err.Error(), "no whole frames") || len(film.after(0)) > 0 {
					t.Errorf("%s %v: got %v", name, format, err)
				}
			})
		}
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, hardware := plugIn(t, dongle.Options{Size: small})
		metadata := alter(hardware.Open, func(_ videodev.Request, arg any, err error) error {
			arg.(*videodev.Capability).DeviceCaps = videodev.CanStream
			return err
		})
		busy := alter(hardware.Open, func(request videodev.Request, _ any, err error) error {
			if request == videodev.SetFormat {
				return syscall.EBUSY
			}
			return err
		})
		for want, c := range map[string]struct {
			open    videodev.Opener
			options v4l2.Options
		}{
			"it offers [MJPG YUYV]": {hardware.Open, v4l2.Options{Format: videodev.NV12}},
			"the nearest is 96x64":  {hardware.Open, v4l2.Options{Size: image.Pt(640, 480)}},
			"input=3":               {hardware.Open, v4l2.Options{Input: 3}},
			"index0":                {open: metadata},
			"another program":       {open: busy},
			"group video":           {open: func() (videodev.Device, error) { return nil, syscall.EACCES }},
		} {
			if _, err := v4l2.Open(t.Context(), c.open, c.options); status.Of(err) == status.OK || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestAModeBeyondABridgesLanesIsNoSignalUntilItChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine, hardware := plugIn(t, dongle.Options{Bridge: true, MostPixels: small.X * small.Y})
		film := record(t, hardware.Open, v4l2.Options{}, nil)
		machine.Show(grey(small.Mul(2), 200))
		film.after(time.Second)
		shots := film.after(3 * v4l2.Patience)
		if len(shots) == 0 || slices.ContainsFunc(shots, func(s shot) bool { return s.Signal || s.Skipped == 0 }) {
			t.Errorf("a mode that goes unseen gave %d frames, of which some have a signal or count as watched", len(shots))
		}
		machine.Show(grey(small, 200))
		if shots = film.after(time.Second); len(shots) == 0 || shots[len(shots)-1].Size != small {
			t.Errorf("the picture did not come back: %d frames", len(shots))
		}
	})
}

// behindAGraph is a capture node like those of rp1-cfe.
type behindAGraph struct{ videodev.Device }

func (d behindAGraph) Ioctl(request videodev.Request, arg any) error {
	err := d.Device.Ioctl(request, arg)
	if capability, asked := arg.(*videodev.Capability); asked {
		capability.DeviceCaps |= videodev.NeedsMediaGraph
	}
	return err
}

func TestANodeOfAMediaGraphIsNotTakenForADongle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, hardware := plugIn(t, dongle.Options{})
		_, err := v4l2.Open(t.Context(), func() (videodev.Device, error) {
			device, err := hardware.Open()
			return behindAGraph{device}, err
		}, v4l2.Options{})
		if err == nil || !strings.Contains(err.Error(), "media controller") {
			t.Errorf("got %v", err)
		}
	})
}
