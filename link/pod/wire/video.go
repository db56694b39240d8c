package wire

import (
	"image"
	"time"

	"github.com/lootrig/lootrig/patterns"
)

// PixelPatience is how far pixels may fall behind their frames. Beyond it the
// line counts as slow, and frames go without them.
const PixelPatience = 250 * time.Millisecond

// Video starts or stops the frames.
type Video struct {
	Frames bool `cbor:"1,keyasint,omitempty"`
	Pixels bool `cbor:"2,keyasint,omitempty"`
}

// Watch has the pod follow the pattern of an earlier Define request.
type Watch struct {
	ID      uint64 `cbor:"1,keyasint"`
	Pattern uint64 `cbor:"2,keyasint"`
}

// Frame is a frame.Frame without its pixels. Its size is zero without a signal.
type Frame struct {
	Number   uint64        `cbor:"1,keyasint,omitempty"`
	Width    uint16        `cbor:"2,keyasint,omitempty"`
	Height   uint16        `cbor:"3,keyasint,omitempty"`
	Captured Stamp         `cbor:"4,keyasint"`
	Doubt    time.Duration `cbor:"5,keyasint,omitempty"`
	// Changed leaves out noise and blinking carets.
	Changed []Rect `cbor:"6,keyasint,omitempty"`
	Skipped uint32 `cbor:"7,keyasint,omitempty"`
	// Results has the watches whose places are new or differ from those last sent.
	Results []Result `cbor:"8,keyasint,omitempty"`
	// Pixels is the number of the Pixels that complete the frame's picture, if any do.
	Pixels  uint64 `cbor:"9,keyasint,omitempty"`
	Suspect bool   `cbor:"10,keyasint,omitempty"`
}

// Size is the video mode.
func (f *Frame) Size() image.Point { return image.Pt(int(f.Width), int(f.Height)) }

// Result is every place of one watched pattern.
type Result struct {
	_      struct{} `cbor:",toarray"`
	Watch  uint64
	Places []Place
}

// Place is a patterns.Match.
type Place struct {
	_              struct{} `cbor:",toarray"`
	Rect           Rect
	ClickX, ClickY int
	Score          float64
	Variant        uint16
	Engine         string
}

// PlaceOf is the inverse of Place.Match.
func PlaceOf(m patterns.Match) Place {
	return Place{Rect: RectOf(m.Rect), ClickX: m.Click.X, ClickY: m.Click.Y, Score: m.Score, Variant: uint16(m.Variant), Engine: m.Engine}
}

// Match is the place as a watcher gives it.
func (p Place) Match() patterns.Match {
	return patterns.Match{Rect: p.Rect.Rectangle(), Click: image.Pt(p.ClickX, p.ClickY), Score: p.Score, Variant: int(p.Variant), Engine: p.Engine}
}

// Rect is left, top, right and bottom, the last two just outside.
type Rect [4]int32

// RectOf is the inverse of Rect.Rectangle.
func RectOf(r image.Rectangle) Rect {
	return Rect{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}

// Rectangle is the area that r covers.
func (r Rect) Rectangle() image.Rectangle {
	return image.Rect(int(r[0]), int(r[1]), int(r[2]), int(r[3]))
}
