package hid

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// keyISOHash is a second usage for the position of KeyBackslash.
const keyISOHash Key = 0x32

// Keys yields every key that has a name, in order of usage.
func Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for usage := range keyTable {
			if keyTable[usage].name != "" && !yield(Key(usage)) {
				return
			}
		}
	}
}

func (k Key) info() *keyInfo {
	if k == keyISOHash {
		k = KeyBackslash
	}
	return &keyTable[k]
}

// String is the key's legend on a US keyboard.
func (k Key) String() string {
	if name := k.info().name; name != "" {
		return name
	}
	return fmt.Sprintf("0x%02X", uint8(k))
}

// Code is the DOM's KeyboardEvent.code, as PiKVM and browsers name the key.
func (k Key) Code() string { return k.info().code }

// Evdev is the Linux input event code; the XKB keycode is 8 more.
func (k Key) Evdev() uint16 { return k.info().evdev }

// Scancode is the XT make code as RFB sends it: E0 xx is xx|0x80.
func (k Key) Scancode() uint32 { return k.info().scancode }

// Keysym is the X keysym, or zero for a key whose symbol the layout decides.
func (k Key) Keysym() uint32 { return k.info().keysym }

// Modifier is the key's bit in a report, or zero if it is no modifier.
func (k Key) Modifier() Modifiers {
	if k < KeyLeftCtrl || k > KeyRightMeta {
		return 0
	}
	return 1 << (k - KeyLeftCtrl)
}

// Keys lists the modifier keys that are down.
func (m Modifiers) Keys() []Key {
	var keys []Key
	for key := KeyLeftCtrl; key <= KeyRightMeta; key++ {
		if m&key.Modifier() != 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

func findKey(matches func(Key) bool) (Key, bool) {
	for key := range Keys() {
		if matches(key) {
			return key, true
		}
	}
	return 0, false
}

// KeyNamed finds a position by its name, an alias or its DOM code, in any case.
func KeyNamed(name string) (Key, bool) {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	return findKey(func(k Key) bool {
		return same(k.String()) || same(k.Code()) || slices.ContainsFunc(k.info().aliases, same)
	})
}

// KeyOfCode is the inverse of Key.Code.
func KeyOfCode(code string) (Key, bool) {
	return findKey(func(k Key) bool { return k.Code() == code })
}

// KeyOfEvdev is the inverse of Key.Evdev.
func KeyOfEvdev(code uint16) (Key, bool) {
	return findKey(func(k Key) bool { return k.Evdev() == code })
}

// KeyOfScancode is the inverse of Key.Scancode.
func KeyOfScancode(scancode uint32) (Key, bool) {
	return findKey(func(k Key) bool { return k.Scancode() == scancode })
}

// otherKeysyms are what X calls keys under a modifier, or with Num Lock off.
var otherKeysyms = map[uint32]Key{
	0xFE03: KeyRightAlt, 0xFE20: KeyTab, 0xFF15: KeyPrintScreen, 0xFF6B: KeyPause,
	0xFFE7: KeyLeftAlt, 0xFFE8: KeyRightAlt,
	0xFF95: KeyNumpad7, 0xFF96: KeyNumpad4, 0xFF97: KeyNumpad8, 0xFF98: KeyNumpad6,
	0xFF99: KeyNumpad2, 0xFF9A: KeyNumpad9, 0xFF9B: KeyNumpad3, 0xFF9C: KeyNumpad1,
	0xFF9D: KeyNumpad5, 0xFF9E: KeyNumpad0, 0xFF9F: KeyNumpadDecimal,
}

// NavigationKeysym is the X keysym of a key of the keypad while it types no digit, or zero for any other key.
func (k Key) NavigationKeysym() uint32 {
	for keysym, key := range otherKeysyms {
		if key == k && k.NeedsNumLock() {
			return keysym
		}
	}
	return 0
}

// KeyOfKeysym finds the key of an X keysym that is the same in every layout.
func KeyOfKeysym(keysym uint32) (Key, bool) {
	if key, ok := otherKeysyms[keysym]; ok {
		return key, true
	}
	return findKey(func(k Key) bool { return keysym != 0 && k.Keysym() == keysym })
}
