package correlate

import (
	"cmp"
	"image"
	"math/bits"
	"slices"

	"github.com/lootrig/lootrig/internal/vector"
)

// Searcher is the working memory of one goroutine's searches. The zero value is ready.
type Searcher struct {
	bench
	screen   *Screen
	template *Template
	// zone has a bit for each tile of positions that is to be searched.
	zone, near bitset
	tiles      []vector.Tile
	words      []vector.Word
	bitProbes  []vector.BitProbe
	// witnesses are pixels that lately gave away a candidate. On a screen full
	// of near-copies they give away the rest, at the price of a probe.
	witnesses []vector.ByteProbe
	gauges    []aimedGauge
	group     []vector.Word
	// taken has a bit for each position that a crowded search passes over.
	taken   bitset
	crowded bool
	hits    []Hit
	order   []int32
}

// begin starts a search that adds to hits, with a zone of every position.
func (s *Searcher) begin(screen *Screen, t *Template, hits []Hit) {
	s.screen, s.template, s.hits, s.crowded, s.witnesses = screen, t, hits, false, s.witnesses[:0]
	s.zone.reset(screen.tiles())
	end := screen.positions(t).Max
	for x := 0; x < end.X && end.Y > 0; x += vector.WordBits {
		s.zone.setRange(screen.tileOf(image.Pt(x, 0)), screen.tileOf(image.Pt(x, end.Y-1))+1)
	}
}

// confine narrows the zone to the positions at which the template would cover a change.
func (s *Searcher) confine() {
	s.screen.nearChanges(&s.near, tileSpan(s.template.size))
	for i := range s.zone {
		s.zone[i] &= s.near[i]
	}
}

// scanZone searches the zone in batches small enough to stay in cache.
func (s *Searcher) scanZone() {
	const batch = 256
	if s.screen.positions(s.template).Empty() {
		return
	}
	s.aim()
	s.tiles = resized(s.tiles, batch+64)
	tiles, count := s.tiles, 0
	for i, word := range s.zone {
		for ; word != 0; word &= word - 1 {
			tiles[count].At = int32((i*64 + bits.TrailingZeros64(word)) * vector.TileRows)
			count++
		}
		if count >= batch || i == len(s.zone)-1 {
			s.refineTiles(s.sieve(tiles[:count]))
			count = 0
		}
	}
}

// scanSurvivors is scanZone after a Batch has done the sieve's work. It takes the positions in another order, which matters only in a crowd.
func (s *Searcher) scanSurvivors(survivors []survivor) {
	_, stride := s.screen.plane(s.template.probes.channel)
	end := s.screen.positions(s.template).Max
	s.words = s.words[:0]
	for i := range survivors {
		x, y := int(survivors[i].x), int(survivors[i].y)
		onScreen := ^uint32(0) >> max(0, x+vector.WordBits-end.X)
		for row, positions := range survivors[i].cell.Rows {
			if y+row < end.Y {
				s.words = append(s.words, vector.Word{At: uint32((y+row)*stride + x), Bits: positions & onScreen})
			}
		}
	}
	s.refine(s.words)
}

func (s *Searcher) refineTiles(tiles []vector.Tile) {
	// In a crowd, each hit spares the tiles after it most of their work.
	const few = 16
	for ; s.crowded && len(tiles) > few; tiles = tiles[few:] {
		s.refine(s.unpack(tiles[:few]))
	}
	s.refine(s.unpack(tiles))
}

// aim points the template's level probes at the screen's bitmaps.
func (s *Searcher) aim() {
	probes := &s.template.probes
	s.bitProbes = resized(s.bitProbes, len(probes.levels))
	for i, probe := range probes.levels {
		words, aimed := s.screen.bitmaps[probes.channel][probe.level/levelStep].data, &s.bitProbes[i]
		aimed.Words, aimed.Shift, aimed.Flip = words[probe.at.X/vector.WordBits*s.screen.column+probe.at.Y:], uint32(probe.at.X%vector.WordBits), 0
		if probe.dark {
			aimed.Flip = ^uint32(0)
		}
	}
}

func (s *Searcher) sieve(tiles []vector.Tile) []vector.Tile {
	for first := 0; first < len(s.bitProbes) && len(tiles) > 0; first += 2 {
		tiles = vector.Sieve(tiles, first == 0, s.screen.column, (*[2]vector.BitProbe)(s.bitProbes[first:]))
	}
	return tiles
}

// unpack lists the words of the surviving tiles, less the positions that are off the screen.
func (s *Searcher) unpack(tiles []vector.Tile) []vector.Word {
	_, stride := s.screen.plane(s.template.probes.channel)
	end := s.screen.positions(s.template).Max
	s.words = resized(s.words, len(tiles)*vector.TileRows)
	count := 0
	for i := range tiles {
		tile := &tiles[i]
		x, y := int(tile.At)/s.screen.column*vector.WordBits, int(tile.At)%s.screen.column
		onScreen, at := ^uint32(0)>>max(0, x+vector.WordBits-end.X), uint32(y*stride+x)
		for _, row := range tile.Rows[:min(vector.TileRows, end.Y-y)] {
			row &= onScreen
			s.words[count] = vector.Word{At: at, Bits: row}
			at, count = at+uint32(stride), count+int(min(row, 1))
		}
	}
	return s.words[:count]
}

