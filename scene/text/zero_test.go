package text

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
)

func TestAHollowOvalBesideADottedZeroMayBeALetter(t *testing.T) {
	for _, c := range []struct {
		dotted [2]bool
		want   [2]float64
	}{{[2]bool{true, false}, [2]float64{1, 0.5}}, {[2]bool{true, true}, [2]float64{1, 1}}, {[2]bool{false, false}, [2]float64{1, 1}}} {
		s := strip{Gray: image.NewGray(image.Rect(0, 0, 30, stripRows)), scale: 1}
		var slots []slot
		for i, dotted := range c.dotted {
			oval := image.Rect(0, stripBaseline-stripCap, 10, stripBaseline).Add(image.Pt(2+12*i, 0))
			draw.Draw(s.Gray, oval, image.White, image.Point{}, draw.Src)
			draw.Draw(s.Gray, oval.Inset(2), image.Black, image.Point{}, draw.Src)
			if dotted {
				draw.Draw(s.Gray, oval.Inset(4).Intersect(image.Rect(0, 11, 30, 13)), image.NewUniform(color.Gray{120}), image.Point{}, draw.Src)
			}
			slots = append(slots, slot{{[]glyph{{char: '0', left: float32(oval.Min.X), right: float32(oval.Max.X)}}, 1}})
		}
		for i, read := range s.doubtHollowZeros(slots, 0) {
			if got := read.chanceOf([]rune{'0'}); got != c.want[i] {
				t.Errorf("oval %d of %v is a zero with a chance of %v", i, c.dotted, got)
			}
		}
	}
}
