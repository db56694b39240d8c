package vnc

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// viewer is one connection of a Server. Three goroutines share it under mu: one
// reads the viewer, one follows the video, and one writes updates.
type viewer struct {
	server *Server
	conn   net.Conn
	cancel context.CancelCauseFunc
	wake   chan struct{}

	mu sync.Mutex
	// picture is the latest, or black without a signal.
	picture  *image.YCbCr
	mirror   frame.Mirror
	captured time.Time
	dirty    []image.Rectangle
	// size is the screen's as the viewer knows it.
	size      image.Point
	format    pixelFormat
	encodings []int32
	// wanted is set by a request for an update. A forced one also sets asked, and
	// is answered only from a frame as new as that.
	wanted bool
	asked  time.Time
	blank  bool
	// announce has the pseudo-encodings that the next update confirms.
	announce []int32
}

// blankSize is the screen of a machine that has not yet had a signal.
var blankSize = image.Pt(640, 480)

const (
	writeLimit = time.Minute
	dirtyLimit = 512
)

func (s *Server) serveViewer(ctx context.Context, conn net.Conn, deviceFailed func(error)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	v := &viewer{server: s, conn: conn, cancel: cancel, wake: make(chan struct{}, 1), format: bgrx}
	context.AfterFunc(ctx, func() { conn.Close() })
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel(nil)

	in := newWire(conn)
	slow := time.AfterFunc(handshakeLimit, func() { cancel(nil) })
	defer slow.Stop()
	if err := s.admit(ctx, in, v.write); err != nil {
		return err
	}
	running.Go(func() { _ = s.frames.Follow(ctx, v.see) }) // it ends only with ctx
	select {
	case <-v.wake:
		slow.Stop()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	v.change(func() { v.size = v.picture.Rect.Max })
	v.write(message{}.point(v.size).pixelFormat(bgrx).text(cmp.Or(s.Name, "Lootrig")))
	running.Go(func() { v.writeUpdates(ctx) })

	hands := newHands(s, deviceFailed)
	defer hands.release(ctx)
	for in.err == nil {
		v.readMessage(ctx, in, hands)
	}
	return in.err
}

// write is safe from any goroutine, as a connection keeps each write whole.
func (v *viewer) write(m message) {
	_ = v.conn.SetWriteDeadline(time.Now().Add(writeLimit)) // a closed connection fails the write
	if _, err := v.conn.Write(m); err != nil {
		v.cancel(err)
	}
}

// change alters the viewer's state, and has the writer look at it.
func (v *viewer) change(do func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	do()
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

func (v *viewer) see(f *frame.Frame) {
	v.change(func() {
		if f.Picture == nil && !v.blank {
			size := blankSize
			if v.picture != nil {
				size = v.picture.Rect.Max
			}
			v.picture = frame.NewPicture(size)
			v.soil(v.picture.Rect)
		}
		v.captured, v.blank = f.Captured, f.Picture == nil
		if f = v.mirror.Apply(f); f.Picture != nil {
			v.picture = f.Picture
			v.soil(f.Changed...)
		}
	})
}

func (v *viewer) soil(areas ...image.Rectangle) {
	for _, area := range areas {
		if !slices.ContainsFunc(v.dirty, area.In) {
			v.dirty = append(slices.DeleteFunc(v.dirty, func(old image.Rectangle) bool { return old.In(area) }), area)
		}
	}
	if len(v.dirty) > dirtyLimit {
		v.dirty = append(v.dirty[:0], v.picture.Rect)
	}
}

func (v *viewer) readMessage(ctx context.Context, in *wire, hands *hands) {
	switch kind := in.u8(); kind {
	case msgSetPixelFormat:
		in.skip(3)
		if format := in.pixelFormat(); format.supported() {
			v.change(func() { v.format = format })
		} else {
			in.fail(fmt.Errorf("it wants %d-bit pixels or a colour map; set it to true colour", format.Bits))
		}
	case msgSetEncodings:
		v.readEncodings(in)
	case msgUpdateRequest:
		v.readRequest(in)
	case msgKey:
		if down, _, keysym := in.u8() != 0, in.u16(), in.u32(); in.err == nil {
			hands.key(ctx, down, keysym, 0)
		}
	case msgQEMU:
		if subtype := in.u8(); subtype != 0 {
			in.fail(fmt.Errorf("it sent a QEMU message of unknown type %d", subtype))
		}
		if down, keysym, scancode := in.u16() != 0, in.u32(), in.u32(); in.err == nil {
			hands.key(ctx, down, keysym, scancode)
		}
	case msgPointer:
		if mask, at := in.u8(), in.point(); in.err == nil {
			v.mu.Lock()
			size := v.picture.Rect.Max
			v.mu.Unlock()
			hands.point(ctx, mask, at, size)
		}
	case msgClientCutText:
		in.skip(3)
		in.skip(int64(in.u32()))
	case msgFence:
		if answer, _ := in.fence(); answer != nil {
			v.write(answer)
		}
	default:
		in.fail(fmt.Errorf("it sent a message of unknown type %d", kind))
	}
}

func (v *viewer) readEncodings(in *wire) {
	in.skip(1)
	encodings := make([]int32, in.u16())
	for i := range encodings {
		encodings[i] = int32(in.u32())
	}
	if slices.Contains(encodings, encodingFence) {
		v.write(message{}.fence(fenceRequest, nil))
	}
	v.change(func() {
		v.encodings = encodings
		v.announce = slices.DeleteFunc([]int32{encodingScancodes, encodingCursor}, func(e int32) bool { return !slices.Contains(encodings, e) })
	})
}

func (v *viewer) readRequest(in *wire) {
	forced, area := in.u8() == 0, in.rect()
	v.change(func() {
		if v.wanted = true; forced {
			v.soil(area)
		}
		if forced && v.asked.IsZero() {
			v.asked = time.Now()
		}
	})
	if forced {
		v.server.Video.Refresh()
	}
}

func (v *viewer) writeUpdates(ctx context.Context) {
	var encoder encoder
	for {
		select {
		case <-ctx.Done():
			return
		case <-v.wake:
		}
		v.mu.Lock()
		update := v.update(&encoder)
		v.mu.Unlock()
		if update != nil {
			v.write(update)
		}
	}
}

// update is the message that is due, if any.
func (v *viewer) update(e *encoder) message {
	if !v.wanted || v.captured.Before(v.asked) {
		return nil
	}
	e.start(v.format, v.encodings)
	for _, encoding := range v.announce {
		e.announce(encoding)
	}
	v.announce = nil
	if size := v.picture.Rect.Max; size != v.size && slices.Contains(v.encodings, encodingDesktopSize) {
		// The new size ends an update; its pixels come with the next.
		v.size, v.dirty = size, append(v.dirty[:0], v.picture.Rect)
		e.header(v.picture.Rect, encodingDesktopSize)
	} else {
		for _, area := range v.dirty {
			if area = area.Intersect(v.picture.Rect).Intersect(image.Rectangle{Max: v.size}); !area.Empty() {
				e.pixels(frame.ToRGBA(v.picture, area))
			}
		}
		v.dirty = v.dirty[:0]
	}
	update := e.finish()
	v.wanted, v.asked = update == nil, time.Time{}
	return update
}
