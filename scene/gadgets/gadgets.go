// Package gadgets finds the gadget that belongs to a caption, and reads its state.
// The caption's height is the unit of every size, so that nothing depends on the scale. A small network
// judges roles and states, and the folder train makes it. The frames of boxes are traced along their edges.
package gadgets

import (
	"image"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
)

// Role is what kind of gadget something is.
type Role string

// The roles, as loot see prints them.
const (
	Button      Role = "button"
	Field       Role = "field"
	DropDown    Role = "dropdown"
	List        Role = "list"
	TickBox     Role = "tickbox"
	Radio       Role = "radio"
	Switch      Role = "switch"
	Tab         Role = "tab"
	Slider      Role = "slider"
	ProgressBar Role = "progressbar"
)

// State says whether a gadget is ticked or selected. It is empty for one that can be neither.
type State string

// Mixed and Unclear are neither on nor off.
const (
	Off     State = "off"
	On      State = "on"
	Mixed   State = "mixed"
	Unclear State = "unclear"
)

// Gadget is the part of a control that is not its caption: the box, the circle or the track.
type Gadget struct {
	Role  Role
	Rect  image.Rectangle
	State State
	// Unsure marks an indicator that could also be an icon or a letter.
	Unsure bool
}

// Screen is the gadgets of one picture, found when they are asked for. It is safe for concurrent use.
type Screen struct {
	picture *image.YCbCr
	rows    []edgeRow
	// states has the State of each indicator that was found, by its area.
	states sync.Map
	// bands has the frames of each band that was read, as one operation asks several questions of a gadget.
	bands sync.Map
	// strengths and grounds have the results of Strength and groundOf, as each caption is compared with all the others.
	strengths, grounds sync.Map
}

// edgeRow is the edges between a row of pixels and the one above it.
type edgeRow struct {
	once  sync.Once
	edges []edge
}

// New returns the gadgets of a picture, which must not change afterwards.
func New(picture *image.YCbCr) *Screen {
	return &Screen{picture: picture, rows: make([]edgeRow, picture.Rect.Dy())}
}

// colour is brightness, and the differences of blue and of red.
type colour struct{ y, cb, cr int }

// vivid is the least difference of hue that is meant. Compression and LCD smoothing leave smaller ones.
const vivid = 20

var grey = colour{128, 128, 128}

func (c colour) hueFrom(other colour) int {
	return max(geom.Abs(c.cb-other.cb), geom.Abs(c.cr-other.cr))
}

// from is the difference of two colours. Hue counts only where it is vivid, since video smears it.
func (c colour) from(other colour) int {
	if hue := c.hueFrom(other); hue >= vivid {
		return max(geom.Abs(c.y-other.y), hue)
	}
	return geom.Abs(c.y - other.y)
}

func (s *Screen) clamp(x, y int) (int, int) {
	r := s.picture.Rect
	return min(max(x, r.Min.X), r.Max.X-1), min(max(y, r.Min.Y), r.Max.Y-1)
}

func (s *Screen) luma(x, y int) int { return int(s.picture.Y[s.picture.YOffset(s.clamp(x, y))]) }

func (s *Screen) at(x, y int) colour {
	hue := s.picture.COffset(s.clamp(x, y))
	return colour{s.luma(x, y), int(s.picture.Cb[hue]), int(s.picture.Cr[hue])}
}

// ground is the median colour of an area, which text is too thin to move.
func (s *Screen) ground(area image.Rectangle) colour {
	// An area beyond the picture has the colour of the nearest edge.
	left, top := s.clamp(area.Min.X, area.Min.Y)
	right, bottom := s.clamp(area.Max.X-1, area.Max.Y-1)
	c := frame.Median(s.picture, image.Rect(left, top, right+1, bottom+1))
	return colour{int(c.Y), int(c.Cb), int(c.Cr)}
}

// groundOf is the colour that a caption stands on.
func (s *Screen) groundOf(caption image.Rectangle) colour {
	known, ok := s.grounds.Load(caption)
	if !ok {
		known, _ = s.grounds.LoadOrStore(caption, s.ground(caption.Inset(-max(1, caption.Dy()/6))))
	}
	return known.(colour)
}

// quantile sorts some values, and returns the one that percent of them are below.
func quantile(values []int, percent int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[min(len(values)*percent/100, len(values)-1)]
}
