// Package toolkit is a small widget toolkit for simulated machines: windows,
// menus and gadgets that take key and pointer events and draw themselves.
//
// Nothing is invalidated by hand. The whole scene is described to a Canvas
// after each event, and the Canvas repaints what differs from the last
// description. No type here is safe for concurrent use.
package toolkit

import (
	"image"
	"image/color"
	"math"
)

type shape uint8

const (
	boxShape shape = iota
	shadowShape
	gradientShape
	textShape
	symbolShape
)

// stroke is one drawing operation, in pixels. Equal strokes draw equal pixels.
type stroke struct {
	shape        shape
	area, clip   image.Rectangle
	colour, fade color.NRGBA
	radius       int
	text         string
	style        Style
	symbol       Symbol
	// layer makes a window's strokes differ once it has been raised.
	layer int
}

// Canvas collects a scene in points, and renders it in pixels.
type Canvas struct {
	scale   float64
	fonts   *fonts
	symbols map[symbolKey]*image.Alpha

	pen            pen
	strokes, shown []stroke
	marks          map[string]image.Rectangle
	front, back    *image.RGBA
}

// pen is the state that Within saves and restores.
type pen struct {
	origin  image.Point
	clip    image.Rectangle
	layer   int
	opacity float64
}

// NewCanvas returns a canvas of size pixels, with scale pixels to a point and
// one of the fonts in Fonts.
func NewCanvas(size image.Point, scale float64, font string) *Canvas {
	bounds := image.Rectangle{Max: size}
	c := &Canvas{
		scale: scale, fonts: newFonts(font, scale), symbols: map[symbolKey]*image.Alpha{},
		marks: map[string]image.Rectangle{}, front: image.NewRGBA(bounds), back: image.NewRGBA(image.Rect(0, 0, size.X, bandHeight)),
	}
	c.Begin()
	return c
}

// Begin starts a new description of the scene.
func (c *Canvas) Begin() {
	c.strokes = c.strokes[:0]
	c.pen = pen{clip: c.front.Rect, opacity: 1}
	clear(c.marks)
}

// Bounds is the canvas in pixels.
func (c *Canvas) Bounds() image.Rectangle { return c.front.Rect }

// Size is the canvas's size in points.
func (c *Canvas) Size() image.Point { return c.ToPoints(c.front.Rect.Max) }

// ToPoints converts a position in pixels.
func (c *Canvas) ToPoints(pixel image.Point) image.Point {
	return image.Pt(int(float64(pixel.X)/c.scale), int(float64(pixel.Y)/c.scale))
}

func (c *Canvas) length(points int) int { return int(math.Round(float64(points) * c.scale)) }

// pixels scales the origin and the offset apart, so that a window's contents
// have the same pixels wherever it stands.
func (c *Canvas) pixels(r image.Rectangle) image.Rectangle {
	return image.Rect(c.length(r.Min.X), c.length(r.Min.Y), c.length(r.Max.X), c.length(r.Max.Y)).Add(c.pen.origin)
}

// Within runs draw with its origin at the corner of area, clipped to area.
func (c *Canvas) Within(area image.Rectangle, draw func()) {
	saved := c.pen
	inside := c.pixels(area)
	// What draw paints up to the far edge must fit, however the corner was rounded.
	inside.Max = inside.Min.Add(image.Pt(c.length(area.Dx()), c.length(area.Dy())))
	c.pen.origin, c.pen.clip = inside.Min, inside.Intersect(saved.clip)
	draw()
	c.pen = saved
}

func (c *Canvas) add(s stroke) {
	s.clip, s.layer = c.pen.clip.Intersect(s.area), c.pen.layer
	s.colour.A = uint8(float64(s.colour.A) * c.pen.opacity)
	if !s.clip.Empty() {
		c.strokes = append(c.strokes, s)
	}
}

// Fill paints a rectangle.
func (c *Canvas) Fill(area image.Rectangle, colour color.NRGBA) { c.Round(area, 0, colour) }

// Round paints a rectangle with round corners.
func (c *Canvas) Round(area image.Rectangle, radius int, colour color.NRGBA) {
	c.add(stroke{shape: boxShape, area: c.pixels(area), radius: c.length(radius), colour: colour})
}

// Panel paints a rectangle with round corners and a thin border.
func (c *Canvas) Panel(area image.Rectangle, radius int, fill, border color.NRGBA) {
	c.Round(area, radius, border)
	c.Round(area.Inset(1), max(radius-1, 0), fill)
}

// Gradient paints an opaque rectangle whose colour changes from top to bottom.
func (c *Canvas) Gradient(area image.Rectangle, top, bottom color.NRGBA) {
	c.add(stroke{shape: gradientShape, area: c.pixels(area), colour: top, fade: bottom})
}

// Shadow paints the shadow that a panel at area would cast.
func (c *Canvas) Shadow(area image.Rectangle) {
	const reach, drop = 10, 3
	outer := c.pixels(area.Add(image.Pt(0, drop)).Inset(-reach))
	c.add(stroke{shape: shadowShape, area: outer, radius: c.length(2 * reach), colour: color.NRGBA{A: 110}})
}

// Symbol paints a symbol that fills area.
func (c *Canvas) Symbol(area image.Rectangle, symbol Symbol, colour color.NRGBA) {
	c.add(stroke{shape: symbolShape, area: c.pixels(area), symbol: symbol, colour: colour})
}

// Text writes a line at the left of area, centred in its height, and returns
// the part of area that the line takes.
func (c *Canvas) Text(area image.Rectangle, text string, style Style, colour color.NRGBA) image.Rectangle {
	if text == "" {
		return image.Rectangle{Min: area.Min, Max: image.Pt(area.Min.X, area.Max.Y)}
	}
	size := c.fonts.line(text, style).Rect.Size()
	inside := c.pixels(area)
	corner := image.Pt(inside.Min.X-overhang, inside.Min.Y+(inside.Dy()-size.Y)/2)
	c.add(stroke{shape: textShape, area: image.Rectangle{corner, corner.Add(size)}, text: text, style: style, colour: colour})
	height := int(float64(size.Y) / c.scale)
	return At(area.Min.X, area.Min.Y+(area.Dy()-height)/2, c.Width(text, style), height)
}

// Centred is Text in the middle of area.
func (c *Canvas) Centred(area image.Rectangle, text string, style Style, colour color.NRGBA) image.Rectangle {
	area.Min.X += (area.Dx() - c.Width(text, style)) / 2
	return c.Text(area, text, style, colour)
}

// Width measures a line in points.
func (c *Canvas) Width(text string, style Style) int {
	return int(math.Ceil(float64(c.fonts.line(text, style).Rect.Dx()-2*overhang) / c.scale))
}

// Mark names an area, so that tests can ask where something was drawn.
func (c *Canvas) Mark(name string, area image.Rectangle) {
	if visible := c.pixels(area).Intersect(c.pen.clip); !visible.Empty() {
		c.marks[name] = visible
	}
}

// MarkText is Mark for the area that Text returned, with a margin at its ends.
func (c *Canvas) MarkText(name string, area image.Rectangle) {
	c.Mark(name, image.Rect(area.Min.X-3, area.Min.Y, area.Max.X+3, area.Max.Y))
}

// Marks returns the scene's named areas, in pixels, valid until Begin.
func (c *Canvas) Marks() map[string]image.Rectangle { return c.marks }

// At makes a rectangle from its corner and size.
func At(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }
