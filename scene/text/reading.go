package text

import (
	"image"
	"iter"
	"math"
	"regexp"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/internal/geom"
)

// reading is one look at a segment. Its columns count from the segment's left end, so it holds wherever that moves.
type reading struct {
	slots []slot
	// from and to are the columns that were looked at.
	from, to int
	// cap is the height of capitals that the look took, or that of character cells, and down how far below its segment's middle it was.
	// stretch is the factor by which it widened the line.
	cap, down, stretch float64
	// captions are the likeliest reading, without the neighbours that only the margins showed.
	captions []caption
	// chars has a bit for each character that has any chance.
	chars charSet
	// exact is set for character cells, whose characters are all known.
	exact bool
}

// caption is glyphs between two breaks, and the slot of each.
type caption struct {
	glyphs []glyph
	slots  []int
}

func (c caption) String() string { return spell(c.glyphs) }

func (c caption) span() span { return span{c.glyphs[0].left, c.glyphs[len(c.glyphs)-1].right} }

// words yields the glyphs at which each word begins and ends.
func (c caption) words() iter.Seq2[int, int] {
	return geom.Runs(len(c.glyphs), 1, func(i int) bool { return c.glyphs[i].char != ' ' })
}

func spell(glyphs []glyph) string {
	var text strings.Builder
	for _, g := range glyphs {
		text.WriteRune(g.char)
	}
	return text.String()
}

// span is a stretch of columns.
type span struct{ left, right float32 }

func (s span) overlaps(other span) bool { return s.left < other.right && other.left < s.right }

// charSet may hold more characters than were added.
type charSet [4]uint64

func (s *charSet) add(char rune) { s[char>>6&3] |= 1 << (char & 63) }

func (s *charSet) holds(other *charSet) bool {
	return other[0]&^s[0]|other[1]&^s[1]|other[2]&^s[2]|other[3]&^s[3] == 0
}

func isGap(char rune) bool { return char == ' ' || char == captionBreak }

// newReading keeps the captions that reach into a span.
func newReading(slots []slot, own span) *reading {
	r := &reading{slots: slots}
	var c caption
	finish := func() {
		for len(c.glyphs) > 0 && c.glyphs[len(c.glyphs)-1].char == ' ' {
			c.glyphs, c.slots = c.glyphs[:len(c.glyphs)-1], c.slots[:len(c.slots)-1]
		}
		if len(c.glyphs) > 0 && c.span().overlaps(own) {
			r.captions = append(r.captions, c)
		}
		c = caption{}
	}
	for i, s := range slots {
		for _, o := range s {
			for _, g := range o.glyphs {
				r.chars.add(g.char)
			}
		}
		for _, g := range s[0].glyphs {
			if g.char == captionBreak {
				finish()
			} else if g.char != ' ' || len(c.glyphs) > 0 && c.glyphs[len(c.glyphs)-1].char != ' ' {
				c.glyphs, c.slots = append(c.glyphs, g), append(c.slots, i)
			}
		}
	}
	finish()
	return r
}

// rectOf is the place of some text in a segment.
func (s *segment) rectOf(columns span, text string) image.Rectangle {
	const ascent, descent = 0.55, 0.28
	r := s.read.Load().first
	middle := s.middle + r.down
	top, bottom := middle-ascent*r.cap, middle+r.cap/2
	if r.exact {
		top = middle - r.cap/2
	} else if strings.ContainsFunc(text, func(r rune) bool {
		return strings.ContainsRune("gjpqy()[]{}|,;_@çдцщβγζημξρφχψ", r) || r == unknown
	}) {
		bottom += descent * r.cap
	}
	round := func(x float64) int { return int(math.Round(x)) }
	left := s.left + round(float64(columns.left))
	return image.Rect(left, round(top), max(left+1, s.left+round(float64(columns.right))), round(bottom))
}

// sureOfReading is the chance at which a word that nobody asked for counts as sure.
const sureOfReading = 0.8

// hexLigature is how programmers' fonts draw the start of a hexadecimal number.
var hexLigature = regexp.MustCompile(`^0×([[:xdigit:]]{2})`)

// lines gives a segment's captions as a reading has them.
func (s *segment) lines(r *reading) (lines []Line) {
	for _, c := range r.captions {
		var line Line
		var chances []float64
		text := []rune(c.String())
		words := c.words()
		for from, to := range words {
			best := r.bestGuess(c, from, to)
			copy(text[from:], best.text)
			chances = append(chances, best.chance)
		}
		if !r.exact {
			text = restoreScripts(text)
		}
		for from, to := range words {
			w := Word{Text: hexLigature.ReplaceAllString(string(text[from:to]), "0x$1"), Sure: chances[len(line)] >= sureOfReading}
			w.Rect = s.rectOf(span{c.glyphs[from].left, c.glyphs[to-1].right}, w.Text)
			if !w.Sure && strings.ContainsFunc(w.Text, unicode.IsDigit) {
				w.hedged = r.hedge([]rune(w.Text), c.slots[from:to])
			}
			line = append(line, w)
		}
		lines = append(lines, line)
	}
	return lines
}
