package cells

import (
	"math/bits"
	"slices"
	"unicode"

	"github.com/lootrig/lootrig/internal/geom"
)

// The limits of a sure reading. Errors are in units of the glyph's contrast.
const (
	// No pixel is off by more than worstError, nor all of them by more than usualError, as a root mean square.
	worstError, usualError = 0.36, 0.13
	// Every other character has a misfit that is greater by leastLead, and by many times the squared error of a usual pixel and of the worst.
	leastLead, leadOverNoise, leadOverWorst = 0.04, 30, 4
	// Compression can remove a faint detail and leave no noise to show for it, so the lead is at least this, in levels of luma squared.
	quantum = 30 * 30
)

// shortlisted is the number of glyphs that are compared with a cell in full.
const shortlisted = 8

type candidate struct {
	glyph
	distance int
	fit
}

// choose returns the one character that explains the cell, with or without a
// cursor, or Unknown. It also gives the fit of the nearest glyph.
func (m *model) choose(glyphs *glyphSet) (character rune, nearest fit) {
	m.rank(glyphs, nil)
	character, nearest = m.decide(), m.candidates[0].fit
	if character != Unknown {
		return character, nearest
	}
	underline := m.underline()
	if underline == nil {
		return Unknown, nearest
	}
	m.rank(glyphs, underline)
	return m.decide() | underlined, nearest
}

// inkAt returns the pixels that are more than a share of the way from the paper to the ink.
func (m *model) inkAt(share float32) bitmap {
	ink, strongest := newBitmap(m.size), m.lighter
	if m.darker > m.lighter {
		strongest = -m.darker
	}
	for i, own := range m.own {
		if off := own - m.paper*m.inside[i]; off*strongest > share*m.inside[i]*square(strongest) {
			ink.set(i)
		}
	}
	return ink
}

// underline returns the whole rows of ink at the foot of the cell, or nil.
func (m *model) underline() bitmap {
	rows := m.inkAt(0.5).rows(m.size)
	full := uint32(1<<m.size.X - 1)
	from := slices.Index(rows[cursorTop(m.size):], full)
	if from < 0 {
		return nil
	}
	from += cursorTop(m.size)
	to := from
	for to < m.size.Y && rows[to] == full {
		to++
	}
	return bar(m.size, from, to)
}

// rank fills candidates with the glyphs that are nearest to the cell, best first. An underline is added to each.
func (m *model) rank(glyphs *glyphSet, underline bitmap) {
	// A pixel that is lighter or darker than all three levels counts three times.
	levels := [3]bitmap{m.inkAt(0.25), m.inkAt(0.5), m.inkAt(0.75)}
	kept := m.kept()
	added, all := underline, len(levels)*kept.count()
	if underline == nil {
		added = newBitmap(m.size)
	}
	list := m.candidates[:0]
	for _, g := range glyphs.all {
		distance := 0
		for i, word := range g.ink {
			word |= added[i]
			distance += bits.OnesCount64((word^levels[0][i])&kept[i]) + bits.OnesCount64((word^levels[1][i])&kept[i]) + bits.OnesCount64((word^levels[2][i])&kept[i])
		}
		distance = min(distance, all-distance)
		if len(list) == shortlisted && distance >= list[shortlisted-1].distance {
			continue
		}
		at := len(list)
		for at > 0 && list[at-1].distance > distance {
			at--
		}
		list = slices.Insert(list, at, candidate{glyph: g, distance: distance})
		list = list[:min(len(list), shortlisted)]
	}
	for i := range list {
		if underline != nil {
			list[i].ink = slices.Clone(list[i].ink)
			for k, word := range underline {
				list[i].ink[k] |= word
			}
		}
		list[i].fit = m.fit(list[i].ink)
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return int(a.misfit - b.misfit) })
	m.candidates = list
}

// decide returns the best of the candidates, if it fits and is well ahead of the others.
func (m *model) decide() rune {
	best := m.candidates[0]
	unit, noise, worst := square(best.contrast), best.misfit/float32(len(m.own)), m.worst(best.ink, best.fit)
	if geom.Abs(best.contrast) < flatCell || noise > square(usualError)*unit || worst > square(worstError)*unit {
		return Unknown
	}
	lead := max(leastLead*unit, leadOverNoise*noise, leadOverWorst*worst)
	if best.misfit >= 1 {
		lead = max(lead, quantum)
	}
	// A blank is a rival too.
	if best.character != cursor && best.gain < max(lead, best.misfit) {
		return Unknown
	}
	character := best.character
	for _, rival := range m.candidates[1:] {
		needed := lead
		if rival.character <= unicode.MaxASCII && best.character&^underlined > unicode.MaxASCII {
			needed *= 2 // most of any screen is ASCII
		}
		switch {
		case rival.misfit-best.misfit >= needed:
		case Fold(rival.character) != Fold(character):
			return Unknown
		default:
			character = min(character, rival.character)
		}
	}
	return character
}
