package text

import (
	"cmp"
	"slices"
	"strings"
)

// guess is one way to spell a word that nobody asked for.
type guess struct {
	text   []rune
	chance float64
}

// bestGuess lets spelling decide between the characters that some glyphs of a caption may be.
func (r *reading) bestGuess(c caption, from, to int) guess {
	const mostGuesses, leastChance = 16, 0.002
	guesses := []guess{{[]rune(spell(c.glyphs[from:to])), r.chance(c, from, to)}}
	for at := from; at < to; at++ {
		options, before := r.slots[c.slots[at]], guesses
		if len(options) == 1 || len(options[0].text()) > 1 {
			continue
		}
		first := options.chanceOf(options[0].text())
		for _, char := range options.loneCharacters()[1:] {
			ratio := options.chanceOf([]rune{char}) / first
			for _, g := range before {
				if g.chance *= ratio; g.chance > leastChance {
					g.text = slices.Clone(g.text)
					g.text[at-from] = char
					guesses = append(guesses, g)
				}
			}
		}
		slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.chance, a.chance) })
		guesses = guesses[:min(len(guesses), mostGuesses)]
	}
	if len(guesses) == 1 {
		return guesses[0]
	}
	var unweighed, weighed float64
	for i, g := range guesses {
		guesses[i].chance *= sense(g.text)
		unweighed, weighed = unweighed+g.chance, weighed+guesses[i].chance
	}
	best := slices.MaxFunc(guesses, func(a, b guess) int { return cmp.Compare(a.chance, b.chance) })
	return guess{best.text, best.chance / weighed * unweighed}
}

// hedge puts unknown for a word's least likely character, and for any other that is not sure. Each has its slot.
func (r *reading) hedge(word []rune, slots []int) string {
	chances := make([]float64, len(word))
	for i, at := range slots {
		chances[i] = r.slots[at].chanceOf(r.slots[at][0].text())
	}
	limit := max(slices.Min(chances), sureOfReading)
	for i, chance := range chances {
		if chance <= limit {
			word[i] = unknown
		}
	}
	return string(word)
}

// chance is that of some glyphs of a caption being as they were read.
func (r *reading) chance(c caption, from, to int) float64 {
	chance := 1.0
	for _, i := range slices.Compact(slices.Clone(c.slots[from:to])) {
		chance *= r.slots[i].chanceOf(r.slots[i][0].text())
	}
	return chance
}

// text leaves out the gaps at an option's ends.
func (o option) text() []rune { return []rune(strings.TrimFunc(spell(o.glyphs), isGap)) }

func (s slot) chanceOf(text []rune) (chance float64) {
	for _, o := range s {
		if slices.Equal(o.text(), text) {
			chance += o.chance
		}
	}
	return chance
}

// loneCharacters lists the characters that all of a slot may be.
func (s slot) loneCharacters() (chars []rune) {
	for _, o := range s {
		if text := o.text(); len(text) == 1 && !slices.Contains(chars, text[0]) {
			chars = append(chars, text[0])
		}
	}
	return chars
}
