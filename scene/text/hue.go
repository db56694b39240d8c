package text

import (
	"bytes"
	"image"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/internal/vector"
)

// A block is drawn in hue alone if its chroma has a range of strongHue, and its brightness less than one part in hueShare of that,
// and less than readable. Where there is enough brightness, that is the sharper.
const strongHue, hueShare, readable = 40, 3, 20

// brightness is what the networks see of a picture. Where something differs from its ground in hue alone, it is made lighter or darker.
func brightness(picture *image.YCbCr) (luma *image.Gray, byHue blocks) {
	luma, byHue = &image.Gray{Pix: picture.Y, Stride: picture.YStride, Rect: picture.Rect}, drawnInHue(picture)
	cloned := false
	for y := range byHue.down() {
		for left, right := range geom.Runs(byHue.across, 2, func(x int) bool { return byHue.has[y*byHue.across+x] }) {
			if !cloned {
				luma.Pix, cloned = bytes.Clone(luma.Pix), true
			}
			// The letters may reach up to a frame, whose block has steps in brightness.
			showHue(luma, picture, byHue.pixels(image.Rect(left-2, y-3, right+2, y+4)))
		}
	}
	return luma, byHue
}

func drawnInHue(picture *image.YCbCr) blocks {
	found := newBlocks(picture.Rect)
	blue, red, light := make([]vector.Difference, found.across), make([]vector.Difference, found.across), make([]vector.Difference, found.across)
	ranges := func(into []vector.Difference, plane []byte, stride, first, last int) {
		width, height := (last-first)%stride+1, (last-first)/stride+1
		vector.Differ(into, plane[first:], stride, plane[first:], stride, width, height)
	}
	for y := range found.down() {
		band := found.band(y)
		first, last := picture.COffset(band.Min.X, band.Min.Y), picture.COffset(band.Max.X-1, band.Max.Y-1)
		ranges(blue, picture.Cb, picture.CStride, first, last)
		ranges(red, picture.Cr, picture.CStride, first, last)
		// Compression spreads the hue of ordinary letters a little above and below them.
		around := image.Rect(band.Min.X, band.Min.Y-blockHeight/2, band.Max.X, band.Max.Y+blockHeight/2).Intersect(picture.Rect)
		measured, wide := false, 1
		if (last-first)%picture.CStride+1 < band.Dx() {
			wide = 2
		}
		for x := range found.across {
			hue := max(blue[x/wide].Contrast, red[x/wide].Contrast)
			if hue < strongHue {
				continue
			}
			if !measured {
				ranges(light, picture.Y, picture.YStride, picture.YOffset(around.Min.X, around.Min.Y), picture.YOffset(around.Max.X-1, around.Max.Y-1))
				measured = true
			}
			neighbour := min(x^(wide-1), found.across-1)
			found.has[y*found.across+x] = max(light[x].Contrast, light[neighbour].Contrast) < min(hue/hueShare, readable)
		}
	}
	return found
}

// showHue moves each pixel's brightness away from the ground's by as much as its hue is, unless it stands out already.
func showHue(luma *image.Gray, picture *image.YCbCr, area image.Rectangle) {
	// Every fourth row is enough to show the ground.
	var sample []image.Rectangle
	for y := area.Min.Y; y < area.Max.Y; y += blockHeight {
		sample = append(sample, image.Rect(area.Min.X, y, area.Max.X, y+1))
	}
	ground, way := frame.Median(picture, sample...), 1
	if ground.Y >= 128 {
		way = -1
	}
	halvings := 0
	for picture.COffset(1<<halvings, 0) == picture.COffset(0, 0) {
		halvings++
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		shown, first := rowOf(luma, area, y), picture.COffset(area.Min.X, y)
		blue, red := picture.Cb[first:], picture.Cr[first:]
		for x, level := range picture.Y[picture.YOffset(area.Min.X, y):][:len(shown)] {
			hue := max(geom.Abs(int(blue[x>>halvings])-int(ground.Cb)), geom.Abs(int(red[x>>halvings])-int(ground.Cr)))
			if hue > 2*geom.Abs(int(level)-int(ground.Y)) {
				shown[x] = uint8(int(ground.Y) + way*hue/2)
			}
		}
	}
}

// isInHue reports whether most of a line is drawn in hue alone. A coloured icon has only a little of that.
func (p *Page) isInHue(line image.Rectangle) bool {
	y, inHue, all := geom.Centre(line).Y, 0, 0
	for row := range p.byHue.rows(image.Rect(line.Min.X, y, line.Max.X, y+1)) {
		for _, has := range row {
			all++
			if has {
				inHue++
			}
		}
	}
	return 2*inHue > all
}

const blurred = "perhaps shown, but the words there differ from their ground only in hue, which the video blurs; use a picture"

// blurredPlaces gives a line in hue alone that has room for a query's words, if it is badly read or reads somewhat like them. Video has less detail in hue.
func (p *Page) blurredPlaces(s *segment, q *query) []Place {
	// Widths are in heights of a capital. What is narrower than narrowestLine is most likely an icon.
	const narrowestLetter, narrowestLine = 0.3, 2.5
	r, place := s.read.Load().first, s.around(0)
	if r.exact || float64(place.Dx()) < r.cap*max(narrowestLetter*float64(len(q.letters)), narrowestLine) || !p.isInHue(place) {
		return nil
	}
	for _, c := range r.captions {
		read := strings.ToLower(c.String())
		if 2*r.wellReadIn(c) < float64(len(c.glyphs)) || 2*levenshtein.ComputeDistance(read, q.lower) <= len(q.text) {
			return []Place{{Rect: place, Doubt: blurred}}
		}
	}
	return nil
}
