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
	var likely, wary *search
	for s := range r.slots {
		for o := range r.slots[s] {
			for g, first := range r.slots[s][o].glyphs {
				if !isGap(first.char) && (q.letters[0].takes(first.char) || slices.Contains(q.letters[0].twins, first.char)) {
					if likely == nil {
						ends := map[end]float64{}
						likely, wary = &search{r, q, (*letter).plausibility, product, map[meeting][]float64{}, ends}, &search{r, q, (*letter).suspicion, math.Min, map[meeting][]float64{}, ends}
					}
					f := likely.from(position{s, o, g})
					if f.chance >= negligible {
						f.wary = wary.from(position{s, o, g}).chance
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

// search checks a query from many starts. An icon has hundreds of those, so what they share is worked out once.
type search struct {
	r      *reading
	q      *query
	weight weighing
	// join gives the product of two slots' chances, or the lesser: slight doubts about many characters make none of them wrong.
	join    func(a, b float64) float64
	weighed map[meeting][]float64
	ends    map[end]float64
}

// meeting is where a query's letter is expected at a glyph of a slot's options.
type meeting struct{ letter, slot, glyph int }

// end is where a phrase would stop, on going in a direction.
type end struct {
	position
	direction int
}

func (c *search) chancesAt(m meeting) []float64 {
	if c.weighed[m] == nil {
		c.weighed[m] = weigh(c.q.letters[m.letter:], c.r.slots[m.slot], m.glyph, c.weight)
	}
	return c.weighed[m]
}

func (c *search) apartAt(at position, direction int) float64 {
	chance, known := c.ends[end{at, direction}]
	if !known {
		chance = c.r.apartAt(c.q, at, direction)
		c.ends[end{at, direction}] = chance
	}
	return chance
}

func (c *search) from(start position) finding {
	r, q := c.r, c.q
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
			chance := p.chance * c.apartAt(at, +1)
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
			follow(after, progress{p.letters + 1, p.chance * wanted.twinShare / max(c.weight(wanted, twin), 1)})
		case isGap(char) && p.letters > 0 && q.text[p.letters-1] == ' ',
			char == '-' && (wanted.dashed || p.letters > 0 && q.letters[p.letters-1].dashed):
			follow(after, p)
		}
	}
	follow(start, progress{0, c.chancesAt(meeting{0, start.slot, start.glyph})[start.option]})
	for s := start.slot + 1; s < len(r.slots) && len(next) > 0; s++ {
		current := next
		next = nil
		for _, p := range current {
			for o, chance := range c.chancesAt(meeting{p.letters, s, 0}) {
				follow(position{s, o, 0}, progress{p.letters, c.join(p.chance, chance)})
			}
		}
	}
	if f.chance > 0 {
		starts := c.apartAt(start, -1)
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
