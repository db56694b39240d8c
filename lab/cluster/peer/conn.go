// Package peer connects the hosts of a lab through their NATS server, so that
// they need no ports or certificates for each other. Nothing that it carries is stored.
package peer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	chunk = 256 << 10
	// A connection ends when a chunk or a probe is not acknowledged in time.
	ackWait    = 20 * time.Second
	probeEvery = 5 * time.Second

	numberHeader = "N"
	closeHeader  = "Close"
)

// ErrUnreachable means that a host does not answer.
var ErrUnreachable = errors.New("the host does not answer")

func dialSubject(host, service string) string { return "loot.dial." + host + "." + service }

// Dial opens a byte stream to a service of another host.
func Dial(ctx context.Context, nc *nats.Conn, host, service string) (net.Conn, error) {
	base := "loot.link." + nc.NewInbox()
	conn, pump, err := attach(nc, base+".a", base+".b")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, ackWait)
	defer cancel()
	_, err = nc.RequestWithContext(ctx, dialSubject(host, service), []byte(base))
	go pump()
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return conn, nil
}

// Listen accepts the streams that other hosts open to one of this host's services.
func Listen(nc *nats.Conn, host, service string) (net.Listener, error) {
	l := &listener{nc: nc}
	l.open, l.shut = context.WithCancel(context.Background())
	var err error
	l.dials, err = nc.SubscribeSync(dialSubject(host, service))
	return l, err
}

type listener struct {
	nc    *nats.Conn
	dials *nats.Subscription
	open  context.Context
	shut  context.CancelFunc
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		dial, err := l.dials.NextMsgWithContext(l.open)
		if errors.Is(err, nats.ErrSlowConsumer) {
			continue
		}
		if err != nil {
			return nil, net.ErrClosed
		}
		conn, pump, err := attach(l.nc, string(dial.Data)+".b", string(dial.Data)+".a")
		if err != nil {
			continue
		}
		go pump()
		if dial.Respond(nil) == nil {
			return conn, nil
		}
		conn.Close()
	}
}

func (l *listener) Close() error {
	l.shut()
	return l.dials.Unsubscribe()
}

func (l *listener) Addr() net.Addr { return &net.UnixAddr{Net: "nats", Name: l.dials.Subject} }

// attach joins one end of a pipe to two subjects. NATS may drop a message, so
// each chunk is acknowledged before the next is sent, and none is sent twice.
// That also makes a slow reader slow the writer down, as TCP would.
func attach(nc *nats.Conn, in, out string) (conn net.Conn, pump func(), err error) {
	conn, inner := net.Pipe()
	received := 0
	incoming, err := nc.Subscribe(in, func(message *nats.Msg) {
		received++
		if message.Header.Get(closeHeader) != "" || message.Header.Get(numberHeader) != strconv.Itoa(received) {
			inner.Close()
			return
		}
		if len(message.Data) > 0 {
			if _, err := inner.Write(message.Data); err != nil {
				return
			}
		}
		_ = message.Respond(nil) // without it, the sender gives up
	})
	if err != nil {
		return nil, nil, err
	}
	return conn, func() {
		defer inner.Close()
		send(nc, out, inner)
		_ = nc.PublishMsg(&nats.Msg{Subject: out, Header: nats.Header{closeHeader: {"1"}}}) // or the next probe tells
		_ = incoming.Unsubscribe()
	}, nil
}

func send(nc *nats.Conn, subject string, from net.Conn) {
	buffer := make([]byte, min(chunk, nc.MaxPayload()/2))
	for number := 1; ; number++ {
		_ = from.SetReadDeadline(time.Now().Add(probeEvery)) // fails only on a closed pipe, as Read will
		n, err := from.Read(buffer)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
			return
		}
		message := &nats.Msg{Subject: subject, Header: nats.Header{numberHeader: {strconv.Itoa(number)}}, Data: buffer[:n]}
		if _, err := nc.RequestMsg(message, ackWait); err != nil {
			return
		}
	}
}
