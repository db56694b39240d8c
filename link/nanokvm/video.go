package nanokvm

import (
	"errors"
	"net/http"
	"time"

	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/internal/pause"
)

// The results of a capture that say why there is no picture.
const (
	noImage                         = -1
	changingMode                    = -4
	unsupportedMode, unreadableMode = -6, -7
)

// senseGap is how long a stream may be silent before the server is asked why, and then how often it is.
const senseGap = 100 * time.Millisecond

// stream keeps the MJPEG stream open. Without a signal the server sends nothing on it, not even its headers.
func (s *session) stream() {
	for s.Context().Err() == nil {
		asked := time.Now()
		body, err := s.device.api.send(s.Context(), http.MethodGet, "stream/mjpeg", "", nil)
		if err == nil {
			err = s.device.feed.Feed(body, asked)
			body.Close()
		}
		if s.device.feed.Blame(err); !errors.Is(err, mjpeg.ErrHeldUp) {
			_ = pause.For(s.Context(), senseGap) // the loop ends with the session
		}
	}
}

// senseSignal tells a machine that shows nothing from a capture or a link that has stopped.
func (s *session) senseSignal() {
	for video := s.device.feed; pause.For(s.Context(), senseGap/2) == nil; {
		if !video.Idle(senseGap / 2) {
			continue
		}
		var hdmi struct {
			Enabled bool
			// Signal is given by software from after 2.5.0.
			Signal *bool
		}
		asked := time.Now()
		err := s.device.api.get(s.Context(), "vm/hdmi", &hdmi)
		switch result := s.capture.Load(); {
		case err != nil:
			video.Blame(err)
		case !hdmi.Enabled:
			video.Blame(errors.New("HDMI is turned off in the NanoKVM's settings"))
		case result == unsupportedMode || result == unreadableMode:
			video.NoSignal(asked, true)
		case hdmi.Signal != nil && !*hdmi.Signal:
			video.NoSignal(asked, false)
		case result == changingMode || result == noImage && hdmi.Signal == nil:
			video.NoSignal(asked, true)
		default:
			video.Blame(errors.New("the capture is frozen, or frame detection has been turned on: the server has a signal, but sends no picture"))
		}
	}
}
