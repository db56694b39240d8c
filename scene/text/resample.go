package text

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/internal/vector"
	"github.com/lootrig/lootrig/scene/convnet"
)

// lanczos has the filter of that name, with three lobes, in steps.
var lanczos = func() (table [lobes*lanczosSteps + 2]float64) {
	table[0] = 1
	for i := 1; i < lobes*lanczosSteps; i++ {
		x := math.Pi * float64(i) / lanczosSteps
		table[i] = lobes * math.Sin(x) * math.Sin(x/lobes) / (x * x)
	}
	return table
}()

const (
	lobes, lanczosSteps = 3, 1024
	// A sample lies at one of so many places between two pixels.
	phases = 64
	// vector.Filter has so many taps.
	tapsAtOnce = 9
)

// resampler filters one axis at a time, down the columns of a table of samples.
type resampler struct {
	// reach is how many pixels to either side of a sample count. It is wider when reducing.
	reach float64
	// taps are made for each phase when it is first met.
	taps                     [phases][][tapsAtOnce]int16
	rows, turned, line, part []int16
	// nothing hides no sample.
	nothing []int16
	pixels  []byte
}

var resamplers = sync.Pool{New: func() any { return new(resampler) }}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// resample fills a strip from a corner of a picture on, whose edges are repeated.
// across and down are the picture's pixels to one of the strip's, and across is hardly more than down.
func resample(to, from *image.Gray, left, top, across, down float64) {
	r := resamplers.Get().(*resampler)
	defer resamplers.Put(r)
	r.reach = lobes * max(down, 1)
	for i := range r.taps {
		r.taps[i] = r.taps[i][:0]
	}
	margin, size := int(r.reach)+2, to.Rect.Size()
	spare := r.count() - int(r.reach) + 1
	area := image.Rect(int(left)-margin, int(top)-margin, int(left+float64(size.X)*across)+spare, int(top+float64(size.Y)*down)+spare)
	width, height := convnet.RoundUp(area.Dx(), vector.Lanes), convnet.RoundUp(size.Y, vector.Lanes)
	r.load(from, area, width)

	r.line, r.turned = sized(r.line, width), sized(r.turned, width*height)
	for y := range size.Y {
		r.filter(r.line, r.rows, top-float64(area.Min.Y)+(float64(y)+0.5)*down)
		for x, sample := range r.line {
			r.turned[x*height+y] = sample
		}
	}
	column := sized(r.line, height)
	for x := range size.X {
		r.filter(column, r.turned, left-float64(area.Min.X)+(float64(x)+0.5)*across)
		for y, sample := range column[:size.Y] {
			to.Pix[y*to.Stride+x] = byte(min(max((sample+vector.Unit/2)/vector.Unit, 0), 255))
		}
	}
}

func (r *resampler) load(from *image.Gray, area image.Rectangle, width int) {
	r.rows, r.pixels, r.nothing = sized(r.rows, width*area.Dy()), sized(r.pixels, width), sized(r.nothing, width)
	for y := range area.Dy() {
		row := rowOf(from, from.Rect, min(max(area.Min.Y+y, from.Rect.Min.Y), from.Rect.Max.Y-1))
		before := min(max(from.Rect.Min.X-area.Min.X, 0), width)
		convnet.Fill(r.pixels[:before], row[0])
		inside := copy(r.pixels[before:], row[min(max(area.Min.X-from.Rect.Min.X, 0), len(row)):])
		convnet.Fill(r.pixels[before+inside:], row[len(row)-1])
		vector.Widen(r.rows[y*width:][:width], r.pixels, r.nothing)
	}
}

// filter blends the rows of a table, which are as long as dst, around a distance from its top.
func (r *resampler) filter(dst, table []int16, distance float64) {
	centre := int((distance-0.5)*phases + 0.5)
	table = table[(centre/phases-int(r.reach))*len(dst):]
	taps := r.tapsAt(centre % phases)
	vector.Filter(dst, table, len(dst), 3*len(dst), &taps[0], 0)
	for i := 1; i < len(taps); i++ {
		r.part = sized(r.part, len(dst))
		vector.Filter(r.part, table[i*tapsAtOnce*len(dst):], len(dst), 3*len(dst), &taps[i], 0)
		for x, sample := range r.part {
			dst[x] += sample
		}
	}
}

// count is the number of taps, of which the last may be zero.
func (r *resampler) count() int { return convnet.RoundUp(2*int(r.reach)+2, tapsAtOnce) }

// tapsAt gives the weights of the pixels from the whole part of the reach before a sample on.
func (r *resampler) tapsAt(phase int) [][tapsAtOnce]int16 {
	if len(r.taps[phase]) > 0 {
		return r.taps[phase]
	}
	count := r.count()
	share := func(i int) float64 {
		distance := math.Abs(float64(i-int(r.reach)) - float64(phase)/phases)
		return lanczos[min(int(distance/r.reach*lobes*lanczosSteps+0.5), len(lanczos)-1)]
	}
	total := 0.0
	for i := range count {
		total += share(i)
	}
	r.taps[phase] = sized(r.taps[phase], count/tapsAtOnce)
	for i := range count {
		r.taps[phase][i/tapsAtOnce][i%tapsAtOnce] = int16(math.Round(share(i) / total * vector.TapUnit))
	}
	return r.taps[phase]
}
