package locate

import (
	"image"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
)

func (l Locator) relate(k kind, other Locator) Locator {
	return node{kind: k, of: l, other: other}.locator()
}

// In keeps the places that lie inside a region.
func (l Locator) In(region image.Rectangle) Locator {
	return node{kind: in, of: l, region: region}.locator()
}

// RightOf keeps, for each place of anchor, the nearest place on its line to its right.
func (l Locator) RightOf(anchor Locator) Locator { return l.relate(rightOf, anchor) }

// Below keeps, for each place of anchor, the nearest place in its column under it.
func (l Locator) Below(anchor Locator) Locator { return l.relate(below, anchor) }

// Nth keeps the nth place in reading order, counting from 1.
func (l Locator) Nth(n int) Locator { return node{kind: nth, of: l, n: n}.locator() }

// Window finds the window that holds each place. look is a picture of the whole window, or nil.
func (l Locator) Window(look *patterns.Pattern) Locator {
	return node{kind: window, of: l, look: look}.locator()
}

// Inside keeps the places within those of container that no other window covers.
func (l Locator) Inside(container Locator) Locator { return l.relate(inside, container) }

// Except keeps the places that no place of other overlaps.
func (l Locator) Except(other Locator) Locator { return l.relate(except, other) }

// Through finds the area from each place to the nearest place of end that is straight below it or to its right.
func (l Locator) Through(end Locator) Locator { return l.relate(through, end) }

// Best keeps the places at which words are most nearly the whole caption.
func (l Locator) Best() Locator {
	if l.Pattern() != nil {
		return l // a picture's score measures noise, which is no ground for choosing
	}
	return l.relate(best, Locator{})
}

// Title keeps, of several places of some words, those that are a window's title, if any is.
func (l Locator) Title() Locator { return l.ifWords(titled) }

// Box finds the closed frame around each place, or the place itself.
func (l Locator) Box() Locator { return l.relate(box, Locator{}) }

// Field finds the box that each place labels.
func (l Locator) Field() Locator { return l.relate(field, Locator{}) }

// LargestBox finds the largest closed frame inside each place.
func (l Locator) LargestBox() Locator { return l.relate(largestBox, Locator{}) }

// Indicator finds the tick box, radio button or switch of each place.
func (l Locator) Indicator() Locator { return l.relate(indicator, Locator{}) }

// Ticked keeps the indicators that are on. One that is mixed or unclear is in doubt.
func (l Locator) Ticked() Locator { return l.relate(ticked, Locator{}) }

// Mixed keeps the indicators that are neither on nor off.
func (l Locator) Mixed() Locator { return l.relate(mixed, Locator{}) }

// Enabled refuses the places whose words or gadget are greyed out.
func (l Locator) Enabled() Locator { return l.ifWords(enabled) }

// Expected is l for a wait. While it has no place, its answer says which of its parts is missing.
func (l Locator) Expected() Locator {
	if !l.NeedsScene() {
		return l
	}
	return l.relate(expected, Locator{})
}

// Button keeps the words that may be a button's: no label, and those in a frame if there are any.
func (l Locator) Button() Locator { return l.wrapping().ifWords(button) }

// WithIndicator is the same words, whose tick box, circle or switch then counts for Enabled.
func (l Locator) WithIndicator() Locator { return l.wrapping().ifWords(indicated) }

// Tab keeps, of several places of some words, those that may be a tab's.
func (l Locator) Tab() Locator { return l.ifWords(tab) }

// Labelling keeps, of several places of some words, those that have a box and no frame of their own.
func (l Locator) Labelling() Locator { return l.wrapping().ifWords(labelling) }

// Label keeps the words that are a whole caption, or all of one up to a colon.
func (l Locator) Label() Locator { return l.ifWords(label) }

// Caption is Whole for a gadget, whose tick box, circle or icon may read as a letter.
func (l Locator) Caption() Locator {
	if l.IsZero() {
		return l
	}
	n := l.tree.Value()
	if n.kind == words {
		return l.relate(marked, Locator{})
	}
	n.of = n.of.Caption()
	return n.locator()
}

// Link keeps the words that differ in colour or underlining from those next to them.
func (l Locator) Link() Locator { return l.ifWords(link) }

// ifWords leaves a picture as it is, so that it is still sought in every frame.
func (l Locator) ifWords(k kind) Locator {
	if !l.HasWords() {
		return l
	}
	return l.relate(k, Locator{})
}

// Sure drops the places in doubt, so that its absence proves nothing.
func (l Locator) Sure() Locator { return l.relate(certain, Locator{}) }

// Possible takes the places in doubt for sure ones, so that only its absence proves anything.
func (l Locator) Possible() Locator { return l.relate(possible, Locator{}) }

// Caret finds the caret in each place.
func (l Locator) Caret() Locator { return l.relate(caret, Locator{}) }

// Compartment finds each box without the buttons at its end.
func (l Locator) Compartment() Locator { return l.relate(compartment, Locator{}) }

// InFront keeps the captions of tabs that are selected.
func (l Locator) InFront() Locator { return l.relate(inFront, Locator{}) }

// Since keeps the places that did not look so in an earlier scene. If l is none, those are lines of text.
func (l Locator) Since(before *scene.Scene) Locator {
	return node{kind: fresh, of: l, before: before}.locator()
}

// Formerly finds the places that l had in an earlier scene.
func (l Locator) Formerly(before *scene.Scene) Locator {
	return node{kind: former, of: l, before: before}.locator()
}

// Cell finds where the row of each place crosses the column under each place of heading.
func (l Locator) Cell(heading Locator) Locator { return l.relate(cell, heading) }

// ChildOf keeps the places that a tree indents directly under a place of parent.
func (l Locator) ChildOf(parent Locator) Locator { return l.relate(child, parent) }

// Track finds the slider or progress bar that each place labels.
func (l Locator) Track() Locator { return l.relate(track, Locator{}) }

// Knob finds the knob on each track.
func (l Locator) Knob() Locator { return l.relate(knob, Locator{}) }

// Filled finds the filled part of each track.
func (l Locator) Filled() Locator { return l.relate(filled, Locator{}) }

// Highlighted keeps the lines that stand out from those above and below them.
func (l Locator) Highlighted() Locator { return l.relate(highlighted, Locator{}) }

// OrGreyed lets all the words in l be greyed out.
func (l Locator) OrGreyed() Locator { return l.rewrite(func(n *node) { n.orGreyed = n.kind == words }) }

// Whole asks for the words that l starts from as a whole caption.
func (l Locator) Whole() Locator { return l.rephrase(func(n *node) { n.phrase.Whole = true }) }

// wrapping is for the caption of a gadget. In a list or a menu, the next line is another item.
func (l Locator) wrapping() Locator { return l.rephrase(func(n *node) { n.wraps = true }) }

// AnyCase accepts the words that l starts from in any case.
func (l Locator) AnyCase() Locator { return l.rephrase(func(n *node) { n.phrase.AnyCase = true }) }

func (l Locator) rephrase(change func(*node)) Locator {
	if l.IsZero() {
		return l
	}
	n := l.tree.Value()
	if n.kind == words {
		change(&n)
	}
	n.of = n.of.rephrase(change)
	return n.locator()
}