// scanPoints searches some positions with no help from the sieve, in the order that it would.
func (s *Searcher) scanPoints(points []image.Point) {
	pixels, stride := s.screen.plane(s.template.probes.channel)
	s.words = s.words[:0]
	for _, at := range points {
		if at.In(s.screen.positions(s.template)) {
			bit := at.X % vector.WordBits
			s.words = append(s.words, vector.Word{At: uint32(at.Y*stride + at.X - bit), Bits: 1 << bit})
		}
	}
	slices.SortFunc(s.words, func(a, b vector.Word) int {
		return cmp.Or(int(a.At)%stride-int(b.At)%stride, int(a.At)-int(b.At))
	})
	words := s.words[:0]
	for _, word := range s.words {
		if last := len(words) - 1; last >= 0 && words[last].At == word.At {
			words[last].Bits |= word.Bits
		} else {
			words = append(words, word)
		}
	}
	for _, probe := range s.template.probes.levels {
		words = vector.Narrow(words, pixels, probe.inPlane(stride))
	}
	s.refine(words)
}

func (p levelProbe) inPlane(stride int) vector.ByteProbe {
	if p.dark {
		return bounded(p.at, stride, 0, p.level-1)
	}
	return bounded(p.at, stride, p.level, 255)
}

func bounded(at image.Point, stride, low, high int) vector.ByteProbe {
	offset := at.Y*stride + at.X
	return vector.ByteProbe{A: offset, B: offset, Low: uint8(low), High: uint8(high)}
}

func (p pair) inPlane(stride int) vector.ByteProbe {
	return vector.ByteProbe{A: p.bright.Y*stride + p.bright.X, B: p.dark.Y*stride + p.dark.X, Keep: 255, Low: p.least, High: p.most}
}

// refine takes the positions that passed the sieve through the pairs and confirm.
func (s *Searcher) refine(words []vector.Word) {
	t := s.template
	pixels, stride := s.screen.plane(t.probes.channel)
	if s.crowded {
		words = slices.DeleteFunc(words, func(w vector.Word) bool { return w.Bits&^s.taken.word(int(w.At)) == 0 })
	}
	// Witnesses depend on what was searched before, so they must have no say in what thin keeps.
	for i := 0; i < len(s.witnesses) && t.probes.gauges == nil; i++ {
		words = vector.Narrow(words, pixels, s.witnesses[i])
	}
	for i := 0; i < len(t.probes.pairs) && len(words) > 0; i++ {
		words = vector.Narrow(words, pixels, t.probes.pairs[i].inPlane(stride))
	}
	if t.probes.gauges != nil {
		words = s.thin(words)
	}
	if len(words) > 0 {
		s.prepare(t)
	}
	for len(words) > 0 {
		word := &words[0]
		if s.crowded {
			word.Bits &^= s.taken.word(int(word.At))
		}
		if word.Bits == 0 {
			words = words[1:]
			continue
		}
		offset := int(word.At) + bits.TrailingZeros32(word.Bits)
		word.Bits &= word.Bits - 1
		at := image.Pt(offset%stride, offset/stride)
		if t.copiedAt(s.screen.picture, at) {
			s.accept(Hit{At: at}, stride)
		} else if stray := s.stray(t, s.screen.picture, at); stray >= 0 {
			// Trying a witness on many words would cost more than it could save on few.
			const worthwhile = 256
			witness := s.witness(stray, stride)
			kept := vector.Narrow(words[:min(len(words), worthwhile)], pixels, witness)
			rest := words[min(len(words), worthwhile)-len(kept):]
			copy(rest, kept)
			words = rest
		} else if hit, ok := s.confirm(t, s.screen.picture, at); ok {
			s.accept(hit, stride)
		}
	}
}

// witness remembers a pixel that was out of bounds, and returns the probe for those bounds.
func (s *Searcher) witness(stray, stride int) vector.ByteProbe {
	const remembered = 8
	t := s.template
	centre, radius := int(t.limits.centre[stray]), int(t.limits.radius[stray])
	probe := bounded(t.point(t.margin+stray), stride, (centre-radius)/vector.Unit, (centre+radius)/vector.Unit)
	if len(s.witnesses) == remembered {
		s.witnesses = append(s.witnesses[:0], s.witnesses[1:]...)
	}
	s.witnesses = append(s.witnesses, probe)
	return probe
}

// crowd is the number of hits beyond which a template is taken to slide over
// the screen, as a stripe does along stripes.
func (s *Searcher) crowd() int {
	return 32 + s.screen.size.X*s.screen.size.Y/(s.template.length+512)/4
}

// accept records a hit. Once there is a crowd of them, the search passes over
// the positions that overlap one, which bounds its cost by the screen's area.
func (s *Searcher) accept(hit Hit, stride int) {
	s.hits = append(s.hits, hit)
	if len(s.hits) <= s.crowd() {
		return
	}
	fresh := s.hits[len(s.hits)-1:]
	if !s.crowded {
		s.crowded, fresh = true, s.hits
		s.taken.reset(stride * s.screen.size.Y)
	}
	span := s.template.size.Mul(7).Div(8)
	for _, hit := range fresh {
		near := image.Rectangle{Min: hit.At.Sub(span).Add(image.Pt(1, 1)), Max: hit.At.Add(span)}.Intersect(s.screen.picture.Rect)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			s.taken.setRange(y*stride+near.Min.X, y*stride+near.Max.X)
		}
	}
}
