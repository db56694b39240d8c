package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// learntField asks the network for a caption's box, where the edges are too faint or too round to trace.
func (s *Screen) learntField(caption image.Rectangle) (image.Rectangle, bool) {
	const sure, widest = 0.9, 80
	h := caption.Dy()
	first := func(from, to int, middle float64) (image.Rectangle, bool) {
		end := min(to+widest*h, s.picture.Rect.Max.X+h)
		for _, p := range s.pieces(newBand(from-context*h, end, middle, float64(h))) {
			if p.rect.Min.X >= from {
				return p.rect, p.rect.Min.X <= to && p.of(boxes...) > sure && p.rect.Dx() >= 3*h && p.rect.Max.X < end-h/2
			}
		}
		return image.Rectangle{}, false
	}
	if box, found := first(caption.Max.X, s.clearAfter(caption), middleOf(caption)); found {
		return box, true
	}
	box, found := first(caption.Min.X-3*h/2, caption.Min.X+h, float64(caption.Max.Y+2*h))
	between := image.Rect(caption.Min.X, caption.Max.Y, caption.Max.X, max(caption.Max.Y, box.Min.Y-h/3))
	if !found || box.Min.Y < caption.Max.Y-h/4 || !s.isPlain(between, h) {
		return image.Rectangle{}, false
	}
	return box, true
}

// learntKnob asks the network, for a slider whose outline does not tell, as when it has a scale. All views must agree.
func (s *Screen) learntKnob(track image.Rectangle) (found image.Rectangle, sure bool) {
	h := max(bandText, track.Dy()*2/3)
	for _, view := range views {
		knobs := runs(s.read(newBand(track.Min.X-context*h, track.Max.X+context*h, middleOf(track), view*float64(h))), family{knob})
		if len(knobs) != 1 || !found.Empty() && geom.Abs(geom.Centre(found).X-geom.Centre(knobs[0].rect).X) > h/4 {
			return image.Rectangle{}, false
		}
		found = knobs[0].rect.Intersect(track)
	}
	return found, !found.Empty()
}

// goesOn reports whether the network sees more of a track than was traced, so that a share of it would be wrong.
func (s *Screen) goesOn(track image.Rectangle) bool {
	h := max(bandText, track.Dy()*2/3)
	for _, x := range []int{track.Min.X - 2*h, track.Max.X + h} {
		if beyond := s.glanceAt(image.Rect(x, track.Min.Y, x+h, track.Max.Y), h, 2*context); beyond.of(tracks...) > 0.5 {
			return true
		}
	}
	return false
}
