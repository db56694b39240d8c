package vnc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/link/internal/tether"
)

// qemuScan is how often QEMU looks for changes just after input. Left alone it
// slows to once in three seconds.
const qemuScan = 30 * time.Millisecond

// session is one connection of a Client. One goroutine reads it and owns the
// pictures; another keeps time. All else is under mu, writes included.
type session struct {
	*tether.Life
	client *Client
	// conn is socket with what open has put on it.
	socket, conn net.Conn
	// shown is closed with the first frame.
	shown      chan struct{}
	firstShown sync.Once

	// excused says until when the server may be silent.
	excused struct {
		sync.Mutex
		until time.Time
	}

	// offer is the SetEncodings message.
	offer   message
	screen  screen
	picture *image.YCbCr

	mu   sync.Mutex
	size image.Point
	// unpainted counts the pixels that have not arrived since the last resize.
	unpainted int
	timing    timing
	receipts  []receipt
	server    abilities
	input     input
	cursor    cursor
}

// abilities are what a server has confirmed.
type abilities struct {
	fences, scancodes bool
	// qemu is known by its naming the kind of pointer, as no other server does.
	qemu bool
	// xDisplay is known by a desktop's name that is a display's, as x11vnc gives it.
	xDisplay bool
	// apple is macOS's Screen Sharing.
	apple bool
}

type receipt struct {
	sent time.Time
	done chan struct{}
	// byProbe is set where the server has nothing quicker to answer.
	byProbe bool
}

func (c *Client) connect(ctx context.Context) (*session, error) {
	s, err := c.start(ctx, false)
	if errors.Is(err, errTryWithout) {
		zerolog.Ctx(ctx).Warn().Msgf("vnc://%s: %v; going on without encryption", c.options.Address, err)
		return c.start(ctx, true)
	}
	return s, err
}

func (c *Client) start(ctx context.Context, withoutVeNCrypt bool) (*session, error) {
	conn, err := c.options.Dial(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{Life: tether.NewLife(ctx), client: c, socket: conn, conn: conn, shown: make(chan struct{})}
	// Where the server never tells of the lamps, the keypad sends digits.
	s.input.layout, s.input.leds = c.options.Layout, hid.NumLock
	s.timing.floor = time.Now()
	if lost := c.Session(); lost != nil {
		lost.locked(func() { s.timing.blindSince = lost.timing.floor })
	}
	s.Go(func() { s.Fail(s.read(withoutVeNCrypt)) })
	s.Go(s.keepTime)
	// A picture may take many timeouts on a slow link, but not for ever.
	limit := 12 * c.options.Timeout
	select {
	case <-s.shown:
		s.releaseAll(c.Session())
		return s, nil
	case <-s.Context().Done():
	case <-ctx.Done():
	case <-time.After(limit):
	}
	s.End(cmp.Or(context.Cause(ctx), fmt.Errorf("no picture for %v", limit)))
	return nil, context.Cause(s.Context())
}

// Read gives the server the timeout for each of its bytes.
func (s *session) Read(p []byte) (int, error) {
	s.renewDeadline()
	n, err := s.conn.Read(p)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer for %v", s.client.options.Timeout)
	case errors.Is(err, io.EOF):
		err = errors.New("the server closed the connection")
	}
	return n, err
}

// renewDeadline starts the timeout of the read under way, or of the next, afresh.
func (s *session) renewDeadline() {
	s.excused.Lock()
	defer s.excused.Unlock()
	_ = s.conn.SetReadDeadline(time.Now().Add(max(s.client.options.Timeout, time.Until(s.excused.until)))) // a closed connection fails the read
}

func (s *session) excuse(until time.Time) {
	s.excused.Lock()
	s.excused.until = until
	s.excused.Unlock()
	s.renewDeadline()
}

func (s *session) isExcused() bool {
	s.excused.Lock()
	defer s.excused.Unlock()
	return time.Now().Before(s.excused.until)
}

func (s *session) write(m message) {
	if len(m) == 0 || s.Context().Err() != nil {
		return
	}
	_ = s.conn.SetWriteDeadline(time.Now().Add(s.client.options.Timeout)) // a closed connection fails the write
	if _, err := s.conn.Write(m); err != nil {
		s.Fail(err)
	}
}

func (s *session) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *session) keepTime() {
	defer s.hangUp()
	select {
	case <-s.shown:
	case <-s.Context().Done():
		return
	}
	heartbeat := time.NewTicker(s.client.options.Timeout / 5)
	defer heartbeat.Stop()
	var scan <-chan time.Time
	s.locked(func() {
		if s.server.qemu {
			scan = time.Tick(qemuScan)
		}
	})
	for {
		select {
		case <-s.Context().Done():
			return
		case <-s.client.refresh:
			s.locked(s.probe)
		case <-heartbeat.C:
			s.Receipt()
			s.locked(s.checkFrozen)
		case <-scan:
			s.locked(s.keepQEMUAwake)
		}
	}
}

// checkFrozen ends a session whose server answers everything but a request for the picture.
func (s *session) checkFrozen() {
	if t := &s.timing; t.probing && !t.reading && t.floor.Sub(t.probeSent) > s.client.options.Timeout && !s.isExcused() {
		s.Fail(fmt.Errorf("the picture is frozen: the server answers, but has sent none for %v", s.client.options.Timeout))
	}
}

// hangUp discards what the network has not yet delivered, which would arrive late.
func (s *session) hangUp() {
	s.locked(func() {
		if tcp, ok := s.socket.(*net.TCPConn); ok && len(s.receipts) > 0 {
			_ = tcp.SetLinger(0) // fails only if there is nothing left to discard
		}
	})
	s.socket.Close()
}

func (s *session) probe() {
	if s.timing.again = s.timing.probing; !s.timing.again {
		s.timing.startProbe(time.Now(), s.size)
		s.request()
	}
}

// request asks for the next update, and repeats the probe under way.
func (s *session) request() {
	m := message{}.request(s.unpainted <= 0, image.Rectangle{Max: s.size})
	if s.timing.probing {
		m = m.request(false, s.timing.probe)
	}
	s.write(m)
}

func (s *session) Receipt() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := receipt{sent: time.Now(), done: make(chan struct{})}
	switch {
	case s.server.fences:
		s.write(message{}.fence(fenceRequest|fenceBlockBefore, nil))
	case s.server.qemu && s.server.scancodes:
		s.write(s.offer) // QEMU confirms its scancodes again, at once
	default:
		r.byProbe = true
		s.probe()
	}
	s.receipts = append(s.receipts, r)
	return r.done
}

// oldestQuestion is when the oldest receipt or probe that is still open was sent, or zero.
func (s *session) oldestQuestion() (sent time.Time) {
	if len(s.receipts) > 0 {
		sent = s.receipts[0].sent
	}
	if s.timing.probing && s.timing.probes > 1 && (sent.IsZero() || s.timing.probeSent.Before(sent)) {
		sent = s.timing.probeSent
	}
	return sent
}

// acknowledge settles the oldest receipt, if the server's answer is of its kind.
func (s *session) acknowledge(byProbe bool) {
	if len(s.receipts) == 0 || s.receipts[0].byProbe != byProbe {
		return
	}
	r := s.receipts[0]
	s.receipts = s.receipts[1:]
	s.timing.confirmed(r.sent)
	s.timing.measure(time.Since(r.sent))
	close(r.done)
}
