package correlate

import (
	"image"

	"github.com/lootrig/lootrig/internal/vector"
)

// Screen holds what the searches of one picture share. It keeps that from one
// picture to the next, and works out again only what changed. The zero value is ready.
type Screen struct {
	picture *image.YCbCr
	size    image.Point
	// A bitmap is stored as columns of words, each column words long and with a spare column and tile at the end.
	columns, column int
	bitmaps         [channels][levelCount]derived[uint32]
	// expanded holds subsampled chroma at full resolution.
	expanded [channels]derived[byte]
	changed  []image.Rectangle
	// dirty has a bit for each tile whose left half changed, and then likewise for the right.
	dirty [2]bitset
}

const halfTile = vector.WordBits / 2

func (s *Screen) tiles() int { return s.columns * s.column / vector.TileRows }

func (s *Screen) tileOf(at image.Point) int {
	return (at.X/vector.WordBits*s.column + at.Y) / vector.TileRows
}

// derived is data worked out from the picture, for as long as some template needs it.
type derived[T any] struct {
	data            []T
	needed, current bool
}

// Need says that t will be searched for after the next Show.
func (s *Screen) Need(t *Template) {
	s.expanded[t.probes.channel].needed = true
	for _, step := range t.probes.steps {
		s.bitmaps[t.probes.channel][step].needed = true
	}
}

// Blank says that there is no picture, so that all of the next one is new.
func (s *Screen) Blank() { s.picture, s.size = nil, image.Point{} }

// Unseen counts the pixels that would be new in the next Show.
func (s *Screen) Unseen(picture *image.YCbCr, changed []image.Rectangle) (pixels int) {
	if picture.Rect.Size() != s.size {
		return picture.Rect.Dx() * picture.Rect.Dy()
	}
	for _, area := range changed {
		area = area.Intersect(picture.Rect)
		pixels += area.Dx() * area.Dy()
	}
	return pixels
}

// Show takes the next picture, which differs from the last only within changed.
func (s *Screen) Show(picture *image.YCbCr, changed []image.Rectangle) {
	s.picture, s.changed = picture, s.changed[:0]
	if size := picture.Rect.Size(); size != s.size {
		s.size, s.columns = size, size.X/vector.WordBits+2
		// An odd number of tiles keeps neighbouring columns out of each other's cache sets.
		s.column = (size.Y/vector.TileRows + 2 | 1) * vector.TileRows
		changed = []image.Rectangle{picture.Rect}
	}
	s.dirty[0].reset(s.tiles())
	s.dirty[1].reset(s.tiles())
	for _, area := range changed {
		if area = area.Intersect(picture.Rect); !area.Empty() {
			s.changed = append(s.changed, area)
			for x := area.Min.X / halfTile * halfTile; x < area.Max.X; x += halfTile {
				s.dirty[x/halfTile%2].setRange(s.tileOf(image.Pt(x, area.Min.Y)), s.tileOf(image.Pt(x, area.Max.Y-1))+1)
			}
		}
	}
	for channel := range channels {
		s.expand(channel)
		s.threshold(channel)
	}
}

// Changed reports whether the last Show brought anything new.
func (s *Screen) Changed() bool { return len(s.changed) > 0 }

// tileSpan is how many half tiles across, and further tiles down, a template of some size reads from the positions of one tile.
func tileSpan(size image.Point) image.Point {
	return image.Pt((vector.WordBits+size.X-1+halfTile-1)/halfTile, (size.Y-1+vector.TileRows-1)/vector.TileRows)
}

// nearChanges marks the tiles from which a template of that span reads a change.
func (s *Screen) nearChanges(near *bitset, span image.Point) {
	near.reset(s.tiles())
	for half := range span.X {
		near.orShifted(s.dirty[half%2], half/2*s.column/vector.TileRows)
	}
	for range span.Y {
		near.orShifted(*near, 1)
	}
}

// stale reports whether data must be worked out afresh, or else merely patched,
// and readies it for the next Show.
func (d *derived[T]) stale(length int, changes bool) (afresh, patch bool) {
	needed, current := d.needed, d.current && len(d.data) == length
	d.needed, d.current = false, needed || current && !changes
	if needed {
		d.data = resized(d.data, length)
	}
	return needed && !current, needed && current
}

func (s *Screen) subsampled(channel int) bool {
	return channel != luma && s.picture.SubsampleRatio != image.YCbCrSubsampleRatio444
}

// plane is one channel at full resolution.
func (s *Screen) plane(channel int) (pixels []byte, stride int) {
	switch {
	case s.subsampled(channel):
		return s.expanded[channel].data, s.size.X
	case channel == luma:
		return s.picture.Y, s.picture.YStride
	}
	return chromaPlane(s.picture, channel), s.picture.CStride
}

func (s *Screen) expand(channel int) {
	plane := &s.expanded[channel]
	plane.needed = plane.needed && s.subsampled(channel)
	afresh, patch := plane.stale(s.size.X*s.size.Y, s.Changed())
	fill := func(area image.Rectangle) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			copyRow(plane.data[y*s.size.X:][area.Min.X:area.Max.X], s.picture, channel, image.Pt(area.Min.X, y))
		}
	}
	if afresh {
		fill(s.picture.Rect)
	}
	for i := 0; patch && i < len(s.changed); i++ {
		fill(s.changed[i])
	}
}

func (s *Screen) threshold(channel int) {
	var afreshRoom, patchRoom [levelCount]int
	afresh, patch := afreshRoom[:0], patchRoom[:0]
	for step := range levelCount {
		if whole, part := s.bitmaps[channel][step].stale(s.columns*s.column, s.Changed()); whole {
			afresh = append(afresh, step)
		} else if part {
			patch = append(patch, step)
		}
	}
	s.pack(channel, afresh, s.picture.Rect)
	for _, area := range s.changed {
		s.pack(channel, patch, area)
	}
}

// pack works out an area of some bitmaps, a band at a time so that the pixels stay in cache.
func (s *Screen) pack(channel int, steps []int, area image.Rectangle) {
	if len(steps) == 0 {
		return
	}
	pixels, stride := s.plane(channel)
	first := area.Min.X / vector.WordBits
	left, right := first*vector.WordBits, min((area.Max.X+vector.WordBits-1)/vector.WordBits*vector.WordBits, s.size.X)
	for top := area.Min.Y; top < area.Max.Y; top += vector.TileRows {
		for _, step := range steps {
			words := s.bitmaps[channel][step].data[first*s.column:]
			for y := top; y < min(top+vector.TileRows, area.Max.Y); y++ {
				vector.Threshold(words[y:], s.column, pixels[y*stride:][left:right], uint8(step*levelStep))
			}
		}
	}
}

// positions is where the template's top-left corner can lie.
func (s *Screen) positions(t *Template) image.Rectangle {
	return image.Rectangle{Max: s.size.Sub(t.size).Add(image.Pt(1, 1))}
}
