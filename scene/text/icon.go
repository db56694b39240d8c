package text

import (
	"slices"
	"unicode"
)

// areDistant reports whether a glyph stands further from a phrase's end than those of one word do. The recogniser
// may see no gap beside an icon that it takes for a letter. Narrow digits and signs can have much room around them.
func areDistant(end, beyond glyph, capHeight float64) bool {
	const beforeStart, anywhere = 0.55, 1.0
	before, after := float64(end.left-beyond.right)/capHeight, float64(beyond.left-end.right)/capHeight
	starts := unicode.IsUpper(end.char) || unicode.IsDigit(end.char) && unicode.IsLetter(beyond.char)
	return !isGap(beyond.char) && (max(before, after) > anywhere || starts && before > beforeStart)
}

// partIcons breaks a caption after a glyph or two that stand off from the closely set word that follows them.
func partIcons(slots []slot, capHeight float64) []slot {
	const iconGlyphs, wordGlyphs, closelySet, parted = 2, 3, 0.3, 0.99
	var glyphs []glyph
	starts := map[int]int{}
	for i, s := range slots {
		starts[len(glyphs)], glyphs = i, append(glyphs, s[0].glyphs...)
	}
	for i := len(glyphs) - wordGlyphs; i > 0; i-- {
		word, before := glyphs[i:][:wordGlyphs], glyphs[max(i-iconGlyphs-1, 0):i]
		at, startsSlot := starts[i]
		isIcon := i <= iconGlyphs || slices.ContainsFunc(before, func(g glyph) bool { return g.char == captionBreak })
		if startsSlot && isIcon && unicode.IsLetter(word[0].char) && isWordy(word[1].char) &&
			areDistant(word[0], glyphs[i-1], capHeight) && float64(word[1].left-word[0].right) < closelySet*capHeight {
			gap := glyph{char: captionBreak, left: glyphs[i-1].right, right: word[0].left}
			slots = slices.Concat(slots[:at], []slot{{{[]glyph{gap}, parted}, {nil, 1 - parted}}}, slots[at:])
		}
	}
	return slots
}
