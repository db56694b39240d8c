package cut

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene/text"
)

// Caption is an area of a picture that holds one line.
type Caption struct {
	Picture image.Image
	Rect    image.Rectangle
}

// Spread lays captions one below the other, each on its own ground, so that
// they can be read in one pass. It returns how far each was moved.
func Spread(captions []Caption) (*image.YCbCr, []image.Point) {
	const gap = 24
	var size image.Point
	var shifts []image.Point
	for _, c := range captions {
		shifts = append(shifts, image.Pt(gap, size.Y+gap).Sub(c.Rect.Min))
		size = image.Pt(max(size.X, c.Rect.Dx()+2*gap), size.Y+c.Rect.Dy()+2*gap)
	}
	sheet := image.NewRGBA(image.Rectangle{Max: size})
	for i, c := range captions {
		place := c.Rect.Add(shifts[i])
		draw.Draw(sheet, Grow(place, image.Pt(size.X, gap)), image.NewUniform(c.ground()), image.Point{}, draw.Src)
		draw.Draw(sheet, place, c.Picture, c.Rect.Min, draw.Over)
	}
	return frame.FromImage(sheet), shifts
}

// read gives the words of each caption, or "" where there are none.
func read(ctx context.Context, captions []Caption) []string {
	words := make([]string, len(captions))
	if len(captions) == 0 {
		return words
	}
	sheet, shifts := Spread(captions)
	lines, _ := new(text.Reader).Read(ctx, sheet, sheet.Rect) // words only make names readable
	for i, c := range captions {
		words[i] = text.Join(slices.DeleteFunc(slices.Clone(lines), func(l text.Line) bool { return !l.Rect().Overlaps(c.Rect.Add(shifts[i])) }))
	}
	return words
}

// ground is the colour behind a caption's text. What is transparent has no part in it.
func (c Caption) ground() color.YCbCr {
	var opaque []image.Rectangle
	corner := c.Picture.Bounds().Min
	for y := c.Rect.Min.Y; y < c.Rect.Max.Y; y++ {
		for x := c.Rect.Min.X; x < c.Rect.Max.X; x++ {
			if _, _, _, alpha := c.Picture.At(x, y).RGBA(); alpha > 0 {
				opaque = append(opaque, image.Rect(x, y, x+1, y+1).Sub(corner))
			}
		}
	}
	if opaque == nil {
		return color.YCbCr{Cb: 128, Cr: 128}
	}
	return frame.Median(frame.FromImage(c.Picture), opaque...)
}

// slug makes a file name of a caption's first words.
func slug(caption string) string {
	const mostWords, longest = 4, 32
	words := strings.FieldsFunc(strings.ToLower(caption), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words[:min(len(words), mostWords)], "-"))
	return strings.TrimRight(string(name[:min(len(name), longest)]), "-")
}
