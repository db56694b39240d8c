package trace

import (
	"encoding/binary"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// largestSide bounds the pictures that a trace may claim to hold.
const largestSide = 8192

// suspect is added to the subsampling of a picture that may be the grabber's own.
const suspect = 8

var errDamaged = errors.New("a picture does not add up")

// appendPatch encodes the changed areas of f. A size of zero is no signal.
func appendPatch(data []byte, node string, at time.Duration, f *frame.Frame) []byte {
	data = appendHead(data, node, at)
	if f.Picture == nil {
		return appendNumbers(data, 0, 0, 0, 0)
	}
	form := int(f.Picture.SubsampleRatio)
	if f.Suspect {
		form += suspect
	}
	return appendAreas(appendNumbers(data, f.Size.X, f.Size.Y, form), f.Picture, f.Changed)
}

func appendHead(data []byte, node string, at time.Duration) []byte {
	data = append(binary.AppendUvarint(data, uint64(len(node))), node...)
	return binary.AppendUvarint(data, uint64(max(at, 0).Microseconds()))
}

func appendAreas(data []byte, picture *image.YCbCr, areas []image.Rectangle) []byte {
	data = slices.Grow(appendNumbers(data, len(areas)), len(areas)*4*binary.MaxVarintLen16+frame.PixelBytes(picture, areas...))
	for _, area := range areas {
		data = frame.AppendPixels(appendArea(data, area), picture, area)
	}
	return data
}

func appendArea(data []byte, area image.Rectangle) []byte {
	return appendNumbers(data, area.Min.X, area.Min.Y, area.Dx(), area.Dy())
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, number := range numbers {
		data = binary.AppendUvarint(data, uint64(number))
	}
	return data
}

// patchReader takes a patch apart; once it has run short or met nonsense, it stays so.
type patchReader struct {
	data  []byte
	short bool
}

func (r *patchReader) number(most int64) int64 {
	value, size := binary.Uvarint(r.data)
	if r.short = r.short || size <= 0 || value > uint64(most); r.short {
		return 0
	}
	r.data = r.data[size:]
	return int64(value)
}

func (r *patchReader) point() image.Point {
	x := r.number(largestSide)
	return image.Pt(int(x), int(r.number(largestSide)))
}

func (r *patchReader) bytes(count int) []byte {
	if r.short = r.short || count > len(r.data); r.short {
		return nil
	}
	taken := r.data[:count]
	r.data = r.data[count:]
	return taken
}

// head reads whose frame the patch is, and of when.
func (r *patchReader) head() Entry {
	const longestName, longestRun = 1 << 10, 1 << 50
	node := string(r.bytes(int(r.number(longestName))))
	return Entry{Kind: KindFrame, Node: node, At: time.Duration(r.number(longestRun)) * time.Microsecond}
}

// apply reads the rest, and brings the node's picture in screens up to date.
func (r *patchReader) apply(screens map[string]*frame.Frame, node string) (*frame.Frame, error) {
	size := r.point()
	form := r.number(suspect + int64(image.YCbCrSubsampleRatio410))
	ratio := min(image.YCbCrSubsampleRatio(form%suspect), image.YCbCrSubsampleRatio410)
	f := screens[node]
	if f == nil {
		f = &frame.Frame{}
		screens[node] = f
	}
	switch bounds := (image.Rectangle{Max: size}); {
	case bounds.Empty():
		*f = frame.Frame{}
	case f.Picture != nil && f.Size == size && f.Picture.SubsampleRatio == ratio:
	case size.X*size.Y > len(r.data):
		return nil, errDamaged // a new picture comes whole
	default:
		*f = frame.Frame{Picture: image.NewYCbCr(bounds, ratio), Size: size, Signal: true}
	}
	f.Changed, f.Suspect = f.Changed[:0], form >= suspect
	r.readAreas(f, func(area image.Rectangle) {
		frame.PastePixels(f.Picture, r.bytes(frame.PixelBytes(f.Picture, area)), area)
	})
	// From version 2, more areas may follow, with one JPEG for them all.
	if exact := len(f.Changed); len(r.data) > 0 && !r.short {
		r.readAreas(f, func(image.Rectangle) {})
		r.short = r.short || !pasteJPEG(f.Picture, r.data, f.Changed[exact:])
	}
	if r.short {
		return nil, errDamaged
	}
	return f, nil
}

// readAreas adds a list of areas to the frame's changes, and calls each when it has read one.
func (r *patchReader) readAreas(f *frame.Frame, each func(image.Rectangle)) {
	for range r.number(int64(len(r.data))) {
		corner := r.point()
		area := image.Rectangle{Min: corner, Max: corner.Add(r.point())}
		if area.Empty() || !area.In(f.Bounds()) {
			r.short = true
			return
		}
		f.Changed = append(f.Changed, area)
		each(area)
	}
}
