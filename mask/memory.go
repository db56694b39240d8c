package mask

import (
	"context"
	"encoding/json"
	"image"
	"maps"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/patterns"
)

// Memory hands what one Mask knows of a screen to the next. It holds pictures of
// secrets, so it is never stored. The zero value is ready.
type Memory struct {
	// sharer is set by Share.
	sharer *sharer

	mu sync.Mutex
	knowledge
	// version counts the changes.
	version int
	// period ends when what Viewer has given out is no longer enough.
	period    context.Context
	endPeriod context.CancelFunc
}

// knowledge is what a Mask knows. Its map and slices are replaced, and never changed.
type knowledge struct {
	size    image.Point
	hidden  map[image.Rectangle]*edges
	lines   []echoLine
	typing  bool
	legible []string
}

func (m *Mask) recall() {
	if m.memory == nil {
		return
	}
	m.memory.mu.Lock()
	defer m.memory.mu.Unlock()
	m.adopt(m.memory.knowledge)
}

func (m *Mask) adopt(known knowledge) {
	m.size = known.size
	maps.Copy(m.hidden, known.hidden)
	m.echoes.add(known.lines)
}

func (m *Mask) remember() {
	memory := m.memory
	if memory == nil {
		return
	}
	memory.mu.Lock()
	defer memory.mu.Unlock()
	sameEdges := func(a, b *edges) bool { return a == b || a != nil && b != nil && *a == *b }
	if maps.EqualFunc(memory.hidden, m.hidden, sameEdges) && slices.Equal(memory.lines, m.echoes.lines) &&
		memory.typing == m.begun && slices.Equal(memory.legible, m.legible) {
		return
	}
	memory.replaceLocked(knowledge{m.size, maps.Clone(m.hidden), m.echoes.lines, m.begun, m.legible})
}

func (m *Memory) replaceLocked(next knowledge) {
	if m.period != nil && (next.typing != m.typing || !slices.Equal(next.legible, m.legible)) {
		m.endPeriod()
		m.period = nil
	}
	m.knowledge = next
	m.version++
	if m.sharer != nil {
		m.sharer.announce()
	}
}

// sentMemory is a Memory on its way to another host.
type sentMemory struct {
	Size    image.Point
	Tiles   []sentTile
	Lines   []sentLine
	Typing  bool
	Legible []string
}

type sentTile struct {
	Area  image.Rectangle
	Edges *edges
}

type sentLine struct {
	Area    image.Rectangle
	Pattern []byte
}

// MarshalJSON implements json.Marshaler.
func (m *Memory) MarshalJSON() ([]byte, error) {
	m.mu.Lock()
	sent, hidden, lines := sentMemory{Size: m.size, Typing: m.typing, Legible: m.legible}, m.hidden, m.lines
	m.mu.Unlock()
	for tile, drawn := range hidden {
		sent.Tiles = append(sent.Tiles, sentTile{tile, drawn})
	}
	for _, line := range lines {
		pattern, err := line.pattern.MarshalBinary()
		if err != nil {
			return nil, err
		}
		sent.Lines = append(sent.Lines, sentLine{line.area, pattern})
	}
	return json.Marshal(sent)
}

// UnmarshalJSON replaces all that m holds.
func (m *Memory) UnmarshalJSON(data []byte) error {
	var sent sentMemory
	if err := json.Unmarshal(data, &sent); err != nil {
		return err
	}
	hidden, lines := map[image.Rectangle]*edges{}, make([]echoLine, len(sent.Lines))
	for _, tile := range sent.Tiles {
		for square := range motion.Tiles(tile.Area.Intersect(image.Rectangle{Max: sent.Size})) {
			hidden[square] = tile.Edges
		}
	}
	for i, line := range sent.Lines {
		lines[i] = echoLine{new(patterns.Pattern), line.Area}
		if err := lines[i].pattern.UnmarshalBinary(line.Pattern); err != nil {
			return err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replaceLocked(knowledge{sent.Size, hidden, lines, sent.Typing, sent.Legible})
	return nil
}
