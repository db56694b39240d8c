package ch9329

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
)

const (
	// overdue is when an answer should have come, beyond its time on the wire.
	// It leaves time for three more releases before the quickest auto-repeat.
	overdue = 40 * time.Millisecond
	// silence is when none will. The data sheet allows the chip 500 ms.
	silence = time.Second
)

// ErrSilent means that the port is open but the chip does not answer.
var ErrSilent = errors.New("the chip does not answer")

// Line is a serial port. Close ends a blocked Read.
type Line interface {
	io.ReadWriteCloser
	// ResetOutputBuffer drops what was written but has not gone out.
	ResetOutputBuffer() error
	SetRTS(asserted bool) error
	SetDTR(asserted bool) error
}

// Serial returns a Config.Dial for one of the host's serial ports.
func Serial(path string, baud int) func() (Line, error) {
	return func() (Line, error) {
		port, err := dial.Serial(path, baud)
		if errors.Is(err, fs.ErrNotExist) && runtime.GOOS == "linux" {
			err = fmt.Errorf("%w; if the cable is plugged in, brltty may have taken its CH340 for a braille display", err)
		}
		return port, err
	}
}

// Probe asks for a chip's state, and sends nothing else.
func Probe(config Config) (Info, error) {
	line, err := config.Dial()
	if err != nil {
		return Info{}, err
	}
	s := newSession(line, config.Baud)
	defer s.close()
	return s.probe()
}

// session is an open line. The chip answers in order, but an answer does not
// say which of two like commands it is for.
type session struct {
	line    Line
	baud    int
	replies chan packet
	lost    error // set before replies is closed
	// strays is set while answers to repeated commands may still come. The
	// answer to a probe comes after them.
	strays bool
}

func newSession(line Line, baud int) *session {
	// Opening a port asserts both. The chip needs neither, and an Openterface goes back to its factory settings
	// after 4 s of RTS. A pseudo-terminal has no such wires, and refuses.
	_, _ = line.SetRTS(false), line.SetDTR(false)
	s := &session{line: line, baud: baud, replies: make(chan packet, 64)}
	go s.read()
	return s
}

func (s *session) read() {
	defer close(s.replies)
	var pending []byte
	chunk := make([]byte, 256)
	for {
		n, err := s.line.Read(chunk)
		if err != nil {
			s.lost = fmt.Errorf("the serial port is lost: %w", err)
			return
		}
		pending = append(pending, chunk[:n]...)
		for found := true; found; {
			var reply packet
			if reply, pending, found = cutPacket(pending); found {
				select {
				case s.replies <- reply:
				default: // nobody asked for so many
				}
			}
		}
	}
}

// close makes sure that nothing goes out later.
func (s *session) close() {
	_ = s.line.ResetOutputBuffer() // fails only on a port that is gone
	s.line.Close()
	for range s.replies { // waits for the reader to end
	}
}

// wire is how long a packet with so much data takes at 8N1.
func wire(data, baud int) time.Duration {
	return time.Duration(headerSize+data+1) * 10 * time.Second / time.Duration(baud)
}

// exchange writes first, and again whenever an answer is overdue or a refusal, until done
// is content with a reply. Each packet is one write: a gap of 3 ms would end it.
func (s *session) exchange(first, again []byte, done func(reply packet, written int) (bool, error)) error {
	for len(s.replies) > 0 {
		<-s.replies
	}
	deadline := time.After(silence + 2*wire(infoSize, s.baud))
	patience := overdue + 2*wire(infoSize, s.baud)
	nudge := time.NewTicker(patience)
	defer nudge.Stop()
	for written, next := 0, first; ; {
		if next != nil {
			if _, err := s.line.Write(next); err != nil {
				return fmt.Errorf("the serial port is lost: %w", err)
			}
			written, next = written+1, nil
		}
		select {
		case reply, open := <-s.replies:
			if !open {
				return s.lost
			}
			if finished, err := done(reply, written); finished || err != nil {
				return err
			}
			// Answers that are still coming after a stall need no more packets behind them.
			if nudge.Reset(patience); reply.refused() {
				next = again
			}
		case <-nudge.C:
			next = again
		case <-deadline:
			return ErrSilent
		}
	}
}

// Info is the chip's state.
type Info struct {
	// Version is 0x30 for V1.0.
	Version byte
	// Online means that the machine has enumerated the chip.
	Online bool
	LEDs   hid.LEDs
}

func (s *session) probe() (info Info, err error) {
	request := packet{command: commandInfo}.bytes()
	err = s.exchange(request, request, func(reply packet, _ int) (bool, error) {
		if reply.command != commandInfo|replyGood || len(reply.data) != infoSize {
			return false, nil
		}
		s.strays = false
		info = Info{reply.data[0], reply.data[1] != 0, hid.LEDs(reply.data[2])}
		return true, nil
	})
	return info, err
}

// reset restarts the chip. One that needs it may not answer, so it is only given the time to.
func (s *session) reset() {
	if _, err := s.line.Write(packet{command: commandReset}.bytes()); err == nil {
		time.Sleep(overdue + 2*wire(1, s.baud))
	}
	s.strays = true
}

// deliver sends a report once, and returns when it reached the chip. While the
// answer is overdue it sends release, if there is one, so that a key cannot
// repeat. The report then counts only if every packet is answered, unless it is
// that release itself.
func (s *session) deliver(report hid.Report, release *hid.Report) (delivered time.Time, err error) {
	request := encode(report)
	var again []byte
	if release != nil {
		again = encode(*release).bytes()
	}
	repeatable, answers := bytes.Equal(request.bytes(), again), 0
	err = s.exchange(request.bytes(), again, func(reply packet, written int) (bool, error) {
		if len(reply.data) != 1 || reply.command != request.command|replyGood && !reply.refused() {
			return false, nil
		}
		if status := refusal(reply.data[0]); status != 0 || reply.refused() {
			s.strays = true
			if repeatable && status != notExecuted {
				return false, nil
			}
			return false, status
		}
		if answers++; answers == 1 {
			delivered = time.Now().Add(-wire(1, s.baud))
		}
		s.strays = s.strays || answers < written
		return repeatable || answers == written, nil
	})
	return delivered, err
}
