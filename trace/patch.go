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
	data = append(binary.AppendUvarint(data, uint64(len(node))), node...)
	data = binary.AppendUvarint(data, uint64(max(at, 0).Microseconds()))
	if f.Picture == nil {
		return appendNumbers(data, 0, 0, 0, 0)
	}
	form := int(f.Picture.SubsampleRatio)
	if f.Suspect {
		form += suspect
	}
	data = appendNumbers(data, f.Size.X, f.Size.Y, form, len(f.Changed))
	length := 0
	for _, area := range f.Changed {
		length += 4 * binary.MaxVarintLen16
		eachRow(f.Picture, area, func(row []byte) { length += len(row) })
	}
	data = slices.Grow(data, length)
	for _, area := range f.Changed {
		data = appendNumbers(data, area.Min.X, area.Min.Y, area.Dx(), area.Dy())
		eachRow(f.Picture, area, func(row []byte) { data = append(data, row...) })
	}
	return data
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, number := range numbers {
		data = binary.AppendUvarint(data, uint64(number))
	}
	return data
}

// eachRow visits the rows of an area in the luma plane, then in each chroma plane.
func eachRow(picture *image.YCbCr, area image.Rectangle, visit func(row []byte)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		visit(picture.Y[picture.YOffset(area.Min.X, y):][:area.Dx()])
	}
	first, last := picture.COffset(area.Min.X, area.Min.Y), picture.COffset(area.Min.X, area.Max.Y-1)
	width := picture.COffset(area.Max.X-1, area.Min.Y) - first + 1
	for _, plane := range [][]byte{picture.Cb, picture.Cr} {
		for at := first; at <= last; at += picture.CStride {
			visit(plane[at:][:width])
		}
	}
}

// patchReader takes a patch apart; once it has run short, it stays so.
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
	areas := r.number(int64(len(r.data)))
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
	for range areas {
		corner := r.point()
		area := image.Rectangle{Min: corner, Max: corner.Add(r.point())}
		if area.Empty() || !area.In(f.Bounds()) {
			return nil, errDamaged
		}
		eachRow(f.Picture, area, func(row []byte) { copy(row, r.bytes(len(row))) })
		f.Changed = append(f.Changed, area)
	}
	if r.short {
		return nil, errDamaged
	}
	return f, nil
}
