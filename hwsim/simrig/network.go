package simrig

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"time"

	"github.com/lootrig/lootrig/hwsim/fault"
)

// network is a listener in memory, which a synctest bubble can wait on.
type network struct {
	link     *fault.Link
	accepted chan net.Conn
	// open ends at Close, and all connections with it.
	open  context.Context
	close context.CancelFunc
}

func newNetwork(faults fault.Plan) *network {
	n := &network{link: reliable(faults).Link(), accepted: make(chan net.Conn)}
	n.open, n.close = context.WithCancel(context.Background())
	return n
}

func (n *network) client() *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: n.dial, DisableKeepAlives: true}}
}

// pipe keeps each Write apart from the next, so it also carries messages.
func (n *network) pipe() (client, server *buffered) {
	near, far := net.Pipe()
	return buffer(n.open, near), buffer(n.open, n.link.Conn(far))
}

func (n *network) dial(context.Context, string, string) (net.Conn, error) {
	client, server := n.pipe()
	select {
	case n.accepted <- server:
		return client, nil
	case <-n.open.Done():
		return nil, net.ErrClosed
	}
}

func (n *network) Accept() (net.Conn, error) {
	select {
	case conn := <-n.accepted:
		return conn, nil
	case <-n.open.Done():
		return nil, net.ErrClosed
	}
}

func (n *network) Close() error {
	n.close()
	return nil
}

func (n *network) Addr() net.Addr { return &net.UnixAddr{Name: "memory", Net: "pipe"} }

// buffered gives a pipe the send buffer that a socket has.
type buffered struct {
	net.Conn
	queue  chan []byte
	closed context.Context
	close  context.CancelFunc
}

func buffer(ctx context.Context, pipe net.Conn) *buffered {
	b := &buffered{Conn: pipe, queue: make(chan []byte, 64)}
	b.closed, b.close = context.WithCancel(ctx)
	go func() {
		defer context.AfterFunc(ctx, func() { pipe.Close() })()
		defer pipe.Close()
		defer b.close()
		for b.closed.Err() == nil || len(b.queue) > 0 {
			select {
			case data := <-b.queue:
				if _, err := pipe.Write(data); err != nil {
					return
				}
			case <-b.closed.Done():
			}
		}
	}()
	return b
}

func (b *buffered) Write(p []byte) (int, error) {
	if b.closed.Err() == nil {
		select {
		case b.queue <- bytes.Clone(p):
			return len(p), nil
		case <-b.closed.Done():
		}
	}
	return 0, net.ErrClosed
}

// lossy drops what does not fit in the buffer, as UDP does.
type lossy struct{ *buffered }

func (l lossy) Write(p []byte) (int, error) {
	select {
	case l.queue <- bytes.Clone(p):
	default:
	}
	return len(p), nil
}

// Close ends reading at once, and leaves what was written a moment to go out.
func (b *buffered) Close() error {
	const linger = time.Second
	b.close()
	_, _ = b.SetReadDeadline(time.Now()), b.SetWriteDeadline(time.Now().Add(linger)) // they fail once the other end has closed
	return nil
}
