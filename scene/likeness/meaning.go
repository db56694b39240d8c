package likeness

import (
	"image"
	"image/draw"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// meaning is a Likeness, ready to be searched for.
type meaning struct {
	patterns.Alike
	things []image.Rectangle
	shapes []*shape
	fills  []filling
	// words has the places of each caption on the screen.
	words [][]text.Place
}

func newMeaning(alike patterns.Alike) *meaning {
	m := &meaning{Alike: alike, things: thingsOf(alike.Likeness)}
	for _, icon := range m.Icons {
		// What does not count in the picture is ground.
		const margin = 4
		around := image.NewRGBA(icon.Rect.Inset(-margin))
		draw.Draw(around, around.Rect, image.NewUniform(icon.Ground), image.Point{}, draw.Src)
		draw.Draw(around, around.Rect, m.Picture, around.Rect.Min, draw.Over)
		picture, place := frame.FromImage(around), icon.Rect.Sub(around.Rect.Min)
		s := newShape(picture, place, toneOf(icon.Ground), m.Picture.Rect.Sub(around.Rect.Min))
		s.lettering = icon.Lettering
		if len(m.Captions) > 0 && icon.Roles == nil {
			// The words say what it is, so its icon need only not be another. A tick box is all state.
			s.leeway = 0.08
		}
		m.shapes, m.fills = append(m.shapes, s), append(m.fills, fillingOf(picture, place))
	}
	return m
}

// isGreyed reports whether its first caption was that of a disabled gadget.
func (m *meaning) isGreyed() bool {
	return len(m.Captions) > 0 && (m.Captions[0].Greyed || m.Captions[0].Disabled != nil && *m.Captions[0].Disabled)
}
