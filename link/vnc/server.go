package vnc

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

// Server shows a machine to VNC viewers, and passes their input on as reports.
// When a viewer leaves, all that it held is released.
type Server struct {
	Video frame.Source
	// Input may be nil, for viewers that only watch.
	Input hid.Device
	// Layout is the machine's, for viewers that send symbols in place of keys; nil is us.
	Layout *hid.Layout
	// Password is needed off loopback. The protocol uses only its first eight bytes.
	Password string
	// Name is the title of a viewer's window.
	Name string

	frames frame.Relay
	// guessing lets one password be tried at a time, and sending one report.
	guessing, sending sync.Mutex
}

const (
	viewerLimit    = 32
	handshakeLimit = time.Minute // a person may be typing the password
	guessPenalty   = time.Second
)

// Listen opens a host:port for Serve. A port without a host is on loopback.
func (s *Server) Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err == nil {
		err = s.allows(resolved)
	}
	if err != nil {
		return nil, status.Wrong.Mark(err)
	}
	return net.Listen("tcp", resolved.String())
}

func (s *Server) allows(address net.Addr) error {
	if tcp, ok := address.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() && s.Password == "" {
		return status.Wrong.Errorf("anyone who reaches %v could drive the machine; set a password, or listen on 127.0.0.1", address)
	}
	return nil
}

// Serve streams the video and takes viewers until ctx ends, when it returns
// nil, or until a device fails. It closes the listener, and not the devices.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	if err := s.allows(listener.Addr()); err != nil {
		return err
	}
	serving, fail := context.WithCancelCause(ctx)
	context.AfterFunc(serving, func() { listener.Close() })
	var running sync.WaitGroup
	running.Go(func() { fail(s.Video.Stream(serving, s.frames.Publish)) })
	seats := make(chan struct{}, viewerLimit)
	for {
		conn, err := listener.Accept()
		if err != nil {
			fail(err)
			break
		}
		select {
		case seats <- struct{}{}:
			running.Go(func() {
				err := s.serveViewer(serving, conn, fail)
				zerolog.Ctx(ctx).Debug().Err(err).Msgf("the viewer at %v left", conn.RemoteAddr())
				<-seats
			})
		default:
			conn.Close()
		}
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return status.Broken.Mark(context.Cause(serving))
}

// admit takes a viewer through the handshake, up to the server's own introduction.
func (s *Server) admit(ctx context.Context, in *wire, write func(message)) error {
	write(message{}.version(8))
	minor, _ := in.version()
	security := uint8(securityNone)
	if s.Password != "" {
		security = securityPassword
	}
	if minor == 3 {
		write(message{}.u32(uint32(security)))
	} else if write(message{1, security}); in.u8() != security {
		in.fail(errors.New("it chose a security type that was not offered"))
	}
	if in.err != nil {
		return in.err
	}
	if security == securityPassword && !s.challenge(ctx, in, write) {
		refusal := message{}.u32(1)
		if minor == 8 {
			refusal = refusal.text("wrong password")
		}
		write(refusal)
		return errors.New("it gave a wrong password")
	}
	if security == securityPassword || minor == 8 {
		write(message{}.u32(0))
	}
	in.u8() // every viewer shares, whatever it asks
	return in.err
}

func (s *Server) challenge(ctx context.Context, in *wire, write func(message)) bool {
	challenge := make([]byte, challengeSize)
	_, _ = rand.Read(challenge) // never fails
	write(challenge)
	answer := in.fill(make([]byte, challengeSize))
	if in.err != nil {
		return false
	}
	s.guessing.Lock()
	defer s.guessing.Unlock()
	if subtle.ConstantTimeCompare(answer, answerChallenge(challenge, s.Password)) == 1 {
		return true
	}
	_ = pause.For(ctx, guessPenalty) // refused either way
	return false
}
