package ipc

import (
	"context"
	"time"
)

// Stamp is a time that both processes understand, and that no setting of the wall clock moves. Zero is the zero time.
type Stamp time.Duration

// Stamp converts a time of this process.
func (p *Peer) Stamp(t time.Time) Stamp {
	if t.IsZero() {
		return 0
	}
	return Stamp(t.Sub(p.origin))
}

// Time is the inverse of Stamp.
func (p *Peer) Time(s Stamp) time.Time {
	if s == 0 {
		return time.Time{}
	}
	return p.origin.Add(time.Duration(s))
}

type reading struct {
	Wall  time.Time
	Stamp Stamp
}

const clock Method[None, reading] = "clock"

func (p *Peer) readClock(context.Context, None) (reading, error) {
	now := time.Now()
	return reading{now, p.Stamp(now)}, nil
}

// AdoptClock makes this end's stamps agree with the other's. One end calls it, before any stamp is sent.
// The wall clock, which both share, gives the offset. The round trip bounds it, in case that clock has just been set.
func (p *Peer) AdoptClock(ctx context.Context) error {
	asked := time.Now()
	read, err := clock.Call(ctx, p, None{})
	answered := time.Now()
	ago := min(max(answered.Sub(read.Wall), 0), answered.Sub(asked))
	p.origin = answered.Add(-ago - time.Duration(read.Stamp))
	return err
}
