package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// learntAfter asks the network for the box that follows a caption, where the edges are too faint or too round to trace.
func (s *Screen) learntAfter(caption image.Rectangle) image.Rectangle {
	return s.firstBox(caption.Max.X, s.clearAfter(caption), middleOf(caption), caption.Dy())
}

// learntBelow is learntAfter for a box below its caption.
func (s *Screen) learntBelow(caption image.Rectangle) image.Rectangle {
	h := caption.Dy()
	box := s.firstBox(caption.Min.X-3*h/2, caption.Min.X+h, float64(caption.Max.Y+2*h), h)
	between := image.Rect(caption.Min.X, caption.Max.Y, caption.Max.X, max(caption.Max.Y, box.Min.Y-h/3))
	if box.Min.Y < caption.Max.Y-h/4 || !s.isPlain(between, h) {
		return image.Rectangle{}
	}
	return box
}

// firstBox is the first gadget of a row from some column on, if that is surely a box and starts before another column.
func (s *Screen) firstBox(from, to int, middle float64, h int) image.Rectangle {
	const sure, widest = 0.9, 80
	end := min(to+widest*h, s.picture.Rect.Max.X+h)
	all := s.pieces(newBand(from-context*h, end, middle, float64(h)))
	i := slices.IndexFunc(all, func(p piece) bool { return p.rect.Min.X >= from })
	if i < 0 || all[i].rect.Min.X > to || all[i].of(boxes...) < sure || all[i].rect.Dx() < 3*h || all[i].rect.Max.X >= end-h/2 {
		return image.Rectangle{}
	}
	return all[i].rect
}

// trackUnit stands for the text height, where a track has no caption at hand.
func trackUnit(track image.Rectangle) int { return max(bandText, track.Dy()*2/3) }

// learntPart asks the network for a track's knob or filled part, where its outline or its colour does not tell. All views must agree.
func (s *Screen) learntPart(track image.Rectangle, part class) (found image.Rectangle, sure bool) {
	h := trackUnit(track)
	for _, view := range views {
		all := runs(s.read(newBand(track.Min.X-context*h, track.Max.X+context*h, middleOf(track), view*float64(h))), family{part})
		if len(all) != 1 || !found.Empty() && geom.Abs(geom.Centre(found).X-geom.Centre(all[0].rect).X) > h/4 {
			return image.Rectangle{}, false
		}
		found = all[0].rect.Intersect(track)
	}
	return found, !found.Empty()
}

// learntFilled is learntPart for a bar, whose filled part starts at its left end and is followed by an empty one.
func (s *Screen) learntFilled(track image.Rectangle) (filled image.Rectangle, sure bool) {
	found, sure := s.learntPart(track, filledBar)
	h := trackUnit(track)
	return image.Rect(track.Min.X, track.Min.Y, found.Max.X, track.Max.Y), sure && found.Min.X < track.Min.X+h && found.Max.X < track.Max.X-h
}

// goesOn reports whether the network sees more of a track than was traced, so that a share of it would be wrong.
func (s *Screen) goesOn(track image.Rectangle) bool {
	h := trackUnit(track)
	for _, x := range []int{track.Min.X - 2*h, track.Max.X + h} {
		if beyond := s.glanceAt(image.Rect(x, track.Min.Y, x+h, track.Max.Y), h, 2*context); beyond.of(tracks...) > 0.5 {
			return true
		}
	}
	return false
}
