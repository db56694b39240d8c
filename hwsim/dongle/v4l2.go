package dongle

import (
	"context"
	"image"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
)

// device is one open /dev/video node. It has no goroutine: it takes the shots
// that have come whenever it is called.
type device struct {
	*Dongle
	shots <-chan shot
	stop  func()
	// goneAt is when it is unplugged, unless it is zero. It never comes back.
	goneAt time.Time

	format  videodev.Format
	encoder *encoder
	buffers [][]byte
	// holds is the frame that each buffer has already, so that a still screen is not copied.
	holds  []*byte
	queued []uint32
	filled []videodev.Buffer

	streaming bool
	// mode is what a bridge senses, and timings what it was told to expect.
	mode, timings       image.Point
	subscribed, changed bool
}

// Open is a videodev.Opener.
func (d *Dongle) Open() (videodev.Device, error) {
	if d.unplug.Active() {
		return nil, syscall.ENOENT
	}
	v := &device{Dongle: d}
	v.goneAt, _, _ = d.unplug.Next()
	v.shots, v.stop = d.watch()
	d.mu.Lock()
	v.mode = modeOf(d.sent)
	d.mu.Unlock()
	v.setFormat(&videodev.Format{Type: videodev.Capture})
	return v, nil
}

func modeOf(picture *image.YCbCr) image.Point {
	if picture == nil {
		return image.Point{}
	}
	return picture.Rect.Size()
}

func (v *device) Close() error {
	v.stop()
	return nil
}

func (v *device) gone() bool { return !v.goneAt.IsZero() && !time.Now().Before(v.goneAt) }

func (v *device) Monotonic() time.Duration { return v.sinceBoot(time.Now()) }

func (v *device) sinceBoot(moment time.Time) time.Duration {
	return time.Minute + moment.Sub(v.started)
}

func (v *device) Mmap(offset int64, length int) ([]byte, error) {
	index := offset / pageSize
	if offset < 0 || index >= int64(len(v.buffers)) || length > len(v.buffers[index]) {
		return nil, syscall.EINVAL
	}
	return v.buffers[index][:length], nil
}

func (v *device) Munmap([]byte) error { return nil }

func (v *device) Poll(ctx context.Context, timeout time.Duration) (videodev.Ready, error) {
	expired := time.NewTimer(timeout)
	defer expired.Stop()
	for {
		v.catchUp()
		var ready videodev.Ready
		if v.gone() {
			return videodev.Failed, nil
		}
		if len(v.filled) > 0 {
			ready |= videodev.FrameReady
		}
		if v.changed {
			ready |= videodev.EventReady
		}
		if ready != 0 {
			return ready, nil
		}
		select {
		case next := <-v.shots:
			v.capture(next)
		case <-expired.C:
			return 0, nil
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

func (v *device) catchUp() {
	for range len(v.shots) {
		v.capture(<-v.shots)
	}
}

func (v *device) capture(next shot) {
	if mode := modeOf(next.picture); v.options.Bridge && mode != v.mode {
		v.mode, v.changed = mode, v.subscribed
	}
	if !v.streaming || len(v.queued) == 0 || v.options.Bridge && (next.picture == nil || v.mode != v.timings) {
		return
	}
	buffer := v.describe(v.queued[0])
	v.queued = v.queued[1:]
	data := v.encoder.encode(next.picture)
	if first := unsafe.SliceData(data); v.holds[buffer.Index] != first {
		v.holds[buffer.Index] = first
		copy(v.buffers[buffer.Index], data)
	}
	buffer.BytesUsed = min(uint32(len(data)), buffer.Length)
	// uvcvideo marks a frame of the wrong length, which it can tell only if it is not compressed.
	if v.format.PixelFormat != videodev.MJPEG && len(data) != int(v.format.SizeImage) {
		buffer.Flags |= videodev.BufferError
	}
	stamp := v.sinceBoot(next.stamp)
	buffer.Sequence, buffer.Seconds, buffer.Microseconds = next.sequence, int(stamp/time.Second), int(stamp%time.Second/time.Microsecond)
	v.filled = append(v.filled, buffer)
}

const pageSize = 4096

func (v *device) describe(index uint32) videodev.Buffer {
	return videodev.Buffer{
		Index: index, Type: videodev.Capture, Memory: videodev.MemoryMapped, Field: videodev.FieldNone,
		Flags: videodev.BufferMonotonic, Offset: uintptr(index) * pageSize, Length: v.format.SizeImage,
	}
}

func (v *device) Ioctl(request videodev.Request, arg any) error {
	if v.gone() {
		return syscall.ENODEV
	}
	v.catchUp()
	handlers := []func(videodev.Request, any) error{v.formatRequest, v.bufferRequest}
	if v.options.Bridge {
		handlers = append(handlers, v.bridgeRequest)
	}
	for _, handle := range handlers {
		if err := handle(request, arg); err != errUnknown { //nolint:errorlint // never wrapped
			return err
		}
	}
	return errUnknown
}

const errUnknown = syscall.ENOTTY

func (v *device) bufferRequest(request videodev.Request, arg any) error {
	switch request {
	case videodev.RequestBuffers:
		if v.streaming {
			return syscall.EBUSY
		}
		wanted := arg.(*videodev.BufferRequest)
		wanted.Count = min(wanted.Count, 32)
		v.buffers, v.holds, v.queued, v.filled = make([][]byte, wanted.Count), make([]*byte, wanted.Count), nil, nil
		for i := range v.buffers {
			v.buffers[i] = make([]byte, v.format.SizeImage)
		}
	case videodev.QueryBuffer, videodev.QueueBuffer:
		buffer := arg.(*videodev.Buffer)
		if int(buffer.Index) >= len(v.buffers) || request == videodev.QueueBuffer && slices.Contains(v.queued, buffer.Index) {
			return syscall.EINVAL
		}
		if *buffer = v.describe(buffer.Index); request == videodev.QueueBuffer {
			v.queued = append(v.queued, buffer.Index)
		}
	case videodev.DequeueBuffer:
		if len(v.filled) == 0 {
			return syscall.EAGAIN
		}
		*arg.(*videodev.Buffer), v.filled = v.filled[0], v.filled[1:]
	case videodev.StreamOn:
		if most := v.options.MostPixels; len(v.buffers) == 0 || most > 0 && v.timings.X*v.timings.Y > most {
			return syscall.EINVAL
		}
		v.streaming = true
	case videodev.StreamOff:
		v.streaming, v.queued, v.filled = false, nil, nil
	default:
		return errUnknown
	}
	return nil
}

func (v *device) bridgeRequest(request videodev.Request, arg any) error {
	switch request {
	case videodev.QueryTimings:
		if v.mode == (image.Point{}) {
			return syscall.ENOLINK
		}
		*arg.(*videodev.Timings) = videodev.Timings{Width: uint32(v.mode.X), Height: uint32(v.mode.Y)}
	case videodev.SetTimings:
		if len(v.buffers) > 0 {
			return syscall.EBUSY
		}
		timings := arg.(*videodev.Timings)
		v.timings = image.Pt(int(timings.Width), int(timings.Height))
		v.setFormat(&videodev.Format{Type: videodev.Capture})
	case videodev.SubscribeEvent:
		v.subscribed = v.subscribed || arg.(*videodev.Subscription).Type == videodev.EventSourceChange
	case videodev.DequeueEvent:
		if !v.changed {
			return syscall.ENOENT
		}
		*arg.(*videodev.Event), v.changed = videodev.Event{Type: videodev.EventSourceChange}, false
	default:
		return errUnknown
	}
	return nil
}
