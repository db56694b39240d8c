package gadgets

import (
	"encoding/binary"
	"math"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/convnet"
)

// The network reads a band of the picture, scaled so that a caption in its middle has one height. train/network.py defines it.
const (
	bandRows, bandText = 48, 11
	// It answers for each frame of so many columns.
	frameWidth = 4
	// A sample is its brightness, its saturation, and the steps of brightness from the left and from above.
	channels = 4
)

// band is where the network looks. scale is the picture's pixels to one of the band's.
type band struct {
	left          int
	middle, scale float64
	columns       int
}

// newBand covers some columns of a row, for captions of some height.
func newBand(left, right int, middle, height float64) band {
	scale := height / bandText
	return band{left, middle, scale, convnet.RoundUp(max(1, int(float64(right-left)/scale)), frameWidth)}
}

// steps stretches faint steps of brightness, from -255 on.
var steps = func() (table [512]byte) {
	for i := range 511 {
		step := float64(i-255) / 255
		table[i] = byte(math.Round(128 + 127*math.Copysign(math.Sqrt(math.Abs(step)), step)))
	}
	return table
}()

// shareBits is the precision of a pixel's share in a sample.
const shareBits = 12

// sample writes the network's input. A sample's brightness is the mean of the pixels that it covers.
func (s *Screen) sample(b band, in *convnet.Tensor) {
	p, top, perArea := s.picture, b.middle-b.scale*bandRows/2, int(1<<shareBits/b.scale)
	blend, columns := make([]int32, int(float64(b.columns)*b.scale)+3), make([]column, b.columns)
	for x := range columns {
		columns[x].end = int32(float64(x+1) * b.scale * (1 << shareBits))
		columns[x].hue = int32(p.COffset(s.clamp(b.left+int((float64(x)+0.5)*b.scale), p.Rect.Min.Y)))
	}
	for y, hueAbove := 0, -1; y < bandRows; y++ {
		from := top + float64(y)*b.scale
		s.blendRows(blend, b.left, from, from+b.scale)
		if hue := p.COffset(s.clamp(p.Rect.Min.X, int(from+b.scale/2))); hue != hueAbove {
			saturate(columns, p.Cb[hue:], p.Cr[hue:])
			hueAbove = hue
		}
		shrink(columns, blend, perArea)
		write(in.Row(y), columns, y == 0)
	}
}

// column is one of a band's, at the row that is being sampled.
type column struct {
	// end is where it ends among the pixels, with shareBits of fraction, and hue is the offset of its colour in a row.
	end, hue                 int32
	level, above, saturation byte
}

func saturate(columns []column, blue, red []byte) {
	for x := range columns {
		c := &columns[x]
		c.saturation = byte(min(128+geom.Abs(int(blue[c.hue])-128)+geom.Abs(int(red[c.hue])-128), 255))
	}
}

// shrink gives each column the mean of its pixels. It leaves their running totals in blend.
func shrink(columns []column, blend []int32, perArea int) {
	var total uint32 // it may overflow, as only differences count
	for x, level := range blend {
		blend[x], total = int32(total), total+uint32(level)
	}
	var before uint32
	for x := range columns {
		c := &columns[x]
		start, next := uint32(blend[c.end>>shareBits]), uint32(blend[c.end>>shareBits+1])
		upTo := start + (next-start)*uint32(c.end&(1<<shareBits-1))>>shareBits
		c.above, c.level, before = c.level, byte(min((int(upTo-before)*perArea+1<<(2*shareBits-1))>>(2*shareBits), 255)), upTo
	}
}

func write(row []byte, columns []column, isFirst bool) {
	left := columns[0].level
	for x := range columns {
		c := &columns[x]
		if isFirst {
			c.above = c.level
		}
		across, down := steps[255+int(c.level)-int(left)], steps[255+int(c.level)-int(c.above)]
		binary.LittleEndian.PutUint32(row[x*channels:], uint32(c.level)|uint32(c.saturation)<<8|uint32(across)<<16|uint32(down)<<24)
		left = c.level
	}
}

// blendRows gives the mean brightness between two heights, from a column on. The picture's border goes on for ever.
func (s *Screen) blendRows(blend []int32, left int, top, bottom float64) {
	bounds := s.picture.Rect
	first, last := min(max(bounds.Min.X-left, 0), len(blend)-1), min(max(bounds.Max.X-left, 1), len(blend))
	inside := blend[first:last]
	clear(inside)
	for y := math.Floor(top); y < bottom; y++ {
		share := int32((min(y+1, bottom)-max(y, top))/(bottom-top)*(1<<shareBits) + 0.5)
		for x, level := range s.picture.Y[s.picture.YOffset(s.clamp(left+first, int(y))):][:len(inside)] {
			inside[x] += share * int32(level)
		}
	}
	for x := range first {
		blend[x] = blend[first]
	}
	for x := last; x < len(blend); x++ {
		blend[x] = blend[last-1]
	}
}
