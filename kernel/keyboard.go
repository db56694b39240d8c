package kernel

import (
	"context"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/locate"
)

// Keyboard plays a node's keys. Each operation returns when its last press was delivered.
type Keyboard struct {
	node    *Node
	layout  *hid.Layout
	pace    hid.Pace
	confirm bool
	// secret keeps reports from the observer.
	secret bool
	// held is what Down has pressed.
	held       hid.Report
	lamps      hid.LEDs
	lampsKnown bool
	locks      locks
}

// SetLayout names the layout that the machine has active.
func (k *Keyboard) SetLayout(name string) error {
	layout, err := hid.LayoutNamed(name)
	if err == nil {
		k.layout = layout
	}
	return status.Wrong.Mark(err)
}

// SetPace sets how long keys and buttons are held, and the gap between them.
func (k *Keyboard) SetPace(pace hid.Pace) { k.pace = pace }

// Press presses and releases a chord, such as "Ctrl+Alt+Del".
func (k *Keyboard) Press(ctx context.Context, keys string) (Instant, error) {
	return k.operate(ctx, keys, "", func(chord hid.Chord) (Instant, error) {
		if err := k.prepareLocks(ctx, chord); err != nil {
			return Instant{}, err
		}
		return k.strike(chord)
	})
}

// Down holds keys until Up or the end of the test.
func (k *Keyboard) Down(ctx context.Context, keys string) (Instant, error) {
	return k.operate(ctx, keys, " down", func(chord hid.Chord) (Instant, error) {
		if err := k.prepareLocks(ctx, chord); err != nil {
			return Instant{}, err
		}
		var g gesture
		down, err := k.pressing(&g, chord)
		if err != nil {
			return Instant{}, err
		}
		k.held = down
		return k.node.play(g)
	})
}

// Up releases keys that Down holds.
func (k *Keyboard) Up(ctx context.Context, keys string) (Instant, error) {
	return k.operate(ctx, keys, " up", func(chord hid.Chord) (Instant, error) {
		k.held.Modifiers &^= chord.Modifiers
		_ = slices.DeleteFunc(k.held.Keys[:], func(key hid.Key) bool { return slices.Contains(chord.Keys, key) })
		var g gesture
		g.addPress(k.held, k.pace.Gap)
		return k.node.play(g)
	})
}

func (k *Keyboard) operate(ctx context.Context, keys, suffix string, send func(hid.Chord) (Instant, error)) (Instant, error) {
	chord, err := k.layout.ParseChord(keys)
	if err != nil {
		return Instant{}, status.Wrong.Mark(err)
	}
	if ok, err := k.node.beginInput(ctx, keys+suffix); !ok {
		return now(), err
	}
	at, err := send(chord)
	return k.node.ended(at, err, Event{Kind: EventKey, Text: keys + suffix})
}

// strike presses and releases one chord.
func (k *Keyboard) strike(chord hid.Chord) (Instant, error) {
	var g gesture
	down, err := k.pressing(&g, chord)
	if err != nil {
		return Instant{}, err
	}
	if down.Modifiers != k.held.Modifiers && down.Keys != k.held.Keys {
		g.add(hid.Report{Modifiers: down.Modifiers, Keys: k.held.Keys}, k.pace.Hold/2)
	}
	g.add(k.held, k.pace.Gap)
	return k.node.play(g)
}

// pressing adds a chord's presses to g: modifiers in a report of their own, which firmware needs.
func (k *Keyboard) pressing(g *gesture, chord hid.Chord) (hid.Report, error) {
	down := k.held
	down.Modifiers |= chord.Modifiers
	if down != k.held && len(chord.Keys) > 0 {
		g.add(down, k.pace.Hold/2)
	}
	for i, key := range chord.Keys {
		if !slices.Contains(down.Keys[:], key) {
			free := slices.Index(down.Keys[:], 0)
			if free < 0 {
				return down, wrong("a USB keyboard holds at most %d keys besides the modifiers", len(down.Keys))
			}
			down.Keys[free] = key
		}
		if i < len(chord.Keys)-1 {
			g.add(down, k.pace.Hold/2)
		}
	}
	g.addPress(down, k.pace.Hold)
	return down, nil
}

func (k *Keyboard) release() error {
	k.locks.scripted = 0
	if k.held == (hid.Report{}) {
		return nil
	}
	k.held = hid.Report{}
	return k.node.letGo(k.held)
}

// PressUntil walks a menu: it looks, presses once and lets the screen settle, until l shows.
func (k *Keyboard) PressUntil(ctx context.Context, keys string, l locate.Locator, timeout time.Duration) (Match, error) {
	n := k.node
	t, done, err := n.Screen.watchOne(ctx, l)
	if err != nil {
		return Match{}, err
	}
	defer done()
	c := n.startClock(timeout)
	for {
		switch match, err := n.Screen.Find(ctx, l); {
		case err != nil:
			return Match{}, err
		case match != nil:
			return *match, nil
		case c.over():
			return Match{}, n.Screen.missed(ctx, t, "did not appear "+c.String()+" of pressing "+keys)
		}
		if _, err := k.Press(ctx, keys); err != nil || n.muted() {
			return Match{}, err
		}
		if err := n.Screen.settle(ctx); err != nil {
			return Match{}, err
		}
	}
}

// TapUntil presses keys every interval until l shows, through loss of signal and of USB.
func (k *Keyboard) TapUntil(ctx context.Context, keys string, l locate.Locator, interval, timeout time.Duration) (Match, error) {
	n, s := k.node, k.node.Screen
	t, done, err := s.watchOne(ctx, l)
	if err != nil {
		return Match{}, err
	}
	defer done()
	// The taps never let the video catch up, so the rule stays as it was before them.
	var r rule
	n.locked(func() { r = s.rule(time.Now()); r.from = n.countsFrom() })
	var matches []Match
	showing := func() bool {
		s.prompts.need(r.settled)
		matches = s.counted(t, s.view(t), r)
		return len(matches) > 0
	}
	c, undelivered := n.startClock(timeout), ""
	// No key goes to a screen that may already be the wanted one.
	_, err = n.await(ctx, c, func() bool {
		return showing() || s.looked(t) && !slices.ContainsFunc(s.view(t).seen, r.mayCount)
	})
	for err == nil && len(matches) == 0 && !c.over() {
		next := fixedClock(interval)
		if _, err = k.Press(ctx, keys); n.muted() {
			return Match{}, err
		}
		if undelivered = ""; offline(err) {
			undelivered = ", and " + hid.ErrOffline.Error()
		} else if err != nil {
			break
		}
		next.deadline = sooner(later(next.deadline, time.Now().Add(time.Millisecond)), c.end())
		_, err = n.await(ctx, next, showing)
	}
	if err == nil && len(matches) == 0 {
		err = s.catchUp(ctx, []*target{t}, showing)
	}
	if err != nil {
		return Match{}, err
	}
	if len(matches) == 0 {
		return Match{}, s.missed(ctx, t, "did not appear "+c.String()+" of tapping "+keys+undelivered)
	}
	s.found(matches[0])
	n.reached(matches[0].At)
	return matches[0], nil
}
