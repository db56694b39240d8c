package kernel

import (
	"image"
	"image/color"
	"maps"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
)

// Veil blanks, in the pictures that leave the kernel, the tiles that changed
// while a secret was typed, and those in which its echo shows again. A tile
// stays blank until what was drawn there is gone. The zero value is ready.
type Veil struct {
	typing bool
	// hidden maps a tile to what it held when the typing ended; nil if it had no pixels.
	hidden map[image.Rectangle]*edges
	// lifted are tiles to show again in the next frame.
	lifted []image.Rectangle
	mirror frame.Mirror
	echoes echoes
}

// setTyping begins or ends the hiding of all that changes. picture is the current one, or nil.
func (v *Veil) setTyping(typing bool, picture *image.YCbCr) {
	if v.typing = typing; typing || picture == nil {
		return
	}
	for tile, drawn := range v.hidden {
		if drawn == nil {
			v.hidden[tile] = drawnIn(picture, tile)
		}
	}
}

func (v *Veil) hide(area image.Rectangle) {
	if v.hidden == nil {
		v.hidden, v.mirror = map[image.Rectangle]*edges{}, frame.Mirror{}
	}
	for tile := range motion.Tiles(area) {
		v.hidden[tile] = nil
	}
}

// lift shows everything again, as the old picture has gone.
func (v *Veil) lift() { v.hidden = nil }

// cover returns f as observers may see it, valid until the next call.
func (v *Veil) cover(f *frame.Frame) *frame.Frame {
	if v.typing && motion.Sparse(f) {
		for _, area := range f.Changed {
			v.hide(area) // even a change too faint to tell from noise
		}
	}
	if f.Picture == nil {
		return f
	}
	v.lifted = slices.AppendSeq(append(v.lifted[:0], f.Changed...), maps.Keys(v.hidden))
	if len(f.Changed) > 0 {
		v.liftGone(f.Picture)
	}
	shown, vacated := v.echoes.follow(f)
	for _, area := range vacated {
		for tile := range motion.Tiles(area.Intersect(f.Bounds())) {
			if v.hidden[tile] != nil {
				delete(v.hidden, tile)
			}
		}
	}
	for _, area := range shown {
		area = area.Intersect(f.Bounds())
		v.hide(area)
		for tile := range motion.Tiles(area) {
			v.hidden[tile] = drawnIn(f.Picture, tile)
		}
	}
	if v.hidden == nil {
		return f
	}
	through := *f
	through.Changed = slices.AppendSeq(v.lifted, maps.Keys(v.hidden))
	covered := v.mirror.Apply(&through)
	for tile := range v.hidden {
		blank(covered.Picture, tile)
	}
	if len(v.hidden) == 0 {
		v.hidden = nil
	}
	return covered
}

// liftGone shows the tiles whose drawing has gone. One that is in doubt goes by its neighbours on the line.
func (v *Veil) liftGone(picture *image.YCbCr) {
	left := make(map[image.Rectangle]remains, len(v.hidden))
	for tile, drawn := range v.hidden {
		if drawn != nil {
			left[tile] = drawn.remainsIn(picture, tile)
		}
	}
	step := image.Pt(frame.Tile, 0)
	for tile, remains := range left {
		if remains == nothing || remains == mixed && left[tile.Sub(step)] != whole && left[tile.Add(step)] != whole {
			delete(v.hidden, tile)
		}
	}
}

func blank(picture *image.YCbCr, area image.Rectangle) {
	grey := color.YCbCr{Y: 96, Cb: 128, Cr: 128}
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			chroma := picture.COffset(x, y)
			picture.Y[picture.YOffset(x, y)], picture.Cb[chroma], picture.Cr[chroma] = grey.Y, grey.Cb, grey.Cr
		}
	}
}
