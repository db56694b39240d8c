package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/session"
)

const (
	// deepest bounds the lists and calls within one another in a request.
	deepest = 200
	// mostItems bounds the values in an answer, as a list can hold another many times over.
	mostItems = 1 << 20
	mostText  = 64 << 20
	mostRefs  = 1 << 20
)

// values encodes LOOT's values, and holds those that travel as references.
type values struct {
	redact func(string) string
	refs   map[int64]session.Value
	made   int64
	// epoch keeps Instants on the steady clock.
	epoch time.Time
	// items and text measure the answer that is being encoded.
	items, text int
}

type object = map[string]any

func newValues(redact func(string) string) values {
	return values{redact: redact, refs: map[int64]session.Value{}, epoch: time.Now()}
}

func (v *values) release(refs []int64) {
	for _, ref := range refs {
		delete(v.refs, ref)
	}
}

func (v *values) unixEpoch() float64 { return float64(v.epoch.UnixMicro()) / 1e6 }

func (v *values) encode(value session.Value) (any, error) {
	first := v.made
	v.items, v.text = 0, 0
	encoded := v.encodeAs(value.V, value.Type)
	if !v.isFull() {
		return encoded, nil
	}
	maps.DeleteFunc(v.refs, func(ref int64, _ session.Value) bool { return ref > first })
	return nil, errors.New("the answer is too large, or the session holds too many references; ask for less, or release some")
}

func (v *values) isFull() bool {
	return v.items > mostItems || v.text > mostText || len(v.refs) > mostRefs
}

func (v *values) encodeAs(value builtin.Value, t code.Type) any {
	v.items++
	if v.isFull() {
		return nil
	}
	switch value := value.(type) {
	case nil, bool, int64:
		return value
	case string:
		v.text += len(value)
		return v.redact(value)
	case float64:
		return encodeReal(value)
	case time.Duration:
		return object{"type": "Duration", "seconds": value.Seconds()}
	case builtin.Instant:
		if value.Time.IsZero() {
			return nil
		}
		return object{"type": "Instant", "time": v.unixEpoch() + value.Time.Sub(v.epoch).Seconds()}
	case image.Point:
		return object{"type": "Point", "x": value.X, "y": value.Y}
	case image.Rectangle:
		return object{"type": "Region", "x": value.Min.X, "y": value.Min.Y, "width": value.Dx(), "height": value.Dy()}
	case *builtin.List:
		items := []any{}
		for i := 0; i < len(value.Items) && !v.isFull(); i++ {
			items = append(items, v.encodeAs(value.Items[i], t.Item()))
		}
		return items
	case *builtin.Map:
		entries, values := [][2]any{}, value.Values()
		for i, key := range value.Keys() {
			entries = append(entries, [2]any{v.encodeAs(key, t.Key()), v.encodeAs(values[i], t.Item())})
		}
		return object{"type": "Map", "entries": entries}
	}
	return v.reference(value, t)
}

// encodeReal always writes a point or an exponent, by which a client tells it from an Integer.
func encodeReal(x float64) any {
	text := strconv.FormatFloat(x, 'g', -1, 64)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return object{"type": "Real", "text": text}
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	return json.Number(text)
}

func (v *values) reference(value builtin.Value, t code.Type) object {
	const longestText = 500
	v.made++
	encoded := object{"ref": v.made, "text": clip.To(v.redact(builtin.Str(value)), longestText)}
	if o, ok := value.(*builtin.Object); ok {
		t = o.Class.(*code.Class).Type()
		var lineage []string
		for class := range t.Class.Lineage {
			lineage = append(lineage, class.Name)
		}
		encoded["ancestors"] = lineage[1:]
	}
	encoded["type"], v.refs[v.made] = t.Name, session.Value{V: value, Type: t}
	return encoded
}

// callOf decodes a call, and makes the calls that stand among its arguments.
func (s *server) callOf(ctx context.Context, p params, depth int) (c session.Call, err error) {
	c.Name, c.Named = p.Name, map[string]session.Value{}
	if p.On != nil {
		on, err := s.decode(ctx, p.On, depth)
		if err != nil {
			return c, err
		}
		c.On = &on
	}
	c.Args, err = s.decodeAll(ctx, p.Args, depth)
	for _, name := range slices.Sorted(maps.Keys(p.Named)) {
		if err == nil {
			c.Named[name], err = s.decode(ctx, p.Named[name], depth)
		}
	}
	return c, err
}

