package proxy

import (
	"image"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/patterns"
)

// sentFrame is a frame.Frame. Its Bulk has the pixels of the changed areas.
type sentFrame struct {
	ipc.Bulk
	Frame    frame.Frame
	Captured ipc.Stamp
	// Picture is empty for a frame without pixels.
	Picture image.Rectangle
	Ratio   image.YCbCrSubsampleRatio

	Lag time.Duration
	// Matches has an entry for each watch that has been searched for, on a node that does its own searching.
	Matches map[int][]patterns.Match
}

// packer keeps what one stream has sent, and sends only the tiles that differ from it.
type packer struct {
	mirror frame.Mirror
	pixels []byte
}

// pack's result is valid until the next call.
func (k *packer) pack(p *ipc.Peer, f *frame.Frame) sentFrame {
	f = k.mirror.Apply(f)
	sent := sentFrame{Frame: *f, Captured: p.Stamp(f.Captured)}
	sent.Frame.Picture, sent.Frame.Captured = nil, time.Time{}
	if f.Picture != nil {
		k.pixels = k.pixels[:0]
		eachRow(f, func(row []byte) { k.pixels = append(k.pixels, row...) })
		sent.Picture, sent.Ratio, sent.Bulk = f.Picture.Rect, f.Picture.SubsampleRatio, ipc.BulkOf(k.pixels)
	}
	return sent
}

// canvas is the picture of a stream as it arrives.
type canvas struct{ picture *image.YCbCr }

func (c *canvas) unpack(p *ipc.Peer, sent sentFrame) *frame.Frame {
	f := &sent.Frame
	f.Captured = p.Time(sent.Captured)
	if sent.Picture.Empty() {
		return f
	}
	if c.picture == nil || c.picture.Rect != sent.Picture || c.picture.SubsampleRatio != sent.Ratio {
		c.picture = image.NewYCbCr(sent.Picture, sent.Ratio)
	}
	f.Picture = c.picture
	pixels := sent.Bytes()
	eachRow(f, func(row []byte) { pixels = pixels[copy(row, pixels):] })
	return f
}

// eachRow visits the rows of all three planes within a frame's changed areas.
func eachRow(f *frame.Frame, visit func(row []byte)) {
	p := f.Picture
	for _, area := range f.Changed {
		last := -1
		for y := area.Min.Y; y < area.Max.Y; y++ {
			visit(p.Y[p.YOffset(area.Min.X, y):][:area.Dx()])
			if from, to := p.COffset(area.Min.X, y), p.COffset(area.Max.X-1, y)+1; from != last {
				visit(p.Cb[from:to])
				visit(p.Cr[from:to])
				last = from
			}
		}
	}
}
