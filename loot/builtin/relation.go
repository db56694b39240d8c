package builtin

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/locate"
)

// maxNarrowing bounds how often a pattern is narrowed, counting its anchors.
const maxNarrowing = 100

var errNarrowed = fmt.Errorf("this pattern has been narrowed more than %d times", maxNarrowing)

func init() {
	declare(
		relation("In(region: Region)", "Only the places inside a region.", func(c Call, l locate.Locator) (locate.Locator, error) {
			return l.In(c.Args[0].(image.Rectangle)), nil
		}),
		relating("RightOf(anchor: Pattern)", "Only the nearest place on the anchor's line, to its right.", locate.Locator.RightOf),
		relating("Below(anchor: Pattern)", "Only the nearest place in the anchor's column, under it.", locate.Locator.Below),
		relation("Nth(n: Integer)", "Only the nth place in reading order, counting from 1.", func(c Call, l locate.Locator) (locate.Locator, error) {
			return l.Nth(int(c.Args[0].(int64))), nil
		}),
		relation("Window(look: Pattern = nil)", "The whole window that has this pattern in it, by its edges or by a picture of it.", windowAround),
		relation("Inside(container: Pattern)", "Only the places inside a window or another pattern, and not in a window on top of it.", inside),
		relating("Except(other: Pattern)", "Only the places that no place of another pattern overlaps.", locate.Locator.Except),
		relating("Through(other: Pattern)", "The area from each place to the nearest place of another pattern that is straight below it or to its right.", locate.Locator.Through),
		deriving("Best", "Of the places of some Text, those where it is most nearly the whole caption: Save, and not Save As.", locate.Locator.Best),
		deriving("Title", "Of several places of some Text, those that are a window's title, if any is.", locate.Locator.Title),
		deriving("Whole", "Only the places where some Text is a whole caption. A final colon, ellipsis or shortcut does not count.", locate.Locator.Whole),
		deriving("AnyCase", "Accepts some Text in any case.", locate.Locator.AnyCase),
		deriving("OrGreyed", "Accepts any Text in the pattern when it is greyed out too, as in a window without the focus.", locate.Locator.OrGreyed),
		deriving("Box", "The closed frame around each place, such as a button's, or the place itself if it has none of its own.", locate.Locator.Box),
		deriving("Field", "The box that each place labels: the first on its right, or else just below. A placeholder labels the box that it is in, and a unit the one before it.", locate.Locator.Field),
		deriving("LargestBox", "The largest closed frame inside each place, such as the list of a window.", locate.Locator.LargestBox),
		deriving("Indicator", "The tick box, radio button or switch of each place: just before it, or else next after it.", locate.Locator.Indicator),
		deriving("Ticked", "Of the places of an Indicator, those that are on. One that is mixed or unclear cannot be told.", locate.Locator.Ticked),
		deriving("Mixed", "Of the places of an Indicator, those that are neither on nor off.", locate.Locator.Mixed),
		deriving("Enabled", "Only the places whose Text and gadget are not greyed out, even after OrGreyed. One that is unclear is in doubt.", locate.Locator.Enabled),
		deriving("Expected", "The same places, for a wait only: its failure says whether the window, the caption or the box was missing.", locate.Locator.Expected),
		deriving("Button", "Of the places of some Text, those that may be a button's: no label, and those in a frame if there are any.", locate.Locator.Button),
		deriving("WithIndicator", "The same places of some Text, whose tick box, circle or switch then counts for Enabled.", locate.Locator.WithIndicator),
		deriving("Tab", "Of several places of some Text, those that may be a tab's.", locate.Locator.Tab),
		deriving("Labelling", "Of several places of some Text, those that have a Field and no frame of their own.", locate.Locator.Labelling),
		deriving("Label", "Only the places where some Text is a whole caption, or all of one up to a colon.", locate.Locator.Label),
		deriving("Caption", "Like Whole, for a gadget, whose tick box, circle or icon may read as a letter.", locate.Locator.Caption),
		deriving("Link", "Only the places where some Text differs in colour or underlining from the words next to it.", locate.Locator.Link),
		deriving("Sure", "Leaves out the places in doubt, for a search that goes on. That it is absent proves nothing.", locate.Locator.Sure),
		deriving("Possible", "Counts the places in doubt too. That it is there proves nothing.", locate.Locator.Possible),
		deriving("Likely", "For some Text that is known to be due. If it is sure nowhere, the places where it is a likely reading. Other places in doubt are then left out.", locate.Locator.Likely),
		relation("Among(row: Pattern)", "An icon, also where another scale or theme has redrawn it, by a picture of its row whose click point is the icon's middle. Of several places, the one in that row.", func(c Call, l locate.Locator) (locate.Locator, error) {
			row, err := pictureOf(c, patternIn(c))
			return l.Among(row), err
		}),
		deriving("Caret", "The caret in each place, while it is lit.", locate.Locator.Caret),
		deriving("Compartment", "Each box up to its first divider, without the buttons at its end.", locate.Locator.Compartment),
		deriving("InFront", "Of the captions of tabs, those that are selected.", locate.Locator.InFront),
		relating("Cell(heading: Pattern)", "Where the row of each place crosses the column under a heading.", locate.Locator.Cell),
		relating("ChildOf(parent: Pattern)", "Only the places that a tree indents directly under another pattern.", locate.Locator.ChildOf),
		deriving("Track", "The slider or progress bar that each place labels.", locate.Locator.Track),
		deriving("Knob", "The knob on each Track.", locate.Locator.Knob),
		deriving("Filled", "The filled part of each Track.", locate.Locator.Filled),
		Func{Signature: "Boolean Pattern.HasText()", Doc: "Whether it starts from some Text, and not from a picture.",
			Run: func(c Call) (Value, error) {
				l, err := c.Self.(*Pattern).Locator(c)
				return l.HasWords(), err
			}},
		Func{Signature: "Pattern Pattern.StandsFor(whole: Pattern)", Doc: "The same places. Given to Inside it means those of whole, as a window's title means the window.",
			Run: func(c Call) (Value, error) {
				p := *c.Self.(*Pattern)
				p.whole = patternIn(c)
				return &p, nil
			}},
		deriving("Highlighted", "Only the lines that stand on another ground than those above and below them.", locate.Locator.Highlighted),
	)
}

