// Package censor blanks the lines of a picture that read like a secret, in any font or colour.
// Package mask is quicker and needs no reading, but knows an echo only as it first looked.
package censor

import (
	"context"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/scene"
)

// Censor knows the secrets that were typed on one machine. The zero value is ready, and it is safe for concurrent use.
type Censor struct {
	mu sync.Mutex
	// pieces is replaced, and never changed.
	pieces []piece
	// echoed is set once a secret has been seen in plain letters. From then on every frame is read.
	echoed bool
	relay  frame.Relay
	taken  atomic.Bool
}

// Learn takes a secret that has been typed, and the picture with the area that this changed, or nil.
// It reports whether this is the first secret to have shown, after which Follow must be called.
func (c *Censor) Learn(ctx context.Context, secret string, after *frame.Frame, changed image.Rectangle) (first bool) {
	pieces := piecesOf(secret)
	echoed := after != nil && len(pieces) > 0 && !changed.Empty() && len(linesWith(ctx, pieces, scene.New(after.Picture, nil), changed)) > 0
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pieces = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.pieces, pieces))))
	first, c.echoed = echoed && !c.echoed, echoed || c.echoed
	return first
}

func (c *Censor) known() (pieces []piece, echoed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pieces, c.echoed
}

// Legible gives what frames are read for, which is nothing until a secret has shown.
func (c *Censor) Legible() []string {
	if pieces, echoed := c.known(); echoed {
		return pieces
	}
	return nil
}

// Shows reports whether a line of text has a secret in it, or nearly.
func (c *Censor) Shows(line string) bool {
	pieces, _ := c.known()
	return shows(pieces, line)
}

// Blank hides every secret in a picture, also one that had no echo, as a password's field may be told to show it.
func (c *Censor) Blank(ctx context.Context, picture *image.YCbCr) {
	if pieces, _ := c.known(); len(pieces) > 0 {
		mask.Blank(picture, linesWith(ctx, pieces, scene.New(picture, nil), picture.Rect))
	}
}

// Take keeps a stream's next frame for Follow, and reports whether it did. It does not while no secret has shown.
func (c *Censor) Take(f *frame.Frame) bool {
	_, echoed := c.known()
	if echoed {
		c.relay.Publish(f)
		c.taken.Store(true)
	}
	return echoed
}

// Follow shows the frames that were taken, each once it has been read, and skips those that come meanwhile.
// ctx must end after the stream does. Follow then shows the last frame, and returns.
func (c *Censor) Follow(ctx context.Context, show func(*frame.Frame)) {
	read := c.reading(ctx, show)
	_ = c.relay.Follow(ctx, read) // a relay fails only as its context does
	if c.taken.Load() {
		once, stop := context.WithCancel(context.WithoutCancel(ctx))
		defer stop()
		_ = c.relay.Follow(once, func(f *frame.Frame) { read(f); stop() })
	}
}

// reading returns a function that shows a stream's next frame once it has been read. Until ctx ends, it then rests.
func (c *Censor) reading(ctx context.Context, show func(*frame.Frame)) func(*frame.Frame) {
	var last *scene.Scene
	var shown frame.Mirror
	return func(f *frame.Frame) {
		started := time.Now()
		if f.Picture != nil {
			pieces, _ := c.known()
			last, f = scene.OfCopy(f.Picture, last), f.Clone()
			mask.Blank(f.Picture, linesWith(context.WithoutCancel(ctx), pieces, last, f.Bounds()))
			f.Changed = []image.Rectangle{f.Bounds()}
		}
		reading := time.Since(started)
		show(shown.Apply(f))
		_ = pause.For(ctx, min((scene.RestShare-1)*reading, scene.LongestRest))
	}
}

// linesWith gives the places of the lines in an area that show a secret. If ctx ends before they are read, it gives the whole area.
func linesWith(ctx context.Context, pieces []piece, on *scene.Scene, area image.Rectangle) (places []image.Rectangle) {
	lines, err := on.Text.Lines(ctx, area)
	if err != nil {
		return []image.Rectangle{area}
	}
	for _, line := range lines {
		if rect := line.Rect(); shows(pieces, line.String()) {
			places = append(places, rect.Inset(-rect.Dy()/2))
		}
	}
	return places
}
