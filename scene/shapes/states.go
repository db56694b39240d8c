package shapes

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/cells/form"
)

// lumaRange is the difference between the lightest and the darkest pixel of an area.
func lumaRange(picture *image.YCbCr, area image.Rectangle) uint8 {
	area = area.Intersect(picture.Rect)
	low, high := uint8(255), uint8(0)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := luma(picture, area, y)
		low, high = min(low, slices.Min(row)), max(high, slices.Max(row))
	}
	return high - min(low, high)
}

// ground is the median luma of an area, which text is too thin to move.
func ground(picture *image.YCbCr, area image.Rectangle) uint8 {
	area = area.Intersect(picture.Rect)
	var all []uint8
	for y := area.Min.Y; y < area.Max.Y; y++ {
		all = append(all, luma(picture, area, y)...)
	}
	if all == nil {
		return 0
	}
	slices.Sort(all)
	return all[len(all)/2]
}

// Highlighted reports whether a line of text stands on another ground than the lines above and
// below it, as far as those are within an area, or is the chosen entry of a menu of character cells.
func Highlighted(picture *image.YCbCr, line, within image.Rectangle) bool {
	return onOwnGround(picture, line, within) || chosenInCells(picture, line)
}

// chosenInCells also knows an entry that only its colour marks, and a caption whose value is highlighted.
func chosenInCells(picture *image.YCbCr, line image.Rectangle) bool {
	grid := cells.PCFont().Recognise(picture, picture.Rect)
	page := form.Read(grid, picture)
	if page.Current < 0 {
		return false
	}
	box := page.Entries[page.Current].Box
	return geom.Centre(line).In(grid.Rect(box.Min.Y, box.Min.X, box.Max.X).Union(grid.Rect(box.Max.Y-1, box.Min.X, box.Max.X)))
}

func onOwnGround(picture *image.YCbCr, line, within image.Rectangle) bool {
	own, compared := ground(picture, line.Inset(-1)), false
	reach := 6 * line.Dy()
	for _, around := range []image.Rectangle{
		image.Rect(line.Min.X, line.Min.Y-reach, line.Max.X, line.Min.Y), image.Rect(line.Min.X, line.Max.Y, line.Max.X, line.Max.Y+reach),
	} {
		around = around.Intersect(within)
		if around.Dy() < 3*line.Dy() {
			continue
		}
		if compared = true; distance(own, ground(picture, around)) < 2*sharp {
			return false
		}
	}
	// A short list has too little on either side, but mostly its own ground.
	if !compared && within.Dy() >= 3*line.Dy() {
		compared = distance(own, ground(picture, image.Rect(line.Min.X, within.Min.Y, line.Max.X, within.Max.Y))) >= 2*sharp
	}
	return compared && !onPanel(picture, line, within, own)
}

// onPanel reports whether a line's ground is that of a small pop-up. A highlight
// fills at most two of the nearby lines, with its padding or its wrapped text.
func onPanel(picture *image.YCbCr, line, within image.Rectangle, own uint8) bool {
	const near, most = 4, 2
	shared := 0
	for i := -near; i <= near; i++ {
		other := line.Add(image.Pt(0, i*line.Dy()))
		if i != 0 && other.In(within.Intersect(picture.Rect)) && distance(own, ground(picture, other)) < sharp {
			shared++
		}
	}
	return shared > most
}

// Redrawn reports whether a frame holds something else than it did in an earlier picture.
func Redrawn(before, after *image.YCbCr, frame image.Rectangle) bool {
	const least = 24
	inside, changed := frame.Inset(rounding).Intersect(before.Rect).Intersect(after.Rect), 0
	for y := inside.Min.Y; y < inside.Max.Y && changed < least; y++ {
		old := luma(before, inside, y)
		for x, now := range luma(after, inside, y) {
			if distance(old[x], now) >= visible {
				changed++
			}
		}
	}
	return changed >= least
}

// Thumb returns the part of a scroll bar's track across which there is anything to see.
func Thumb(picture *image.YCbCr, track image.Rectangle) (thumb image.Rectangle) {
	slice, step := image.Rect(track.Min.X+1, track.Min.Y, track.Max.X-1, track.Min.Y+1), image.Pt(0, 1)
	if track.Dx() > track.Dy() {
		slice, step = image.Rect(track.Min.X, track.Min.Y+1, track.Min.X+1, track.Max.Y-1), image.Pt(1, 0)
	}
	for ; slice.Overlaps(track); slice = slice.Add(step) {
		if lumaRange(picture, slice) >= visible {
			thumb = thumb.Union(slice)
		}
	}
	return thumb
}
