package text

import "slices"

// doubtHollowZeros lets a hollow oval be an O as well as a 0, on a line whose font puts a dot or a slash in its zeros.
// The recogniser sees too little of a line to know that. The strip starts at a column.
func (s *strip) doubtHollowZeros(slots []slot, from int) []slot {
	const hollow, marked = 0.04, 0.25
	marks, most := map[int]float64{}, 0.0
	for i, options := range slots {
		if at := slices.IndexFunc(options[0].glyphs, func(g glyph) bool { return g.char == '0' }); at >= 0 {
			marks[i] = s.markIn(options[0].glyphs[at], from)
			most = max(most, marks[i])
		}
	}
	if most < marked {
		return slots
	}
	slots = slices.Clone(slots)
	for i, mark := range marks {
		if mark < hollow {
			zero := option{slots[i][0].glyphs, slots[i][0].chance / 2}
			letter := option{slices.Clone(zero.glyphs), zero.chance}
			letter.glyphs[slices.IndexFunc(zero.glyphs, func(g glyph) bool { return g.char == '0' })].char = 'O'
			slots[i] = slices.Concat(slot{letter, zero}, slots[i][1:])
		}
	}
	return slots
}

// markIn is how much more ink the middle of an oval has than what is above and below it, as a share of the line's contrast.
func (s *strip) markIn(oval glyph, from int) float64 {
	const middle = stripBaseline - stripCap/2
	centre := (float64(oval.left+oval.right)/2-float64(from))/s.scale - 0.5
	x := min(max(int(centre), 0), s.Rect.Dx()-2)
	share := min(max(centre-float64(x), 0), 1)
	var column [stripRows]float64
	for y := range column {
		column[y] = (1-share)*float64(s.GrayAt(x, y).Y) + share*float64(s.GrayAt(x+1, y).Y)
	}
	return (max(column[middle-1], column[middle]) - max(slices.Min(column[middle-4:middle]), slices.Min(column[middle:middle+4]))) / stripContrast
}
