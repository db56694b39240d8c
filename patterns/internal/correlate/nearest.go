package correlate

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/lootrig/lootrig/internal/vector"
)

// Resemblance is a place that has something of a template's shape.
type Resemblance struct {
	At image.Point
	// Likeness is the correlation of the two, from 0 to 1, whatever their levels and colours.
	Likeness float64
}

// Nearest finds the place most like the template or, if inverted, like its
// negative. Each pair votes for the positions where it slopes the right way,
// and those with the most votes are correlated.
func (t *Template) Nearest(picture *image.YCbCr, inverted bool) (best Resemblance) {
	var screen Screen
	screen.expanded[t.probes.channel].needed = true
	screen.Show(picture, nil)
	_, stride := screen.plane(t.probes.channel)
	const workInPixels, fewest, most = 8_000_000, 20, 4000
	likeliest := mostVoted(t.vote(&screen, inverted), clamp(workInPixels/t.length, fewest, most))

	var b bench
	b.prepare(t)
	t.soften(&b, t.pixels[t.probes.channel][t.margin:])
	expected := append([]int16(nil), b.samples...)
	expectedSum, expectedSquares := sum(expected), dot(expected, expected)
	for _, offset := range likeliest {
		at := image.Pt(offset%stride, offset/stride)
		b.gather(t, picture, t.probes.channel, at, 0, t.size.Y)
		t.soften(&b, b.patch)
		m := moments{t.fitter.count, expectedSum, sum(b.samples), expectedSquares, dot(b.samples, b.samples), dot(b.samples, expected)}
		likeness := m.correlation()
		if inverted {
			likeness = -likeness
		}
		if likeness > best.Likeness {
			best = Resemblance{at, likeness}
		}
	}
	return best
}

// soften leaves in the samples a slightly blurred patch, in which strokes that are a little out of place still meet.
func (t *Template) soften(b *bench, patch []byte) {
	vector.Widen(t.body(b.residue), patch, t.body(t.hidden))
	t.filter(b.samples, b.residue, 1, &smooth, 0)
	rim := t.fitter.hidden
	vector.Excess(b.samples, b.samples, rim, rim, rim)
}

// ballot counts the votes for a word of positions. Each of its digits has one binary digit of every count.
type ballot struct {
	at     uint32
	digits [5]uint32
}

func (b *ballot) add(positions uint32) {
	for i := range b.digits {
		b.digits[i], positions = b.digits[i]^positions, b.digits[i]&positions
	}
}

// having returns the positions with just that many votes.
func (b *ballot) having(votes int) uint32 {
	positions := ^uint32(0)
	for i, digit := range b.digits {
		positions &= digit ^ uint32(votes>>i&1-1)
	}
	return positions
}

func (t *Template) vote(screen *Screen, inverted bool) []ballot {
	pixels, stride := screen.plane(t.probes.channel)
	end := screen.positions(t).Max
	across := (max(end.X, 0) + vector.WordBits - 1) / vector.WordBits
	ballots, row, words := make([]ballot, across*max(end.Y, 0)), make([]vector.Word, across), make([]vector.Word, across)
	probes := make([]vector.ByteProbe, len(t.probes.pairs))
	for i, p := range t.probes.pairs {
		const slope = 8
		p.least, p.most = min(p.least, slope), 255
		if inverted {
			p.bright, p.dark = p.dark, p.bright
		}
		probes[i] = p.inPlane(stride)
	}
	for y := range end.Y {
		own, start := ballots[y*across:], uint32(y*stride)
		for i := range row {
			x := i * vector.WordBits
			row[i] = vector.Word{At: start + uint32(x), Bits: ^uint32(0) >> max(0, x+vector.WordBits-end.X)}
			own[i].at = row[i].At
		}
		for _, probe := range probes {
			copy(words, row)
			for _, word := range vector.Narrow(words, pixels, probe) {
				own[(word.At-start)/vector.WordBits].add(word.Bits)
			}
		}
	}
	return ballots
}

// most is the largest count.
func (b *ballot) most() (votes int) {
	leaders := ^uint32(0)
	for i, digit := range slices.Backward(b.digits[:]) {
		if leaders&digit != 0 {
			leaders, votes = leaders&digit, votes|1<<i
		}
	}
	return votes
}

// mostVoted returns the offsets of up to count positions, in reading order.
func mostVoted(ballots []ballot, count int) (offsets []int) {
	most := make([]uint8, len(ballots))
	for i := range ballots {
		most[i] = uint8(ballots[i].most())
	}
	for votes := maxPairs; votes > 0 && len(offsets) < count; votes-- {
		for i := range ballots {
			if int(most[i]) < votes {
				continue
			}
			for rest := ballots[i].having(votes); rest != 0 && len(offsets) < count; rest &= rest - 1 {
				offsets = append(offsets, int(ballots[i].at)+bits.TrailingZeros32(rest))
			}
		}
	}
	slices.Sort(offsets)
	return offsets
}

// moments are the sums from which a line is fitted to points x, y.
type moments struct{ count, x, y, xx, yy, xy float64 }

func (m *moments) add(x, y float64) {
	*m = moments{m.count + 1, m.x + x, m.y + y, m.xx + x*x, m.yy + y*y, m.xy + x*y}
}

// spread is the variance of x and of y, each with a little added for noise, and their covariance.
func (m *moments) spread() (x, y, xy float64) {
	n := max(m.count, 1)
	return (m.xx-m.x*m.x/n)/n + 1, (m.yy-m.y*m.y/n)/n + 1, (m.xy - m.x*m.y/n) / n
}

func (m *moments) correlation() float64 {
	x, y, xy := m.spread()
	return xy / math.Sqrt(x*y)
}
