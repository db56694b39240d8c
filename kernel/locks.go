package kernel

import (
	"context"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
)

// locks is what a keyboard knows of the lock keys that it has pressed.
type locks struct {
	// expected is what the lamps should show by due.
	expected hid.LEDs
	due      time.Time
	// scripted are the locks that the test has pressed.
	scripted hid.LEDs
}

// prepareLocks comes before a chord of the script's. The keypad's digits need
// Num Lock, unless the test works that key itself.
func (k *Keyboard) prepareLocks(ctx context.Context, chord hid.Chord) error {
	for _, key := range chord.Keys {
		if lamp := key.Lamp(); lamp != 0 {
			k.locks.scripted |= lamp
			if err := k.expectToggle(ctx, lamp); err != nil {
				return err
			}
		}
	}
	if k.locks.scripted&hid.NumLock != 0 || !slices.ContainsFunc(chord.Keys, hid.Key.NeedsNumLock) {
		return nil
	}
	return k.setLock(ctx, hid.KeyNumLock, true)
}

// setLock presses a lock key if its lamp is known to be wrong, and waits for the lamp to follow.
func (k *Keyboard) setLock(ctx context.Context, key hid.Key, on bool) error {
	n, lamp := k.node, key.Lamp()
	if right, err := k.lampShows(ctx, lamp, on); err != nil || right || n.muted() {
		return err
	}
	if err := k.expectToggle(ctx, lamp); err != nil {
		return err
	}
	// A replay has no lamps and will not press this key, so the trace must not wait for it.
	g := gesture{implicit: true, unreported: true}
	g.addPress(k.held.With(hid.KeyEvent{Key: key, Down: true}), k.pace.Hold)
	g.add(k.held, k.pace.Gap)
	at, err := n.play(g)
	if err != nil {
		return err
	}
	n.report(Event{Time: at.Time, Kind: EventKey, Text: key.String()})
	if right, err := k.lampShows(ctx, lamp, on); err != nil || right {
		return err
	}
	if on {
		return n.Fail(nil, "Num Lock is off, and its key did not turn it on, so the keypad would type no digits")
	}
	return n.Fail(nil, "Caps Lock is on, and its key did not turn it off, so the text would not arrive as written")
}

// expectToggle comes just before a lock key's press.
func (k *Keyboard) expectToggle(ctx context.Context, lamp hid.LEDs) error {
	lit, known, err := k.settledLamps(ctx)
	if known {
		due := time.Now().Add(k.pace.Hold + k.node.lag() + echoLimit)
		k.node.locked(func() { k.locks.expected, k.locks.due = lit^lamp, due })
	}
	return err
}

// lampShows takes a lamp that is unknown to be right.
func (k *Keyboard) lampShows(ctx context.Context, lamp hid.LEDs, on bool) (bool, error) {
	lit, known, err := k.settledLamps(ctx)
	return !known || (lit&lamp != 0) == on, err
}

// settledLamps waits for the lamps to catch up with their keys.
func (k *Keyboard) settledLamps(ctx context.Context) (lit hid.LEDs, known bool, err error) {
	n := k.node
	if left := time.Until(k.locks.due); left > 0 {
		_, err = n.await(ctx, fixedClock(left), func() bool { return k.lampsKnown && k.lamps == k.locks.expected })
	}
	n.locked(func() { lit, known, k.locks.due = k.lamps, k.lampsKnown, time.Time{} })
	return lit, known, err
}
