package text

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Whether a phrase stands apart from what is beside it is given as a chance, since some cases cannot be told.
const joined, perhapsApart, apart = 0, 0.4, 1

const signs, comparisons = "-+±", "<>≤≥≠~"

func isWordy(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == unknown
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

func significant(text string) (count int) {
	for _, r := range text {
		if isWordy(r) {
			count++
		}
	}
	return count
}

// side is text as it is met on going in one direction from an end of a phrase.
type side []rune

func (s side) at(i int) rune {
	if i < len(s) {
		return s[i]
	}
	return captionBreak
}

func (s side) is(i int, chars string) bool { return strings.ContainsRune(chars, s.at(i)) }

// digits counts those from a place on.
func (s side) digits(from int) (count int) {
	for unicode.IsDigit(s.at(from + count)) {
		count++
	}
	return count
}

func reversed(text []rune) side {
	s := slices.Clone(text)
	slices.Reverse(s)
	return s
}

// wordApart tells "Name" in "Name:" from "node" in "node-3" and "5" in "1,5". It holds at either end.
func wordApart(inside, beyond side) float64 {
	switch {
	case inside.is(0, ",:/") && inside.digits(1) > 0 && beyond.digits(0) > 0,
		inside.is(0, "-.'@") && isWordy(inside.at(1)) && isWordy(beyond.at(0)),
		!slices.ContainsFunc(inside, isWordy) && beyond.digits(0) > 0:
		return joined
	case !isWordy(inside.at(0)):
		return apart
	case beyond.at(0) == unknown: // Chinese and Japanese put no space beside a Latin word
		return perhapsApart
	case isWordy(beyond.at(0)), beyond.is(0, "-.'@") && isWordy(beyond.at(1)), beyond.is(0, ",:/") && inside.digits(0) > 0 && beyond.digits(1) > 0:
		return joined
	}
	return apart
}

// apartBefore also keeps a sign, a currency, a comparison, a point or a group of digits with the number that follows.
func apartBefore(phrase, before side) float64 {
	prefix := slices.IndexFunc(phrase, func(r rune) bool { return !isCurrency(r) && !strings.ContainsRune(signs+".", r) })
	if prefix < 0 || phrase.digits(prefix) == 0 {
		return wordApart(phrase, before)
	}
	ruleOrArrow := before.is(0, signs) && before.is(1, signs) || before.is(0, ">") && before.is(1, "-=")
	belongs := func(i int) bool { return isCurrency(before.at(i)) || before.is(i, signs+comparisons) }
	switch {
	case belongs(0) && !ruleOrArrow,
		before.is(0, ".,") && !before.is(1, ".") && (before.is(0, ".") || !isWordy(before.at(1)) && !before.is(1, `)]"'`)),
		prefix > 0 && before.digits(0) > 0:
		return joined
	case before.is(0, " ") && belongs(1) && (!before.is(1, signs) || before.at(2) == captionBreak),
		before.is(0, " ") && phrase.digits(0) == 3 && before.digits(1) > 0 && before.digits(1) <= 3 && !isWordy(before.at(1+before.digits(1))):
		return perhapsApart
	}
	return wordApart(phrase, before)
}

// apartAfter is given the phrase from its end backwards.
func apartAfter(phrase, after side) float64 {
	digits := phrase.digits(0)
	switch {
	case digits > 0 && isCurrency(after.at(0)):
		return joined
	case digits > 0 && after.is(0, " ") && isCurrency(after.at(1)) && after.digits(2) == 0,
		digits > 0 && digits <= 3 && !isWordy(phrase.at(digits)) && !phrase.is(digits, ".,:") && after.is(0, " ") && after.digits(1) == 3:
		return perhapsApart
	}
	return wordApart(phrase, after)
}

// captionEnd is what may follow a whole caption: a colon, an ellipsis, a submenu's arrow or a shortcut.
var captionEnd = regexp.MustCompile(`^(\(\w\))? ?(:|\.\.\.|[>»→])?( (((Ctrl|Alt|Shift|Meta|Super|Cmd|Strg) ?[+-] ?)+\S+|F\d\d?))?$`)

func endsCaption(after side) bool {
	return captionEnd.MatchString(strings.TrimRight(string(after), " "))
}

// startsCaption allows for a bullet.
func startsCaption(before side) bool { return strings.Trim(string(before), " •·") == "" }

// apartAt is the chance that a phrase ends at a position, in a direction.
func (r *reading) apartAt(q *query, at position, direction int) float64 {
	// Other readings than the likeliest count only for so many characters, and those beyond farthest not at all.
	const weighed, farthest = 3, 32
	// An icon has thousands of readings, so only a likely one is followed in all its branches. Unknown letters fit anywhere, and are never sure.
	branching := 0.01
	if q.illegible {
		branching = math.Inf(1)
	}
	inside := q.text
	if direction > 0 {
		inside = reversed(inside)
	}
	judge := func(beyond side) float64 {
		if end := slices.Index(beyond, captionBreak); end >= 0 {
			beyond = beyond[:end]
		}
		switch {
		case direction > 0 && (!q.Whole || endsCaption(beyond)):
			return apartAfter(inside, beyond)
		case direction < 0 && (!q.Whole || startsCaption(beyond)):
			return apartBefore(inside, beyond)
		}
		return joined
	}
	glyphs := r.slots[at.slot][at.option].glyphs
	last := glyphs[max(at.glyph-(direction+1)/2, 0)]
	extend := func(beyond side, more []glyph) side {
		if direction < 0 {
			more = slices.Clone(more)
			slices.Reverse(more)
		}
		if len(beyond) == 0 && len(more) > 0 && !r.exact && areDistant(last, more[0], r.cap) {
			beyond = side{' '}
		}
		return slices.Concat(beyond, side(spell(more)))
	}
	var outwards func(slot int, beyond side, chance float64) float64
	outwards = func(slot int, beyond side, chance float64) (sum float64) {
		switch {
		case chance < negligible:
			return 0
		case slot < 0 || slot == len(r.slots) || len(beyond) > farthest || slices.Contains(beyond, captionBreak):
			return chance * judge(beyond)
		case len(beyond) >= weighed || chance < branching:
			return outwards(slot+direction, extend(beyond, r.slots[slot][0].glyphs), chance)
		}
		for _, o := range r.slots[slot] {
			sum += outwards(slot+direction, extend(beyond, o.glyphs), chance*o.chance)
		}
		return sum
	}
	if direction > 0 {
		return outwards(at.slot+1, extend(nil, glyphs[at.glyph:]), 1)
	}
	return outwards(at.slot-1, extend(nil, glyphs[:at.glyph]), 1)
}
