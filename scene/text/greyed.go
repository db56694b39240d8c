package text

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// shade is the colours of some text.
type shade struct {
	ink, ground             float64
	inkColour, groundColour colour
}

// colour is the difference of blue and of red from grey.
type colour struct{ blue, red float64 }

func (c colour) strength() float64 { return math.Hypot(c.blue, c.red) }

// greyed reports whether some of a segment's text is drawn as a disabled control's is.
func (p *Page) greyed(s *segment, columns span) bool {
	const (
		// Colours weaker than this are grey.
		neutral = 14
		// Grey text on grey is greyed if it has gone less than this share of the way to black or white.
		greyShare = 0.5
		// Other text is greyed if it differs from its ground by less than this, in brightness and colour together.
		faded = 84
		// Ink that is more vivid than its ground counts for more, as a link in a dark theme has little else.
		colourWeight = 1.3
	)
	sh, ok := p.shadeOf(s, columns)
	if !ok || p.isInHue(s.rectOf(columns, "")) {
		return false
	}
	room, contrast := sh.ground, math.Abs(sh.ink-sh.ground)
	if sh.ink > sh.ground {
		room = 255 - sh.ground
	}
	grey := sh.inkColour.strength() < neutral && sh.groundColour.strength() < neutral
	switch {
	case sh.looksFaded(sh.groundColour.strength() >= neutral) && p.isOnAButton(s, columns):
		return true
	case grey:
		return contrast < greyShare*room
	}
	hue := colour{sh.inkColour.blue - sh.groundColour.blue, sh.inkColour.red - sh.groundColour.red}.strength()
	if sh.inkColour.strength() > sh.groundColour.strength() {
		hue *= colourWeight
	}
	return math.Hypot(contrast, hue) < faded
}

// looksFaded is true of light words on a colour, if the two seem mixed with white, or with a dark page.
// Title bars and selections have such colours by design, so it says nothing of those.
func (sh shade) looksFaded(onColour bool) bool {
	// A ground below darkest is a dark theme's own, whose words are often dim.
	const mostContrast, pastel, dimInk, darkest = 108, 88, 0.68, 50
	contrast := sh.ink - sh.ground
	level := func(offset float64) uint8 { return uint8(min(max(128+offset, 0), 255)) }
	red, green, blue := color.YCbCrToRGB(uint8(sh.ground), level(sh.groundColour.blue), level(sh.groundColour.red))
	return contrast > 0 && (contrast < mostContrast && min(red, green, blue) >= pastel || onColour && sh.ground > darkest && contrast < dimInk*(255-sh.ground))
}

// isOnAButton reports whether the caption that has some columns lies on a flat patch that ends near it on all sides.
func (p *Page) isOnAButton(s *segment, columns span) bool {
	// The reaches are in heights of a capital.
	const flat, edge, reachDown, reachAcross = 8, 20, 2.5, 8
	r := s.read.Load().first
	for _, c := range r.captions {
		if c.span().overlaps(columns) {
			columns = span{min(columns.left, c.span().left), max(columns.right, c.span().right)}
		}
	}
	text := s.rectOf(columns, "g").Inset(-2)
	level := func(at image.Point) int { return int(p.luma.GrayAt(at.X, at.Y).Y) }
	ends := func(from, step image.Point, reach float64) bool {
		for i := range int(reach * r.cap) {
			if change := level(from.Add(step.Mul(i))) - level(from); max(change, -change) > edge {
				return true
			}
		}
		return false
	}
	above, below := image.Pt(geom.Centre(text).X, text.Min.Y), image.Pt(geom.Centre(text).X, text.Max.Y-1)
	return max(level(above)-level(below), level(below)-level(above)) <= flat &&
		ends(above, image.Pt(0, -1), reachDown) && ends(below, image.Pt(0, 1), reachDown) &&
		ends(text.Min, image.Pt(-1, 0), reachAcross) && ends(image.Pt(text.Max.X, text.Min.Y), image.Pt(1, 0), reachAcross)
}

// shadeOf takes brightness from the recogniser, since thin strokes never cover a pixel, and colours from the picture.
func (p *Page) shadeOf(s *segment, columns span) (sh shade, ok bool) {
	var inks, grounds []uint8
	for _, c := range s.read.Load().first.captions {
		for _, g := range c.glyphs {
			if g.char != ' ' && columns.overlaps(span{g.left, g.right}) {
				inks, grounds = append(inks, g.ink), append(grounds, g.ground)
			}
		}
	}
	if inks == nil {
		return sh, false
	}
	slices.Sort(inks)
	slices.Sort(grounds)
	sh.ink, sh.ground = float64(inks[len(inks)/2]), float64(grounds[len(grounds)/2])
	sh.inkColour, sh.groundColour = colours(p.picture, s.rectOf(columns, "").Inset(-1), sh.ink, sh.ground)
	return sh, true
}

// colours takes the ground's from the pixels without ink, and the ink's from all, in which the fringes of LCD smoothing cancel.
func colours(picture *image.YCbCr, area image.Rectangle, ink, ground float64) (inkColour, groundColour colour) {
	const bare = 0.1
	var all colour
	var covered, barePixels float64
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := picture.YCbCrAt(x, y)
			blue, red := float64(pixel.Cb)-128, float64(pixel.Cr)-128
			cover := min(max((float64(pixel.Y)-ground)/(ink-ground+0.5), 0), 1)
			all, covered = colour{all.blue + blue, all.red + red}, covered+cover
			if cover < bare {
				groundColour, barePixels = colour{groundColour.blue + blue, groundColour.red + red}, barePixels+1
			}
		}
	}
	groundColour = colour{groundColour.blue / max(barePixels, 1), groundColour.red / max(barePixels, 1)}
	uncovered := float64(area.Dx()*area.Dy()) - covered
	return colour{(all.blue - uncovered*groundColour.blue) / max(covered, 1), (all.red - uncovered*groundColour.red) / max(covered, 1)}, groundColour
}
