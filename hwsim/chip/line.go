package chip

import (
	"bytes"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/lootrig/lootrig/hid/ch9329"
)

// Line is the host's end of the serial line, in memory.
type Line struct {
	chip     *Chip
	incoming chan []byte
	unread   []byte
	closing  sync.Once
	closed   chan struct{}
	rts      atomic.Bool
}

// Dial is a ch9329.Config.Dial. It takes the line from whoever had it.
func (c *Chip) Dial() (ch9329.Line, error) {
	if c.unplug.Active() {
		return nil, fs.ErrNotExist
	}
	line := &Line{chip: c, incoming: make(chan []byte, 256), closed: make(chan struct{})}
	line.rts.Store(true) // as opening a port does
	if old := c.line.Swap(line); old != nil {
		old.Close()
	}
	return line, nil
}

func (c *Chip) plugging(out bool) {
	if out {
		c.hangUp()
	}
}

func (c *Chip) hangUp() {
	if line := c.line.Load(); line != nil {
		c.flushes.Add(1)
		line.Close()
	}
}

func (l *Line) receive(data []byte) {
	select {
	case l.incoming <- data:
	default: // an overrun
	}
}

func (l *Line) Read(p []byte) (int, error) {
	for len(l.unread) == 0 {
		select {
		case l.unread = <-l.incoming:
		case <-l.closed:
			return 0, io.ErrClosedPipe
		}
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

func (l *Line) Write(p []byte) (int, error) {
	select {
	case <-l.closed:
		return 0, io.ErrClosedPipe
	default:
	}
	select {
	case l.chip.outgoing <- written{bytes.Clone(p), l.chip.flushes.Load()}:
	default: // an overrun
	}
	return len(p), nil
}

// ResetOutputBuffer drops what a stall still holds back.
func (l *Line) ResetOutputBuffer() error {
	l.chip.flushes.Add(1)
	return nil
}

// SetRTS sets the wire that Chip.RTS reads.
func (l *Line) SetRTS(asserted bool) error {
	l.rts.Store(asserted)
	return nil
}

// SetDTR does nothing, as that wire is not connected.
func (*Line) SetDTR(bool) error { return nil }

// Close leaves what was written to go out, as a serial port does.
func (l *Line) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}
