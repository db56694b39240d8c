// Package telnet is the client of a terminal server's port. It asks for a clean
// line of eight bits (RFC 854, 856, 857 and 858), and refuses every other option.
package telnet

import (
	"bufio"
	"io"
	"sync/atomic"
)

const (
	subnegotiationEnd, subnegotiation = 240, 250
	will, wont, do, dont              = 251, 252, 253, 254
	// iac comes before each command, and stands for itself when it is doubled.
	iac = 255

	binary, echo, suppressGoAhead = 0, 1, 3
)

// agreement is a verb and an option.
type agreement [2]byte

// wanted is all that the client says yes to.
var wanted = []agreement{{will, binary}, {do, binary}, {will, suppressGoAhead}, {do, suppressGoAhead}, {do, echo}}

// Conn carries a machine's bytes. One goroutine may read while another writes.
type Conn struct {
	io.WriteCloser
	in *bufio.Reader
	// said is true of what the client has asked for or agreed to, and false of what it would. A request is answered only if it changes that.
	said        map[agreement]bool
	sendsBinary atomic.Bool
	afterReturn bool
}

// New starts the protocol on a connection, which it closes if that fails.
func New(conn io.ReadWriteCloser) (*Conn, error) {
	c := &Conn{WriteCloser: conn, in: bufio.NewReader(conn), said: map[agreement]bool{}}
	var requests []byte
	for _, request := range wanted {
		c.said[request], requests = true, append(requests, iac, request[0], request[1])
	}
	if _, err := conn.Write(requests); err != nil {
		conn.Close()
		return nil, err
	}
	return c, nil
}

// Read may return no bytes, after a command.
func (c *Conn) Read(p []byte) (count int, err error) {
	for more := len(p) > 0; more; more = count < len(p) && c.in.Buffered() > 0 {
		b, err := c.in.ReadByte()
		if err != nil {
			return count, err
		}
		if b == iac {
			if b, err = c.command(); err != nil {
				return count, err
			}
			if b != iac {
				continue
			}
		}
		// A carriage return by itself is sent with a zero behind it.
		if b != 0 || !c.afterReturn {
			p[count] = b
			count++
		}
		c.afterReturn = b == '\r'
	}
	return count, nil
}

// command reads what follows iac, and returns its first byte.
func (c *Conn) command() (verb byte, err error) {
	switch verb, err = c.in.ReadByte(); verb {
	case will, wont, do, dont:
		option, err := c.in.ReadByte()
		if err != nil {
			return verb, err
		}
		return verb, c.negotiate(verb, option)
	case subnegotiation:
		for b := byte(0); err == nil; {
			if b, err = c.in.ReadByte(); b != iac {
				continue
			}
			if b, err = c.in.ReadByte(); b == subnegotiationEnd {
				break
			}
		}
	}
	return verb, err
}

func (c *Conn) negotiate(verb, option byte) error {
	yes, no := byte(do), byte(dont)
	if verb == do || verb == dont {
		yes, no = will, wont
	}
	subject, asked := agreement{yes, option}, verb == will || verb == do
	if subject == (agreement{will, binary}) {
		c.sendsBinary.Store(asked)
	}
	said, acceptable := c.said[subject]
	if said == asked {
		return nil
	}
	answer := no
	if acceptable {
		c.said[subject] = asked
	}
	if acceptable && asked {
		answer = yes
	}
	_, err := c.WriteCloser.Write([]byte{iac, answer, option})
	return err
}

func (c *Conn) Write(p []byte) (int, error) {
	var escaped []byte
	for _, b := range p {
		switch escaped = append(escaped, b); {
		case b == iac:
			escaped = append(escaped, iac)
		case b == '\r' && !c.sendsBinary.Load():
			escaped = append(escaped, 0)
		}
	}
	if _, err := c.WriteCloser.Write(escaped); err != nil {
		return 0, err
	}
	return len(p), nil
}
