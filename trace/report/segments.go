package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"image"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/trace"
)

// The page must open at once however long the run, so its pictures have
// budgets. What leads up to a failure has its own, which no passing test uses up.
const (
	filmBudget    = 12 << 20
	failureBudget = 12 << 20
	stillBudget   = 8 << 20
	leadUp        = 30 * time.Second
	// segmentLength is the unpacked size at which a segment ends, and bounds the work of a seek.
	segmentLength = 24 << 20
	// segmentPictures is how many whole pictures a segment may hold in any case, or each frame of a large screen would start one.
	segmentPictures = 3
)

// segment is a stretch of one node's film that starts with a whole picture.
type segment struct {
	From millis `json:"from"`
	// Blob numbers the page's blobs; 0 means that the stretch was left out.
	Blob int `json:"blob"`
}

// segments are the pictures of a report.
type segments struct {
	blobs   [][]byte
	byNode  map[string][]segment
	cutters map[string]*cutter
	// stills has the blob of each picture of a failure, by its digest, since rounds often fail alike.
	stills     map[[sha256.Size]byte]int
	stillBytes int
}

func (s *segments) add(blob []byte) int {
	s.blobs = append(s.blobs, blob)
	return len(s.blobs) // the summary is blob 0
}

// span is a stretch of time that the report wants film of.
type span struct{ from, to time.Duration }

// spans are in order, and do not overlap.
type spans []span

func (s spans) has(at time.Duration) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].to >= at })
	return i < len(s) && s[i].from <= at
}

// cutter makes the segments of one node.
type cutter struct {
	*segments
	node          string
	tests, leadUp spans
	// starts are the beginnings of the spans that are still ahead; shown is the screen at the time at.
	starts []time.Duration
	mirror frame.Mirror
	shown  *frame.Frame
	at     time.Duration
	// film and failures are what is spent of each budget.
	film, failures int
	// packer is nil between segments; spent is the budget that its segment counts against.
	packer   *gzip.Writer
	packed   bytes.Buffer
	unpacked int
	spent    *int
	counted  int
}

func newSegments(log *trace.Log) *segments {
	s := &segments{byNode: map[string][]segment{}, cutters: map[string]*cutter{}, stills: map[[sha256.Size]byte]int{}}
	for _, node := range log.Nodes {
		s.cutters[node] = newCutter(s, log, node)
	}
	return s
}

// addFrame takes the trace's next frame.
func (s *segments) addFrame(entry trace.Entry) {
	// A run that is still going may have gained a node.
	if c := s.cutters[entry.Node]; c != nil {
		c.beginSpans(entry.At)
		c.at, c.shown = max(c.at, entry.At), c.mirror.Apply(entry.Frame)
		c.take(c.at, c.shown)
	}
}

// addStill returns the blob of a failure's picture, or 0 if there is no room.
func (s *segments) addStill(picture []byte) int {
	digest := sha256.Sum256(picture)
	if s.stills[digest] == 0 && s.stillBytes < stillBudget {
		s.stills[digest] = s.add(picture)
		s.stillBytes += len(picture)
	}
	return s.stills[digest]
}

func (s *segments) finish() {
	for _, node := range slices.Sorted(maps.Keys(s.cutters)) {
		s.cutters[node].beginSpans(math.MaxInt64)
		s.cutters[node].end()
	}
}

func newCutter(s *segments, log *trace.Log, node string) *cutter {
	// Each node has its share.
	c := &cutter{
		segments: s, node: node, shown: &frame.Frame{},
		film: filmBudget - filmBudget/len(log.Nodes), failures: failureBudget - failureBudget/len(log.Nodes),
	}
	// The cause of a failure often lies in the tests before it.
	from := time.Duration(math.MaxInt64)
	for _, test := range slices.Backward(log.Tests) {
		if !slices.Contains(test.Nodes, node) {
			continue
		}
		c.tests = append(c.tests, span{test.Start, test.End})
		if test.Verdict.Status() != 0 {
			from = test.End - leadUp
		}
		if test.End > from {
			c.leadUp = append(c.leadUp, span{max(test.Start, from), test.End})
		}
	}
	slices.Reverse(c.tests)
	slices.Reverse(c.leadUp)
	for _, s := range slices.Concat(c.tests, c.leadUp) {
		c.starts = append(c.starts, s.from)
	}
	slices.Sort(c.starts)
	return c
}

// beginSpans looks at the film where each span before a time begins, for the picture that was already showing.
func (c *cutter) beginSpans(before time.Duration) {
	for ; len(c.starts) > 0 && c.starts[0] < before; c.starts = c.starts[1:] {
		still := *c.shown
		c.at, still.Changed = max(c.at, c.starts[0]), nil
		c.take(c.at, &still)
	}
}

func (c *cutter) take(at time.Duration, f *frame.Frame) {
	var budget *int
	switch {
	case c.film < filmBudget && c.tests.has(at):
		budget = &c.film
	case c.failures < failureBudget && c.leadUp.has(at):
		budget = &c.failures
	}
	if budget != c.spent || c.unpacked > max(segmentLength, 4*segmentPictures*f.Size.X*f.Size.Y) {
		c.end()
		c.byNode[c.node], c.spent = append(c.byNode[c.node], segment{From: toMillis(at)}), budget
		if budget != nil {
			c.packer, _ = gzip.NewWriterLevel(&c.packed, 3) // a valid level
			f = &frame.Frame{Picture: f.Picture, Size: f.Size, Changed: []image.Rectangle{f.Bounds()}}
		}
	}
	if budget == nil {
		return
	}
	if f.Picture == nil {
		c.write(at, image.Point{}, image.NewRGBA(image.Rectangle{}))
		return
	}
	for _, area := range f.Changed {
		c.write(at, f.Size, frame.ToRGBA(f.Picture, area))
	}
}

// write adds one patch, in the layout that page/film.js reads.
func (c *cutter) write(at time.Duration, size image.Point, patch *image.RGBA) {
	head := binary.LittleEndian.AppendUint64(nil, math.Float64bits(float64(toMillis(at))))
	for _, number := range []int{size.X, size.Y, patch.Rect.Min.X, patch.Rect.Min.Y, patch.Rect.Dx(), patch.Rect.Dy()} {
		head = binary.LittleEndian.AppendUint16(head, uint16(number))
	}
	// Writing to memory does not fail.
	_, _ = c.packer.Write(head)
	_, _ = c.packer.Write(patch.Pix)
	c.unpacked += len(head) + len(patch.Pix)
	*c.spent, c.counted = *c.spent+c.packed.Len()-c.counted, c.packed.Len()
}

func (c *cutter) end() {
	if c.packer == nil {
		return
	}
	_ = c.packer.Close()
	all := c.byNode[c.node]
	all[len(all)-1].Blob = c.add(bytes.Clone(c.packed.Bytes()))
	*c.spent += c.packed.Len() - c.counted
	c.packed.Reset()
	c.packer, c.unpacked, c.counted = nil, 0, 0
}
