package hid

import (
	"context"
	"sync"
)

// LEDs are the keyboard's lamps, in the bit order of the HID output report.
type LEDs uint8

// The lamps that a boot keyboard has.
const (
	NumLock LEDs = 1 << iota
	CapsLock
	ScrollLock
)

var lockKeys = map[Key]LEDs{KeyNumLock: NumLock, KeyCapsLock: CapsLock, KeyScrollLock: ScrollLock}

// Lamp is the lamp that a lock key toggles, or zero for any other key.
func (k Key) Lamp() LEDs { return lockKeys[k] }

// NeedsNumLock reports whether this is a key of the keypad that types only with Num Lock on.
func (k Key) NeedsNumLock() bool { return k >= KeyNumpad1 && k <= KeyNumpadDecimal }

// Lamps hands a keyboard's lamps to their watchers. Each watcher hears every change in
// order, and none holds up Set. The zero value knows no state yet.
type Lamps struct {
	mu     sync.Mutex
	latest *lampState
}

// lampState links to the next, so a watcher's backlog lives as long as the watcher.
type lampState struct {
	lit      LEDs
	known    bool
	next     *lampState
	outdated chan struct{}
}

// current needs mu.
func (l *Lamps) current() *lampState {
	if l.latest == nil {
		l.latest = &lampState{outdated: make(chan struct{})}
	}
	return l.latest
}

// Set takes the machine's report, of which it keeps the three lamps.
func (l *Lamps) Set(lit LEDs) {
	lit &= NumLock | CapsLock | ScrollLock
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.current(); !old.known || old.lit != lit {
		l.latest = &lampState{lit: lit, known: true, outdated: make(chan struct{})}
		old.next = l.latest
		close(old.outdated)
	}
}

// Watch calls changed with the present state, once known, and then on each
// change, until ctx ends. It returns nil once lost is closed.
func (l *Lamps) Watch(ctx context.Context, lost <-chan struct{}, changed func(LEDs)) error {
	l.mu.Lock()
	state := l.current()
	l.mu.Unlock()
	for ; ; state = state.next {
		if state.known {
			changed(state.lit)
		}
		select {
		case <-state.outdated:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-lost:
			return nil
		}
	}
}

// Lit gives the lamps that are on.
func Lit(num, caps, scroll bool) (lit LEDs) {
	for led, on := range map[LEDs]bool{NumLock: num, CapsLock: caps, ScrollLock: scroll} {
		if on {
			lit |= led
		}
	}
	return lit
}
