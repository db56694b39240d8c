package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flynn/noise"
	"github.com/lootrig/lootrig/internal/pause"
)

// Lane is one of the orders in which messages travel. Lanes take turns record
// by record, so a large message holds up only its own lane.
type Lane uint8

// The lanes.
const (
	Control Lane = iota // pings and pongs
	Main
	Bulk // pixels and disk images
	lanes
)

const (
	// MaxMessage bounds an encoded message. It admits a 4K screen of noise.
	MaxMessage = 32 << 20
	// Backlog is how many messages may wait in one place before the link fails.
	Backlog = 1 << 14

	moreFollows = 0x80
	maxFragment = 16 << 10
	// recordOverhead is a record's length, lane byte and authentication tag.
	recordOverhead = 2 + 1 + 16
)

// ErrBacklog means that one end sends faster than the other takes.
var ErrBacklog = errors.New("too many messages are waiting")

// Conn is an authenticated, encrypted link. It ends by itself after Silence.
// One goroutine calls Receive; all else is safe for concurrent use.
type Conn struct {
	stream   io.ReadWriteCloser
	ctx      context.Context
	end      context.CancelCauseFunc
	workers  sync.WaitGroup
	fragment int

	queues [lanes]chan func() *Message
	// turn is held while a record is sealed and written. A channel, unlike a
	// mutex, serves its waiters in order.
	turn chan struct{}
	send *noise.CipherState

	reader   *bufio.Reader
	receive  *noise.CipherState
	record   []byte
	assembly assembly
	began    time.Time
	heard    atomic.Int64
}

func newConn(stream io.ReadWriteCloser, send, receive *noise.CipherState) *Conn {
	c := &Conn{
		stream: stream, fragment: maxFragment, turn: make(chan struct{}, 1), send: send,
		reader: bufio.NewReader(stream), receive: receive, began: time.Now(),
	}
	switch stream := stream.(type) {
	case interface{ PacketSize() int }:
		c.fragment = stream.PacketSize() - recordOverhead
	case *net.TCPConn:
		// What the system has buffered cannot be overtaken by another lane.
		_ = stream.SetWriteBuffer(128 << 10) // only a hint
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	for lane := range lanes {
		c.queues[lane] = make(chan func() *Message, Backlog)
		c.workers.Go(func() { c.end(c.drain(lane)) })
	}
	c.workers.Go(func() {
		if c.AwaitSilence(c.ctx, Silence) {
			c.end(fmt.Errorf("nothing was heard for %v", Silence))
		}
		stream.Close()
	})
	return c
}

// Context ends with the link, and its cause says why.
func (c *Conn) Context() context.Context { return c.ctx }

// Fail ends the link for a reason, unless it has ended already.
func (c *Conn) Fail(reason error) { c.end(reason) }

// Close ends the link, dropping what has not been sent.
func (c *Conn) Close() {
	c.end(net.ErrClosed)
	c.workers.Wait()
}

// Finish sends a last message on the main lane, and then ends the link.
func (c *Conn) Finish(last *Message) {
	c.Send(Main, last)
	c.SendLater(Main, func() *Message {
		// Closing a socket that has unread pings could destroy the message on its way.
		select {
		case <-c.ctx.Done():
		case <-time.After(time.Second):
			c.end(net.ErrClosed)
		}
		return nil
	})
}

// Quiet is how long ago the last record came.
func (c *Conn) Quiet() time.Duration { return time.Since(c.began) - time.Duration(c.heard.Load()) }

// AwaitSilence returns true once nothing has been heard for so long, and false
// when ctx ends.
func (c *Conn) AwaitSilence(ctx context.Context, length time.Duration) bool {
	for pause.For(ctx, length-c.Quiet()) == nil && ctx.Err() == nil {
		if c.Quiet() >= length {
			return true
		}
	}
	return false
}

// Send queues a message, which must not change afterwards. It never blocks.
func (c *Conn) Send(lane Lane, message *Message) {
	c.SendLater(lane, func() *Message { return message })
}

// SendLater queues a message that is built when its turn comes. nil sends nothing.
func (c *Conn) SendLater(lane Lane, build func() *Message) {
	select {
	case c.queues[lane] <- build:
	default:
		c.end(ErrBacklog)
	}
}

func (c *Conn) drain(lane Lane) error {
	for {
		select {
		case <-c.ctx.Done():
			return nil
		case build := <-c.queues[lane]:
			if message := build(); message != nil && c.ctx.Err() == nil {
				if err := c.write(lane, message); err != nil {
					return err
				}
			}
		}
	}
}

func (c *Conn) write(lane Lane, message *Message) error {
	data, err := Encode(message)
	if err != nil {
		return err
	}
	plain := make([]byte, 0, min(len(data), c.fragment)+recordOverhead)
	for len(data) > 0 {
		length, head := len(data), byte(lane)
		if length > c.fragment {
			length, head = c.fragment, head|moreFollows
		}
		plain, data = append(append(plain[:0], head), data[:length]...), data[length:]
		c.turn <- struct{}{}
		sealed, err := c.send.Encrypt(plain[:0], nil, plain)
		if err == nil {
			err = writeRecord(c.stream, sealed)
		}
		<-c.turn
		if err != nil {
			return err
		}
	}
	return nil
}

// Receive returns the next message. After an error the link has ended.
func (c *Conn) Receive() (*Message, error) {
	for {
		message, err := c.readFragment()
		if err != nil {
			c.end(err)
		}
		if c.ctx.Err() != nil {
			return nil, context.Cause(c.ctx)
		}
		if message != nil {
			return message, nil
		}
	}
}

func (c *Conn) readFragment() (message *Message, err error) {
	if c.record, err = readRecord(c.reader, c.record); err != nil {
		return nil, err
	}
	plain, err := c.receive.Decrypt(c.record[:0], nil, c.record)
	if err != nil {
		return nil, errors.New("a record was altered on its way")
	}
	c.heard.Store(int64(time.Since(c.began)))
	return c.assembly.add(plain)
}

// assembly holds the unfinished message of each lane.
type assembly [lanes][]byte

func (a *assembly) add(plain []byte) (*Message, error) {
	if len(plain) == 0 || Lane(plain[0]&^moreFollows) >= lanes {
		return nil, errors.New("a record names no lane")
	}
	data := &a[plain[0]&^moreFollows]
	if len(*data)+len(plain[1:]) > MaxMessage {
		return nil, fmt.Errorf("a message is larger than %d MiB", MaxMessage>>20)
	}
	*data = append(*data, plain[1:]...)
	if plain[0]&moreFollows != 0 {
		return nil, nil
	}
	message, err := Decode(*data)
	if *data = (*data)[:0]; cap(*data) > 1<<20 {
		*data = nil
	}
	return message, err
}
