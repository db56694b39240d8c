// Package replay lets a trace stand in for the machines that it recorded.
//
// The film runs at its recorded pace up to the next recorded act, and waits there
// until the script does the same. Any other key or click fails the test, since
// the recording cannot know what the machine would have done.
package replay

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/trace"
)

// reach is how far from the recorded click a script may click, as a pattern
// that was cut again has another middle: 2.5% of the screen.
const reach = hid.AbsoluteRange / 40

// secret names the gate of a secret, whose keys the trace does not hold.
const secret = "a secret"

// gate is a recorded act at which the film waits.
type gate struct {
	trace.Act
	at time.Duration
}

// deck plays the nodes of one log on one clock, so that what one machine did to
// another still comes after its cause.
type deck struct {
	mu       sync.Mutex
	machines []*Machine
	// The film stood at filmTime at the moment resumed; that is zero until it starts.
	filmTime time.Duration
	resumed  time.Time
}

// join adds a machine, unless the deck has started or already plays its node.
func (d *deck) join(m *Machine) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.resumed.IsZero() || slices.ContainsFunc(d.machines, func(other *Machine) bool { return other.node == m.node }) {
		return false
	}
	m.deck, d.machines = d, append(d.machines, m)
	return true
}

// remove stops the other nodes' films from waiting for m's acts.
func (d *deck) remove(m *Machine) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.machines = slices.DeleteFunc(d.machines, func(other *Machine) bool { return other == m })
	for _, other := range d.machines {
		other.rouse()
	}
}

func gateName(entry trace.Entry) string {
	switch entry.Kind {
	case trace.KindSecret:
		return secret
	case trace.KindPower:
		return "power " + entry.Text
	}
	return entry.Text
}

// position is where the film stands now, and how far it may run. The deck is locked.
func (d *deck) position() (position, limit time.Duration) {
	limit = math.MaxInt64
	for _, m := range d.machines {
		if len(m.gates) > 0 {
			limit = min(limit, max(m.gates[0].at-1, d.filmTime))
		}
	}
	d.resumed = cmp.Or(d.resumed, time.Now())
	return min(d.filmTime+time.Since(d.resumed), limit), limit
}

// moment is when a time of the film is due. The deck is locked.
func (d *deck) moment(at time.Duration) time.Time {
	if at < d.filmTime {
		// From before the act that moved the film on, so it must not look like that act's result.
		return d.resumed.Add(-time.Millisecond)
	}
	return d.resumed.Add(at - d.filmTime)
}

// pass lets the film go on if act is what m's recording has next. The deck is locked.
func (d *deck) pass(m *Machine, act trace.Act) error {
	// The pointer may take another way to the same click.
	next := slices.IndexFunc(m.gates, func(g gate) bool { return g.Name != trace.Move || act.Name == trace.Move })
	switch {
	case next >= 0 && m.gates[next].Name == act.Name && (act.Name == trace.Move || near(m.gates[next].Position, act.Position)):
	case act.Name == trace.Move:
		return nil
	case next < 0:
		return status.Failed.Errorf("the script does %s, after the end of the recording", describe(act))
	default:
		return status.Failed.Errorf("the script does %s, but the recording has %s next, at %v", describe(act), describe(m.gates[next].Act), trace.Brief(m.gates[next].at))
	}
	position, _ := d.position()
	at := m.gates[next].at
	m.gates = m.gates[next+1:]
	_, limit := d.position()
	d.filmTime, d.resumed = max(position, min(at, limit)), time.Now()
	for _, each := range d.machines {
		each.rouse()
	}
	return nil
}

func near(a, b image.Point) bool { return a.Sub(b).In(image.Rect(-reach, -reach, reach, reach)) }

func describe(act trace.Act) string {
	if act.Position == (image.Point{}) {
		return act.Name
	}
	return fmt.Sprintf("%s %d%% across and %d%% down", act.Name, hid.ToPixel(int16(act.Position.X), 100), hid.ToPixel(int16(act.Position.Y), 100))
}
