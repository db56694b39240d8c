package record

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// caption is words of a screen that a script may quote.
type caption struct {
	line text.Line
	rect image.Rectangle
	on   *cut.Screen
	// whole is set if they are all of their line, in any font.
	whole bool
}

// A line of more words than this is a sentence, and no gadget's name.
const mostWordsInName = 5

// shortestPart is the fewest characters that are quoted of a longer line.
const shortestPart = 3

var shortcut = regexp.MustCompile(`^((Ctrl|Alt|Shift|Meta|Super) ?\+ ?)+\S+$|^F\d\d?$`)

// lines is all the text of a screen, sure or not.
func (s *session) lines(on *cut.Screen) []text.Line {
	lines, _ := on.Scene().Text.Lines(s.ctx, on.Bounds()) // it fails only if its context ends
	return lines
}

// captions lists what is sure on a screen, in reading order. It has nothing of a secret.
func (s *session) captions(on *cut.Screen) (all []caption) {
	if on == nil || s.Exact {
		return nil
	}
	if known, ok := s.read[on]; ok {
		return known
	}
	lines := s.lines(on)
	for i, line := range lines {
		if !s.mayQuote(line) {
			continue
		}
		line = withoutSigns(s.confirmed(line, on))
		run := longestRun(line, func(w text.Word) bool { return w.Sure && !isHidden(on, w.Rect) && !isClipped(on, w) })
		whole := len(run) == len(line) && !isPiece(on, lines, i) && !startsWithSign(line)
		// Another font breaks a paragraph elsewhere, so only its first words and its numbers stay together.
		if slices.ContainsFunc(lines[:i], func(above text.Line) bool { return wraps(on, above, line) }) {
			run, whole = longestRun(run, hasDigit), false
		} else if slices.ContainsFunc(lines[i+1:], func(next text.Line) bool { return wraps(on, line, next) }) {
			run, whole = run[:(len(run)+1)/2], false
		}
		if len(run) > 1 && hasDigit(run[0]) && followsRule(on, run.Rect()) {
			run, whole = run[1:], false
		}
		// A scrap of a line may be read otherwise in the next font.
		run = withoutSigns(run)
		if len(run) > 0 && (whole || utf8.RuneCountInString(run.String()) >= shortestPart) {
			all = append(all, caption{run, run.Rect(), on, whole})
		}
	}
	all = withoutRings(all)
	s.read[on] = all
	return all
}

// isClipped reports whether a word runs into the edge of its pane, which cuts it elsewhere in another font. A number may be set against one.
func isClipped(on *cut.Screen, w text.Word) bool {
	const slack = 3 // pixels
	endsWithIt := func(y int) bool {
		ground := on.Room(image.Pt(w.Rect.Max.X-slack, y))
		return ground.Min.X <= w.Rect.Min.X && ground.Max.X <= w.Rect.Max.X+1
	}
	return !hasDigit(w) && endsWithIt(w.Rect.Min.Y-slack) && endsWithIt(w.Rect.Max.Y+slack)
}

// startsWithSign is true of a name such as /home. Another look may join the edge of a frame to that sign. The sign of a number stays with it.
func startsWithSign(line text.Line) bool {
	return len(line) > 0 && strings.IndexAny(line[0].Text, "/\\.~*") == 0 && !hasDigit(line[0])
}

// followsRule reports whether a level line runs up to some words, as in the frame of a console's panel. Another look may read it as a minus.
func followsRule(on *cut.Screen, words image.Rectangle) bool {
	h := words.Dy()
	for y := words.Min.Y + h/4; y < words.Max.Y-h/4; y++ {
		if at := image.Pt(words.Min.X-3*h/2, y); at.In(on.Bounds()) && on.Room(at).Dy() <= 1+h/6 && on.Room(at).Dx() > 2*h {
			return true
		}
	}
	return false
}

// isPiece reports whether only a space parts a line from the next in its row. The reader splits a line where a block caret lies on it, and another look is split elsewhere.
func isPiece(on *cut.Screen, lines []text.Line, i int) bool {
	own := lines[i].Rect()
	return slices.ContainsFunc(lines, func(other text.Line) bool {
		left, right := own, other.Rect()
		if leftOf(right, left) {
			left, right = right, left
		}
		gap := image.Pt((left.Max.X+right.Min.X)/2, geom.Centre(right).Y)
		return leftOf(left, right) && 7*(right.Min.X-left.Max.X) <= 6*max(left.Dy(), right.Dy()) && len(withoutSigns(other)) > 0 && !on.Parted(gap, right)
	})
}

