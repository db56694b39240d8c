package shapes

import (
	"bytes"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// PoppedUp returns the rectangle that has been drawn beside an anchor since an earlier picture, as a menu is beside its title.
// It goes by what has changed, so the lines of whatever the rectangle covers cannot mislead it.
func PoppedUp(before, after *image.YCbCr, anchor image.Rectangle) (image.Rectangle, bool) {
	if before.Rect != after.Rect {
		return image.Rectangle{}, false
	}
	// The anchor itself lights up, with the margin around it.
	lit := image.Rect(anchor.Min.X, anchor.Min.Y-anchor.Dy(), anchor.Max.X, anchor.Max.Y+anchor.Dy())
	near := anchor.Inset(-max(anchor.Dy()+rounding, 2*rounding))
	changed := changes(before, after, lit)
	numbers, count := changed.number()
	touches := make([]bool, count)
	for i, s := range changed.spans {
		touches[numbers[i]] = touches[numbers[i]] || s.rect().Overlaps(near)
	}
	columns := make([]reach, after.Rect.Max.X)
	for i, s := range changed.spans {
		for x := s.left; touches[numbers[i]] && x < s.right; x++ {
			columns[x].extend(int(s.y))
		}
	}
	r, isNew := outline(before, after, body(columns, near, anchor.Dy()))
	if !isNew {
		// Something around it has changed too, as a focus ring does when the menu takes the focus.
		r, isNew = betweenNewSides(before, after, near)
	}
	big := r.Dx() >= smallestBox.X && r.Dy() >= smallestBox.Y
	return r, big && r.Overlaps(near) && !geom.Centre(anchor).In(r.Inset(thickest)) && isNew
}

// changes gives the regions in which two pictures differ, outside an area.
func changes(before, after *image.YCbCr, outside image.Rectangle) *regions {
	changed, all := new(regions), after.Rect
	for y := all.Min.Y; y < all.Max.Y; y++ {
		old, now := luma(before, all, y), luma(after, all, y)
		if bytes.Equal(old, now) {
			continue
		}
		differs := func(i int) bool {
			return i < len(now) && distance(old[i], now[i]) >= sharp/2 && !image.Pt(all.Min.X+i, y).In(outside)
		}
		for i := 0; i < len(now); i++ {
			if differs(i) {
				last := unbroken(i, 1, differs)
				changed.add(y, all.Min.X+i, all.Min.X+last+1, rounding, nil)
				i = last
			}
		}
	}
	return changed
}

// reach is from the first to the last pixel of a column that has changed.
type reach struct{ from, to int }

func (r *reach) extend(y int) {
	if r.to == 0 {
		r.from = y
	}
	r.to = y + 1
}

func (r reach) length() int { return r.to - r.from }

// body is the extent of the columns that reach as far as those near the anchor. That leaves
// out a highlight or the pointer that touches a border, and a submenu that has opened since.
func body(columns []reach, near image.Rectangle, slack int) image.Rectangle {
	nearest := columns[min(max(near.Min.X, 0), len(columns)-1):min(max(near.Max.X, 1), len(columns))]
	tallest := longest(nearest)
	least := max(tallest.length()*4/5-2*slack, tallest.length()/2+1)
	var across reach
	var tops, bottoms []int
	for x, column := range columns {
		if min(column.to, tallest.to)-max(column.from, tallest.from) >= least {
			across.extend(x)
			tops, bottoms = append(tops, column.from), append(bottoms, column.to)
		}
	}
	if tops == nil {
		return image.Rectangle{}
	}
	// Most of the columns may be a submenu's, so the middle one will not do.
	slices.Sort(tops)
	slices.Sort(bottoms)
	few := len(tops) / 5
	top, bottom := tops[few], bottoms[len(tops)-1-few]
	// Where white has been drawn on white, only the two sides have changed.
	left, right := longest(columns[across.from:min(across.from+rounding, across.to)]), longest(columns[max(across.to-rounding, across.from):across.to])
	return image.Rect(across.from, min(top, max(left.from, right.from)), across.to, max(bottom, min(left.to, right.to)))
}

func longest(columns []reach) reach {
	return slices.MaxFunc(columns, func(a, b reach) int { return a.length() - b.length() })
}

// outline takes the shadow off a changed area, and reports whether an upright and a level
// side were no edges before. A pane that has only changed its colour has no such sides.
func outline(before, after *image.YCbCr, area image.Rectangle) (r image.Rectangle, isNew bool) {
	const mostly = 70
	old, now := tracer{YCbCr: before}, tracer{YCbCr: after}
	shadow := min(3*rounding, area.Dx()/4, area.Dy()/4)
	side := func(at, inwards, from, to int, edge func(tracer, int) func(int) bool) (int, bool) {
		for depth := range shadow + 1 {
			if line := at + inwards*depth; covers(from, to, mostly, edge(now, line)) {
				return line, !covers(from, to, mostly, edge(old, line))
			}
		}
		return at, false
	}
	left, newLeft := side(area.Min.X, 1, area.Min.Y, area.Max.Y, tracer.column)
	right, newRight := side(area.Max.X, -1, area.Min.Y, area.Max.Y, tracer.column)
	top, newTop := side(area.Min.Y, 1, area.Min.X, area.Max.X, tracer.row)
	bottom, newBottom := side(area.Max.Y, -1, area.Min.X, area.Max.X, tracer.row)
	return image.Rect(left, top, right, bottom), (newLeft || newRight) && (newTop || newBottom)
}

// betweenNewSides finds two upright edges of one extent that were none before, of which the left one passes through an area.
func betweenNewSides(before, after *image.YCbCr, near image.Rectangle) (r image.Rectangle, found bool) {
	const mostly, hardly = 90, 30
	old, now := tracer{YCbCr: before}, tracer{YCbCr: after}
	near = near.Intersect(after.Rect)
	for left := near.Min.X; left < near.Max.X; left++ {
		edge, y := now.column(left), near.Max.Y-1
		if !edge(y) {
			continue
		}
		bottom := unbroken(y, 1, edge) + 1
		if bottom-y < 2*smallestBox.Y || covers(y, bottom, hardly, old.column(left)) {
			continue
		}
		for right := left + smallestWindow.X/2; right < after.Rect.Max.X; right++ {
			side := now.column(right)
			if !covers(y, bottom-rounding, mostly, side) || covers(y, bottom, hardly, old.column(right)) {
				continue
			}
			// The left side may run on into the lit title.
			if r = image.Rect(left, unbroken(y, -1, side), right, bottom); geom.Abs(unbroken(y, 1, side)-bottom) <= rounding {
				return r, true
			}
		}
	}
	return image.Rectangle{}, false
}
