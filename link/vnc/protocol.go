// Package vnc has both ends of the RFB protocol: a Client that is a machine's
// video, keyboard and mouse, and a Server that shows any machine to a viewer.
// Names and layouts follow RFC 6143 and the community's rfbproto.
package vnc

import (
	"bufio"
	"encoding/binary"
	"image"
	"io"
	"iter"

	"github.com/lootrig/lootrig/hid"
)

// Messages from a client.
const (
	msgSetPixelFormat = 0
	msgSetEncodings   = 2
	msgUpdateRequest  = 3
	msgKey            = 4
	msgPointer        = 5
	msgClientCutText  = 6
	msgQEMU           = 255
)

// Messages from a server.
const (
	msgUpdate        = 0
	msgColourMap     = 1
	msgBell          = 2
	msgServerCutText = 3
)

// A fence goes either way, and is answered once all before it has taken effect.
const (
	msgFence         = 248
	fenceBlockBefore = 1 << 0
	fenceBlockAfter  = 1 << 1
	fenceRequest     = 1 << 31
)

// Encodings; those from encodingDesktopSize on carry no pixels.
const (
	encodingRaw          int32 = 0
	encodingCopyRect     int32 = 1
	encodingHextile      int32 = 5
	encodingTight        int32 = 7
	encodingZRLE         int32 = 16
	encodingDesktopSize  int32 = -223
	encodingBestJPEG     int32 = -23
	encodingCursor       int32 = -239
	encodingCompressFast int32 = -255
	encodingPointerType  int32 = -257
	encodingScancodes    int32 = -258
	encodingLEDs         int32 = -261
	encodingFence        int32 = -312
)

// The bits of a pointer event's mask. A notch of the wheel is a press and a release.
const (
	maskLeft = 1 << iota
	maskMiddle
	maskRight
	maskWheelUp
	maskWheelDown
)

var buttonMasks = map[hid.Buttons]uint8{hid.LeftButton: maskLeft, hid.MiddleButton: maskMiddle, hid.RightButton: maskRight}

// tilesOf cuts an area into squares, row by row, as ZRLE and Hextile do.
func tilesOf(area image.Rectangle, side int) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		for y := area.Min.Y; y < area.Max.Y; y += side {
			for x := area.Min.X; x < area.Max.X; x += side {
				if !yield(image.Rect(x, y, x+side, y+side).Intersect(area)) {
					return
				}
			}
		}
	}
}

// wire reads the protocol's big-endian values. After its first error, which it
// keeps, it reads zeros.
type wire struct {
	in      *bufio.Reader
	err     error
	scratch [4]byte
}

func newWire(in io.Reader) *wire { return &wire{in: bufio.NewReaderSize(in, 64<<10)} }

func (w *wire) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *wire) fill(into []byte) []byte {
	if w.err == nil {
		_, w.err = io.ReadFull(w.in, into)
	}
	if w.err != nil {
		clear(into)
	}
	return into
}

func (w *wire) skip(count int64) {
	if w.err == nil {
		_, w.err = io.CopyN(io.Discard, w.in, count)
	}
}

func (w *wire) u8() (value uint8) {
	if w.err == nil {
		value, w.err = w.in.ReadByte()
	}
	return value
}

func (w *wire) u16() int    { return int(binary.BigEndian.Uint16(w.fill(w.scratch[:2]))) }
func (w *wire) u32() uint32 { return binary.BigEndian.Uint32(w.fill(w.scratch[:])) }

func (w *wire) point() image.Point { return image.Pt(w.u16(), w.u16()) }

func (w *wire) rect() image.Rectangle {
	origin := w.point()
	return image.Rectangle{Min: origin, Max: origin.Add(w.point())}
}

func (w *wire) pixelFormat() (format pixelFormat) {
	if w.err == nil {
		w.err = binary.Read(w.in, binary.BigEndian, &format)
	}
	return format
}

// fence reads a fence, and returns the answer to write if it asks for one.
func (w *wire) fence() (answer message, flags uint32) {
	w.skip(3)
	flags = w.u32()
	payload := w.fill(make([]byte, w.u8()))
	if flags&fenceRequest == 0 {
		return nil, flags
	}
	return answer.fence(flags&(fenceBlockBefore|fenceBlockAfter), payload), flags
}

// message is bytes on their way to the peer.
type message []byte

func (m message) u8(values ...uint8) message { return append(m, values...) }
func (m message) u16(value int) message      { return binary.BigEndian.AppendUint16(m, uint16(value)) }
func (m message) u32(value uint32) message   { return binary.BigEndian.AppendUint32(m, value) }
func (m message) text(text string) message   { return append(m.u32(uint32(len(text))), text...) }

func (m message) point(p image.Point) message    { return m.u16(p.X).u16(p.Y) }
func (m message) rect(r image.Rectangle) message { return m.point(r.Min).point(r.Size()) }

func (m message) flag(set bool) message {
	if set {
		return m.u8(1)
	}
	return m.u8(0)
}

func (m message) pixelFormat(format pixelFormat) message {
	m, _ = binary.Append(m, binary.BigEndian, format) // a fixed-size value cannot fail
	return m
}

func (m message) fence(flags uint32, payload []byte) message {
	return m.u8(msgFence, 0, 0, 0).u32(flags).u8(uint8(len(payload))).u8(payload...)
}

func (m message) request(incremental bool, area image.Rectangle) message {
	return m.u8(msgUpdateRequest).flag(incremental).rect(area)
}
