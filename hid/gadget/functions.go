package gadget

import "github.com/lootrig/lootrig/hid"

// function is one HID interface. None uses report IDs, which firmware does not read.
type function struct {
	name string
	// protocol is 1 for a boot keyboard, 2 for a boot mouse, and 0 for no boot interface.
	protocol   int
	descriptor string
}

// Items that both mice use.
const (
	// The pointer and its physical collection are what macOS Recovery looks for.
	mouseStart = "\x05\x01\x09\x02\xa1\x01\x09\x01\xa1\x00" +
		"\x05\x09\x19\x01\x29\x05\x15\x00\x25\x01\x75\x01\x95\x05\x81\x02" + // five buttons
		"\x75\x03\x95\x01\x81\x03" + // padding
		"\x05\x01\x09\x30\x09\x31" // X and Y
	signedBytes = "\x15\x81\x25\x7f\x75\x08"
	mouseEnd    = "\x09\x38" + signedBytes + "\x95\x01\x81\x06" + // wheel
		"\xc0\xc0"
)

var functions = [...]function{
	hid.Keyboard: {"hid.keyboard", 1, "\x05\x01\x09\x06\xa1\x01" +
		"\x05\x07\x19\xe0\x29\xe7\x15\x00\x25\x01\x75\x01\x95\x08\x81\x02" + // eight modifiers
		"\x75\x08\x95\x01\x81\x03" + // reserved
		"\x05\x08\x19\x01\x29\x05\x75\x01\x95\x05\x91\x02\x75\x03\x95\x01\x91\x03" + // five lamps and padding
		"\x05\x07\x19\x00\x2a\xff\x00\x15\x00\x26\xff\x00\x75\x08\x95\x06\x81\x00" + // six keys
		"\xc0"},
	hid.AbsolutePointer: {"hid.absolute", 0, mouseStart + "\x15\x00\x26\xff\x7f\x75\x10\x95\x02\x81\x02" + mouseEnd},
	hid.RelativePointer: {"hid.relative", 2, mouseStart + signedBytes + "\x95\x02\x81\x06" + mouseEnd},
}
