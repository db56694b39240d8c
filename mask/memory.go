package mask

import (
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
	// changed is set by Share.
	changed chan struct{}

	mu sync.Mutex
	// hidden and lines are replaced, and never changed.
	size   image.Point
	hidden map[image.Rectangle]*edges
	lines  []echoLine
}

func (m *Mask) recall() {
	if m.memory == nil {
		return
	}
	m.memory.mu.Lock()
	defer m.memory.mu.Unlock()
	m.size = m.memory.size
	maps.Copy(m.hidden, m.memory.hidden)
	m.echoes.add(m.memory.lines)
}

func (m *Mask) remember() {
	memory := m.memory
	if memory == nil {
		return
	}
	memory.mu.Lock()
	defer memory.mu.Unlock()
	sameEdges := func(a, b *edges) bool { return a == b || a != nil && b != nil && *a == *b }
	if maps.EqualFunc(memory.hidden, m.hidden, sameEdges) && slices.Equal(memory.lines, m.echoes.lines) {
		return
	}
	memory.size, memory.hidden, memory.lines = m.size, maps.Clone(m.hidden), m.echoes.lines
	memory.announce()
}

// sentMemory is a Memory on its way to another host.
type sentMemory struct {
	Size  image.Point
	Tiles []sentTile
	Lines []sentLine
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
	sent, hidden, lines := sentMemory{Size: m.size}, m.hidden, m.lines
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
	m.size, m.hidden, m.lines = sent.Size, hidden, lines
	m.announce()
	return nil
}
