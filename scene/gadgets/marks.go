package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// boxState sets the network's opinion of a tick box or a radio button against what is drawn in it.
// The network can overlook a mark of a kind that it has not met, and hesitate over one that is plain to see.
func (s *Screen) boxState(area image.Rectangle, o opinion) State {
	const leaning, hardly = 0.6, 0.3
	state, marked := o.state(), s.isMarked(area) || o.role() == Radio && s.hasDot(area, 34)
	switch {
	case o.chance(Off) >= leaning && (marked || s.hasInnerFrame(area) || s.isVivid(area)):
		return Unclear
	case o.role() == TickBox && o.chance(On) >= leaning && s.isDithered(area):
		return Unclear
	case state == Mixed && s.isColouredBlock(area): // in some themes that is on
		return Unclear
	case state != Unclear:
		return state
	case o.chance(Off) >= leaning && o.chance(On) < hardly/3 && !s.hasDot(area, 40):
		return Off
	case o.role() == TickBox && o.chance(On) >= leaning && o.chance(Off) < hardly/3 && s.isSlanted(area),
		o.role() == Radio && o.chance(Off) < hardly && s.hasDot(area, 40):
		return On
	case o.role() == TickBox && o.chance(Mixed) >= hardly && o.chance(On) < hardly/2 && s.hasDot(area, 40) && !s.isColouredBlock(area):
		return Mixed
	}
	return Unclear
}

// isMarked reports whether anything is drawn in the middle of an indicator.
func (s *Screen) isMarked(indicator image.Rectangle) bool {
	var bumps []int
	inside, step := indicator.Inset(indicator.Dy()*2/5), indicator.Dy()/5
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			// A gradient is no mark.
			bumps = append(bumps, geom.Abs(s.luma(x, y)-(s.luma(x, y-step)+s.luma(x, y+step))/2))
		}
	}
	return quantile(bumps, 75) >= ink*2/3
}

// hasDot reports whether the middle of an indicator differs from what is on both sides of it, within some percent of its width.
func (s *Screen) hasDot(indicator image.Rectangle, reach int) bool {
	// The dot of a disabled one is as faint as its outline.
	outline, _ := s.Strength(indicator.Inset(-1))
	c, least := geom.Centre(indicator), min(max(outline/3, 2*faintest), ink*2/3)
	differs := func(step int) bool {
		for out := 1; out <= indicator.Dx()*reach/100; out++ {
			if geom.Abs(s.luma(c.X+step*out, c.Y)-s.luma(c.X, c.Y)) >= least {
				return true
			}
		}
		return false
	}
	return differs(-1) && differs(1)
}

// hasInnerFrame reports whether a block with an outline of its own fills most of a box. On the way out from its middle,
// the brightness then turns twice on both sides, where an empty box has one border.
func (s *Screen) hasInnerFrame(box image.Rectangle) bool {
	c := geom.Centre(box)
	turnsTwice := func(step int) bool {
		swings, sign, extreme := 0, 0, s.luma(c.X, c.Y)
		for out := 1; out <= box.Dx()*2/3; out++ {
			level := s.luma(c.X+step*out, c.Y)
			switch change := level - extreme; {
			case sign*change > 0:
				extreme = level
			case geom.Abs(change) >= ink:
				swings, sign, extreme = swings+1, change/geom.Abs(change), level
			}
			// The block's outline is its strongest line, whereas a focus ring lies around a plain border.
			if swings == 1 && sign < 0 {
				return false
			}
		}
		return swings >= 3
	}
	return turnsTwice(-1) && turnsTwice(1)
}

// isVivid reports whether an indicator is filled with a strong colour, as an empty one never is.
func (s *Screen) isVivid(indicator image.Rectangle) bool {
	inside := s.ground(indicator.Inset(indicator.Dy() / 3))
	return min(inside.hueFrom(grey), inside.hueFrom(s.groundAround(indicator.Inset(-1)))) >= 2*vivid
}

// isColouredBlock reports whether a box holds a patch of colour with nothing drawn on it.
func (s *Screen) isColouredBlock(box image.Rectangle) bool {
	c, reach := geom.Centre(box), box.Dy()/7
	outside := s.groundAround(box.Inset(-1))
	for y := c.Y - reach; y <= c.Y+reach; y++ {
		if s.at(c.X, y).hueFrom(outside) < vivid/2 || geom.Abs(s.luma(c.X, y)-s.luma(c.X, y-1)) >= ink/2 {
			return false
		}
	}
	return true
}

// isSlanted reports whether the strokes in a box run aslant, as those of a tick or a cross do and those of a dash or a block do not.
func (s *Screen) isSlanted(box image.Rectangle) bool {
	inside, aslant, all := box.Inset(box.Dy()/4), 0, 0
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			across, down := s.luma(x+1, y)-s.luma(x-1, y), s.luma(x, y+1)-s.luma(x, y-1)
			aslant, all = aslant+2*geom.Abs(across*down), all+across*across+down*down
		}
	}
	return 10*aslant > 6*all
}

// isDithered reports whether the ground of a box is a chequer of pixels, which is how older styles grey a tick to make it mixed.
func (s *Screen) isDithered(box image.Rectangle) bool {
	inside, chequered := box.Inset(box.Dy()/6), 0
	for y := inside.Min.Y; y < inside.Max.Y-1; y++ {
		for x := inside.Min.X; x < inside.Max.X-1; x++ {
			a, b, c, d := s.luma(x, y), s.luma(x+1, y+1), s.luma(x+1, y), s.luma(x, y+1)
			chequered += count(max(min(a, b)-max(c, d), min(c, d)-max(a, b)) >= ink/2)
		}
	}
	return 6*chequered >= inside.Dx()*inside.Dy()
}
