package kernel

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/rig"
)

var lampNames = map[string]hid.LEDs{"num": hid.NumLock, "caps": hid.CapsLock, "scroll": hid.ScrollLock}

// Led reports whether a lamp (Num, Caps or Scroll) is lit, once the last input has had time to show.
func (k *Keyboard) Led(ctx context.Context, name string) (bool, error) {
	n := k.node
	lamp, err := k.lamp(name)
	if err != nil {
		return false, err
	}
	if err := n.Time.Sleep(ctx, time.Until(n.lastInput.Add(max(n.lag(), rig.DefaultLag)))); err != nil {
		return false, err
	}
	on := false
	c := n.startClock(Default)
	known, err := n.await(ctx, c, func() bool { on = k.lamps&lamp != 0; return k.lampsKnown })
	if err == nil && !known {
		err = n.Fail(nil, "the machine did not set the keyboard's lamps %v", c)
	}
	return on, err
}

func (k *Keyboard) lamp(name string) (hid.LEDs, error) {
	lamp, ok := lampNames[strings.TrimSuffix(strings.ToLower(name), "lock")]
	if !ok {
		return 0, wrong("a keyboard has the lamps Num, Caps and Scroll, not %q%s", name, suggest.Hint(name, slices.Collect(maps.Keys(lampNames))))
	}
	if k.node.devices.Lamps == nil {
		return 0, lacking("a keyboard that reads back its lamps")
	}
	return lamp, nil
}

func (k *Keyboard) lampsChanged(lamps hid.LEDs) {
	k.node.locked(func() {
		if !k.lampsKnown {
			k.locks.expected = lamps
		}
		k.lamps, k.lampsKnown = lamps, true
		k.node.changed()
	})
}
