package text

import (
	"math"
	"slices"
	"unicode"
)

// finding is a place in a segment where a phrase has some chance.
type finding struct {
	span
	// chance decides whether the words may be there, and wary, which counts their look-alikes for more, whether they surely are.
	chance, wary float64
	// sure and possible are what those two need.
	sure, possible float64
	words          string
}

// position is between two glyphs of an option of a slot.
type position struct{ slot, option, glyph int }

// check gives the chance of a query's words at each place of a reading, against all else that could be read there.
func (r *reading) check(q *query) (found []finding) {
	if q.expression != nil {
		return r.checkExpression(q)
	}
	if len(q.letters) == 0 || !r.chars.holds(&q.needs) {
		return nil
	}
	for s := range r.slots {
		for o := range r.slots[s] {
			for g, first := range r.slots[s][o].glyphs {
				if !isGap(first.char) && (q.letters[0].takes(first.char) || slices.Contains(q.letters[0].twins, first.char)) {
					f := r.checkFrom(q, position{s, o, g}, (*letter).plausibility, product)
					if f.chance >= negligible {
						f.wary = r.checkFrom(q, position{s, o, g}, (*letter).suspicion, math.Min).chance
					}
					found = gather(found, f)
				}
			}
		}
	}
	return found
}

func product(a, b float64) float64 { return a * b }

// gather adds a finding, or its chance to that of another way to read the same place.
func gather(found []finding, f finding) []finding {
	if f.chance < negligible {
		return found
	}
	i := slices.IndexFunc(found, func(other finding) bool { return other.overlaps(f.span) })
	if i < 0 {
		return append(found, f)
	}
	chance, wary := min(found[i].chance+f.chance, 1), min(found[i].wary+f.wary, 1)
	if f.chance > found[i].chance {
		found[i] = f
	}
	found[i].chance, found[i].wary = chance, wary
	return found
}

// progress is the chance that so many letters of a phrase have been read.
type progress struct {
	letters int
	chance  float64
}

// checkFrom joins the chances of the slots by their product, or takes the least: slight doubts about many characters make none of them wrong.
func (r *reading) checkFrom(q *query, start position, weight weighing, join func(a, b float64) float64) finding {
	f := finding{sure: q.sure, possible: q.possible}
	f.left = r.slots[start.slot][start.option].glyphs[start.glyph].left
	var next []progress
	var likeliest float64
	// follow matches the glyphs of an option from a position on.
	var follow func(at position, p progress)
	follow = func(at position, p progress) {
		option := &r.slots[at.slot][at.option]
		switch {
		case p.chance < negligible:
			return
		case p.letters == len(q.letters):
			chance := p.chance * r.apartAt(q, at, +1)
			f.chance += chance
			if chance > likeliest {
				likeliest, f.right = chance, option.glyphs[max(at.glyph-1, 0)].right
			}
			return
		case at.glyph == len(option.glyphs):
			if i := slices.IndexFunc(next, func(other progress) bool { return other.letters == p.letters }); i >= 0 {
				next[i].chance += p.chance
			} else {
				next = append(next, p)
			}
			return
		}
		char, wanted, after := option.glyphs[at.glyph].char, &q.letters[p.letters], position{at.slot, at.option, at.glyph + 1}
		switch {
		case char == unknown && wanted.any:
			// One unknown glyph stands for a whole word, or for any part of one.
			for n := p.letters; n < len(q.letters) && q.letters[n].any; n++ {
				follow(after, progress{n + 1, p.chance})
			}
		case char == captionBreak && q.partsNumbers(p.letters):
		case wanted.takes(char) && (!wanted.any || !isGap(char)):
			follow(after, progress{p.letters + 1, p.chance})
		case slices.Contains(wanted.twins, char):
			twin := rival{char, wanted.senseWith(option.glyphs[at.glyph:after.glyph], 1)}
			follow(after, progress{p.letters + 1, p.chance * wanted.twinShare / max(weight(wanted, twin), 1)})
		case isGap(char) && p.letters > 0 && q.text[p.letters-1] == ' ',
			char == '-' && (wanted.dashed || p.letters > 0 && q.letters[p.letters-1].dashed):
			follow(after, p)
		}
	}
	chances := weigh(q.letters, r.slots[start.slot], start.glyph, weight, nil)
	follow(start, progress{0, chances[start.option]})
	for s := start.slot + 1; s < len(r.slots) && len(next) > 0; s++ {
		current := next
		next = nil
		for _, p := range current {
			chances = weigh(q.letters[p.letters:], r.slots[s], 0, weight, chances[:0])
			for o, chance := range chances {
				follow(position{s, o, 0}, progress{p.letters, join(p.chance, chance)})
			}
		}
	}
	if f.chance > 0 {
		starts := r.apartAt(q, start, -1)
		if first := q.letters[0]; first.alphabet != nil && unicode.IsUpper(first.chars[0]) && !r.exact {
			starts /= starts + runTogether*(1-starts)
		}
		f.chance, f.words = f.chance*starts, string(q.text)
	}
	return f
}

// partsNumbers is true of a space between two digits, which the border of two cells must not stand for.
func (q *query) partsNumbers(letter int) bool {
	return letter > 0 && unicode.IsDigit(q.text[letter-1]) && unicode.IsDigit(q.text.at(letter+1))
}

// apartAt is the chance that a phrase ends at a position, in a direction.
func (r *reading) apartAt(q *query, at position, direction int) float64 {
	// Other readings than the likeliest count only for so many characters, and those beyond farthest not at all.
	const weighed, farthest = 3, 32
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
	end := glyphs[max(at.glyph-(direction+1)/2, 0)]
	extend := func(beyond side, more []glyph) side {
		if direction < 0 {
			more = slices.Clone(more)
			slices.Reverse(more)
		}
		if len(beyond) == 0 && len(more) > 0 && !r.exact && areDistant(end, more[0], r.cap) {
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
		case len(beyond) >= weighed:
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
