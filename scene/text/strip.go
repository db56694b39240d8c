package text

import (
	"image"
	"math"

	"github.com/lootrig/lootrig/scene/convnet"
)

// The recogniser reads a strip, in which capitals have one height and place. train/samples.py defines it.
const (
	stripRows, stripCap, stripBaseline = 24, 12, 18
	// It answers for each frame of so many columns, and needs a gap at either end.
	frameWidth, stripGap = 3, 9
	groundLevel          = 48
)

// strip is a line's pixels, light on dark.
type strip struct {
	*image.Gray
	// scale is the picture's pixels to one of the strip's. A level is the picture's times gain, plus offset.
	scale, gain, offset float64
}

// cutStrip resamples a line from a column on. Beside the picture there is bare ground.
func cutStrip(luma *image.Gray, from, to int, middle, capHeight float64) strip {
	scale := capHeight / stripCap
	columns := convnet.RoundUp(max(int(float64(to-from)/scale), 2*stripCap+1), frameWidth)
	s := strip{Gray: image.NewGray(image.Rect(0, 0, columns, stripRows)), scale: scale}
	across := newTaps(columns, float64(from-luma.Rect.Min.X), scale, luma.Rect.Dx())
	down := newTaps(stripRows, middle-capHeight-float64(luma.Rect.Min.Y), scale, luma.Rect.Dy())
	first := across.starts[0]
	blended := make([]int32, across.starts[columns-1]+across.width-first)
	for y := range stripRows {
		clear(blended)
		for i, weight := range down.of(y) {
			if weight == 0 {
				continue
			}
			for x, level := range luma.Pix[(down.starts[y]+i)*luma.Stride+first:][:len(blended)] {
				blended[x] += weight * int32(level)
			}
		}
		row := s.Pix[y*columns:][:columns]
		for x := range row {
			sum, weights := int32(1<<(2*tapBits-1)), across.of(x)
			for i, level := range blended[across.starts[x]-first:][:len(weights)] {
				sum += weights[i] * level
			}
			row[x] = byte(min(max(sum>>(2*tapBits), 0), 255))
		}
	}
	s.normalise()
	column := func(x int) int { return min(max(int(float64(x-from)/scale+0.5), 0), columns) }
	for y := range stripRows {
		row := rowOf(s.Gray, s.Rect, y)
		convnet.Fill(row[:column(luma.Rect.Min.X)], groundLevel)
		convnet.Fill(row[column(luma.Rect.Max.X):], groundLevel)
	}
	return s
}

const tapBits = 10

// taps has, for each sample, the weights of so many pixels from a start on.
type taps struct {
	width   int
	starts  []int
	weights []int32
}

func (t *taps) of(sample int) []int32 { return t.weights[sample*t.width:][:t.width] }

// lanczos has the filter of that name, with three lobes, in steps.
var lanczos = func() (table [lobes*lanczosSteps + 1]float64) {
	table[0] = 1
	for i := 1; i < len(table); i++ {
		x := math.Pi * float64(i) / lanczosSteps
		table[i] = lobes * math.Sin(x) * math.Sin(x/lobes) / (x * x)
	}
	return table
}()

const lobes, lanczosSteps = 3, 1024

// newTaps makes a filter that is wider when it reduces.
func newTaps(samples int, from, scale float64, pixels int) *taps {
	reach := lobes * max(scale, 1)
	step := lobes * lanczosSteps / reach
	span := int(math.Ceil(2 * reach))
	t := &taps{width: min(span, pixels), starts: make([]int, samples)}
	t.weights = make([]int32, samples*t.width)
	shares := make([]float64, span)
	for i := range samples {
		centre := from + (float64(i)+0.5)*scale - 0.5
		start, total := int(math.Floor(centre-reach))+1, 0.0
		for j := range shares {
			shares[j] = lanczos[min(int(math.Abs(float64(start+j)-centre)*step+0.5), len(lanczos)-1)]
			total += shares[j]
		}
		t.starts[i] = min(max(start, 0), pixels-t.width)
		for j, share := range shares {
			t.of(i)[min(max(start+j, 0), pixels-1)-t.starts[i]] += int32(math.Round(share / total * (1 << tapBits)))
		}
	}
	return t
}

// normalise stretches the contrast of the line itself, without its margins, and takes the commoner end for the ground.
func (s *strip) normalise() {
	const contrast, leastContrast = 176, 12
	low, high, sum, count := 255, 0, 0, 0
	for y := stripBaseline - stripCap - 1; y < stripBaseline+2; y++ {
		for _, level := range s.Pix[y*s.Stride:][stripCap : s.Stride-stripCap] {
			low, high, sum, count = min(low, int(level)), max(high, int(level)), sum+int(level), count+1
		}
	}
	s.gain = contrast / float64(max(high-low, leastContrast))
	ground := low
	if 2*sum > (low+high)*count {
		s.gain, ground = -s.gain, high
	}
	s.offset = groundLevel - s.gain*float64(ground)
	var levels [256]byte
	for i := range levels {
		levels[i] = byte(min(max(int(float64(i)*s.gain+s.offset+0.5), 1), 255))
	}
	for i, level := range s.Pix {
		s.Pix[i] = levels[level]
	}
}

// recognise lends the recogniser's answers for each frame to read.
func (s *strip) recognise(read func(*convnet.Tensor)) {
	trained().Recogniser.Run(image.Pt(s.Stride+2*stripGap, stripRows), func(in *convnet.Tensor) {
		for y := range stripRows {
			clear(in.Row(y))
			copy(in.Row(y)[stripGap:], rowOf(s.Gray, s.Rect, y))
		}
	}, read)
}
