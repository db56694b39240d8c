package gadgets

import (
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
	// flipped turns it upside down.
	flipped bool
}

// newBand covers some columns of a row, for captions of some height.
func newBand(left, right int, middle, height float64) band {
	scale := height / bandText
	return band{left, middle, scale, convnet.RoundUp(max(1, int(float64(right-left)/scale)), frameWidth), false}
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
	p, top := s.picture, b.middle-b.scale*bandRows/2
	blend, ends, hues := make([]int32, int(float64(b.columns)*b.scale)+2), make([]int, b.columns), make([]int, b.columns)
	totals, perArea := make([]int, len(blend)), int(1<<shareBits/b.scale)
	for x := range ends {
		ends[x] = int(float64(x+1) * b.scale * (1 << shareBits))
		hues[x] = p.COffset(s.clamp(b.left+int((float64(x)+0.5)*b.scale), p.Rect.Min.Y))
	}
	for y := range bandRows {
		from := top + float64(y)*b.scale
		if b.flipped {
			from = top + float64(bandRows-1-y)*b.scale
		}
		s.blendRows(blend, b.left, from, from+b.scale)
		for x, level := range blend[:len(blend)-1] {
			totals[x+1] = totals[x] + int(level)
		}
		hue := p.COffset(s.clamp(p.Rect.Min.X, int(from+b.scale/2)))
		blue, red, row, above, before := p.Cb[hue:], p.Cr[hue:], in.Row(y), in.Row(max(y-1, 0)), 0
		for x, end := range ends {
			total := totals[end>>shareBits]<<shareBits + int(blend[end>>shareBits])*(end&(1<<shareBits-1))
			level := min(((total-before)*perArea+1<<(3*shareBits-1))>>(3*shareBits), 255)
			out := row[x*channels:][:channels]
			out[0], out[1], before = byte(level), byte(min(128+geom.Abs(int(blue[hues[x]])-128)+geom.Abs(int(red[hues[x]])-128), 255)), total
			out[2], out[3] = steps[255+level-int(row[max(x-1, 0)*channels])], steps[255+level-int(above[x*channels])]
		}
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
