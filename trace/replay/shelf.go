package replay

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/trace"
)

// Shelf keeps each trace open for as long as any machine plays it. The zero value is ready.
type Shelf struct {
	mu   sync.Mutex
	open map[choice]*recording
}

type choice struct{ path, test string }

// recording is what all the players of a trace share.
type recording struct {
	log   *trace.Log
	start time.Duration
	gates map[string][]gate
	films *trace.Films
	users int
	// deck is the latest. The nodes of one script are opened together, and so share it.
	deck *deck
}

// Machine plays a trace from the first test whose name contains test. It plays the recorded
// node that is named or, if that is "", the one called like the asking node, or the only one.
func (s *Shelf) Machine(path, test, named, asking string) (*Machine, error) {
	chosen := choice{path, test}
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.take(chosen)
	if err != nil {
		return nil, err
	}
	if named == "" && slices.Contains(r.log.Nodes, asking) {
		named = asking
	}
	node, err := r.log.Node(named)
	if err != nil {
		s.giveBack(chosen)
		return nil, fmt.Errorf("%w with ?node=NAME", err)
	}
	m := &Machine{node: node, film: r.films.Open(node), gates: r.gates[node], wake: make(chan struct{}, 1)}
	m.first, _ = m.film.Next()
	m.giveBack = sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.giveBack(chosen)
	})
	for r.deck == nil || !r.deck.join(m) {
		r.deck = &deck{filmTime: r.start}
	}
	return m, nil
}

func (s *Shelf) take(chosen choice) (*recording, error) {
	if s.open[chosen] == nil {
		r, err := load(chosen)
		if err != nil {
			return nil, err
		}
		if s.open == nil {
			s.open = map[choice]*recording{}
		}
		s.open[chosen] = r
	}
	s.open[chosen].users++
	return s.open[chosen], nil
}

func (s *Shelf) giveBack(chosen choice) {
	r := s.open[chosen]
	if r.users--; r.users == 0 {
		r.films.Close()
		delete(s.open, chosen)
	}
}

func load(chosen choice) (*recording, error) {
	log, err := trace.Load(chosen.path)
	if err != nil {
		return nil, err
	}
	named, err := log.Only(chosen.test)
	if err != nil {
		return nil, err
	}
	r := &recording{log: log, gates: map[string][]gate{}}
	if len(named.Tests) > 0 {
		r.start = named.Tests[0].Start
	}
	// Later tests keep their gates, or what their acts did would pass for the script's doing.
	if err := log.Each(func(_ *trace.Test, entry trace.Entry) {
		if entry.At >= r.start {
			r.gates[entry.Node] = append(r.gates[entry.Node], gate{trace.Act{Name: gateName(entry), Position: entry.Point}, entry.At})
		}
	}, trace.Acts...); err != nil {
		return nil, err
	}
	for _, gates := range r.gates {
		slices.SortStableFunc(gates, func(a, b gate) int { return cmp.Compare(a.at, b.at) })
	}
	r.films, err = log.Films(true)
	return r, err
}
