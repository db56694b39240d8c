package cells

import (
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// model predicts what a cell would look like with a glyph in it, after the scaler.
type model struct {
	*cell
	across, down []taps
	// For each pixel: own is its luma less what its neighbours outside the cell
	// have put in, and inside the share that is left. That is a guess, as those
	// neighbours are blurred too: it may be off by slack, and counts with weight.
	own, inside, slack, weight []float32
	// paper is the usual luma, and darker and lighter the most by which the cell's own pixels surely differ from it.
	paper, darker, lighter float32
	// The rest is room to work in.
	plain, blurred, drawn []float32
	candidates            []candidate
}

func newModel(c *cell) *model {
	plane := func() []float32 { return make([]float32, c.size.X*c.size.Y) }
	return &model{
		cell: c, across: make([]taps, c.size.X), down: make([]taps, c.size.Y),
		own: plane(), inside: plane(), slack: plane(), weight: plane(), drawn: plane(),
		plain: make([]float32, c.size.X+2), blurred: make([]float32, c.size.X*(c.size.Y+2)),
	}
}

// prepare follows each take of the cell.
func (m *model) prepare(s stretch) {
	for x := range m.across {
		m.across[x] = s.x.taps(m.corner.X + x)
	}
	for y := range m.down {
		m.down[y] = s.y.taps(m.corner.Y + y)
	}
	m.paper, m.darker, m.lighter = m.median(), 0, 0
	const trusted = 0.1 // of the contrast
	tolerance := trusted * float32(max(m.contrast(), 1))
	for y := range m.size.Y {
		for x, pixel := range m.row(y) {
			i := y*m.size.X + x
			m.own[i], m.inside[i], m.slack[i], m.weight[i] = float32(pixel), 1, 0, 1
			if x == 0 || y == 0 || x == m.size.X-1 || y == m.size.Y-1 {
				m.removeNeighbours(x, y)
				m.weight[i] = 1 / (1 + square(m.slack[i]/tolerance))
			}
			off := m.own[i] - m.paper*m.inside[i]
			m.darker, m.lighter = max(m.darker, -off-m.slack[i]), max(m.lighter, off-m.slack[i])
		}
	}
}

func (m *model) removeNeighbours(x, y int) {
	i := y*m.size.X + x
	for dy, down := range m.down[y] {
		for dx, across := range m.across[x] {
			nx, ny := x+dx-1, y+dy-1
			if nx >= 0 && ny >= 0 && nx < m.size.X && ny < m.size.Y {
				continue
			}
			share, seen := down*across, float32(m.luma.Pix[m.luma.PixOffset(m.corner.X+nx, m.corner.Y+ny)])
			m.own[i] -= share * seen
			m.inside[i] -= share
			m.slack[i] += geom.Abs(share * (seen - m.paper))
		}
	}
}

func (c *cell) median() float32 {
	var counts [256]uint16
	for y := range c.size.Y {
		for _, pixel := range c.row(y) {
			counts[pixel]++
		}
	}
	level := int(c.low)
	for left := c.size.X*c.size.Y/2 - int(counts[level]); left > 0; left -= int(counts[level]) {
		level++
	}
	return float32(level)
}

// draw blurs a glyph into drawn.
func (m *model) draw(ink bitmap) {
	width := m.size.X
	for y := range m.size.Y {
		for x := range width {
			i := y*width + x
			m.plain[x+1] = float32(ink[i>>6] >> (i & 63) & 1)
		}
		row := m.blurred[(y+1)*width:][:width]
		for x, t := range m.across {
			row[x] = t[0]*m.plain[x] + t[1]*m.plain[x+1] + t[2]*m.plain[x+2]
		}
	}
	for y, t := range m.down {
		above, here, below := m.blurred[y*width:][:width], m.blurred[(y+1)*width:][:width], m.blurred[(y+2)*width:][:width]
		row := m.drawn[y*width:][:width]
		for x := range row {
			row[x] = t[0]*above[x] + t[1]*here[x] + t[2]*below[x]
		}
	}
}

// fit is how well a glyph explains a cell, in the two levels of luma that suit it best.
type fit struct {
	// contrast is the ink's luma less the paper's.
	paper, contrast float32
	// misfit is the sum of the squared errors, and gain how much more a blank's would be.
	misfit, gain float32
}

func (f fit) likeness() float32 { return f.gain / max(f.gain+f.misfit, 1) }

func (m *model) fit(ink bitmap) fit {
	m.draw(ink)
	var pp, pi, ii, po, io, oo float32
	for k, drawn := range m.drawn {
		w, p := m.weight[k], m.inside[k]
		o := m.own[k] - m.paper*p
		pp, pi, ii, po, io, oo = pp+w*p*p, pi+w*p*drawn, ii+w*drawn*drawn, po+w*p*o, io+w*drawn*o, oo+w*o*o
	}
	blank, spread := oo-po*po/pp, ii-pi*pi/pp
	if spread < 1e-3 || blank <= 0 {
		return fit{paper: m.paper, misfit: blank}
	}
	contrast := (io - pi*po/pp) / spread
	explained := contrast * contrast * spread
	return fit{m.paper + (po-contrast*pi)/pp, contrast, max(0, blank-explained), explained}
}

// worst is the greatest squared error of one pixel.
func (m *model) worst(ink bitmap, f fit) (worst float32) {
	m.draw(ink)
	for k, drawn := range m.drawn {
		worst = max(worst, m.weight[k]*square(m.own[k]-f.paper*m.inside[k]-f.contrast*drawn))
	}
	return worst
}

// kept has the pixels that the scaler has not left out.
func (m *model) kept() bitmap {
	kept := newBitmap(m.size)
	for y, down := range m.down {
		for x, across := range m.across {
			if down[1] > 0 && across[1] > 0 {
				kept.set(y*m.size.X + x)
			}
		}
	}
	return kept
}

// hides reports whether some glyph would leave no trace in the cell.
func (m *model) hides(glyphs *glyphSet) bool {
	kept := m.kept()
	return slices.ContainsFunc(glyphs.all, func(g glyph) bool { return g.character != cursor && !g.ink.overlaps(kept) })
}

func square(v float32) float32 { return v * v }
