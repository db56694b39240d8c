// Package locate describes what to look for on a screen, and answers whether it
// is there, is not there, or cannot be told.
package locate

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"unique"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/text"
)

// Locator is a tree of pictures, words and relations. Two are equal if they have
// the same structure, so one can be the key of a map. The zero value is none.
type Locator struct{ tree unique.Handle[node] }

type node struct {
	kind kind
	// of is what a relation starts from, and other its argument.
	of, other     Locator
	picture, look *patterns.Pattern
	phrase        text.Phrase
	// orGreyed accepts words that are greyed out, and orLikely those that are only a likely reading.
	orGreyed, orLikely bool
	// wraps lets a caption be broken over lines.
	wraps bool
	// orAlike lets a picture be found by likeness, which exactly forbids.
	orAlike, exactly bool
	font             *cells.Font
	region           image.Rectangle
	n                int
	before           *scene.Scene
}

type kind uint8

const (
	picture kind = iota
	// The narrowings choose among places, and need no pixels.
	in
	rightOf
	below
	nth
	// The rest are found on a scene.
	words
	menu
	redrawn
	window
	inside
	except
	through
	best
	titled
	box
	field
	largestBox
	indicator
	ticked
	highlighted
	mixed
	enabled
	expected
	button
	label
	marked
	labelling
	indicated
	tab
	certain
	possible
	likely
	among
	caret
	compartment
	inFront
	fresh
	former
	cell
	child
	link
	track
	knob
	filled
)

func (k kind) narrows() bool { return k > picture && k < words }

func (n node) locator() Locator { return Locator{unique.Make(n)} }

// IsZero reports whether l is none.
func (l Locator) IsZero() bool { return l == Locator{} }

// Picture finds a pattern exactly.
func Picture(p *patterns.Pattern) Locator { return node{kind: picture, picture: p}.locator() }

// Text finds a phrase in any font.
func Text(phrase text.Phrase) Locator { return node{kind: words, phrase: phrase}.locator() }

// Cells finds a phrase exactly, in the font of a character-cell screen.
func Cells(font *cells.Font, phrase text.Phrase) Locator {
	return node{kind: words, phrase: phrase, font: font}.locator()
}

// NextMenu finds any frame that touches an area and is not in a scene.
func NextMenu(before *scene.Scene, anchor image.Rectangle) Locator {
	return node{kind: menu, before: before, region: anchor}.locator()
}

// Pattern returns the picture whose places l chooses among, or nil if it finds something else.
func (l Locator) Pattern() *patterns.Pattern {
	if l.IsZero() {
		return nil
	}
	return l.Unnarrowed().tree.Value().picture
}

// Unnarrowed is l without the In, RightOf, Below and Nth at its end.
func (l Locator) Unnarrowed() Locator {
	for l.tree.Value().kind.narrows() {
		l = l.tree.Value().of
	}
	return l
}

// NeedsScene is false if l is only pictures and narrowings, which Narrow answers from the pictures' matches.
func (l Locator) NeedsScene() bool {
	if l.IsZero() {
		return false
	}
	n := l.tree.Value()
	return n.kind >= words || n.orAlike || n.of.NeedsScene() || n.other.NeedsScene()
}

// HasWords reports whether l starts from words.
func (l Locator) HasWords() bool {
	return !l.IsZero() && (l.tree.Value().kind == words || l.tree.Value().of.HasWords())
}

// Pictures yields each Picture in l.
func (l Locator) Pictures(yield func(Locator) bool) { l.pictures(yield) }

func (l Locator) pictures(yield func(Locator) bool) bool {
	if l.IsZero() {
		return true
	}
	n := l.tree.Value()
	if n.kind == picture {
		return yield(Picture(n.picture))
	}
	return n.of.pictures(yield) && n.other.pictures(yield)
}

// Reach is the part of the screen that l's answer depends on; empty is all of it.
func (l Locator) Reach() image.Rectangle {
	if n := l.tree.Value(); n.kind == in && n.of.tree.Value().kind == words {
		return n.region.Inset(-margin)
	}
	return image.Rectangle{}
}

// phrases name the relations in messages. $1 stands for what one starts from, and $2 for its argument.
var phrases = map[kind]string{
	rightOf: "$1.RightOf($2)", below: "$1.Below($2)", window: "the window $1", inside: "$1 in $2", except: "$1", best: "$1",
	through: "the span from $1 to $2", box: "the box around $1", field: "the box beside $1", largestBox: "the largest box in $1",
	indicator: "the tick box or circle before $1", ticked: "a tick in $1", highlighted: "a highlight on $1",
	mixed: "a mixed state in $1", enabled: "$1", expected: "$1", button: "$1", label: "$1", marked: "$1", labelling: "$1", tab: "$1", indicated: "$1",
	certain: "$1", possible: "$1", likely: "$1", among: "$1", caret: "a caret in $1", compartment: "$1",
	inFront: "the tab $1, in front,", fresh: "newly shown text $1", titled: "$1", former: "$1, as it was before scrolling,",
	cell: "the cell of $1 under $2", child: "$1 under $2", link: "the link $1",
	track: "the track beside $1", knob: "the knob on $1", filled: "the filled part of $1",
}

// String is for people. Different locators may have the same one.
func (l Locator) String() string {
	if l.IsZero() {
		return ""
	}
	switch n := l.tree.Value(); n.kind {
	case picture:
		name := filepath.ToSlash(n.picture.Name())
		if at := strings.LastIndex(name, "patterns/"); at >= 0 {
			name = name[at+len("patterns/"):]
		}
		return fmt.Sprintf("Pattern(%q)", strings.TrimSuffix(name, ".png"))
	case words:
		name := fmt.Sprintf("Text(%q)", n.phrase.Words)
		if n.phrase.Regexp {
			name = fmt.Sprintf("TextMatching(%q)", n.phrase.Words)
		}
		if n.font != nil {
			return "Font()." + name
		}
		return name
	case menu:
		return fmt.Sprintf("the menu at Point(%d, %d)", n.region.Min.X, n.region.Min.Y)
	case redrawn:
		return fmt.Sprintf("a change at Point(%d, %d)", n.region.Min.X, n.region.Min.Y)
	case in:
		return fmt.Sprintf("%v.In(%d, %d, %d, %d)", n.of, n.region.Min.X, n.region.Min.Y, n.region.Dx(), n.region.Dy())
	case nth:
		return fmt.Sprintf("%v.Nth(%d)", n.of, n.n)
	default:
		return strings.NewReplacer("$1", n.of.String(), "$2", n.other.String()).Replace(phrases[n.kind])
	}
}
