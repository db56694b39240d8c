package repair

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/likeness"
)

// byShape offers the places that have a pattern's icon in any colours, or else the one whose pixels are nearest. unread is why words did not find it.
func byShape(ctx context.Context, old *patterns.Pattern, screen *cut.Screen, area image.Rectangle, unread string) (offers []offer, why string, err error) {
	sheet, shifts := spread(old, []image.Rectangle{old.Image().Rect})
	meaning, err := scene.New(sheet, nil).Likeness.Describe(ctx, old, shifts[0])
	if err != nil && !errors.Is(err, likeness.ErrUnsuited) {
		return nil, "", err
	}
	var places []patterns.Match
	if err == nil && len(meaning.Captions) == 0 {
		if places, err = scene.New(screen.Picture, nil).Likeness.Shapes(ctx, old, meaning, area); err != nil {
			return nil, "", err
		}
	}
	why = unread + "; its icon has this shape"
	if places == nil {
		miss := patterns.Explain(old, frame.Of(screen.Picture, time.Time{}))
		why = fmt.Sprintf("%s; %s", unread, miss.Cause)
		if miss.Nearest.Overlaps(area) {
			places = []patterns.Match{{Rect: miss.Nearest}}
		}
	}
	for _, place := range places {
		var click *image.Point
		if at := old.Options().Click; at != nil {
			click = new(place.Rect.Min.Add(at.Mul(place.Rect.Dx()).Div(old.Size().X)))
		}
		if c, err := screen.Areas(click, place.Rect); err == nil { // a place too plain for a pattern is no offer
			offers = append(offers, offer{c, Doubtful, why})
		}
	}
	return offers, why, nil
}