// asLetters spells the digits of a word as the letters that look like them.
var asLetters = strings.NewReplacer("0", "O", "1", "l")

// confirmed makes sure the words of a line that a search finds. A search weighs only their rivals, so it can be sure where a reading is not.
func (s *session) confirmed(line text.Line, on *cut.Screen) text.Line {
	line = slices.Clone(line)
	for i, w := range line {
		if w.Sure || utf8.RuneCountInString(w.Text) < 2 || !plainWord.MatchString(w.Text) {
			continue
		}
		if spelt := asLetters.Replace(w.Text); s.isAt(phrase{locator: words(spelt).orGreyed().locator.In(w.Rect.Inset(-w.Rect.Dy()))}, on, w.Rect) {
			line[i].Text, line[i].Sure = spelt, true
		}
	}
	return line
}

// plainWord matches letters, of which the first may have been read as a digit.
var plainWord = regexp.MustCompile(`^[01]?\pL+$`)

func (s *session) mayQuote(line text.Line) bool {
	return !scene.Passing.MatchString(line.String()) && !s.givesAway(line.String())
}

// withoutRings drops the lone characters that are much taller than the words of their screen, as a ring that reads as 0 is.
func withoutRings(all []caption) []caption {
	var heights []int
	for _, c := range all {
		heights = append(heights, c.height())
	}
	slices.Sort(heights)
	return keep(all, func(c caption) bool { return !c.isSingle() || 2*c.height() <= 3*heights[len(heights)/2] })
}

// isHidden reports whether the pointer or a secret's mask lies on an area. A caret hides nothing.
func isHidden(on *cut.Screen, area image.Rectangle) bool {
	return slices.ContainsFunc(on.Masks, func(mask image.Rectangle) bool { return 3*mask.Dx() > mask.Dy() && mask.Overlaps(area) })
}

