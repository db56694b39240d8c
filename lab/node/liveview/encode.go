package liveview

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"

	"github.com/lootrig/lootrig/frame"
)

// remembered is how many changes a viewer may lag before it is sent the whole picture.
const remembered = 8

// encoder turns a node's frames into updates for any number of viewers. An update is four
// big-endian 16-bit numbers, the screen's width and height and the x and y of
// a JPEG, which follows. A width of zero, with no JPEG, means no signal.
type encoder struct {
	// width, if it is not zero, asks for whole pictures shrunk to about that width.
	width int

	// version counts the changes, and recent has the areas of the last ones.
	version int
	recent  [remembered]image.Rectangle
	// size is the screen's. picture is what viewers see, and nil without a signal.
	size           image.Point
	picture, small *image.YCbCr
	mirror         frame.Mirror
	// updates are those of this version, by their areas.
	updates map[image.Rectangle][]byte
}

// take reports whether a frame shows anything new.
func (e *encoder) take(f *frame.Frame) bool {
	if e.width == 0 {
		f = e.mirror.Apply(f)
	}
	var size image.Point
	if f.Picture != nil {
		size = f.Size
	}
	area := image.Rectangle{Max: size}
	if e.version > 0 && size == e.size {
		area = image.Rectangle{}
		for _, changed := range f.Changed {
			area = area.Union(changed)
		}
		if area.Empty() || f.Picture == nil {
			return false
		}
	}
	e.size, e.picture = size, f.Picture
	if e.width > 0 && f.Picture != nil {
		e.picture = e.shrink(f.Picture, max(size.X/e.width, 1), area)
		area = e.picture.Rect
	}
	e.version++
	e.recent[e.version%remembered], e.updates = area, map[image.Rectangle][]byte{}
	return true
}

// update brings a viewer from an earlier version, or from 0, to the present one. All who lag a little share one.
func (e *encoder) update(from int) ([]byte, error) {
	if e.picture == nil {
		return make([]byte, 8), nil
	}
	area := e.recent[e.version%remembered]
	switch lag := e.version - from; {
	case from == 0 || lag > remembered:
		area = e.picture.Rect
	case lag > 1:
		for _, changed := range e.recent {
			area = area.Union(changed).Intersect(e.picture.Rect)
		}
	}
	if known := e.updates[area]; known != nil {
		return known, nil
	}
	quality := 88
	if e.width > 0 {
		quality = 75
	}
	var head []byte
	for _, number := range []int{e.picture.Rect.Dx(), e.picture.Rect.Dy(), area.Min.X, area.Min.Y} {
		head = binary.BigEndian.AppendUint16(head, uint16(number))
	}
	update := bytes.NewBuffer(head)
	if err := jpeg.Encode(update, e.picture.SubImage(area), &jpeg.Options{Quality: quality}); err != nil {
		return nil, err
	}
	e.updates[area] = update.Bytes()
	return update.Bytes(), nil
}

// shrink brings the small picture up to date with an area of the large one. It
// averages luma, which keeps text legible, and samples chroma. x/image/draw
// would go through RGBA and scale the whole picture each time.
func (e *encoder) shrink(picture *image.YCbCr, factor int, area image.Rectangle) *image.YCbCr {
	if size := picture.Rect.Size().Div(factor); e.small == nil || e.small.Rect.Max != size {
		e.small = frame.NewPicture(size)
	}
	area = image.Rectangle{Min: area.Min.Div(factor), Max: area.Max.Div(factor).Add(image.Pt(1, 1))}.Intersect(e.small.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			sum := 0
			for row := range factor {
				for _, luma := range picture.Y[picture.YOffset(x*factor, y*factor+row):][:factor] {
					sum += int(luma)
				}
			}
			to, from := e.small.YOffset(x, y), picture.COffset(x*factor+factor/2, y*factor+factor/2)
			e.small.Y[to], e.small.Cb[to], e.small.Cr[to] = uint8(sum/(factor*factor)), picture.Cb[from], picture.Cr[from]
		}
	}
	return e.small
}
