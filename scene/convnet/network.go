// Package convnet runs small convolutional networks on bytes. The folder train has what their training shares.
package convnet

import (
	"image"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/internal/vector"
)

// Network is a stack of convolutions on bytes.
type Network struct {
	// Zero is the input that stands for nothing.
	Zero   byte
	Layers []*layer
}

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

// Tensor is a picture of many channels, with a border for the layer that will read it.
type Tensor struct {
	bytes            []byte
	Size, border     image.Point
	channels, stride int
	// offsets is kept for its memory.
	offsets []int32
}

// shape gives the tensor a new size and border, and keeps its memory.
func (t *Tensor) shape(size, border image.Point, channels int) {
	// Layers work on whole runs of pixels, so they read and write beyond a row's end.
	const spare = 5 * vector.Pixels
	t.Size, t.border, t.channels, t.stride = size, border, channels, (size.X+2*border.X)*channels
	length := t.stride*(size.Y+2*border.Y) + spare*channels
	t.bytes = slices.Grow(t.bytes[:0], length)[:length]
}

// From returns the bytes from a pixel on.
func (t *Tensor) From(x, y int) []byte {
	return t.bytes[(y+t.border.Y)*t.stride+(x+t.border.X)*t.channels:]
}

// Row returns the bytes of a row.
func (t *Tensor) Row(y int) []byte { return t.From(0, y)[:t.Size.X*t.channels] }

func (t *Tensor) fillBorder(level byte) {
	Fill(t.bytes[:len(t.bytes)-len(t.From(0, 0))], level)
	for y := range t.Size.Y - 1 {
		Fill(t.From(t.Size.X, y)[:2*t.border.X*t.channels], level)
	}
	Fill(t.From(t.Size.X, t.Size.Y-1), level)
}

// Fill sets all bytes to one level.
func Fill(bytes []byte, level byte) {
	if level == 0 {
		clear(bytes)
		return
	}
	for i := range bytes {
		bytes[i] = level
	}
}

var workspaces = sync.Pool{New: func() any { return new([2]Tensor) }}

// Run has write fill an input of some size, and lends the answers to read.
func (n *Network) Run(size image.Point, write, read func(*Tensor)) {
	pair := workspaces.Get().(*[2]Tensor)
	defer workspaces.Put(pair)
	in, out := &pair[0], &pair[1]
	in.shape(size, n.Layers[0].Padding, n.Layers[0].Inputs)
	write(in)
	in.fillBorder(n.Zero)
	for i, l := range n.Layers {
		var border image.Point
		if i+1 < len(n.Layers) {
			border = n.Layers[i+1].Padding
		}
		l.apply(out, in, border)
		in, out = out, in
	}
	read(in)
}

func (l *layer) apply(out, in *Tensor, border image.Point) {
	// So many pixels at a time stay in the cache while each block of filters passes over them.
	const run = 8 * vector.Pixels
	room := in.Size.Add(l.Padding.Mul(2)).Sub(image.Pt((l.Kernel.X-1)*l.Dilation+1, l.Kernel.Y))
	out.shape(image.Pt(room.X/l.Stride.X+1, room.Y/l.Stride.Y+1), border, l.Outputs)
	in.offsets = l.offsets(in.offsets[:0], in.stride)
	for y := range out.Size.Y {
		for x := 0; x < out.Size.X; x += run {
			src := in.From(x*l.Stride.X-l.Padding.X, y*l.Stride.Y-l.Padding.Y)
			for b, block := range l.blocks {
				var residual []byte
				if l.Residual {
					residual = in.From(x, y)[b*vector.Channels:]
				}
				vector.Convolve(out.From(x, y)[b*vector.Channels:], residual, l.Outputs, src, l.Stride.X*l.Inputs, in.offsets, block,
					RoundUp(min(run, out.Size.X-x), vector.Pixels))
			}
		}
	}
	out.fillBorder(0)
}

// RoundUp gives the least multiple of a unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