// wraps reports whether the next line carries on the sentence of one. It does not if there was room for as much again.
func wraps(on *cut.Screen, line, next text.Line) bool {
	if len(line) < mostWordsInName || len(next) == 0 {
		return false
	}
	a, b := line.Rect(), next.Rect()
	h := a.Dy()
	aligned := geom.Abs(a.Min.X-b.Min.X) <= h/2 || geom.Abs(a.Min.X+a.Max.X-b.Min.X-b.Max.X) <= h
	first, _ := utf8.DecodeRuneInString(next[0].Text)
	follows := aligned && b.Min.Y > a.Min.Y+h/2 && b.Min.Y-a.Max.Y < h && unicode.IsLower(first)
	return follows && on.Room(image.Pt(a.Max.X+2*h, geom.Centre(a).Y)).Max.X-a.Max.X < a.Dx()
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasDigit(w text.Word) bool { return strings.ContainsFunc(w.Text, unicode.IsDigit) }

// withoutSigns takes from the ends of a line what may be an icon or an arrow.
func withoutSigns(line text.Line) text.Line {
	isSign := func(w text.Word) bool {
		return !strings.ContainsFunc(w.Text, isAlphanumeric) || !w.Sure && utf8.RuneCountInString(w.Text) <= 2
	}
	for len(line) > 0 && isSign(line[0]) {
		line = line[1:]
	}
	for len(line) > 0 && isSign(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

func longestRun(line text.Line, wanted func(text.Word) bool) (longest text.Line) {
	from := 0
	for i, w := range line {
		if !wanted(w) {
			from = i + 1
		} else if i+1-from > len(longest) {
			longest = line[from : i+1]
		}
	}
	return longest
}

// words leaves out the final colon or ellipsis, which does not count in a caption.
func (c caption) words() string {
	if !c.whole {
		return c.line.String()
	}
	return strings.TrimRight(strings.TrimSuffix(c.line.String(), "..."), ":…")
}

func (c caption) height() int { return c.rect.Dy() }

func (c caption) isLabel() bool { return strings.HasSuffix(c.line.String(), ":") }

func (c caption) isShortcut() bool { return shortcut.MatchString(c.line.String()) }

// isLetter is true of a lone letter, which is as likely to be an icon, and of a row of them, such as the B, I and U of a tool bar.
func (c caption) isLetter() bool {
	return !slices.ContainsFunc(c.line, func(w text.Word) bool {
		return hasDigit(w) || !(caption{line: text.Line{w}, whole: c.whole}).isSingle()
	})
}

func (c caption) isSingle() bool { return utf8.RuneCountInString(c.words()) == 1 }

// isScrap is true of a character or two, which many places have, and which may be part of a word in two colours.
func (c caption) isScrap() bool { return utf8.RuneCountInString(c.words()) < shortestPart }

// plainness is higher for words that read the same in any font: whole ones, of several letters, none of which is an I or a digit.
func (c caption) plainness() (points int) {
	for _, plain := range []bool{c.whole && !c.isDim() && !c.mayBeBroken(), len(c.words()) > 3, !strings.Contains(c.words(), "I"), !slices.ContainsFunc(c.line, isOdd), digits(c) == 0} {
		if plain {
			points++
		}
	}
	return points
}

func byPlainness(a, b caption) int { return b.plainness() - a.plainness() }

// isCrowded reports whether a sign or a key's name is so near in its row that another look may join the two.
func (s *session) isCrowded(c caption) bool {
	row := cut.Grow(c.rect, image.Pt(3*c.height()/2, -c.height()/3))
	return slices.ContainsFunc(slices.Concat(s.lines(c.on)...), func(w text.Word) bool {
		return w.Rect.Overlaps(row) && !w.Rect.Overlaps(c.rect) && isOdd(w)
	})
}

// mayBeBroken reports whether a letter or two stand under its middle, as the end of a file's name does that was too long for its line.
func (c caption) mayBeBroken() bool {
	foot := image.Pt(geom.Centre(c.rect).X, c.rect.Max.Y+c.height()/2)
	return slices.ContainsFunc(c.on.Lines, func(l shapes.Line) bool {
		return l.Rect.Dx() < 2*c.height() && l.Rect.Min.Y >= c.rect.Max.Y-1 && foot.In(l.Rect.Inset(-2))
	})
}

// isDim reports whether another theme might take it for greyed out.
func (c caption) isDim() bool {
	const strong, distinct = 70, 128 // percent of the way to black or white, and levels
	contrast, percent := c.on.Scene().Gadgets().Strength(c.rect)
	return percent < strong || contrast < distinct
}

// isOdd is true of a word that is only a sign, or has quotes, brackets or a caret. Fonts draw those too much alike.
func isOdd(w text.Word) bool {
	return !strings.ContainsFunc(w.Text, isAlphanumeric) || strings.ContainsAny(w.Text, "\"“”`[]<>|^") || strings.Trim(w.Text, "'‘’") != w.Text
}

// plainPart is its longest run of words that are not odd.
func (c caption) plainPart() caption {
	line := longestRun(c.line, func(w text.Word) bool { return !isOdd(w) })
	return caption{line, line.Rect(), c.on, c.whole && len(line) == len(c.line)}
}

// numberPart is the words around its first number, up to any quote, bracket or bar. A sum or a price keeps its other signs.
func (c caption) numberPart() caption {
	return c.partAround(slices.IndexFunc(c.line, hasDigit), func(w text.Word) bool { return strings.ContainsAny(w.Text, "\"“”[]|") })
}

// plainPartAt is the run of words that are not odd at a point, or within a space of it. It has none if there is no such run.
func (c caption) plainPartAt(point image.Point) caption {
	h := c.height()
	at := slices.IndexFunc(c.line, func(w text.Word) bool { return !isOdd(w) && point.In(cut.Grow(w.Rect, image.Pt(h, h/2))) })
	if at < 0 {
		return caption{}
	}
	return c.partAround(at, isOdd)
}

// partAround is a word and its neighbours, up to those that end it.
func (c caption) partAround(word int, ends func(text.Word) bool) caption {
	from, to := word, word+1
	for from > 0 && !ends(c.line[from-1]) {
		from--
	}
	for to < len(c.line) && !ends(c.line[to]) {
		to++
	}
	return c.part(from, to)
}

func isBracket(w text.Word) bool { return strings.ContainsAny(w.Text, "[]<>|") }

// part is some of its words.
func (c caption) part(from, to int) caption {
	line := c.line[max(from, 0):min(to, len(c.line))]
	return caption{line, line.Rect(), c.on, c.whole && len(line) == len(c.line)}
}
