package gadgets

import (
	_ "embed"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/scene/convnet"
)

// weights is written by train/export.py.
//
//go:embed weights.bin
var weights []byte

var trained = sync.OnceValue(func() *convnet.Network {
	n := new(convnet.Network)
	if err := convnet.Load(weights, "lootrig gadgets 1", n, n); err != nil {
		panic(err) // the file is part of the program
	}
	return n
})

// class is what the network takes a frame of a band to show.
type class int

const (
	nothing class = iota
	button
	field
	dropDown
	tickBox
	radio
	toggle
	tab
	sliderTrack
	knob
	emptyBar
	filledBar
	columnTab
	classes
)

// states are in the network's order.
var states = [...]State{Off, On, Mixed}

// opinion is the network's chances for a frame, or their mean over many.
type opinion struct {
	classes  [classes]float64
	states   [len(states)]float64
	disabled float64
}

// verdict is the network's answer for a frame, which is a few columns. The edges are those of the gadget, or of its knob or filled part, as far as they are near.
type verdict struct {
	opinion
	x                        float64
	left, top, right, bottom float64
}

// An answer's byte is 128, plus 8 times a logit or 3 times a way in the band's pixels.
const answerZero, logitGain, wayGain = 128, 8, 3

var odds = func() (table [256]float64) {
	for i := range table {
		table[i] = math.Exp(float64(i-answerZero) / logitGain)
	}
	return table
}()

// read has the network judge each frame of a band.
func (s *Screen) read(b band) []verdict {
	if known, ok := s.bands.Load(b); ok {
		return known.([]verdict)
	}
	frames := make([]verdict, b.columns/frameWidth)
	trained().Run(image.Pt(b.columns, bandRows), func(in *convnet.Tensor) { s.sample(b, in) }, func(answers *convnet.Tensor) {
		for i := range frames {
			f := &frames[i]
			rest := softmax(f.states[:], softmax(f.classes[:], answers.From(i, 0)))
			way := func(edge int) float64 { return (float64(rest[1+edge]) - answerZero) / wayGain * b.scale }
			f.disabled, f.x = odds[rest[0]]/(1+odds[rest[0]]), float64(b.left)+(float64(i)+0.5)*frameWidth*b.scale
			f.left, f.top, f.right, f.bottom = f.x+way(0), b.middle+way(1), f.x+way(2), b.middle+way(3)
		}
	})
	s.bands.Store(b, frames)
	return frames
}

// softmax turns the first logits into chances, and returns the others.
func softmax(chances []float64, logits []byte) []byte {
	total := 0.0
	for _, logit := range logits[:len(chances)] {
		total += odds[logit]
	}
	for i := range chances {
		chances[i] = odds[logits[i]] / total
	}
	return logits[len(chances):]
}

// of is the chance of any of some classes.
func (o *opinion) of(some ...class) (chance float64) {
	for _, c := range some {
		chance += o.classes[c]
	}
	return chance
}

func mean(frames []verdict) (all opinion) {
	share := 1 / float64(len(frames))
	for _, f := range frames {
		for i, chance := range f.classes {
			all.classes[i] += share * chance
		}
		for i, chance := range f.states {
			all.states[i] += share * chance
		}
		all.disabled += share * f.disabled
	}
	return all
}

func (o *opinion) chance(state State) float64 { return o.states[slices.Index(states[:], state)] }

// state is Unclear unless one state has nearly all of the chance.
func (o *opinion) state() State {
	const sure, likely = 0.95, 0.7
	switch {
	case o.chance(Off) >= sure:
		return Off
	case o.chance(On) >= sure:
		return On
	case o.chance(Mixed) >= likely: // it passes for neither of the others, so less is at stake
		return Mixed
	}
	return Unclear
}
