package gadgets

import (
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// family is the classes that the frames of one gadget may have.
type family []class

var (
	indicators = family{tickBox, radio, toggle}
	boxes      = family{field, dropDown}
	tracks     = family{sliderTrack, knob, emptyBar, filledBar}
	// others are what a caption can stand in, or what can stand between it and a gadget that is not its own.
	others   = family{button, tab, columnTab}
	anything = slices.Concat(indicators, boxes, tracks, others)
)

// piece is frames in a row that show one gadget.
type piece struct {
	opinion
	rect image.Rectangle
}

// is gives the benefit of the doubt, since a script has said what it expects there.
func (p piece) is(f family) bool { return p.of(f...) > 0.3 }

func newPiece(frames []verdict) piece {
	var tops, bottoms []int
	round := func(x float64) int { return int(math.Round(x)) }
	for _, f := range frames {
		tops, bottoms = append(tops, round(f.top)), append(bottoms, round(f.bottom))
	}
	// The outermost frames may be half outside.
	inner := frames
	if len(frames) > 2 {
		inner = frames[1 : len(frames)-1]
	}
	rect := image.Rect(round(frames[0].left), quantile(tops, 50), round(frames[len(frames)-1].right), quantile(bottoms, 50))
	return piece{mean(inner), rect}
}

// runs lists the stretches of frames that are probably of a family, from the left.
func runs(frames []verdict, f family) (found []piece) {
	for from, to := range geom.Runs(len(frames), 1, func(i int) bool { return frames[i].of(f...) > 0.5 }) {
		if to-from > 1 {
			found = append(found, newPiece(frames[from:to]))
		}
	}
	return found
}

// pieces lists the gadgets in a band, from the left. The empty part of a bar may look like a field, so frames of any class are joined.
func (s *Screen) pieces(b band) []piece { return runs(s.read(b), anything) }

// context is how far to both sides of a gadget the network is shown, in text heights.
const context = 5

// views are the sizes at which a gadget is judged again, as shares of its caption's height.
// Where the network has learnt nothing, its answer changes with the size.
var views = [...]float64{1, 0.88, 1.14}

// judge gives the mean opinion of an area over all views, with some text heights to either side.
func (s *Screen) judge(area image.Rectangle, h, reach int) opinion {
	var all []verdict
	for _, view := range views {
		all = append(all, within(s.read(newBand(area.Min.X-reach*h, area.Max.X+reach*h, middleOf(area), view*float64(h))), area)...)
	}
	return mean(all)
}

// within returns the frames over the middle of an area. There is at least one.
func within(frames []verdict, area image.Rectangle) []verdict {
	from := func(x int) int {
		i, _ := slices.BinarySearchFunc(frames, x, func(f verdict, x int) int { return int(f.x) - x })
		return min(i, len(frames)-1)
	}
	first := from(area.Min.X + area.Dx()/5)
	return frames[first:max(from(area.Max.X-area.Dx()/5), first+1)]
}

func middleOf(r image.Rectangle) float64 { return float64(r.Min.Y+r.Max.Y) / 2 }
