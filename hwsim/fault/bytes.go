package fault

import (
	"bytes"
	"math"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
)

// Noise loses and corrupts the bytes of one direction of a link. Which bytes
// depends only on the seed and their place in the stream.
type Noise struct {
	random      *rand.Rand
	lost, total float64
	// clean counts the bytes before the next fault.
	clean int64
}

// Noise returns the noise of one direction, which use names.
func (p Plan) Noise(use string) *Noise {
	n := &Noise{random: p.Random(use), lost: p.LostBytes, total: min(p.LostBytes+p.CorruptBytes, 1)}
	n.draw()
	return n
}

func (n *Noise) draw() {
	n.clean = math.MaxInt64
	if n.total > 0 {
		n.clean = int64(min(n.random.ExpFloat64()/-math.Log1p(-n.total), 1<<62))
	}
}

// Apply returns data as it arrives, leaving data itself alone.
func (n *Noise) Apply(data []byte) []byte {
	if n.clean >= int64(len(data)) {
		n.clean -= int64(len(data))
		return data
	}
	var arrived []byte
	for n.clean < int64(len(data)) {
		arrived = append(arrived, data[:n.clean]...)
		if n.random.Float64()*n.total >= n.lost {
			arrived = append(arrived, data[n.clean]^1<<n.random.IntN(8))
		}
		data = data[n.clean+1:]
		n.draw()
	}
	n.clean -= int64(len(data))
	return append(arrived, data...)
}

// Link puts the plan's stalls, unplugging and noise on connections.
type Link struct {
	plan          Plan
	stall, unplug Schedule
	connections   atomic.Uint64
}

// Link starts the outages of a link, which all its connections share.
func (p Plan) Link() *Link {
	return &Link{plan: p, stall: p.Schedule("stall", p.Stall), unplug: p.Schedule("unplug", p.Unplug)}
}

// Conn wraps one end of a connection, with faults in both directions.
func (l *Link) Conn(inner net.Conn) net.Conn {
	plan := l.plan
	plan.Seed += l.connections.Add(1) << 32
	c := &conn{Conn: inner, stall: l.stall, in: plan.Noise("in"), out: plan.Noise("out"), closed: make(chan struct{})}
	go l.unplug.Follow(c.closed, func(bool) { c.Close() })
	return c
}

// Listener wraps each connection that inner accepts.
func (l *Link) Listener(inner net.Listener) net.Listener { return listener{inner, l} }

type listener struct {
	net.Listener
	link *Link
}

func (l listener) Accept() (net.Conn, error) {
	inner, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return l.link.Conn(inner), nil
}

type conn struct {
	net.Conn
	stall   Schedule
	in, out *Noise
	writing sync.Mutex
	closing sync.Once
	closed  chan struct{}
}

func (c *conn) Read(p []byte) (int, error) {
	for {
		n, err := c.Conn.Read(p)
		if n > 0 && !c.stall.Wait(c.closed) {
			return 0, net.ErrClosed
		}
		if kept := copy(p, c.in.Apply(p[:n])); kept > 0 || n == 0 || err != nil {
			return kept, err
		}
	}
}

func (c *conn) Write(p []byte) (int, error) {
	if !c.stall.Wait(c.closed) {
		return 0, net.ErrClosed
	}
	c.writing.Lock()
	arrived := c.out.Apply(p)
	c.writing.Unlock()
	if _, err := c.Conn.Write(arrived); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (c *conn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return c.Conn.Close()
}

// Packets wraps a UDP socket. It loses the packets of an outage, and those that noise spoils.
func (l *Link) Packets(inner net.PacketConn) net.PacketConn {
	plan := l.plan
	plan.Seed += l.connections.Add(1) << 32
	return &packets{PacketConn: inner, link: l, noise: plan.Noise("out")}
}

type packets struct {
	net.PacketConn
	link    *Link
	writing sync.Mutex
	noise   *Noise
}

func (p *packets) down() bool { return p.link.stall.Active() || p.link.unplug.Active() }

func (p *packets) ReadFrom(packet []byte) (int, net.Addr, error) {
	for {
		if n, from, err := p.PacketConn.ReadFrom(packet); err != nil || !p.down() {
			return n, from, err
		}
	}
}

func (p *packets) WriteTo(packet []byte, to net.Addr) (int, error) {
	p.writing.Lock()
	whole := bytes.Equal(p.noise.Apply(packet), packet)
	p.writing.Unlock()
	if !whole || p.down() {
		return len(packet), nil
	}
	return p.PacketConn.WriteTo(packet, to)
}

// Fast is the plan for a video or network link. It carries a thousand times the
// bytes of a serial line, so at the same share nothing would arrive whole.
func (p Plan) Fast() Plan {
	p.LostBytes /= 1000
	p.CorruptBytes /= 1000
	return p
}
