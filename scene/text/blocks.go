package text

import (
	"image"
	"iter"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/convnet"
)

// Pictures are compared in blocks of this size.
const blockWidth, blockHeight = 16, 4

// blocks is a set of a picture's blocks.
type blocks struct {
	picture image.Rectangle
	across  int
	has     []bool
}

func newBlocks(picture image.Rectangle) blocks {
	across := convnet.RoundUp(picture.Dx(), blockWidth) / blockWidth
	return blocks{picture, across, make([]bool, across*convnet.RoundUp(picture.Dy(), blockHeight)/blockHeight)}
}

// down is the number of rows of blocks.
func (b blocks) down() int { return len(b.has) / max(b.across, 1) }

// band is the pixels of one row of blocks.
func (b blocks) band(y int) image.Rectangle { return b.pixels(image.Rect(0, y, b.across, y+1)) }

// under gives the columns and rows of the blocks that an area touches.
func (b blocks) under(area image.Rectangle) image.Rectangle {
	area = area.Intersect(b.picture)
	if area.Empty() {
		return image.Rectangle{}
	}
	area = area.Sub(b.picture.Min)
	return image.Rect(area.Min.X/blockWidth, area.Min.Y/blockHeight, (area.Max.X-1)/blockWidth+1, (area.Max.Y-1)/blockHeight+1)
}

// pixels is the reverse of under.
func (b blocks) pixels(r image.Rectangle) image.Rectangle {
	return image.Rect(r.Min.X*blockWidth, r.Min.Y*blockHeight, r.Max.X*blockWidth, r.Max.Y*blockHeight).Add(b.picture.Min).Intersect(b.picture)
}

// rows yields the part of each row of blocks that an area touches.
func (b blocks) rows(area image.Rectangle) iter.Seq[[]bool] {
	return func(yield func([]bool) bool) {
		r := b.under(area)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			if !yield(b.has[y*b.across:][r.Min.X:r.Max.X]) {
				return
			}
		}
	}
}

func (b blocks) any(area image.Rectangle, in bool) bool {
	for row := range b.rows(area) {
		if slices.Contains(row, in) {
			return true
		}
	}
	return false
}

func (b blocks) touches(area image.Rectangle) bool { return b.any(area, true) }

func (b blocks) covers(area image.Rectangle) bool { return !b.any(area, false) }

func (b blocks) add(area image.Rectangle) {
	for row := range b.rows(area) {
		for x := range row {
			row[x] = true
		}
	}
}

// areas encloses the set in rectangles that are too far apart to be worth searching as one, as each search takes in a margin.
func (b blocks) areas(margin image.Point) (areas []image.Rectangle) {
	gap := image.Pt(3*margin.X/blockWidth, 3*margin.Y/blockHeight)
	var cut func(r image.Rectangle)
	cut = func(r image.Rectangle) {
		columns := make([]bool, r.Dx())
		rowOf := func(y int) []bool { return b.has[(r.Min.Y+y)*b.across:][r.Min.X:r.Max.X] }
		for top, bottom := range geom.Runs(r.Dy(), gap.Y, func(y int) bool { return slices.Contains(rowOf(y), true) }) {
			clear(columns)
			for y := top; y < bottom; y++ {
				for x, has := range rowOf(y) {
					columns[x] = columns[x] || has
				}
			}
			for left, right := range geom.Runs(r.Dx(), gap.X, func(x int) bool { return columns[x] }) {
				if part := image.Rect(left, top, right, bottom).Add(r.Min); part == r {
					areas = append(areas, b.pixels(r))
				} else {
					cut(part)
				}
			}
		}
	}
	cut(image.Rect(0, 0, b.across, b.down()))
	return areas
}
