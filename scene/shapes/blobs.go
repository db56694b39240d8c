package shapes

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// visible is the least step of luma that counts as detail; compression leaves smaller ones anywhere.
const visible = 24

// blob is detail that hangs together: a word, an icon or a whole button.
type blob struct {
	rect   image.Rectangle
	pixels []image.Point
}

// blobs groups the pixels of an area at which luma steps, joining those up to
// reach apart along a row. It leaves out what is masked.
func blobs(picture *image.YCbCr, area image.Rectangle, reach int, masks []image.Rectangle) []blob {
	area = area.Intersect(picture.Rect)
	var joined regions
	var pixels [][]image.Point
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		row, above := luma(picture, area, y), luma(picture, area, y-1)
		var run []image.Point
		flush := func() {
			if run != nil {
				joined.add(y, run[0].X, run[len(run)-1].X+1, reach, nil)
				pixels, run = append(pixels, run), nil
			}
		}
		for x := 1; x < len(row); x++ {
			p := image.Pt(area.Min.X+x, y)
			if max(distance(row[x], row[x-1]), distance(row[x], above[x])) < visible || slices.ContainsFunc(masks, p.In) {
				continue
			}
			if run != nil && p.X-run[len(run)-1].X > reach {
				flush()
			}
			run = append(run, p)
		}
		flush()
	}
	numbers, count := joined.number()
	all := make([]blob, count)
	for i, s := range joined.spans {
		b := &all[numbers[i]]
		b.rect, b.pixels = b.rect.Union(s.rect()), append(b.pixels, pixels[i]...)
	}
	return all
}

// View is a window in a picture, with the parts of it that do not count.
type View struct {
	Picture *image.YCbCr
	Area    image.Rectangle
	Masks   []image.Rectangle
}

// details leaves out specks, focus rings, and plain lines, which follow a window's size.
func (v View) details() []blob {
	const wordGap, least = 6, 16
	return slices.DeleteFunc(blobs(v.Picture, v.Area, wordGap, v.Masks), func(b blob) bool {
		return len(b.pixels) < least || min(b.rect.Dx(), b.rect.Dy()) <= thickest || slices.ContainsFunc(v.Masks, b.rings)
	})
}

// rings recognises the focus ring of a gadget: a hollow outline that fits closely around it.
func (b blob) rings(gadget image.Rectangle) bool {
	return geom.Centre(gadget).In(b.rect) && b.rect.Dy() <= gadget.Dy()+2*rounding && !slices.ContainsFunc(b.pixels, func(p image.Point) bool {
		return p.In(b.rect.Inset(thickest))
	})
}

// Differences pairs off the details of two views, wherever they stand, and
// returns those that are left in each.
func Differences(one, other View) (onlyInOne, onlyInOther []image.Rectangle) {
	unpaired := other.details()
	for _, b := range one.details() {
		twin := slices.IndexFunc(unpaired, func(c blob) bool { return resemble(one.Picture, b, other.Picture, c) })
		if twin < 0 {
			onlyInOne = enclose(onlyInOne, b.rect)
		} else {
			unpaired = slices.Delete(unpaired, twin, twin+1)
		}
	}
	for _, b := range unpaired {
		onlyInOther = enclose(onlyInOther, b.rect)
	}
	return onlyInOne, onlyInOther
}

// enclose adds an area to a list, merged with those that it overlaps, so that a button and its caption are one.
func enclose(areas []image.Rectangle, area image.Rectangle) []image.Rectangle {
	if i := slices.IndexFunc(areas, area.Overlaps); i >= 0 {
		area = area.Union(areas[i])
		return enclose(slices.Delete(areas, i, i+1), area)
	}
	return append(areas, area)
}

// resemble reports whether two blobs have the same pixels. Noise may have added
// a fringe to either, so their corners need not quite agree.
func resemble(one *image.YCbCr, a blob, other *image.YCbCr, b blob) bool {
	const fringe, tolerance, strays = 3, 72, 2
	agrees := func(from *image.YCbCr, pixels []image.Point, to *image.YCbCr, shift image.Point) bool {
		spare := strays
		for _, p := range pixels {
			if q := p.Add(shift); !q.In(to.Rect) || distance(from.Y[from.YOffset(p.X, p.Y)], to.Y[to.YOffset(q.X, q.Y)]) > tolerance {
				if spare--; spare < 0 {
					return false
				}
			}
		}
		return true
	}
	const side = 2*fringe + 1
	near := image.Rect(-2*fringe, -2*fringe, 2*fringe+1, 2*fringe+1)
	for i := 0; i < side*side && a.rect.Size().Sub(b.rect.Size()).In(near); i++ {
		shift := b.rect.Min.Sub(a.rect.Min).Add(image.Pt(i%side-fringe, i/side-fringe))
		if agrees(one, a.pixels, other, shift) && agrees(other, b.pixels, one, shift.Mul(-1)) {
			return true
		}
	}
	return false
}
