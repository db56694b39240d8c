package correlate

import (
	"image"
	"math/bits"
	"slices"

	"github.com/lootrig/lootrig/internal/vector"
)

// A batch works on one block of positions at a time, so that its planes stay in cache.
const (
	blockWidth, blockHeight = 32 * vector.WordBits, 8 * vector.CellRows
	blockCells              = blockWidth / vector.WordBits * blockHeight / vector.CellRows
	// A larger template is sieved by itself.
	widestInBatch, tallestInBatch = 256, 64
	// The spare bytes of a row keep neighbouring rows out of each other's cache sets.
	planeStride = blockWidth + widestInBatch + 64
	planeRows   = blockHeight + tallestInBatch
	planeBytes  = planeStride * planeRows
	// So is one that leaves more than mostSurvivors cells, which bounds a batch's memory.
	mostSurvivors = 1024
	mostPlanes    = 64
	// leadingProbes is how many of a template's probes are used to pass over blank cells.
	leadingProbes = 6
	earlyProbes   = 2 * vector.SiftProbes
)

// Batch does the sieve's work for many templates together, and leaves the positions that it would, less some that the pairs would refuse.
// Each level that they test gets a stacked plane. That takes as long to make as three templates take to sieve,
// but then a probe is a single load, and blank cells are not visited. The zero value is ready.
type Batch struct {
	jobs   []job
	active []*job
	planes []plane
	// stacked has planeBytes for each plane.
	stacked []byte
	zones   []changedZone
	near    bitset

	at    [blockCells + 4]uint32
	cells [blockCells]vector.Cell
}

// job is one tracker's part in a batch.
type job struct {
	tracker *Tracker
	// end is just beyond its last position.
	end image.Point
	// zone indexes the batch's zones, or is -1 for the whole screen.
	zone int
	// The veto, if it has one, comes between its early probes and its late ones.
	early, late vector.CellProbes
	veto        [2]uint32
	leading     [leadingProbes]struct{ plane, row, shift uint8 }
	// planes has a bit for each that it reads.
	planes    uint64
	survivors []survivor
}

// survivor is a cell that passed, with its first position.
type survivor struct {
	x, y int32
	cell vector.Cell
}

// levelTest is what a stacked plane says of each pixel.
type levelTest struct {
	channel, level int
	dark           bool
}

type plane struct {
	levelTest
	// reach is the size of the largest template that reads it.
	reach image.Point
	// occupied has, for each row, a bit for each cell from which a load may find any position.
	occupied [planeRows]uint64
}

// changedZone is Searcher.confine's zone for templates of about one size. It has a word for each row of tiles in each column of blocks.
type changedZone struct {
	span image.Point
	rows []uint32
}

// Add takes a tracker that is about to be updated, unless its template is of no use in a batch.
func (b *Batch) Add(k *Tracker, screen *Screen) {
	t := k.Template
	// Which positions thin keeps can depend on how the sieve hands them over.
	unfit := t.size.X > widestInBatch || t.size.Y > tallestInBatch || t.probes.gauges != nil || t.probes.levels[0].level == 0
	if unfit || k.crowded || k.known && !screen.Changed() || screen.positions(t).Empty() || len(b.planes)+2 > mostPlanes {
		return
	}
	b.jobs = slices.Grow(b.jobs, 1)[:len(b.jobs)+1]
	j := &b.jobs[len(b.jobs)-1]
	*j = job{tracker: k, end: screen.positions(t).Max, zone: -1, early: j.early, late: j.late, survivors: j.survivors[:0]}
	j.early.Reset()
	j.late.Reset()
	if k.incremental() {
		j.zone = b.zoneFor(screen, t.size)
	}
	planes := [2]int{-1, -1}
	levels := t.probes.levels
	for i := 0; i < max(len(levels), leadingProbes) || i%vector.SiftProbes != 0; i++ {
		probe, index := levels[i%len(levels)], &planes[0]
		if probe.dark {
			index = &planes[1]
		}
		if *index < 0 {
			*index = b.planeFor(levelTest{t.probes.channel, probe.level, probe.dark}, t.size)
			j.planes |= 1 << *index
		}
		if i < earlyProbes {
			j.early.Add(offsetIn(*index, probe.at))
		} else {
			j.late.Add(offsetIn(*index, probe.at))
		}
		if i < leadingProbes {
			j.leading[i].plane, j.leading[i].row, j.leading[i].shift = uint8(*index), uint8(probe.at.Y), uint8(probe.at.X/vector.WordBits)
		}
	}
	if p := t.probes.midtoneVeto; p != nil {
		j.veto = [2]uint32{offsetIn(planes[0], p.dark), offsetIn(planes[1], p.bright)}
	}
}

func offsetIn(plane int, at image.Point) uint32 {
	return uint32(plane*planeBytes + at.Y*planeStride + at.X)
}

func (b *Batch) planeFor(test levelTest, size image.Point) int {
	for i := range b.planes {
		if p := &b.planes[i]; p.levelTest == test {
			p.reach = image.Pt(max(p.reach.X, size.X), max(p.reach.Y, size.Y))
			return i
		}
	}
	b.planes = append(b.planes, plane{levelTest: test, reach: size})
	return len(b.planes) - 1
}

