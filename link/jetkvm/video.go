package jetkvm

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pion/rtp"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/h264"
	"github.com/lootrig/lootrig/internal/pause"
)

const (
	// senseGap is how long the video may be silent before the JetKVM is asked why, and then how often it is.
	senseGap = 50 * time.Millisecond
	// backlog is how many pictures may wait for the decoder, as they do while it starts.
	backlog = 120
)

// news is a picture that is yet to be decoded, or a report of no signal.
type news struct {
	// unit is nil without a signal.
	unit              []byte
	captured, arrived time.Time
	// unseen says that the machine may have shown something all the same.
	unseen bool
}

// video is one session's. Its news takes one queue, so that no report of the signal overtakes a picture.
type video struct {
	session *session
	screen  *screen
	queue   chan news
	// packets counts those that have come.
	packets atomic.Int64
}

func (s *session) watch() {
	v := &video{session: s, screen: s.device.screen, queue: make(chan news, backlog)}
	s.Go(func() { s.Fail(v.receive()) })
	s.Go(v.senseSignal)
	s.Go(v.decode)
}

// receive dates each picture by its time stamp. A JetKVM's is that of the picture before, so it is never too late.
func (v *video) receive() error {
	var units assembler
	var clock frame.RemoteClock
	buffer := make([]byte, 1<<16)
	for {
		n, err := v.session.peer.Video.Read(buffer)
		if err != nil {
			return fmt.Errorf("the JetKVM closed the session: %w", err)
		}
		v.packets.Add(1)
		arrived, packet := time.Now(), new(rtp.Packet)
		if err := packet.Unmarshal(slices.Clone(buffer[:n])); err != nil {
			continue // it counts as lost
		}
		for unit, stamp := range units.push(packet, arrived) {
			captured, _ := clock.Local(stamp, arrived)
			select {
			case v.queue <- news{unit: unit, captured: captured, arrived: arrived}:
			default:
				v.screen.blame(errors.New("this host decodes H.264 too slowly"))
				units.lose()
			}
		}
	}
}

// senseSignal tells a machine that shows nothing from a capture or a link that has stopped.
func (v *video) senseSignal() {
	life := v.session.Context()
	for seen := v.packets.Load(); pause.For(life, senseGap) == nil; seen = v.packets.Load() {
		if v.packets.Load() != seen {
			continue
		}
		var state struct {
			Ready bool
			Error string
		}
		asked := time.Now()
		switch err := v.session.ask("getVideoState", nil, &state); {
		case err != nil:
			v.screen.blame(err)
		case state.Ready:
			v.screen.blame(errors.New("the capture is frozen: the JetKVM has a signal, but sends no picture"))
		case !slices.Contains([]string{"no_signal", "no_lock", "out_of_range"}, state.Error):
			v.screen.blame(fmt.Errorf("the JetKVM's capture is not ready %.100q", state.Error))
		default:
			select {
			case v.queue <- news{captured: asked, arrived: time.Now(), unseen: state.Error != "no_signal"}:
			case <-life.Done():
			}
		}
	}
}

func (v *video) decode() {
	decoder := v.session.device.transport.NewDecoder()
	defer decoder.Close()
	for failed := false; ; {
		var next news
		select {
		case next = <-v.queue:
		case <-v.session.Context().Done():
			return
		}
		switch {
		case next.unit == nil:
			v.screen.show(next, nil, h264.Same)
		case !failed || h264.IsKey(next.unit):
			picture, change, err := decoder.Decode(next.unit)
			failed = err != nil
			if failed {
				v.screen.blame(err)
			} else {
				v.screen.show(next, picture, change)
			}
		}
	}
}
