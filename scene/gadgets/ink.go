package gadgets

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Ink is how weak a caption is.
type Ink struct {
	// Greyed is by itself, and Faded is beside the captions around it.
	Greyed, Faded bool
	// Usual marks faded words that are easy to read, and no weaker than most on their ground. A page may have all its captions so.
	Usual bool
}

// Enabled judges by the words alone.
func (i Ink) Enabled() State {
	switch {
	case i.Usual:
		return Unclear
	case i.Greyed || i.Faded:
		return Off
	}
	return On
}

// isFainter is the one test of whether a strength is a faded form of another.
func isFainter(strength, than int) bool { return 100*strength < 68*than }

// IsPale reports whether some words are weak enough to be a placeholder or a disabled caption.
func (s *Screen) IsPale(words image.Rectangle) bool {
	const strong = 62 // percent
	return s.percent(words) < strong
}

func (s *Screen) percent(words image.Rectangle) int {
	_, percent := s.Strength(words)
	return percent
}

// Strength is how far the ink of some words is from their ground: in levels, and in percent of the way to black or white.
// Coloured ink has full strength.
func (s *Screen) Strength(words image.Rectangle) (contrast, percent int) {
	if known, ok := s.strengths.Load(words); ok {
		return known.([2]int)[0], known.([2]int)[1]
	}
	defer func() { s.strengths.Store(words, [2]int{contrast, percent}) }()
	ground := s.groundOf(words).y
	var darker, lighter []int
	for y := words.Min.Y; y < words.Max.Y; y++ {
		for x := words.Min.X; x < words.Max.X; x++ {
			step := s.luma(x, y) - ground
			darker, lighter = append(darker, -step), append(lighter, step)
		}
	}
	// Compression overshoots, so the very strongest pixels are left out.
	contrast, room := quantile(darker, 96), ground
	if light := quantile(lighter, 96); light > contrast {
		contrast, room = light, 255-ground
	}
	if s.isColoured(words) && contrast >= 2*ink {
		return contrast, 100
	}
	return contrast, 100 * contrast / max(room, 1)
}

func (s *Screen) isColoured(words image.Rectangle) bool {
	return s.inkOf(words).hueFrom(colour{}) >= 2*vivid
}

// legible is more contrast than toolkits give to disabled words, and about the least that a page gives to others.
const legible = 114

// Ink compares a caption with those around it. greyed is the reader's opinion of it alone.
func (s *Screen) Ink(caption image.Rectangle, greyed bool, others []image.Rectangle) Ink {
	const weakest = 50
	contrast, percent := s.Strength(caption)
	ground := s.groundOf(caption)
	// A coloured button fades as a whole, towards the page.
	paler := contrast < 4*ink && slices.ContainsFunc(others, func(other image.Rectangle) bool {
		strong, _ := s.Strength(other)
		return 10*strong > 14*contrast && ground.isPaler(s.groundOf(other))
	})
	if contrast < weakest || paler {
		return Ink{Greyed: greyed, Faded: true}
	}
	var all, peers []int
	for _, other := range others {
		all = append(all, s.percent(other))
		// Links, and the words on buttons, are no measure for a label.
		if !other.Overlaps(caption) && s.groundOf(other).from(ground) < ink/2 && !s.isColoured(other) {
			peers = append(peers, s.percent(other))
		}
	}
	if contrast < legible || peers == nil {
		return Ink{Greyed: greyed, Faded: s.IsPale(caption) && isFainter(percent, quantile(all, 85))}
	}
	faded := s.IsPale(caption) && isFainter(percent, quantile(peers, 85))
	return Ink{Greyed: greyed, Faded: faded, Usual: faded && !isFainter(percent, quantile(peers, 50))}
}

// isPaler reports whether a colour is a much weaker shade of another, or a middle grey beside a dark one.
func (c colour) isPaler(than colour) bool {
	if max(c.hueFrom(grey), than.hueFrom(grey)) < vivid/2 {
		return geom.Abs(c.y-grey.y) < ink && than.y < c.y-ink
	}
	angle := func(c colour) float64 { return math.Atan2(float64(c.cb-grey.cb), float64(c.cr-grey.cr)) }
	return c.hueFrom(grey) >= vivid/2 && 4*c.hueFrom(grey) < 3*than.hueFrom(grey) && math.Cos(angle(c)-angle(than)) > 0.98
}

// isWashedOut reports whether light words stand on a face that could be a darker one mixed with a third of white.
// A web page fades a button so, and leaves its words white.
func (s *Screen) isWashedOut(caption image.Rectangle) bool {
	const third, middleGrey = 88, 122
	face := s.groundOf(caption)
	contrast, _ := s.Strength(caption)
	red, green, blue := color.YCbCrToRGB(uint8(face.y), uint8(face.cb), uint8(face.cr))
	// A dark face with a tint is a common colour for buttons, whereas a grey one on a light page may be a black one, faded.
	fadedBlack := face.hueFrom(grey) <= 1 && s.groundAround(caption.Inset(-2*caption.Dy())).y > face.y+2*ink
	return (face.y >= middleGrey || fadedBlack) && min(red, green, blue) >= third && s.isLight(caption, face.y+contrast*9/10)
}

// isLight reports whether the strokes of some words reach a level.
func (s *Screen) isLight(words image.Rectangle, level int) bool {
	reached := 0
	for y := words.Min.Y; y < words.Max.Y; y++ {
		for x := words.Min.X; x < words.Max.X; x++ {
			reached += count(s.luma(x, y) >= level)
		}
	}
	return 30*reached >= words.Dx()*words.Dy()
}
