package likeness

import (
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// Each theme draws its own tick boxes, radio buttons and switches, so these are known by their state where their shape differs.

// tickBoxOf returns the tick box of a caption, if it is surely one.
func (s *Screen) tickBoxOf(caption image.Rectangle) (box gadgets.Gadget, found bool) {
	box, found = s.Gadgets().Indicator(caption)
	return box, found && !box.Unsure
}

// noteTickBox gives its state to the icon that is the first caption's tick box. One that was too faint to be traced is added, if the cut shows it.
func (s *Screen) noteTickBox(l *patterns.Likeness, shown func(image.Point) bool) {
	if len(l.Captions) == 0 {
		return
	}
	box, found := s.tickBoxOf(l.Captions[0].Rect)
	if !found {
		return
	}
	if !slices.ContainsFunc(thingsOf(l), func(thing image.Rectangle) bool { return geom.Centre(box.Rect).In(thing) }) && shown(geom.Centre(box.Rect)) {
		l.Icons = append(l.Icons, patterns.Element{Rect: box.Rect})
	}
	for i, icon := range l.Icons {
		if !geom.SamePlace(box.Rect, icon.Rect) {
			continue
		}
		l.Icons[i].Roles = []string{string(box.Role)}
		if box.State != gadgets.Unclear {
			l.Icons[i].State = string(box.State)
		}
	}
}

// sameTickBox returns a candidate's tick box, if its next thing is one in the same state. Its hue must stay, as it may be a square lamp.
// differs is set if it is surely in another state, however like its shape is.
func (s *Screen) sameTickBox(m *meaning, c *candidate) (place image.Rectangle, same, differs bool) {
	i := len(c.found) - len(m.Captions)
	was := m.Icons[i]
	if was.State == "" || len(m.Captions) == 0 {
		return place, false, false
	}
	box, found := s.tickBoxOf(c.found[0])
	if !found || box.State == gadgets.Unclear || !c.near(m, box.Rect) {
		return place, false, false
	}
	// A web page fades only the box. On the same ground, no theme can have done that.
	own, other := m.shapes[i], newCluster(s.picture, blot{rect: box.Rect}).drawing()
	faded := own.ground.distance(other.ground) <= groundNoise && contrasts(own.step, own.ground, other.step, other.ground) < leastContrast
	differs = string(box.State) != was.State || faded || !slices.Contains(was.Roles, string(box.Role))
	return box.Rect, !differs && sameHue(m.fills[i].colour, median(s.picture, box.Rect)), differs
}

// filling is what the inside of a tick box or a circle looks like. It checks the network, which misses the faint mark of a disabled one.
type filling struct {
	// colour is that of the whole, and mark the range of brightness along a cross through its middle.
	colour tone
	mark   float64
	// dithered is set for a chequer of pixels, by which older toolkits show a mixed box.
	dithered bool
	// grey is set for a box that is filled with a middle grey, as a web page fades a white one.
	grey bool
}

func fillingOf(picture *image.YCbCr, box image.Rectangle) filling {
	const chequer = 10 // levels
	f := filling{colour: median(picture, box)}
	ground := groundOf(picture, box.Inset(-1))
	strength := contrast(f.colour.y-ground.y, ground)
	f.grey = f.colour.chroma() < coloured && strength > 0.4 && strength < 0.8
	luma := func(x, y int) int { return int(picture.Y[picture.YOffset(x, y)]) }
	inside, middle := box.Inset((side(box)+2)/4).Intersect(picture.Rect.Inset(1)), geom.Centre(box)
	darkest, lightest, chequered := math.MaxUint8, 0, 0
	// Many themes shade a box from top to bottom, which is no mark.
	slope := func(y int) int {
		return (luma(middle.X, inside.Max.Y-1) - luma(middle.X, inside.Min.Y)) * (y - middle.Y) / max(inside.Dy()-1, 1)
	}
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			own := luma(x, y)
			if x == middle.X || y == middle.Y {
				darkest, lightest = min(darkest, own-slope(y)), max(lightest, own-slope(y))
			}
			next := []int{luma(x-1, y), luma(x+1, y), luma(x, y-1), luma(x, y+1)}
			if own >= slices.Max(next)+chequer || own <= slices.Min(next)-chequer {
				chequered++
			}
		}
	}
	f.mark, f.dithered = float64(max(lightest-darkest, 0)), 6*chequered > area(inside)
	return f
}

// mayDiffer reports whether a box that passes for being in the same state as another may be in another.
// Some themes draw a disabled box alike whether it is ticked or mixed.
func (was filling) mayDiffer(is filling, state gadgets.State, greyed bool) bool {
	const blank, marked = 4, 10
	return was.grey || is.grey || greyed && max(was.mark, is.mark) >= marked || was.dithered != is.dithered || state != gadgets.On && min(was.mark, is.mark) < blank && max(was.mark, is.mark) >= marked
}
