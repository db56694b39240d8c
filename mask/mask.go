// Package mask keeps the echo of a secret out of the pictures that are stored or shown.
//
// It blanks the tiles that change while a secret is typed, and those in which
// a line of its echo shows again. A tile stays blank until what was drawn there is gone.
package mask

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
)

// margin is how far a grabber's blur spreads a change.
const margin = 2

// Mask follows one stream of frames. It is safe for concurrent use.
type Mask struct {
	memory *Memory

	mu sync.Mutex
	// hidden maps a tile to what it held when the typing ended; nil until that is known.
	hidden map[image.Rectangle]*edges
	// size is the video mode that the tiles belong to.
	size   image.Point
	echoes echoes
	// noPixels says that the latest frame came without its pixels.
	noPixels bool

	// begun is set from Begin to End.
	begun bool
	// legible is only kept for viewers.
	legible []string
	// typing hides all that changes, as detector tells it from noise.
	typing   bool
	detector motion.Detector
	// before is the picture from before the run that is being typed.
	before *frame.Frame
	// learned is the picture from which hidden was last filled in.
	learned time.Time

	mirror frame.Mirror
	// blanked are the tiles that are blank in mirror.
	blanked []image.Rectangle
}

// New starts with the echoes that memory holds, and keeps it up to date. memory may be nil.
func New(memory *Memory) *Mask {
	m := &Mask{memory: memory, hidden: map[image.Rectangle]*edges{}}
	m.recall()
	return m
}

// Begin hides all that changes from now on. before is the present picture, or nil.
func (m *Mask) Begin(before *frame.Frame) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.typing, m.before, m.detector = true, before, motion.Detector{}
	if before != nil {
		m.detector.Update(before)
	}
	m.begun = true
	m.remember()
}

// SetLegible tells viewers what to look for by reading. The next Mask does not inherit it.
func (m *Mask) SetLegible(pieces []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.legible = pieces
}

// EndRun takes the picture after a run of text, or of keys such as Enter. It learns how text looks before
// those keys can move it. What they change is then hidden only if some of the text cannot be followed.
func (m *Mask) EndRun(after *frame.Frame, ofText bool) {
	m.mu.Lock()
	before, known := m.before, m.echoes.lines
	m.mu.Unlock()
	var lines []echoLine
	followed := false
	if ofText {
		lines, followed = echoLines(before, after, known) // too slow to hold up the frames for
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.echoes.add(lines)
	m.typing, m.before = !followed, after
	if followed {
		m.learn(after)
	}
	m.remember()
}

// End follows the last EndRun.
func (m *Mask) End() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.typing, m.begun = false, false
	m.learn(m.before)
	m.before, m.detector = nil, motion.Detector{}
	m.remember()
}

// learn notes what the newly hidden tiles hold, to know later when it has gone.
func (m *Mask) learn(f *frame.Frame) {
	if f == nil || f.Picture == nil {
		return
	}
	m.learned = f.Captured
	for tile, drawn := range m.hidden {
		if drawn == nil {
			m.hidden[tile] = drawnIn(f.Picture, tile)
		}
	}
}

// Areas lists the tiles that are blank in the latest frame, in reading order.
func (m *Mask) Areas() []image.Rectangle {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Keys(m.hidden), func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
}

// Covers reports whether any of area may show a secret in the latest frame.
func (m *Mask) Covers(area image.Rectangle) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for tile := range m.hidden {
		if tile.Overlaps(area) {
			return true
		}
	}
	return m.noPixels && len(m.echoes.lines) > 0 // they may have moved anywhere
}

// Cover takes the stream's next frame, which must come from a frame.Mirror, and
// returns it as others may see it, valid until the next call.
func (m *Mask) Cover(f *frame.Frame) *frame.Frame {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.follow(f)
	m.remember()
	if f.Picture == nil || len(m.hidden)+len(m.blanked) == 0 {
		m.mirror, m.blanked = frame.Mirror{}, nil
		return f
	}
	through := *f
	through.Changed = slices.Concat(f.Changed, m.blanked)
	m.blanked = slices.AppendSeq(m.blanked[:0], maps.Keys(m.hidden))
	through.Changed = append(through.Changed, m.blanked...)
	covered := m.mirror.Apply(&through)
	Blank(covered.Picture, m.blanked)
	return covered
}

// Picture blanks the secrets in a picture that fetch copies, while frames go on arriving.
func (m *Mask) Picture(fetch func() (*frame.Frame, error)) (*frame.Frame, error) {
	hidden := m.Areas()
	f, err := fetch()
	if f == nil {
		return nil, err
	}
	m.mu.Lock()
	if m.noPixels && f.Size == m.size && f.Captured.After(m.learned) {
		hidden = nil
		m.liftGone(f.Picture) // the stream cannot tell
	}
	hidden, lines := slices.AppendSeq(hidden, maps.Keys(m.hidden)), m.echoes.lines
	m.mu.Unlock()
	Blank(f.Picture, append(hidden, echoesIn(f, lines)...))
	return f, nil
}

// Blank paints areas grey.
func Blank(picture *image.YCbCr, areas []image.Rectangle) {
	grey := color.YCbCr{Y: 96, Cb: 128, Cr: 128}
	for _, area := range areas {
		area = area.Intersect(picture.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				chroma := picture.COffset(x, y)
				picture.Y[picture.YOffset(x, y)], picture.Cb[chroma], picture.Cr[chroma] = grey.Y, grey.Cb, grey.Cr
			}
		}
	}
}
