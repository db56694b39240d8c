//go:build linux && (amd64 || arm64)

package hid

import (
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/ebitengine/purego"
)

// xkb is the system's libxkbcommon with its layouts and compose table: a
// keyboard that owes nothing to ours.
type xkb struct {
	state, compose uintptr

	updateKey     func(state uintptr, keycode uint32, down int32) int32
	keysym        func(state uintptr, keycode uint32) uint32
	toRune        func(keysym uint32) rune
	composeFeed   func(compose uintptr, keysym uint32) int32
	composeStatus func(compose uintptr) int32
	composeText   func(compose uintptr, buffer *[16]byte, size uintptr) int32
}

func loadXKB(t *testing.T, layout string) *xkb {
	lib, err := purego.Dlopen("libxkbcommon.so.0", purego.RTLD_NOW)
	if _, missing := os.Stat("/usr/share/X11/locale/en_US.UTF-8/Compose"); err != nil || missing != nil {
		t.Skip("libxkbcommon0 or libx11-data is not installed")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	var (
		x            xkb
		newContext   func(flags int32) uintptr
		newKeymap    func(context uintptr, names *[5]*byte, flags int32) uintptr
		newState     func(keymap uintptr) uintptr
		newTable     func(context uintptr, locale string, flags int32) uintptr
		newComposing func(table uintptr, flags int32) uintptr
	)
	for name, function := range map[string]any{
		"context_new": &newContext, "keymap_new_from_names": &newKeymap, "state_new": &newState,
		"compose_table_new_from_locale": &newTable, "compose_state_new": &newComposing,
		"state_update_key": &x.updateKey, "state_key_get_one_sym": &x.keysym, "keysym_to_utf32": &x.toRune,
		"compose_state_feed": &x.composeFeed, "compose_state_get_status": &x.composeStatus, "compose_state_get_utf8": &x.composeText,
	} {
		purego.RegisterLibFunc(function, lib, "xkb_"+name)
	}
	text := func(s string) *byte { return &append([]byte(s), 0)[0] }
	layout, variant, _ := strings.Cut(strings.TrimSuffix(layout, ")"), "(")
	const noEnvironmentNames = 2
	context := newContext(noEnvironmentNames)
	keymap, table := newKeymap(context, &[5]*byte{text("evdev"), text("pc105"), text(layout), text(variant), text("")}, 0), newTable(context, "en_US.UTF-8", 0)
	if keymap == 0 || table == 0 {
		t.Fatalf("the system has no %s layout or no compose table", layout)
	}
	x.state, x.compose = newState(keymap), newComposing(table, 0)
	return &x
}

func keycode(key Key) uint32 { return uint32(key.Evdev()) + 8 }

func (x *xkb) typed(chords ...Chord) (text string) {
	const nothing, composed = 0, 2
	for _, chord := range chords {
		keys := append(chord.Modifiers.Keys(), chord.Keys...)
		var keysym uint32
		for _, key := range keys {
			keysym = x.keysym(x.state, keycode(key))
			x.updateKey(x.state, keycode(key), 1)
		}
		for _, key := range keys {
			x.updateKey(x.state, keycode(key), 0)
		}
		x.composeFeed(x.compose, keysym)
		switch x.composeStatus(x.compose) {
		case nothing:
			text += string(x.toRune(keysym))
		case composed:
			var buffer [16]byte
			text += string(buffer[:x.composeText(x.compose, &buffer, uintptr(len(buffer)))])
		}
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

func TestEveryCharacterIsWhatXKBMakesOfItsKeys(t *testing.T) {
	for _, layout := range layouts {
		system, needed, checked := loadXKB(t, layout.Name()), typeable(layout), 0
		for r := range rune(unicode.MaxRune >> 6) {
			chords, ok := layout.Chords(r)
			if !ok && strings.ContainsRune(needed, r) {
				t.Errorf("%s cannot type %q", layout.Name(), r)
			}
			if got := system.typed(chords...); ok && got != string(r) {
				t.Errorf("%s: %q is typed as %v, of which XKB makes %q", layout.Name(), r, chords, got)
			}
			if ok {
				checked++
			}
		}
		t.Logf("%s: %d characters", layout.Name(), checked)
	}
}

func TestNamedKeysAreWhatXKBMakesOfThem(t *testing.T) {
	system := loadXKB(t, "us")
	for key := range Keys() {
		keysym := system.keysym(system.state, keycode(key))
		if got, _ := KeyOfKeysym(keysym); key.Keysym() != 0 && got != key {
			t.Errorf("XKB has keysym %X on %v, which we take for %v", keysym, key, got)
		}
	}
}
