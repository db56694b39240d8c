package vnc

import (
	"encoding/binary"
	"slices"
)

type pixelFormat struct {
	Bits, Depth, BigEndian, TrueColour uint8
	Max                                [3]uint16
	Shift                              [3]uint8
	_                                  [3]uint8
}

// bgrx is what QEMU and Xvnc hold in memory, and so send without converting.
var bgrx = pixelFormat{Bits: 32, Depth: 24, TrueColour: 1, Max: [3]uint16{255, 255, 255}, Shift: [3]uint8{16, 8, 0}}

func (f pixelFormat) supported() bool {
	return f.TrueColour != 0 && slices.Contains([]uint8{8, 16, 32}, f.Bits) && !slices.Contains(f.Max[:], 0)
}

// toAskFor is the format to ask of a server whose own is f. Some servers keep to theirs whatever is asked.
func (f pixelFormat) toAskFor() pixelFormat {
	if !f.supported() || f.Bits == bgrx.Bits && f.BigEndian == 0 && f.Max == bgrx.Max && f.Shift == bgrx.Shift {
		return bgrx
	}
	return f
}

// packing is how a pixel is sent: in size bytes, without its drop lowest bits.
type packing struct{ size, drop int }

func (f pixelFormat) whole() packing { return packing{size: int(f.Bits / 8)} }

// compact is ZRLE's packing, which leaves out the byte of a 32-bit pixel that no colour uses.
func (f pixelFormat) compact() packing {
	var used uint32
	for c, most := range f.Max {
		used |= uint32(most) << f.Shift[c]
	}
	switch {
	case f.Bits != 32 || f.Depth > 24:
	case used>>24 == 0:
		return packing{size: 3}
	case used&0xFF == 0:
		return packing{size: 3, drop: 8}
	}
	return f.whole()
}

func (w *wire) pixel(f *pixelFormat, p packing) colour {
	clear(w.scratch[:])
	w.fill(w.scratch[:p.size])
	value := binary.LittleEndian.Uint32(w.scratch[:])
	if f.BigEndian != 0 {
		value = binary.BigEndian.Uint32(w.scratch[:]) >> (32 - 8*p.size)
	}
	channel := func(c int) uint8 {
		most := uint32(f.Max[c])
		return uint8(((value<<p.drop>>f.Shift[c]&most)*255 + most/2) / most)
	}
	return rgb(channel(0), channel(1), channel(2))
}
