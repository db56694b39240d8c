package text

import (
	"context"
	"hash/maphash"
	"image"
	"sync"
)

// What a Reader remembers is forgotten all at once when it passes these numbers.
const mostRememberedSlots, mostQueries = 1 << 17, 1 << 12

// Reader reads screens. The zero value is ready, and it is safe for concurrent use.
type Reader struct {
	mu sync.Mutex
	// known has the slots of lines by their pixels, so that a dialog that shows again is not read again.
	known   map[uint64][]slot
	held    int
	queries map[Phrase]*query
}

// Read returns the words whose middle is in an area of a picture that is looked at only once.
func (r *Reader) Read(ctx context.Context, picture *image.YCbCr, area image.Rectangle) ([]Line, error) {
	return r.Page(picture, nil).Lines(ctx, area)
}

var hashSeed = maphash.MakeSeed()

// slots reads a strip that starts at a column, unless it is remembered.
func (r *Reader) slots(s *strip, from int) []slot {
	key := maphash.Bytes(hashSeed, s.Pix) ^ maphash.Comparable(hashSeed, [...]float64{s.scale, s.gain, s.offset, float64(from)})
	r.mu.Lock()
	slots, ok := r.known[key]
	r.mu.Unlock()
	if ok {
		return slots
	}
	slots = s.slots(from)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil || r.held > mostRememberedSlots {
		r.known, r.held = map[uint64][]slot{}, 0
	}
	r.known[key], r.held = slots, r.held+len(slots)+1
	return slots
}

func (r *Reader) query(phrase Phrase) (*query, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q := r.queries[phrase]; q != nil {
		return q, nil
	}
	q, err := newQuery(phrase)
	if err != nil {
		return nil, err
	}
	if r.queries == nil || len(r.queries) > mostQueries {
		r.queries = map[Phrase]*query{}
	}
	r.queries[phrase] = q
	return q, nil
}
