package trace

import (
	"image"
	"iter"
	"sort"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// Film steps through one node's recorded frames.
type Film struct {
	// starts are the times at which reading can begin, and read begins at one of them.
	starts []time.Duration
	read   func(start int) iter.Seq2[Entry, error]
	pull   func() (Entry, error, bool)
	stop   func()
	// ahead is the next frame, if there is one.
	ahead Entry
	err   error

	mirror  frame.Mirror
	current *frame.Frame
	shownAt time.Duration
}

// OpenFilm starts before a node's first frame. It reads the trace itself, which suits one node played once.
func OpenFilm(path, node string) *Film {
	return newFilm(nil, func(int) iter.Seq2[Entry, error] {
		return readIf(path, func(head Entry) bool { return head.Kind == KindFrame && head.Node == node })
	})
}

func newFilm(starts []time.Duration, read func(start int) iter.Seq2[Entry, error]) *Film {
	f := &Film{starts: starts, read: read, stop: func() {}}
	f.seek(0)
	return f
}

func (f *Film) seek(start int) {
	f.stop()
	f.pull, f.stop = iter.Pull2(f.read(start))
	f.current, f.shownAt = f.mirror.Apply(&frame.Frame{}), 0
	f.readAhead()
}

func (f *Film) readAhead() {
	if f.err == nil {
		f.ahead, f.err, _ = f.pull()
	}
}

// Next returns the time of the next frame, if there is one.
func (f *Film) Next() (time.Duration, bool) { return f.ahead.At, f.ahead.Frame != nil }

// At returns the screen at a time, valid until the next call. Its Changed covers
// what differs from the screen returned before.
func (f *Film) At(at time.Duration) *frame.Frame {
	start := max(sort.Search(len(f.starts), func(i int) bool { return f.starts[i] > at })-1, 0)
	if at < f.shownAt || start > 0 && f.ahead.Frame != nil && f.starts[start] > f.ahead.At {
		f.seek(start)
	}
	var changed []image.Rectangle
	for f.ahead.Frame != nil && f.ahead.At <= at {
		f.current, f.shownAt = f.mirror.Apply(f.ahead.Frame), f.ahead.At
		if changed == nil {
			changed = append(changed, f.current.Changed...)
		} else {
			changed = append(changed[:0], f.current.Bounds())
		}
		f.readAhead()
	}
	f.current.Changed = changed
	return f.current
}

// Err returns the error that ended the film early, if any did.
func (f *Film) Err() error { return f.err }

// Close closes the file.
func (f *Film) Close() { f.stop() }
