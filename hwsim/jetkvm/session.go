package jetkvm

import (
	"context"
	"encoding/json"
	"image"
	"io"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"

	"github.com/lootrig/lootrig/internal/rtc"
)

// Peer is a connection to a client.
type Peer = rtc.Stream[io.Writer]

type session struct {
	Peer
	packets rtp.Packetizer
	end     context.CancelFunc
}

func (c *session) send(message fields) {
	message["jsonrpc"] = "2.0"
	data, _ := json.Marshal(message) // these are plain values
	_, _ = c.Messages.Write(data)    // a failure ends the session, which its reader sees
}

// Join serves a client until its session ends. The client before it is told so, and has a second left.
func (s *Server) Join(peer Peer) {
	life, end := context.WithCancel(s.life)
	defer end()
	context.AfterFunc(life, func() { peer.Close() })
	if !s.enter() {
		return
	}
	defer s.running.Done()
	const packetSize, payloadType = 1200, 102
	c := &session{peer, rtp.NewPacketizer(packetSize, payloadType, 1, &codecs.H264Payloader{}, rtp.NewRandomSequencer(), rtc.ClockRate), end}
	var displaced *session
	s.locked(func() { displaced, s.current = s.current, c })
	if displaced != nil {
		displaced.send(fields{"method": "otherSessionConnected"})
		time.AfterFunc(time.Second, displaced.end)
	}
	defer s.locked(func() {
		if s.current == c {
			s.current = nil
		}
	})
	for buffer := make([]byte, 1<<16); ; {
		n, err := peer.Messages.Read(buffer)
		if err != nil {
			return
		}
		var r request
		if json.Unmarshal(buffer[:n], &r) == nil {
			s.running.Go(func() { c.send(s.run(r)) })
		}
	}
}

func (s *Server) announce(event string, params fields) {
	var c *session
	s.locked(func() { c = s.current })
	if c != nil {
		c.send(fields{"method": event, "params": params})
	}
}

// stream encodes while there is a session and a signal, and starts anew for each mode.
func (s *Server) stream(ctx context.Context) (err error) {
	var encoder Encoder
	var mode image.Point
	stop := func() {
		if encoder != nil {
			encoder.Close()
		}
		encoder, mode = nil, image.Point{}
	}
	defer stop()
	last := time.Now()
	for picture, stuck := range s.capture.Pictures(ctx) {
		if stuck {
			continue
		}
		c := s.sense(picture)
		if c == nil || picture == nil {
			stop()
			continue
		}
		if size := picture.Rect.Size(); size != mode {
			stop()
			started, err := s.NewEncoder(size, s.capture.FPS())
			if err != nil {
				return err
			}
			encoder, mode = started, size
		}
		unit, err := encoder.Encode(picture)
		if err != nil {
			return err
		}
		// The packets get their time before the clock moves on by the gap that came before them.
		gap := time.Since(last)
		last = last.Add(gap)
		for _, packet := range c.packets.Packetize(unit, uint32(gap.Seconds()*rtc.ClockRate)) {
			data, _ := packet.Marshal() // it has just been made
			_, _ = c.Video.Write(data)  // UDP does not say what is lost
		}
	}
	return nil
}

// sense notes the state of the signal, and returns the session if there is one.
func (s *Server) sense(picture *image.YCbCr) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.video = fields{"ready": false, "error": "no_signal"}
	if picture != nil {
		s.video = fields{"ready": true, "width": picture.Rect.Dx(), "height": picture.Rect.Dy(), "fps": s.capture.FPS()}
	}
	return s.current
}
