package correlate

import (
	"image"
	"math/bits"

	"github.com/lootrig/lootrig/internal/vector"
)

// identical returns the first of a group's positions at which the probes' channel is the template's
// pixel for pixel, or -1. Each pixel that gives one position away is tried on all the others at once.
func (s *Searcher) identical(words []vector.Word, columns uint32) (offset int) {
	t := s.template
	pixels, stride := s.screen.plane(t.probes.channel)
	s.group = s.group[:0]
	for _, word := range words {
		s.group = append(s.group, vector.Word{At: word.At, Bits: word.Bits & columns})
	}
	for witness, differs := t.probes.pairs[0].bright, true; differs; witness, differs = t.firstDifference(pixels[offset:], stride) {
		level := int(t.probes.pixels[t.index(witness)])
		if s.group = vector.Narrow(s.group, pixels, bounded(witness, stride, level, level)); len(s.group) == 0 {
			return -1
		}
		offset = int(s.group[0].At) + bits.TrailingZeros32(s.group[0].Bits)
	}
	return offset
}

// copiedAt reports whether a place has the template's very pixels, as it mostly does on a digital link. That spares confirming it.
func (t *Template) copiedAt(picture *image.YCbCr, at image.Point) bool {
	if t.shape != nil || !t.sameRows(luma, picture.Y[picture.YOffset(at.X, at.Y):], picture.YStride) {
		return false
	}
	for channel := blue; channel <= red; channel++ {
		if picture.SubsampleRatio == image.YCbCrSubsampleRatio444 {
			if !t.sameRows(channel, chromaPlane(picture, channel)[picture.COffset(at.X, at.Y):], picture.CStride) {
				return false
			}
		} else if t.contrast[channel] != 0 || !t.evenlyColoured(picture, channel, at) {
			return false
		}
	}
	return true
}

func (t *Template) sameRows(channel int, pixels []byte, stride int) bool {
	for y := range t.size.Y {
		if string(t.pixels[channel][t.index(image.Pt(0, y)):][:t.size.X]) != string(pixels[y*stride:][:t.size.X]) {
			return false
		}
	}
	return true
}

func (t *Template) firstDifference(pixels []byte, stride int) (at image.Point, differs bool) {
	for y := range t.size.Y {
		first := t.index(image.Pt(0, y))
		own, shown := t.probes.pixels[first:][:t.size.X], pixels[y*stride:][:t.size.X]
		if string(own) == string(shown) {
			continue
		}
		for x := range own {
			if own[x] != shown[x] && t.hidden[first+x] == 0 {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}
