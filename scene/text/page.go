package text

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agnivade/levenshtein"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/cells"
)

// Page is the text of one picture, read when it is asked for. It is safe for concurrent use.
type Page struct {
	reader  *Reader
	picture *image.YCbCr
	// luma and byHue are set when the page is laid out.
	luma  *image.Gray
	byHue blocks

	// latest is the page's own layout once that is made, and until then the one that it will start from.
	latest atomic.Pointer[layout]
	laid   sync.Once
	// reading lets one caller at a time read a line, so that none is read twice.
	reading sync.Mutex
	grid    func() *cells.Grid
}

// Page returns the page of a picture that does not change. before is that of an earlier
// picture, or nil. What has stayed or only scrolled since then is not read again.
func (r *Reader) Page(picture *image.YCbCr, before *Page) *Page {
	p := &Page{reader: r, picture: picture}
	p.grid = sync.OnceValue(func() *cells.Grid { return cells.PCFont().Recognise(picture, picture.Rect) })
	if before != nil {
		p.latest.Store(before.latest.Load())
	}
	return p
}

func (p *Page) segments() []*segment {
	p.laid.Do(func() {
		p.luma, p.byHue = brightness(p.picture)
		p.latest.Store(newLayout(p.luma, p.latest.Load()))
	})
	return p.latest.Load().segments
}

func (p *Page) read(s *segment) *readings {
	if known := s.read.Load(); known != nil {
		return known
	}
	p.reading.Lock()
	defer p.reading.Unlock()
	if s.read.Load() == nil {
		first := readCells(p.grid(), p.luma, s)
		if first == nil {
			first = p.reader.firstLook(p.luma, s.geometry)
		}
		// Pages of equal pictures share their segments.
		s.read.CompareAndSwap(nil, &readings{first: first, garbled: first.garbledCaptions()})
	}
	return s.read.Load()
}

// each reads the segments that touch an area, until the context ends.
func (p *Page) each(ctx context.Context, area image.Rectangle, visit func(*segment, *readings)) error {
	for _, s := range p.segments() {
		if !s.rect.Overlaps(area) {
			continue
		}
		if s.read.Load() == nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		visit(s, p.read(s))
	}
	return nil
}

// Lines returns the words whose middle is in an area, in reading order.
func (p *Page) Lines(ctx context.Context, area image.Rectangle) (lines []Line, err error) {
	err = p.each(ctx, area, func(s *segment, _ *readings) {
		for _, line := range s.lines(p.likeliest(s)) {
			rect := line.Rect()
			// What has no sure word and few letters is most likely an icon, unless it repeats a sign, as ### does.
			wordy := slices.ContainsFunc(line, func(w Word) bool {
				return w.Sure || strings.ContainsAny(w.Text, "0123456789") || significant(w.Text) > 2 || isRepeated(w.Text)
			})
			line = slices.DeleteFunc(line, func(w Word) bool { return !geom.Centre(w.Rect).In(area) })
			if wordy && len(line) > 0 && !p.outdone(s, rect) {
				lines = append(lines, line)
			}
		}
	})
	return slices.Concat(rows(withoutRepeats(lines))...), err
}

func isRepeated(word string) bool {
	return strings.ContainsFunc(word, func(char rune) bool { return strings.Count(word, string(char)) > 1 })
}

// withoutRepeats drops the lines that a longer one has too, as happens where two segments overlap.
func withoutRepeats(lines []Line) (kept []Line) {
	slices.SortStableFunc(lines, func(a, b Line) int { return b.Rect().Dx() - a.Rect().Dx() })
	for _, line := range lines {
		rect := line.Rect()
		repeats := func(longer Line) bool {
			return slices.ContainsFunc(longer, func(w Word) bool { return geom.SamePlace(w.Rect, line[0].Rect) }) && geom.Centre(rect).In(longer.Rect())
		}
		if !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, line)
		}
	}
	return kept
}

// Nearest returns the line in an area that is most like a phrase, if any is at all.
func (p *Page) Nearest(ctx context.Context, phrase Phrase, area image.Rectangle) (nearest Line, ok bool) {
	// A line is like a phrase if some of its words differ from it in at most this share of their characters.
	least := 0.55
	lines, _ := p.Lines(ctx, area) // it only adds to a message
	wanted := strings.ToLower(plain(phrase.Words))
	length, words := len([]rune(wanted)), strings.Count(wanted, " ")+1
	for _, line := range lines {
		for from := range line {
			for to := from + 1; to <= min(from+words+1, len(line)); to++ {
				text := strings.ToLower(line[from:to].String())
				unlike := float64(levenshtein.ComputeDistance(text, wanted)) / float64(max(len([]rune(text)), length))
				if unlike < least {
					nearest, least = line, unlike
				}
			}
		}
	}
	return nearest, nearest != nil
}
