package trace

import (
	"image"
	"iter"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// Film steps through one node's recorded frames.
type Film struct {
	path, node string
	pull       func() (Entry, error, bool)
	stop       func()
	// ahead is the next frame, if there is one.
	ahead Entry
	err   error

	mirror  frame.Mirror
	current *frame.Frame
	shownAt time.Duration
}

// OpenFilm starts before a node's first frame.
func OpenFilm(path, node string) *Film {
	f := &Film{path: path, node: node, stop: func() {}}
	f.rewind()
	return f
}

func (f *Film) rewind() {
	f.stop()
	f.pull, f.stop = iter.Pull2(readIf(f.path, func(head Entry) bool { return head.Kind == KindFrame && head.Node == f.node }))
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
// what differs from the screen returned before. Going back reads the file again.
func (f *Film) At(at time.Duration) *frame.Frame {
	if at < f.shownAt {
		f.rewind()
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
