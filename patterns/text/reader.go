package text

import (
	"context"
	"hash/maphash"
	"image"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/shapes"
)

const (
	// groundMargin is how far around an area its ground is looked for.
	groundMargin = 32
	// maxRemembered bounds the memory of lines, each of which takes about a kilobyte.
	maxRemembered = 20000
	// An engine takes about 40 MB, and is worth starting only for many lines.
	maxEngines, linesPerEngine = 4, 40
)

// Reader reads screens. It remembers each line by its pixels, so it reads again
// only what changed, and not what merely moved. The zero value is ready, and it
// is safe for concurrent use.
type Reader struct {
	mu    sync.Mutex
	known map[uint64]*memo
	// placed has the latest line at each place, to recognise it through noise.
	placed map[image.Point]*memo
	// recognised counts the pictures given to Tesseract.
	recognised int
}

// memo is what is known of one line's picture. The Reader's mutex guards readings.
type memo struct {
	piece    *piece
	readings [][]guess
}

// Read returns the words whose middle is in an area. Text in the PC's
// text-mode font is read exactly, and the rest by Tesseract.
func (r *Reader) Read(ctx context.Context, picture *image.YCbCr, area image.Rectangle) ([]Line, error) {
	return r.ReadIf(ctx, picture, area, func(string) bool { return true })
}

// ReadIf is Read for only the lines whose first, rough reading is wanted.
func (r *Reader) ReadIf(ctx context.Context, picture *image.YCbCr, area image.Rectangle, wanted func(rough string) bool) ([]Line, error) {
	lines, err := r.read(ctx, picture, area, func(first []guess) bool {
		rough := make([]string, len(first))
		for i, g := range first {
			rough[i] = g.text
		}
		return wanted(strings.Join(rough, " "))
	})
	for i := range lines {
		lines[i] = slices.DeleteFunc(lines[i], func(w Word) bool { return !middle(w.Rect).In(area) })
	}
	// A line with no sure word is most likely an icon.
	return slices.DeleteFunc(lines, func(l Line) bool {
		return !slices.ContainsFunc(l, func(w Word) bool { return w.Sure || significant(w.Text) > 2 })
	}), err
}

// Phrase returns a search for whole words, in the same case, within one line.
// The Score of a match is 1 when the phrase is all of its line.
func (r *Reader) Phrase(phrase string) patterns.Finder { return finder{r, plain(phrase)} }

type finder struct {
	reader *Reader
	phrase string
}

func (f finder) Find(ctx context.Context, picture *image.YCbCr) ([]patterns.Match, error) {
	return f.FindIn(ctx, picture, picture.Rect)
}

// FindIn reads only the lines that touch an area.
func (f finder) FindIn(ctx context.Context, picture *image.YCbCr, area image.Rectangle) ([]patterns.Match, error) {
	lines, err := f.reader.read(ctx, picture, area, func(first []guess) bool { return resembles(first, f.phrase) })
	return search(lines, f.phrase), err
}

// read returns the lines that touch an area and whose first reading is wanted.
func (r *Reader) read(ctx context.Context, picture *image.YCbCr, area image.Rectangle, wanted func([]guess) bool) ([]Line, error) {
	around := area.Inset(-groundMargin).Intersect(picture.Rect)
	lines := PCFont().certainLines(picture, around)
	pieces := slices.DeleteFunc(findPieces(shapes.Analyse(picture, around)), func(p *piece) bool {
		return !p.rect.Overlaps(area) || slices.ContainsFunc(lines, func(l Line) bool { return l.Rect().Overlaps(p.rect) })
	})
	memos := r.recall(pieces)
	if err := r.study(ctx, memos, 1); err != nil {
		return nil, err
	}
	var chosen []*memo
	var places []image.Rectangle
	for i, m := range memos {
		if wanted(r.readings(m)[0]) {
			chosen, places = append(chosen, m), append(places, pieces[i].rect)
		}
	}
	if err := r.study(ctx, chosen, len(renderings)); err != nil {
		return nil, err
	}
	for i, m := range chosen {
		if line := agree(r.readings(m), places[i]); line != nil {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func (r *Reader) readings(m *memo) [][]guess {
	r.mu.Lock()
	defer r.mu.Unlock()
	return m.readings
}

var hashSeed = maphash.MakeSeed()

// recall returns the memo of each piece, new or remembered.
func (r *Reader) recall(pieces []*piece) []*memo {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil || len(r.known)+len(r.placed) > maxRemembered {
		r.known, r.placed = map[uint64]*memo{}, map[image.Point]*memo{}
	}
	memos := make([]*memo, len(pieces))
	for i, p := range pieces {
		key := maphash.Bytes(hashSeed, p.ink.Pix) ^ maphash.Comparable(hashSeed, p.ink.Rect.Size())
		m, before := r.known[key], r.placed[p.rect.Min]
		switch {
		case m != nil:
		case before != nil && differsByNoise(before.piece.ink, p.ink):
			m = before
		default:
			m, p.marks = &memo{piece: p}, nil
			r.known[key] = m
		}
		memos[i], r.placed[p.rect.Min] = m, m
	}
	return memos
}

// differsByNoise is true if no pixel has changed by enough to make another letter.
func differsByNoise(a, b *image.Gray) bool {
	const noise = 48
	return a.Rect.Size() == b.Rect.Size() && slices.EqualFunc(a.Pix, b.Pix, func(x, y uint8) bool { return max(x, y)-min(x, y) <= noise })
}

// study brings each memo up to a number of readings.
func (r *Reader) study(ctx context.Context, memos []*memo, count int) error {
	for depth := range count {
		var unread []*memo
		for _, m := range memos {
			if len(r.readings(m)) == depth && !slices.Contains(unread, m) {
				unread = append(unread, m)
			}
		}
		engines := min(len(unread)/linesPerEngine+1, runtime.GOMAXPROCS(0), maxEngines)
		var group errgroup.Group
		for share := range slices.Chunk(unread, len(unread)/engines+1) {
			group.Go(func() error { return r.recognise(ctx, share, depth) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// recognise keeps each reading as it comes, so that a cancelled search is not wasted.
func (r *Reader) recognise(ctx context.Context, memos []*memo, depth int) error {
	return withEngine(renderings[depth].mode, func(e *engine) error {
		for _, m := range memos {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			guesses, err := e.read(renderings[depth].draw(m.piece))
			if err != nil {
				return err
			}
			r.mu.Lock()
			r.recognised++
			if len(m.readings) == depth {
				m.readings = append(m.readings, renderings[depth].place(guesses, m.piece))
			}
			r.mu.Unlock()
		}
		return nil
	})
}
