package builtin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
)

// MapLiteral is the Operator that makes a Map from a list of keys and values in turn.
const MapLiteral = "[:]"

// KeyTypes are the types that a Map's keys can have. Go's == is LOOT's for each.
var KeyTypes = []string{"String", "Integer", "Boolean", "Duration", "Point", "Region"}

// Map is a `Map of K to T`. Variables share it. The zero value is empty.
type Map struct {
	entries map[Value]entry
	added   int
}

type entry struct {
	value Value
	// order is how many keys had been added before this one.
	order int
}

// Set gives a key its value. A key that is already there keeps its place.
func (m *Map) Set(key, value Value) {
	if m.entries == nil {
		m.entries = map[Value]entry{}
	}
	e, known := m.entries[key]
	if !known {
		e.order = m.added
		m.added++
	}
	m.entries[key] = entry{value, e.order}
}

// Get returns a key's value, and whether the key is there.
func (m *Map) Get(key Value) (Value, bool) {
	e, known := m.entries[key]
	return e.value, known
}

// Has reports whether a key is there.
func (m *Map) Has(key Value) bool {
	_, known := m.entries[key]
	return known
}

// Keys returns the keys in the order in which they were added.
func (m *Map) Keys() []Value {
	return slices.SortedFunc(maps.Keys(m.entries), func(a, b Value) int { return cmp.Compare(m.entries[a].order, m.entries[b].order) })
}

// Values returns the values in the order of Keys.
func (m *Map) Values() []Value {
	values := m.Keys()
	for i, key := range values {
		values[i] = m.entries[key].value
	}
	return values
}

// String is the map as it is written. It stops soon after the text has passed MaxString.
func (m *Map) String() string {
	if len(m.entries) == 0 {
		return MapLiteral
	}
	var text strings.Builder
	separator := "["
	for _, key := range m.Keys() {
		if text.Len() > MaxString {
			break
		}
		text.WriteString(separator + Source(key) + ": " + Source(m.entries[key].value))
		separator = ", "
	}
	return text.String() + "]"
}

func (m *Map) equal(other Value) bool {
	o, ok := other.(*Map)
	return ok && (m == o || maps.EqualFunc(m.entries, o.entries, func(a, b entry) bool { return equal(a.value, b.value) }))
}

// withValues returns a new map with the same keys, and values in their order.
func (m *Map) withValues(values []Value) *Map {
	twin := &Map{}
	for i, key := range m.Keys() {
		twin.Set(key, values[i])
	}
	return twin
}

func init() {
	declare(
		Func{Operator: MapLiteral, Signature: "Map of K to T Op(keysAndValues: List of Any)", Run: func(c Call) (Value, error) {
			m := &Map{}
			for pair := range slices.Chunk(c.Args[0].(*List).Items, 2) {
				m.Set(pair[0], pair[1])
			}
			return m, nil
		}},
		Func{Operator: "[]", Signature: "T Op(map: Map of K to T, key: K)", Run: func(c Call) (Value, error) {
			m := c.Args[0].(*Map)
			if value, known := m.Get(c.Args[1]); known {
				return value, nil
			}
			return nil, m.noKey(c.Host, c.Args[1])
		}},
		Func{Operator: "[]=", Signature: "Op(map: Map of K to T, key: K, value: T)", Run: func(c Call) (Value, error) {
			c.Args[0].(*Map).Set(c.Args[1], c.Args[2])
			return nil, nil
		}},
		function("Integer Len(map: Map of K to T)", "The number of keys.", func(m *Map) int64 { return int64(len(m.entries)) }),

		method("Boolean Map.Has(key: K)", "Whether the key is there.", (*Map).Has),
		Func{Signature: "T Map.Get(key: K, default: T)", Doc: "The key's value, or the default if the key is not there.", Run: func(c Call) (Value, error) {
			if value, known := c.Self.(*Map).Get(c.Args[0]); known {
				return value, nil
			}
			return c.Args[1], nil
		}},
		method("Boolean Map.Remove(key: K)", "Takes out a key and its value, and says whether it was there.", func(m *Map, key Value) bool {
			known := m.Has(key)
			delete(m.entries, key)
			return known
		}).with(Acts),
		property("List of K Map.Keys()", "A new list of the keys, in the order in which they were added.", func(m *Map) *List { return &List{m.Keys()} }),
		property("List of T Map.Values()", "A new list of the values, in the order of the keys.", func(m *Map) *List { return &List{m.Values()} }),
		property("Map of K to T Map.Copy()", "A new map with the same keys and values.", func(m *Map) *Map { return m.withValues(m.Values()) }),
	)
}

func (m *Map) noKey(host *Host, key Value) error {
	hint := ""
	if name, ok := key.(string); ok && len(name) <= maxShown {
		hint = suggest.Hint(name, each[string](&List{m.Keys()}))
	}
	return fmt.Errorf("the map has no key %s%s", host.Show(key), hint)
}
