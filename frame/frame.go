// Package frame defines a picture with its time, changed areas and signal
// state, and the interface of everything that produces one.
package frame

import (
	"context"
	"image"
	"time"
)

// Frame is what a machine's video output showed at one moment.
type Frame struct {
	// Picture is full-range BT.601 with its origin at 0,0. It is nil without a
	// signal, and on a link that carries match events in place of pixels.
	Picture *image.YCbCr
	// Size is the video mode; zero without a signal.
	Size   image.Point
	Signal bool
	// Suspect marks a picture that a grabber may have made up for want of a
	// signal. What is found on it is there, but what is missing proves nothing.
	Suspect bool
	// Captured is on this process's clock, to within Doubt either way.
	Captured time.Time
	Doubt    time.Duration
	// Changed covers all that differs from the previous frame. A source that
	// cannot tell lists the whole picture; none means the same picture again.
	Changed []image.Rectangle
	// Skipped counts the frames dropped unseen since the previous one.
	Skipped int
	// Decisive marks, for the kernel's observers, a frame in which a pattern came or went.
	Decisive bool
}

// Source pushes the frames of one machine.
type Source interface {
	// Stream calls deliver for each frame, one at a time, until ctx ends or the
	// source is lost for good. The frame and its pixels are valid only during
	// the call. Loss of signal is a frame, not an error.
	Stream(ctx context.Context, deliver func(*Frame)) error
	// Refresh asks for a frame captured no earlier than now, even if nothing
	// has changed. It does not block, and is safe from any goroutine. A source
	// that delivers at a steady rate need do nothing.
	Refresh()
}

// Of wraps a picture as a frame in which everything is new.
func Of(picture *image.YCbCr, captured time.Time) *Frame {
	return &Frame{
		Picture:  picture,
		Size:     picture.Rect.Size(),
		Signal:   true,
		Captured: captured,
		Changed:  []image.Rectangle{picture.Rect},
	}
}

// Bounds is the whole screen.
func (f *Frame) Bounds() image.Rectangle { return image.Rectangle{Max: f.Size} }

// Clone returns a copy that outlives the call that delivered f.
func (f *Frame) Clone() *Frame {
	var mirror Mirror
	return mirror.Apply(f)
}
