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

// Deck plays the nodes of one log on one clock, so that what one machine did to
// another still comes after its cause.
type Deck struct {
	log *trace.Log

	mu       sync.Mutex
	machines []*Machine
	// The film stood at filmTime at the moment resumed; that is zero until it starts.
	filmTime time.Duration
	resumed  time.Time
}

// NewDeck stands at the start of the log's first test.
func NewDeck(log *trace.Log) *Deck {
	d := &Deck{log: log}
	if len(log.Tests) > 0 {
		d.filmTime = log.Tests[0].Start
	}
	return d
}

// Machine returns a recorded node, or nil if the deck has started or already plays that node.
func (d *Deck) Machine(node string) *Machine {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.resumed.IsZero() || slices.ContainsFunc(d.machines, func(m *Machine) bool { return m.node == node }) {
		return nil
	}
	m := &Machine{deck: d, node: node, wake: make(chan struct{}, 1)}
	m.unreadable = d.log.Each(func(_ *trace.Test, entry trace.Entry) {
		if entry.Node == node {
			m.gates = append(m.gates, gate{trace.Act{Name: gateName(entry), Position: entry.Point}, entry.At})
		}
	}, trace.Acts...)
	slices.SortStableFunc(m.gates, func(a, b gate) int { return cmp.Compare(a.at, b.at) })
	d.machines = append(d.machines, m)
	return m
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
func (d *Deck) position() (position, limit time.Duration) {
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
func (d *Deck) moment(at time.Duration) time.Time {
	if at < d.filmTime {
		// From before the act that moved the film on, so it must not look like that act's result.
		return d.resumed.Add(-time.Millisecond)
	}
	return d.resumed.Add(at - d.filmTime)
}

// pass lets the film go on if act is what m's recording has next. The deck is locked.
func (d *Deck) pass(m *Machine, act trace.Act) error {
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
		each.Refresh()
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
