package mask

import (
	"image"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// screen is a white screen with, in each area, ink that is the same wherever the area is.
func screen(inked ...image.Rectangle) *frame.Frame {
	picture := frame.NewPicture(image.Pt(320, 240))
	for i := range picture.Y {
		picture.Y[i] = 255
	}
	for _, area := range inked {
		random := rand.New(rand.NewPCG(1, 2))
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				picture.Y[picture.YOffset(x, y)] = uint8(255 * random.IntN(2))
			}
		}
	}
	return frame.Of(picture, time.Now())
}

// stream is a mask behind the mirror that it needs.
type stream struct {
	*Mask
	mirror frame.Mirror
}

// shows passes a frame through, and reports whether any ink is left in area.
func (s *stream) shows(f *frame.Frame, area image.Rectangle) bool {
	covered := s.Cover(s.mirror.Apply(f))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if covered.Picture.YCbCrAt(x, y).Y == 0 {
				return true
			}
		}
	}
	return false
}

func typed(t *testing.T, memory *Memory, echo image.Rectangle) *stream {
	s := &stream{Mask: New(memory)}
	s.shows(screen(), echo)
	s.Begin(screen())
	if s.shows(screen(echo), echo) {
		t.Error("the echo shows while it is typed")
	}
	s.EndRun(screen(echo), true)
	s.End()
	return s
}

func TestAShortEchoStaysMaskedThroughALossOfSignalUntilItIsGone(t *testing.T) {
	echo := image.Rect(40, 40, 56, 54)
	s := typed(t, nil, echo)
	s.Cover(s.mirror.Apply(&frame.Frame{}))
	if s.shows(screen(echo), echo) || !s.Covers(echo) || s.Covers(echo.Add(image.Pt(0, 100))) {
		t.Errorf("after the signal came back, the mask is %v", s.Areas())
	}
	s.shows(screen(), echo)
	if s.Covers(echo) {
		t.Error("the mask outlasts the echo")
	}
}

func TestAnotherHostFollowsAnEchoThatHasMoved(t *testing.T) {
	var here, there Memory
	echo := image.Rect(40, 100, 160, 114)
	typed(t, &here, echo)
	sent, err := here.MarshalJSON()
	if err == nil {
		err = there.UnmarshalJSON(sent)
	}
	if err != nil {
		t.Fatal(err)
	}
	next, moved := &stream{Mask: New(&there)}, echo.Add(image.Pt(3, -57))
	if next.shows(screen(moved), moved) || next.Covers(echo) {
		t.Errorf("the mask is %v", next.Areas())
	}
}

func TestAViewerInAnotherProcessStopsBeforeTheFirstKeyAndOutlastsTheTypist(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var job, daemon Memory
		defer job.Share(daemon.UnmarshalJSON).Close()
		_, _, good, _ := daemon.Viewer(t.Context())
		echo := image.Rect(40, 40, 56, 54)
		typist := &stream{Mask: New(&job)}
		typist.shows(screen(), echo)
		typist.Begin(screen())
		if err := job.Flush(); err != nil || good.Err() == nil {
			t.Fatalf("the viewer goes on: %v", err)
		}
		typist.shows(screen(echo), echo)

		next := make(chan *Mask, 1)
		go func() {
			viewer, _, _, _ := daemon.Viewer(t.Context())
			next <- viewer
		}()
		synctest.Wait()
		if len(next) > 0 {
			t.Error("a viewer has started while a secret is typed")
		}
		daemon.Abandon()
		if viewer := (&stream{Mask: <-next}); viewer.shows(screen(echo), echo) {
			t.Error("the echo shows once the typist has gone")
		}
	})
}
