package mjpeg

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// undatedGap is the longest wait for a picture without a time stamp. What comes later may have waited in the network.
const undatedGap = 300 * time.Millisecond

// ErrHeldUp means that a stream's pictures may be old by now. A new connection brings new ones.
var ErrHeldUp = errors.New("the stream was held up")

// Fed returns a Source whose owner connects, for a server that sends no time stamps, and nothing at all without a signal.
func Fed(name string) *Source {
	s := &Source{name: name, fed: time.Now(), done: make(chan struct{}), ready: make(chan struct{}, 1)}
	s.stop = sync.OnceFunc(func() { close(s.done) })
	return s
}

// Feed takes the pictures of one response, which was asked for at a time, until it fails.
func (s *Source) Feed(body io.Reader, asked time.Time) error {
	parts, err := readParts(body)
	var spare part
	// The first picture also takes a round trip and the encoder's start.
	firstDue := asked.Add(3 * undatedGap)
	for first := true; err == nil; first = false {
		if err = readPart(parts, &spare); err != nil {
			break
		}
		spare.captured = time.Now()
		gap := s.sinceFed()
		if gap > undatedGap && (!first || spare.captured.After(firstDue)) {
			return ErrHeldUp
		}
		if first {
			spare.missed = max(frame.Missed(gap)-1, 0)
		}
		s.feed(&spare)
	}
	return err
}

// NoSignal reports what the server said when it was asked at a time. unseen means that the machine may have shown something all the same.
func (s *Source) NoSignal(asked time.Time, unseen bool) {
	gap := s.sinceFed()
	if gap < time.Since(asked) {
		return // a picture has come meanwhile
	}
	none := part{captured: asked}
	if unseen || gap > 2*undatedGap {
		none.missed = max(frame.Missed(gap), 1)
	}
	s.feed(&none)
}

// Idle reports whether the source has had no news for a time.
func (s *Source) Idle(d time.Duration) bool { return s.sinceFed() >= d }

// Blame gives the cause for Stream's error, should no more news come.
func (s *Source) Blame(trouble error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble = trouble
}

func (s *Source) sinceFed() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.fed)
}

func (s *Source) feed(p *part) {
	s.mu.Lock()
	s.fed = time.Now()
	s.mu.Unlock()
	s.offer(p, true)
}
