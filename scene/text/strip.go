package text

import (
	"image"

	"github.com/lootrig/lootrig/scene/convnet"
)

// The recogniser reads a strip, in which capitals have one height and place. train/samples.py defines it.
const (
	stripRows, stripCap, stripBaseline = 24, 12, 18
	// It answers for each frame of so many columns, and needs a gap at either end.
	frameWidth, stripGap       = 3, 9
	groundLevel, stripContrast = 48, 176
)

// strip is a line's pixels, light on dark.
type strip struct {
	*image.Gray
	// scale is the picture's columns to one of the strip's. A level is the picture's times gain, plus offset.
	scale, gain, offset float64
}

// cutStrip resamples a line from a column on, and widens it by a stretch. Beside the picture there is bare ground.
func cutStrip(luma *image.Gray, from, to int, middle, capHeight, stretch float64) strip {
	scale := capHeight / stripCap / stretch
	columns := convnet.RoundUp(max(int(float64(to-from)/scale), 2*stripCap+1), frameWidth)
	s := strip{Gray: image.NewGray(image.Rect(0, 0, columns, stripRows)), scale: scale}
	resample(s.Gray, luma, float64(from), middle-capHeight, scale, capHeight/stripCap)
	s.normalise()
	column := func(x int) int { return min(max(int(float64(x-from)/scale+0.5), 0), columns) }
	for y := range stripRows {
		row := rowOf(s.Gray, s.Rect, y)
		convnet.Fill(row[:column(luma.Rect.Min.X)], groundLevel)
		convnet.Fill(row[column(luma.Rect.Max.X):], groundLevel)
	}
	return s
}

// normalise stretches the contrast of the line itself, without its margins, and takes the commoner end for the ground.
func (s *strip) normalise() {
	const leastContrast = 12
	low, high, sum, count := 255, 0, 0, 0
	for y := stripBaseline - stripCap - 1; y < stripBaseline+2; y++ {
		for _, level := range s.Pix[y*s.Stride:][stripCap : s.Stride-stripCap] {
			low, high, sum, count = min(low, int(level)), max(high, int(level)), sum+int(level), count+1
		}
	}
	s.gain = stripContrast / float64(max(high-low, leastContrast))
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
