// Package ipc lets two processes of the same program call one another over a pair of pipes.
//
// Either end may call. Each call is served on a goroutine of its own, and can be cancelled.
// Notices have no reply, and are served in order before any later message.
package ipc

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

// ErrClosed is the error of every call once the other process has gone.
var ErrClosed = status.Broken.Errorf("the other process has gone")

type kind int

const (
	request kind = iota
	reply
	cancellation
)

// header starts a message. A request, or a reply, goes on with its value and that value's Bulk.
type header struct {
	Kind kind
	// ID is zero for a notice.
	ID       uint64
	Name     string
	Deadline Stamp
	Err      *Error
}

// Bulk is embedded in a value to carry many bytes without encoding them. In a request, they are valid only until its handler returns.
type Bulk struct {
	// Size is all of it that is encoded.
	Size  int
	bytes []byte
}

// BulkOf does not copy the bytes.
func BulkOf(bytes []byte) Bulk { return Bulk{len(bytes), bytes} }

// Bytes returns them.
func (b Bulk) Bytes() []byte { return b.bytes }

func (b *Bulk) bulk() *Bulk { return b }

type bulky interface{ bulk() *Bulk }

// Peer is one end. It is safe for concurrent use.
type Peer struct {
	life    context.Context
	end     context.CancelCauseFunc
	origin  time.Time
	running sync.WaitGroup

	in      *bufio.Reader
	decoder *gob.Decoder
	buffers sync.Pool

	sending sync.Mutex
	out     *bufio.Writer
	encoder *gob.Encoder

	mu       sync.Mutex
	lastID   uint64
	handlers map[string]handler
	pending  map[uint64]*call
	serving  map[uint64]context.CancelCauseFunc
}

// handler returns the place for a request's value, and the function that answers it.
type handler func() (value any, answer func(context.Context) (any, error))

type call struct {
	result any
	done   chan error
}

// New makes a peer, which reads nothing before Listen. ctx supplies only values, such as the logger.
func New(ctx context.Context, in io.Reader, out io.Writer) *Peer {
	p := &Peer{
		origin: time.Now(), in: bufio.NewReaderSize(in, 64<<10), out: bufio.NewWriterSize(out, 64<<10),
		handlers: map[string]handler{}, pending: map[uint64]*call{}, serving: map[uint64]context.CancelCauseFunc{},
	}
	p.decoder, p.encoder = gob.NewDecoder(p.in), gob.NewEncoder(p.out)
	p.life, p.end = context.WithCancelCause(context.WithoutCancel(ctx))
	clock.Handle(p, p.readClock)
	return p
}

// Listen starts to take messages, until the input ends.
func (p *Peer) Listen() {
	p.running.Go(func() {
		for p.life.Err() == nil {
			if err := p.receive(); err != nil {
				p.close(err)
			}
		}
	})
}

func (p *Peer) close(err error) {
	if errors.Is(err, io.EOF) {
		p.end(ErrClosed)
	} else {
		p.end(fmt.Errorf("%w: %w", ErrClosed, err))
	}
}

// Life ends when the other process has gone, and with it the contexts of the handlers.
func (p *Peer) Life() context.Context { return p.life }

// Wait returns once the input has ended and every handler has returned.
func (p *Peer) Wait() { p.running.Wait() }

func (p *Peer) send(head header, value any) {
	var bulk []byte
	if b, ok := value.(bulky); ok {
		bulk = b.bulk().bytes
	}
	p.sending.Lock()
	defer p.sending.Unlock()
	err := p.encoder.Encode(head)
	if err == nil && value != nil {
		err = p.encoder.Encode(value)
	}
	if err == nil {
		_, _ = p.out.Write(bulk) // Flush reports it
		err = p.out.Flush()
	}
	if err != nil {
		p.close(err)
	}
}

func (p *Peer) receive() error {
	var head header
	if err := p.decoder.Decode(&head); err != nil {
		return err
	}
	p.mu.Lock()
	handle, waiting, cancel := p.handlers[head.Name], p.pending[head.ID], p.serving[head.ID]
	p.mu.Unlock()
	switch {
	case head.Kind == request && handle != nil:
		return p.serve(head, handle)
	case head.Kind == reply && waiting != nil:
		err := p.read(waiting.result, new([]byte))
		if err == nil {
			waiting.done <- head.Err.Err()
		}
		return err
	case head.Kind == cancellation:
		if cancel != nil {
			cancel(head.Err.Err())
		}
		return nil
	}
	return fmt.Errorf("nothing takes the message %+v", head)
}

// read decodes a value, and puts its Bulk in a buffer, which it may enlarge.
func (p *Peer) read(value any, buffer *[]byte) error {
	err := p.decoder.Decode(value)
	if b, ok := value.(bulky); ok && err == nil {
		bulk := b.bulk()
		*buffer = slices.Grow((*buffer)[:0], bulk.Size)
		bulk.bytes = (*buffer)[:bulk.Size]
		_, err = io.ReadFull(p.in, bulk.bytes)
	}
	return err
}

func (p *Peer) serve(head header, handle handler) error {
	buffer, _ := p.buffers.Get().(*[]byte)
	if buffer == nil {
		buffer = new([]byte)
	}
	value, answer := handle()
	if err := p.read(value, buffer); err != nil {
		return err
	}
	if head.ID == 0 {
		_, _ = answer(p.life) // a notice has no reply
		p.buffers.Put(buffer)
		return nil
	}
	ctx, cancel := context.WithCancelCause(p.life)
	p.locked(func() { p.serving[head.ID] = cancel })
	p.running.Go(func() {
		defer cancel(nil)
		if head.Deadline != 0 {
			limited, stop := context.WithDeadline(ctx, p.Time(head.Deadline))
			defer stop()
			ctx = limited
		}
		result, err := answer(ctx)
		p.locked(func() { delete(p.serving, head.ID) })
		p.send(header{Kind: reply, ID: head.ID, Err: Pack(err)}, result)
		p.buffers.Put(buffer)
	})
	return nil
}

func (p *Peer) call(ctx context.Context, name string, value, result any) error {
	head, waiting := header{Name: name}, &call{result, make(chan error, 1)}
	if deadline, has := ctx.Deadline(); has {
		head.Deadline = p.Stamp(deadline)
	}
	p.locked(func() {
		p.lastID++
		head.ID, p.pending[p.lastID] = p.lastID, waiting
	})
	defer p.locked(func() { delete(p.pending, head.ID) })
	p.send(head, value)
	defer context.AfterFunc(ctx, func() { p.send(header{Kind: cancellation, ID: head.ID, Err: Pack(context.Cause(ctx))}, nil) })()
	select {
	case err := <-waiting.done:
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	case <-p.life.Done():
		return context.Cause(p.life)
	}
}

func (p *Peer) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}
