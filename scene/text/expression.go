package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lootrig/lootrig/internal/geom"
)

// checkExpression tries a regular expression on the likeliest reading and on those that differ from it
// in one slot. The chance of a place is that of all the different words that match there.
func (r *reading) checkExpression(q *query) (found []finding) {
	const worthTrying = 0.002
	var tried []finding
	try := func(changed, option int) {
		for _, match := range r.matches(q, changed, option) {
			if slices.ContainsFunc(tried, func(t finding) bool { return t.words == match.words && t.overlaps(match.span) }) {
				continue
			}
			tried = append(tried, match)
			for _, f := range r.check(literalQuery(Phrase{Words: match.words, Whole: q.Whole}, r.exact)) {
				if f.overlaps(match.span) {
					found = gather(found, f)
				}
			}
		}
	}
	try(0, 0)
	for s := range r.slots {
		for o := 1; o < len(r.slots[s]) && r.slots[s][o].chance >= worthTrying; o++ {
			try(s, o)
		}
	}
	if q.illegible && !r.exact {
		for _, c := range r.captions {
			if strings.ContainsRune(c.String(), unknown) {
				found = gather(found, finding{span: c.span(), chance: perhapsApart, sure: 1})
			}
		}
	}
	return found
}

// matches lists what an expression matches in each caption, when one slot is read as another of its options.
func (r *reading) matches(q *query, changed, option int) (found []finding) {
	var glyphs []glyph
	for s, options := range r.slots {
		if s == changed {
			options = options[option:]
		}
		glyphs = append(glyphs, options[0].glyphs...)
	}
	for from, to := range geom.Runs(len(glyphs), 1, func(i int) bool { return glyphs[i].char != captionBreak }) {
		caption := glyphs[from:to]
		for len(caption) > 0 && caption[0].char == ' ' {
			caption = caption[1:]
		}
		text := strings.TrimRight(string(restoreScripts([]rune(spell(caption)))), " ")
		for _, m := range q.expression.FindAllStringIndex(text, -1) {
			words := strings.TrimSpace(text[m[0]:m[1]])
			if words != "" {
				first := utf8.RuneCountInString(text[:m[0]+strings.Index(text[m[0]:], words)])
				found = append(found, finding{span: span{caption[first].left, caption[first+utf8.RuneCountInString(words)-1].right}, words: words})
			}
		}
	}
	return found
}
