package hid

import "testing"

func TestEachCodeBelongsToOneKey(t *testing.T) {
	for key := range Keys() {
		named, _ := KeyNamed(key.String())
		byCode, _ := KeyOfCode(key.Code())
		byEvdev, _ := KeyOfEvdev(key.Evdev())
		byScancode, _ := KeyOfScancode(key.Scancode())
		if found := [...]Key{named, byCode, byEvdev, byScancode}; found != [...]Key{key, key, key, key} {
			t.Errorf("the codes of %v lead to %v", key, found)
		}
	}
}

func TestCodesAgreeWithKeycodemapdb(t *testing.T) {
	for usage, want := range map[Key][2]uint32{
		0x04: {30, 0x1E}, 0x27: {11, 0x0B}, 0x32: {43, 0x2B}, 0x64: {86, 0x56}, 0x45: {88, 0x58}, 0x46: {99, 0x54}, 0x48: {119, 0xC6},
		0x4C: {111, 0xD3}, 0x52: {103, 0xC8}, 0x58: {96, 0x9C}, 0x65: {127, 0xDD}, 0xE3: {125, 0xDB}, 0xE6: {100, 0xB8}, 0x89: {124, 0x7D},
	} {
		if got := [2]uint32{uint32(usage.Evdev()), usage.Scancode()}; got != want {
			t.Errorf("%v has evdev code and scancode %v, want %v", usage, got, want)
		}
	}
}

func TestUnknownNamesListTheKnown(t *testing.T) {
	_, noLayout := LayoutNamed("UK")
	_, noPace := PaceNamed("slo")
	for err, want := range map[error]string{
		noLayout: `no keyboard layout is called "UK" (did you mean gb?); the layouts are us, gb, de, fr, it, es, se, fi, no, dk, ch, ch(fr), be, pt, br, pl, cz, ru, jp`,
		noPace:   `no pace is called "slo" (did you mean slow?); the paces are fast, normal, slow, firmware`,
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
