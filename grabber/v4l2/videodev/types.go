package videodev

import (
	"encoding/binary"
	"time"
	"unsafe"
)

// FourCC names a pixel format.
type FourCC uint32

// The pixel formats that the driver reads.
const (
	MJPEG FourCC = 'M' | 'J'<<8 | 'P'<<16 | 'G'<<24
	JPEG  FourCC = 'J' | 'P'<<8 | 'E'<<16 | 'G'<<24
	YUYV  FourCC = 'Y' | 'U'<<8 | 'Y'<<16 | 'V'<<24
	UYVY  FourCC = 'U' | 'Y'<<8 | 'V'<<16 | 'Y'<<24
	NV12  FourCC = 'N' | 'V'<<8 | '1'<<16 | '2'<<24
	RGB24 FourCC = 'R' | 'G'<<8 | 'B'<<16 | '3'<<24
	BGR24 FourCC = 'B' | 'G'<<8 | 'R'<<16 | '3'<<24
)

func (f FourCC) String() string { return string(binary.LittleEndian.AppendUint32(nil, uint32(f))) }

// Capability is struct v4l2_capability.
type Capability struct {
	Driver        [16]byte
	Card, BusInfo [32]byte
	Version       uint32
	// Capabilities covers the whole device, DeviceCaps this node alone.
	Capabilities, DeviceCaps uint32
	_                        [3]uint32
}

// Bits of Capability.DeviceCaps.
const (
	CanCapture       = 0x1
	CanCapturePlanes = 0x1000
	CanStream        = 0x4000000
	// NeedsMediaGraph is V4L2_CAP_IO_MC: the input is chosen and set up through the media controller.
	NeedsMediaGraph = 0x20000000
)

// The buffer types, the only kind of memory used, and progressive scan.
const (
	Capture       = 1
	CapturePlanes = 9
	MemoryMapped  = 1
	FieldNone     = 1
)

// FormatDesc is struct v4l2_fmtdesc.
type FormatDesc struct {
	Index, Type, Flags uint32
	Description        [32]byte
	PixelFormat        FourCC
	_                  [4]uint32
}

// Discrete is the Type of a FrameSize or an Interval that is one value, not a range.
const Discrete = 1

// FrameSize is struct v4l2_frmsizeenum, read as a discrete size.
type FrameSize struct {
	Index         uint32
	PixelFormat   FourCC
	Type          uint32
	Width, Height uint32
	_             [6]uint32
}

// Fraction is struct v4l2_fract: a time in seconds.
type Fraction struct{ Numerator, Denominator uint32 }

// Interval is struct v4l2_frmivalenum. Of a range, PerFrame is the shortest.
type Interval struct {
	Index         uint32
	PixelFormat   FourCC
	Width, Height uint32
	Type          uint32
	PerFrame      Fraction
	_             [6]uint32
}

// Format is struct v4l2_format, with its union read as v4l2_pix_format.
type Format struct {
	Type uint32
	_    [0]uintptr // the union holds pointers

	Width, Height           uint32
	PixelFormat             FourCC
	Field                   uint32
	BytesPerLine, SizeImage uint32
	Colorspace, Private     uint32
	Flags                   uint32
	Encoding, Quantization  uint32
	_                       [156]byte
}

// PlaneFormat is struct v4l2_pix_format_mplane, with only its first plane named.
type PlaneFormat struct {
	Width, Height                         uint32
	PixelFormat                           FourCC
	Field, Colorspace                     uint32
	SizeImage, BytesPerLine               uint32
	_                                     [152]byte
	Planes, Flags, Encoding, Quantization uint8
	_                                     [8]byte
}

// Planes reads the union of a Format whose Type is CapturePlanes.
func (f *Format) Planes() *PlaneFormat { return (*PlaneFormat)(unsafe.Pointer(&f.Width)) }

// Values of a format's Colorspace, Encoding and Quantization; 0 is the default of each.
const (
	ColorspaceRec709 = 3
	ColorspaceJPEG   = 7
	ColorspaceSRGB   = 8
	ColorspaceDCIP3  = 12

	Encoding709   = 2
	EncodingXV709 = 4

	FullRange    = 1
	LimitedRange = 2
)

// Parameters is struct v4l2_streamparm, with its union read as v4l2_captureparm.
type Parameters struct {
	Type, Capability, Mode uint32
	PerFrame               Fraction
	_                      [184]byte
}

// BufferRequest is struct v4l2_requestbuffers.
type BufferRequest struct {
	Count, Type, Memory uint32
	_                   [2]uint32
}

// Buffer is struct v4l2_buffer.
type Buffer struct {
	Index, Type, BytesUsed, Flags, Field uint32
	Seconds, Microseconds                int
	_                                    [16]byte
	Sequence, Memory                     uint32
	// Offset is for Mmap; with CapturePlanes it is the address of the Planes.
	Offset uintptr
	Length uint32
	_      [2]uint32
}

// Bits of Buffer.Flags.
const (
	BufferError     = 0x40
	BufferMonotonic = 0x2000 // the time stamp is on the clock of Device.Monotonic
)

// Stamp is the buffer's time stamp.
func (b *Buffer) Stamp() time.Duration {
	return time.Duration(b.Seconds)*time.Second + time.Duration(b.Microseconds)*time.Microsecond
}

// Plane is struct v4l2_plane.
type Plane struct {
	BytesUsed, Length uint32
	Offset            uintptr
	DataOffset        uint32
	_                 [11]uint32
}

// Input is struct v4l2_input.
type Input struct {
	Index                 uint32
	Name                  [32]byte
	Type, AudioSet, Tuner uint32
	_                     [8]byte
	Status, Capabilities  uint32
	_                     [4]uint32
}

// Bits of Input.Status and Input.Capabilities.
const (
	InputNoPower    = 0x1
	InputNoSignal   = 0x2
	InputNoLock     = 0x100
	InputNoSync     = 0x10000
	InputHasTimings = 0x2
)

// Timings is the packed struct v4l2_dv_timings, read as v4l2_bt_timings.
type Timings struct {
	Type, Width, Height, Interlaced uint32
	Rest                            [116]byte
}

// EDID is struct v4l2_edid. A block is 128 bytes.
type EDID struct {
	Pad, StartBlock, Blocks uint32
	_                       [5]uint32
	Data                    *byte
}

// EventSourceChange is the type of the event that a new signal raises.
const EventSourceChange = 5

// Subscription is struct v4l2_event_subscription. For a source change, ID is the input.
type Subscription struct {
	Type, ID, Flags uint32
	_               [5]uint32
}

// Event is struct v4l2_event, with 64-bit time.
type Event struct {
	Type uint32
	_    [132]byte
}
