package kernel

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"
	"unicode"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/redact"
)

// echoLimit is how long a confirmed character may take to show, beyond the lag.
const echoLimit = time.Second

// SetConfirm makes Type wait for each character to change the screen, and fail if one does not.
func (k *Keyboard) SetConfirm(on bool) { k.confirm = on }

// Type types text, with Caps Lock off. If the layout lacks one of its characters, no key is sent,
// unless the link carries symbols. The text is then confirmed, since a server drops in silence what it cannot type.
func (k *Keyboard) Type(ctx context.Context, text string) (Instant, error) {
	return k.write(ctx, text, false)
}

// TypeSecret types text that observers, messages and stored pictures must not hold.
func (k *Keyboard) TypeSecret(ctx context.Context, text string) (Instant, error) {
	return k.write(ctx, text, true)
}

func (k *Keyboard) write(ctx context.Context, text string, secret bool) (Instant, error) {
	n := k.node
	characters, confirm := []rune(text), k.confirm
	for _, r := range characters {
		if _, ok := k.layout.Chords(r); ok {
			continue
		}
		if n.devices.Symbols && n.devices.Video != nil && hid.Spares(r) {
			confirm = true
			continue
		}
		if secret {
			return Instant{}, wrong("the %s layout cannot type one of the secret's characters", k.layout.Name())
		}
		return Instant{}, wrong("the %s layout cannot type %q; is the node's layout right?", k.layout.Name(), r)
	}
	shown := text
	if secret {
		shown = redact.Mask
	}
	if ok, err := n.beginInput(ctx, shown); !ok {
		return now(), err
	}
	if k.confirm && n.devices.Video == nil {
		return Instant{}, lacking("video")
	}
	if err := k.setLock(ctx, hid.KeyCapsLock, false); err != nil || n.muted() {
		return now(), err
	}
	n.report(Event{Kind: EventType, Text: shown})
	at := now()
	var err error
	if secret {
		err = n.Screen.conceal(ctx, func(next func(rune) error) (err error) {
			at, err = k.typeAll(ctx, characters, confirm, next)
			return err
		})
	} else {
		at, err = k.typeAll(ctx, characters, confirm, nil)
	}
	n.reached(at)
	return at, err
}

// typeAll types a secret if it is given beforeSecret, which it calls before each character.
func (k *Keyboard) typeAll(ctx context.Context, characters []rune, confirm bool, beforeSecret func(rune) error) (Instant, error) {
	n, secret := k.node, beforeSecret != nil
	at := now()
	var echo echo
	if confirm {
		defer n.Screen.listen(echo.hear)()
		// Earlier input must not pass for the first character's echo.
		if err := n.Screen.settle(ctx); err != nil {
			return at, err
		}
	}
	inputs := n.inputs
	for i, r := range characters {
		which := fmt.Sprintf("character %d of %d", i+1, len(characters))
		if secret {
			which = "a character of the secret"
			if err := beforeSecret(r); err != nil {
				return at, err
			}
		}
		if err := context.Cause(ctx); err != nil {
			return at, err
		}
		if err := n.serve(ctx, screenHandler); err != nil {
			return at, err
		}
		if n.inputs != inputs {
			return at, n.Fail(nil, "typing stopped before %s: a handler sent input, so the rest might go to the wrong window", which)
		}
		n.locked(func() { echo.heard = false })
		var err error
		if at, err = k.typeOne(r, secret); err != nil {
			return at, fmt.Errorf("typing %s: %w", which, err)
		}
		inputs = n.inputs
		_, onLayout := k.layout.Chords(r)
		if !confirm || unicode.IsSpace(r) && onLayout {
			continue
		}
		ok, err := n.Screen.look(ctx, fixedClock(n.lag()+echoLimit), nil, func(rule) bool { return echo.heard })
		if err != nil {
			return at, err
		}
		if !ok && !onLayout {
			return at, n.Fail(nil, "%s was lost: the %s layout lacks it, and the VNC server did not add it, or has no key left to add it to", which, k.layout.Name())
		}
		if !ok {
			return at, n.Fail(nil, "%s was lost: nothing changed on the screen; try a slower pace", which)
		}
	}
	return at, nil
}

// echo notices a typed character on the screen.
type echo struct {
	heard bool
	// recent are the latest changes. A bar inside one is the caret; elsewhere it is an l or a !.
	recent [8]image.Rectangle
	count  int
}

func (e *echo) hear(spot change) {
	e.heard = e.heard || !spot.blink || !slices.ContainsFunc(e.recent[:], spot.Rect.Overlaps)
	e.recent[e.count%len(e.recent)] = spot.Rect
	e.count++
}

func (k *Keyboard) typeOne(r rune, secret bool) (at Instant, err error) {
	k.secret = secret
	defer func() { k.secret = false }()
	chords, onLayout := k.layout.Chords(r)
	if !onLayout {
		defer func(layout *hid.Layout) { k.layout = layout }(k.layout)
		chords = make([]hid.Chord, 1)
		k.layout, chords[0] = k.layout.WithSpare(r)
	}
	for _, chord := range chords {
		if at, err = k.strike(chord); err != nil {
			break
		}
	}
	return at, err
}
