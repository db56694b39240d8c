package convnet

import (
	"bytes"
	"image"

	"github.com/lootrig/lootrig/internal/vector"
)

type layer struct {
	Inputs, Outputs         int
	Kernel, Stride, Padding image.Point
	// Dilation spreads the kernel's columns.
	Dilation int
	// Residual means that the input is added to the output.
	Residual bool

	blocks []*vector.Filters
}

// offsets appends where the kernel's groups of inputs are, in a tensor with so many bytes to a row.
func (l *layer) offsets(offsets []int32, stride int) []int32 {
	for y := range l.Kernel.Y {
		for i := 0; i < l.Kernel.X*l.Inputs; i += vector.Group {
			offsets = append(offsets, int32(y*stride+i/l.Inputs*l.Inputs*l.Dilation+i%l.Inputs))
		}
	}
	return offsets
}

// reach is the size of the input that one output depends on.
func (l *layer) reach() image.Point { return image.Pt((l.Kernel.X-1)*l.Dilation+1, l.Kernel.Y) }

func (l *layer) apply(out, in *Tensor, border image.Point) {
	// So many pixels at a time stay in the cache while each block of filters passes over them.
	const longest = 8 * vector.Pixels
	room := in.Size.Add(l.Padding.Mul(2)).Sub(l.reach())
	out.shape(image.Pt(room.X/l.Stride.X+1, room.Y/l.Stride.Y+1), border, l.Outputs)
	in.offsets = l.offsets(in.offsets[:0], in.stride)
	for y := range out.Size.Y {
		done := 0
		for x := 0; x < out.Size.X; x += vector.Pixels {
			end := min(x+vector.Pixels, out.Size.X)
			// Much of a screen is plain ground and straight edges, where an output is its upper or left neighbour's.
			switch {
			case y > 0 && l.repeats(in, x, end, y, l.Stride.Y*in.stride):
				l.convolve(out, in, done, x, y)
				done = x + copy(out.From(x, y)[:(end-x)*l.Outputs], out.From(x, y-1))/l.Outputs
			case x > 0 && l.repeats(in, x, end, y, l.Stride.X*l.Inputs):
				l.convolve(out, in, done, x, y)
				for done = x; done < end; done++ {
					copy(out.From(done, y)[:l.Outputs], out.From(x-1, y))
				}
			case end-done >= longest || end == out.Size.X:
				l.convolve(out, in, done, end, y)
				done = end
			}
		}
	}
	out.fillBorder(0)
}

// repeats reports whether the inputs of some outputs in a row are the same as those so many bytes before them.
func (l *layer) repeats(in *Tensor, from, to, y, back int) bool {
	start, width := in.index(from*l.Stride.X-l.Padding.X, y*l.Stride.Y-l.Padding.Y), ((to-1-from)*l.Stride.X+l.reach().X)*l.Inputs
	for row := range l.Kernel.Y {
		if at := start + row*in.stride; !bytes.Equal(in.bytes[at:][:width], in.bytes[at-back:][:width]) {
			return false
		}
	}
	return true
}

// convolve computes some outputs in a row.
func (l *layer) convolve(out, in *Tensor, from, to, y int) {
	if from == to {
		return
	}
	src := in.From(from*l.Stride.X-l.Padding.X, y*l.Stride.Y-l.Padding.Y)
	for b, block := range l.blocks {
		var residual []byte
		if l.Residual {
			residual = in.From(from, y)[b*vector.Channels:]
		}
		vector.Convolve(out.From(from, y)[b*vector.Channels:], residual, l.Outputs, src, l.Stride.X*l.Inputs, in.offsets, block, RoundUp(to-from, vector.Pixels))
	}
}
