//go:build guest && linux

package guest_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/v4l2"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
)

var vga = image.Pt(640, 480)

// monitor keeps a grabber's latest frame.
type monitor struct {
	mu     sync.Mutex
	mirror frame.Mirror
	latest *frame.Frame
	frames int
	ended  chan error
}

func watch(t *testing.T, node string, options v4l2.Options) *monitor {
	grabber, err := v4l2.Open(t.Context(), func() (videodev.Device, error) { return videodev.Open(node) }, options)
	harness.Must(t, err)
	m := &monitor{ended: make(chan error, 1)}
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer close(m.ended)
		defer grabber.Close()
		m.ended <- grabber.Stream(ctx, func(f *frame.Frame) {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.latest = m.mirror.Apply(f)
			m.frames++
		})
	}()
	t.Cleanup(func() {
		stop()
		for range m.ended {
		}
	})
	return m
}

// await returns the next frame of a size; the zero size is no signal.
func (m *monitor) await(t *testing.T, size image.Point) (f *frame.Frame) {
	t.Helper()
	seen := -1
	harness.Eventually(t, fmt.Sprint("a frame of ", size), func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		if seen < 0 {
			seen = m.frames
		}
		if m.frames > seen && m.latest.Size == size {
			f = m.latest.Clone()
		}
		return f != nil
	})
	return f
}

// checkBars compares a frame with vivid's 75% colour bars.
func checkBars(t *testing.T, f *frame.Frame) {
	t.Helper()
	const on = 191
	picture := frame.ToRGBA(f.Picture, f.Bounds())
	for i, want := range []color.RGBA{{on, on, on, 0}, {on, on, 0, 0}, {0, on, on, 0}, {0, on, 0, 0}, {on, 0, on, 0}, {on, 0, 0, 0}, {0, 0, on, 0}, {}} {
		got := picture.RGBAAt((2*i+1)*f.Size.X/16, f.Size.Y-1)
		if off := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }; max(off(got.R, want.R), off(got.G, want.G), off(got.B, want.B)) > 4 {
			t.Errorf("bar %d is %v, and should be %v", i, got, want)
		}
	}
}

func TestEveryRawFormatHasTrueColours(t *testing.T) {
	// The places in vivid's menus of the encodings BT.601 and BT.709, and of full and limited range.
	colours := map[string][2]int{"default": {0, 0}, "601 full": {1, 1}, "709 limited": {2, 2}, "709 full": {2, 1}}
	for _, node := range []string{capture, planarCapture} {
		card := openVivid(t, node)
		card.plugIn(vga)
		for name, menu := range colours {
			for _, format := range []videodev.FourCC{videodev.UYVY, videodev.YUYV, videodev.NV12, videodev.RGB24, videodev.BGR24} {
				if node == planarCapture && format != videodev.NV12 {
					continue
				}
				t.Run(fmt.Sprint(node[5:], " ", format, " ", name), func(t *testing.T) {
					card.set("Y'CbCr Encoding", menu[0])
					card.set("Quantization", menu[1])
					f := watch(t, node, v4l2.Options{Format: format}).await(t, vga)
					if checkBars(t, f); time.Since(f.Captured) < 0 || time.Since(f.Captured) > time.Minute {
						t.Errorf("the frame is %v old", time.Since(f.Captured))
					}
				})
			}
		}
		card.set("Y'CbCr Encoding", 0)
		card.set("Quantization", 0)
	}
}

func TestTheGrabberFollowsModesAndLossOfSignal(t *testing.T) {
	card := openVivid(t, capture)
	card.plugIn(vga)
	m := watch(t, capture, v4l2.Options{})
	for _, loss := range []int{signalNone, signalNoLock, signalOutOfRange} {
		size := []image.Point{{720, 400}, {1024, 768}, {1920, 1080}}[loss-1]
		card.plugIn(size)
		checkBars(t, m.await(t, size))
		// vivid goes on sending frames, full of noise.
		card.set("DV Timings Signal Mode", loss)
		m.await(t, image.Point{})
		if f := m.await(t, image.Point{}); f.Signal || f.Picture != nil {
			t.Errorf("without a signal: %+v", f)
		}
	}
	card.plugIn(vga)
	m.await(t, vga)
	card.plugIn(image.Pt(800, 600))
	checkBars(t, m.await(t, image.Pt(800, 600)))
}

func TestABridgeWithoutAnEDIDIsGivenOne(t *testing.T) {
	card := openVivid(t, planarCapture)
	card.plugIn(vga)
	harness.Must(t, card.Ioctl(videodev.SetEDID, &videodev.EDID{}))
	before := card.edidBlocks()
	if watch(t, planarCapture, v4l2.Options{}).await(t, vga); before != 0 || card.edidBlocks() != 1 {
		t.Errorf("the EDID had %d blocks, and has %d", before, card.edidBlocks())
	}
}

func TestDiscoveryListsTheNodesAndOpenRefusesAnOutput(t *testing.T) {
	found, err := v4l2.Discover(os.DirFS("/"))
	if err != nil || len(found) == 0 || found[0].Path != capture || !strings.HasPrefix(found[0].Name, "vivid") {
		t.Errorf("found %+v, %v", found, err)
	}
	if _, err := v4l2.Open(t.Context(), func() (videodev.Device, error) { return videodev.Open(output) }, v4l2.Options{}); err == nil || !strings.Contains(err.Error(), "captures no video") {
		t.Errorf("got %v", err)
	}
}

// This takes the second card away for good, so it is that card's last test.
func TestAGrabberThatIsUnpluggedForGoodIsAnError(t *testing.T) {
	card := openVivid(t, planarCapture)
	card.plugIn(vga)
	m := watch(t, planarCapture, v4l2.Options{})
	m.await(t, vga)
	card.set("Disconnect", 1)
	if err := <-m.ended; err == nil || !strings.Contains(err.Error(), "no frame for") {
		t.Errorf("got %v", err)
	}
}