func (s *server) decodeAll(ctx context.Context, encoded []any, depth int) (all []session.Value, err error) {
	all = make([]session.Value, len(encoded))
	for i := 0; i < len(encoded) && err == nil; i++ {
		all[i], err = s.decode(ctx, encoded[i], depth)
	}
	return all, err
}

func (s *server) decode(ctx context.Context, encoded any, depth int) (session.Value, error) {
	if depth++; depth > deepest {
		return session.Value{}, fmt.Errorf("values may be nested at most %d deep", deepest)
	}
	switch encoded := encoded.(type) {
	case json.Number:
		return decodeNumber(encoded)
	case []any:
		items, err := s.decodeAll(ctx, encoded, depth)
		return session.Value{V: session.List(items)}, err
	case object:
		return s.decodeObject(ctx, &fields{object: encoded}, depth)
	}
	return session.Plain(encoded), nil
}

func decodeNumber(number json.Number) (session.Value, error) {
	var value builtin.Value
	var err error
	if strings.ContainsAny(string(number), ".eE") {
		value, err = number.Float64()
	} else {
		value, err = number.Int64()
	}
	if err != nil {
		err = fmt.Errorf("the number %s is out of range", clip.To(string(number), 40))
	}
	return session.Plain(value), err
}

func (s *server) decodeObject(ctx context.Context, f *fields, depth int) (value session.Value, err error) {
	switch kind := f.object["type"]; {
	case f.object["ref"] != nil:
		ref := int64(f.whole("ref", 1<<53))
		held, known := s.values.refs[ref]
		if !known && f.err == nil {
			return value, fmt.Errorf("the session holds no reference %d", ref)
		}
		value = held
	case kind == "Call":
		p := params{Name: field[string](f, "name"), On: f.object["on"], Args: field[[]any](f, "args"), Named: field[object](f, "named")}
		if f.err == nil {
			return s.call(ctx, p, depth)
		}
	case kind == "Duration":
		value = session.Plain(session.Seconds(f.number("seconds")))
	case kind == "Instant":
		value = session.Plain(builtin.Instant{Time: s.values.epoch.Add(session.Seconds(f.number("time") - s.values.unixEpoch()))})
	case kind == "Point" || kind == "Region":
		// The built-ins know which are possible.
		c := session.Call{Name: kind.(string)}
		for _, name := range map[any][]string{"Point": {"x", "y"}, "Region": {"x", "y", "width", "height"}}[kind] {
			c.Args = append(c.Args, session.Plain(int64(f.whole(name, math.MaxInt32))))
		}
		if f.err == nil {
			return s.Call(ctx, c)
		}
	case kind == "Map":
		return s.decodeMap(ctx, f, depth)
	default:
		return value, errors.New(`an object among the values needs a "ref", or the "type" Call, Duration, Instant, Point, Region or Map`)
	}
	return value, f.err
}

func (s *server) decodeMap(ctx context.Context, f *fields, depth int) (session.Value, error) {
	entries := session.Map{}
	for _, entry := range field[[]any](f, "entries") {
		pair, _ := entry.([]any)
		if len(pair) != 2 {
			return session.Value{}, errors.New("each entry of a Map is an array of its key and its value")
		}
		decoded, err := s.decodeAll(ctx, pair, depth)
		if err != nil {
			return session.Value{}, err
		}
		entries = append(entries, [2]session.Value(decoded))
	}
	return session.Value{V: entries}, f.err
}

// fields reads an object, and keeps the last mistake in it.
type fields struct {
	object
	err error
}

// field gives the zero value for one that is left out.
func field[T any](f *fields, name string) T {
	value, ok := f.object[name].(T)
	if !ok && f.object[name] != nil {
		f.err = fmt.Errorf("the field %q has the wrong type", name)
	}
	return value
}

func (f *fields) number(name string) float64 {
	number, err := field[json.Number](f, name).Float64()
	if err != nil {
		f.err = fmt.Errorf("the field %q must be a number", name)
	}
	return number
}

func (f *fields) whole(name string, most float64) float64 {
	number := f.number(name)
	if number != math.Trunc(number) || math.Abs(number) > most {
		f.err = fmt.Errorf("the field %q must be a whole number of at most %.0f", name, most)
	}
	return number
}
