//go:build unix

package matcher

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
)

var ink, paper = screentest.Grey(20), screentest.Grey(245)

func stripes(size image.Point) *image.RGBA {
	return screentest.Painted(size, func(x, _ int) color.RGBA { return screentest.Grey(uint8(x / 2 % 2 * 240)) })
}

// page repeats a line, with its digit taken in turn from digits.
func page(digits string, letters color.Color) *image.RGBA {
	c := screentest.NewCanvas(fullHD, 1, paper)
	for i := range 32 * 67 {
		c.Text(image.Pt(4+i%32*60, 2+i/32*16), fmt.Sprintf("%c errors", digits[i%len(digits)]), letters)
	}
	return c.RGBA
}

func photo() *image.RGBA {
	c := screentest.NewCanvas(fullHD, 1, paper)
	c.Photo(c.Rect, 1)
	return c.RGBA
}

// BenchmarkHard searches for one pattern in a frame made to defeat a stage of the search.
func BenchmarkHard(b *testing.B) {
	w := setup(b)
	each := func(name string, screen image.Image, wanted ...*patterns.Pattern) {
		b.Run(name, func(b *testing.B) {
			setup(b)
			f := frameOf(screen)
			measure(b, 1, func(i int) {
				patterns.Find(wanted[i%len(wanted)], f)
			})
		})
	}
	noise := screentest.Noise(fullHD, 1)
	each("noise/any-pattern", noise, w.patterns...)
	each("noise/faint-pattern", noise, cut(b, page("3", screentest.Grey(215)), image.Rect(2, 2, 58, 18)))
	each("noise/cut-from-it", noise, cut(b, noise, image.Rect(100, 100, 164, 132)))
	each("stripes/any-pattern", stripes(fullHD), w.patterns...)
	marked := stripes(image.Pt(64, 32))
	screentest.Paste(marked, screentest.NewCanvas(image.Pt(4, 3), 1, ink), image.Pt(41, 13))
	each("stripes/marked-pattern", stripes(fullHD), cut(b, marked, marked.Rect))
	each("stripes/cut-from-them", stripes(fullHD), cut(b, stripes(fullHD), image.Rect(0, 0, 64, 32)))
	line := cut(b, page("3", ink), image.Rect(2, 2, 58, 18))
	each("near-copies/digit", page("8", ink), line)
	each("near-copies/colour", page("3", color.RGBA{0, 0, 160, 255}), line)
	each("copies/clean", page("3", ink), line)
	each("copies/mjpeg", screentest.JPEG(83)(page("3", ink)), line)
	each("near-copies/large-pattern", page("3", ink), cut(b, page(strings.Repeat("3", 34)+"8"+strings.Repeat("3", 100), ink), image.Rect(0, 0, 400, 64)))
	picture := photo()
	each("photo", picture, cut(b, picture, image.Rect(500, 400, 600, 480)), cut(b, picture, image.Rect(900, 100, 932, 132)))
	ramp := screentest.Painted(fullHD, func(x, y int) color.RGBA { return color.RGBA{uint8(x / 8), uint8(y / 5), 128, 255} })
	each("gradient", ramp, cut(b, ramp, image.Rect(800, 500, 1000, 600)))
	lamps := screentest.NewCanvas(image.Pt(20, 20), 1, screentest.Grey(118))
	lamps.Lamp(image.Pt(4, 4), color.RGBA{60, 156, 70, 255})
	each("colour-only/mjpeg", screentest.JPEG(83)(w.screens[0]), cut(b, lamps, lamps.Rect))
	each("large-pattern", w.screens[0], cut(b, w.screens[0], image.Rect(100, 100, 900, 700)))
	each("whole-screen", w.screens[0], cut(b, w.screens[0], w.screens[0].Rect))
}
