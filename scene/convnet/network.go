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

func (t *Tensor) index(x, y int) int { return (y+t.border.Y)*t.stride + (x+t.border.X)*t.channels }

// From returns the bytes from a pixel on.
func (t *Tensor) From(x, y int) []byte { return t.bytes[t.index(x, y):] }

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

// RoundUp gives the least multiple of a unit that is at least n.
func RoundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