// relation declares a member of Pattern with at most one argument. relate is called on a node, with that argument.
func relation(signature, doc string, relate func(Call, locate.Locator) (locate.Locator, error)) Func {
	name, _, _ := strings.Cut(signature, "(")
	return Func{Signature: "Pattern Pattern." + signature, Doc: doc, Run: func(c Call) (Value, error) {
		self, args, written := c.Self.(*Pattern), slices.Clone(c.Args), ""
		if len(args) > 0 && args[0] != nil {
			written = Source(args[0])
		}
		p := &Pattern{source: fmt.Sprintf("%v.%s(%s)", self, name, written), depth: self.depth + 1}
		if other := patternIn(c); other != nil {
			p.depth += other.depth
		}
		p.on = func(c Call) (locate.Locator, error) {
			l, err := self.Locator(c)
			if err != nil {
				return l, err
			}
			c.Args = args
			return relate(c, l)
		}
		return unless(p, p.depth > maxNarrowing, errNarrowed)
	}}
}

// relating declares a relation whose argument is a pattern.
func relating(signature, doc string, relate func(l, other locate.Locator) locate.Locator) Func {
	return relation(signature, doc, func(c Call, l locate.Locator) (locate.Locator, error) {
		other, err := patternIn(c).Locator(c)
		return relate(l, other), err
	})
}

// deriving declares a relation with no argument.
func deriving(name, doc string, derive func(locate.Locator) locate.Locator) Func {
	return relation(name+"()", doc, func(_ Call, l locate.Locator) (locate.Locator, error) { return derive(l), nil })
}

func inside(c Call, l locate.Locator) (locate.Locator, error) {
	container := patternIn(c)
	if container != nil && container.whole != nil {
		container = container.whole
	}
	other, err := container.Locator(c)
	return l.Inside(other), err
}

func windowAround(c Call, id locate.Locator) (locate.Locator, error) {
	if patternIn(c) == nil {
		return id.Window(nil), nil
	}
	look, err := pictureOf(c, patternIn(c))
	return id.Window(look), err
}