func (b *Batch) zoneFor(screen *Screen, size image.Point) int {
	span := tileSpan(size)
	if i := slices.IndexFunc(b.zones, func(z changedZone) bool { return z.span == span }); i >= 0 {
		return i
	}
	b.zones = slices.Grow(b.zones, 1)[:len(b.zones)+1]
	zone, down := &b.zones[len(b.zones)-1], screen.column/vector.TileRows
	zone.span, zone.rows = span, resized(zone.rows, (screen.columns/32+1)*down)
	clear(zone.rows)
	screen.nearChanges(&b.near, span)
	for column := range screen.columns {
		rows := zone.rows[column/32*down:][:down]
		for first := 0; first < down; first += 32 {
			for rest := b.near.word(column*down+first) & (1<<min(down-first, 32) - 1); rest != 0; rest &= rest - 1 {
				rows[first+bits.TrailingZeros32(rest)] |= 1 << (column % 32)
			}
		}
	}
	return len(b.zones) - 1
}

// Sift gives each tracker its survivors, unless it is quicker to leave that one to sieve alone. They are valid until Reset.
func (b *Batch) Sift(screen *Screen) {
	b.keepGainful(screen)
	if len(b.active) == 0 {
		return
	}
	b.stacked = resized(b.stacked, len(b.planes)*planeBytes)
	for left := 0; left < screen.size.X; left += blockWidth {
		for top := 0; top < screen.size.Y; top += blockHeight {
			var made uint64
			for _, j := range b.active {
				b.siftBlock(screen, j, image.Pt(left, top), &made)
			}
		}
	}
	for _, j := range b.active {
		if len(j.survivors) <= mostSurvivors {
			j.tracker.sifted = j
		}
	}
}

// keepGainful leaves out the jobs that read a plane which too few others do to be worth making.
func (b *Batch) keepGainful(screen *Screen) {
	// Costs are in whole screens that one template sieves alone. Each half tile that changed has several tiles around it searched.
	const planeCost, jobCost, searchedPerChanged = 3, 0.1, 8
	changed := min(searchedPerChanged*float64(screen.dirty[0].count()+screen.dirty[1].count())/float64(screen.tiles()), 1)
	var saved [mostPlanes]float64
	for i := range b.jobs {
		share := changed
		if b.jobs[i].zone < 0 {
			share = 1
		}
		for rest := b.jobs[i].planes; rest != 0; rest &= rest - 1 {
			saved[bits.TrailingZeros64(rest)] += share/2 - jobCost
		}
	}
	var gainful uint64
	for i := range b.planes {
		if saved[i] > planeCost {
			gainful |= 1 << i
		}
	}
	b.active = b.active[:0]
	for i := range b.jobs {
		if j := &b.jobs[i]; j.planes&^gainful == 0 {
			b.active = append(b.active, j)
		}
	}
}

// Reset empties the batch.
func (b *Batch) Reset() {
	for i := range b.jobs {
		b.jobs[i].tracker.sifted, b.jobs[i].tracker = nil, nil
	}
	b.jobs, b.planes, b.zones = b.jobs[:0], b.planes[:0], b.zones[:0]
}

// siftBlock adds a job's survivors in one block. made has a bit for each plane that holds this block already.
func (b *Batch) siftBlock(screen *Screen, j *job, corner image.Point, made *uint64) {
	if corner.X >= j.end.X || corner.Y >= j.end.Y || len(j.survivors) > mostSurvivors {
		return
	}
	wanted := b.wanted(screen, j, corner)
	if wanted == (cellMask{}) {
		return
	}
	for lacking := j.planes &^ *made; lacking != 0; lacking &= lacking - 1 {
		b.stack(screen, bits.TrailingZeros64(lacking), corner)
	}
	*made |= j.planes
	for _, probe := range &j.leading {
		wanted.narrow(&b.planes[probe.plane], probe.row, probe.shift)
	}
	count := vector.Sift(b.cells[:], b.at[:wanted.list(&b.at)], true, b.stacked, &j.early)
	if j.veto[0] != j.veto[1] {
		count = vector.Veto(b.cells[:], b.at[:count], b.stacked, j.veto)
	}
	count = vector.Sift(b.cells[:], b.at[:count], false, b.stacked, &j.late)
	for i, at := range b.at[:count] {
		j.survivors = append(j.survivors, survivor{int32(corner.X) + int32(at%planeStride), int32(corner.Y) + int32(at/planeStride), b.cells[i]})
	}
}

// wanted gives the cells of a block that a job must search.
func (b *Batch) wanted(screen *Screen, j *job, corner image.Point) (mask cellMask) {
	const halves = vector.TileRows / vector.CellRows
	room := j.end.Sub(corner)
	across := ^uint32(0) >> max(0, (blockWidth-room.X)/vector.WordBits)
	rows := mask[:min(len(mask), (room.Y+vector.CellRows-1)/vector.CellRows)]
	for i := range rows {
		rows[i] = across
	}
	if j.zone >= 0 {
		changed := b.zones[j.zone].rows[(corner.X/blockWidth*screen.column+corner.Y)/vector.TileRows:]
		for i := range rows {
			rows[i] &= changed[i/halves]
		}
	}
	return mask
}

var noRow [planeStride]byte

// stack makes one plane of a block. What lies off the screen is left as it was, since only positions off the screen read it.
func (b *Batch) stack(screen *Screen, index int, corner image.Point) {
	p := &b.planes[index]
	pixels, stride := screen.plane(p.channel)
	flip, level := uint8(0), uint8(p.level)
	if p.dark {
		flip, level = 0xff, uint8(256-p.level)
	}
	width := min(blockWidth+(p.reach.X+vector.WordBits-1)&^(vector.WordBits-1), screen.size.X-corner.X)
	below := noRow[:]
	for y := min(blockHeight+p.reach.Y-1, screen.size.Y-corner.Y) - 1; y >= 0; y-- {
		row := b.stacked[index*planeBytes+y*planeStride:]
		occupied := vector.Stack(row, below, pixels[(corner.Y+y)*stride+corner.X:][:width], flip, level)
		p.occupied[y], below = occupied|occupied>>1, row
	}
}
