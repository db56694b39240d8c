package v4l2

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
)

const bufferCount = 4

// ring is the buffers of a running capture.
type ring struct {
	*card
	maps [][]byte
	// plane is where a multi-planar device reads and writes.
	plane  *videodev.Plane
	pinner runtime.Pinner
}

// filled is a buffer that the device has handed over.
type filled struct {
	index, sequence uint32
	// data is nil if the device has marked it as damaged.
	data     []byte
	captured time.Time
	// stamp is on whichever clock the device uses, or zero.
	stamp time.Duration
}

// repeats reports whether a buffer is the one before over again. Some devices leave either number at zero.
func (f filled) repeats(before filled) bool {
	return f.stamp != 0 && f.stamp == before.stamp || f.sequence != 0 && f.sequence == before.sequence
}

func (c *card) start(l layout) (*ring, error) {
	request := videodev.BufferRequest{Count: bufferCount, Type: c.bufferType, Memory: videodev.MemoryMapped}
	if err := c.Ioctl(videodev.RequestBuffers, &request); err != nil {
		return nil, fmt.Errorf("asking for buffers: %w", err)
	}
	r := &ring{card: c, plane: new(videodev.Plane)}
	r.pinner.Pin(r.plane)
	var err error
	for index := uint32(0); index < request.Count && err == nil; index++ {
		err = r.add(index)
	}
	if err == nil {
		err = c.streamOn(l)
	}
	if err != nil {
		r.stop()
		return nil, fmt.Errorf("starting the capture: %w", err)
	}
	return r, nil
}

func (c *card) streamOn(l layout) error {
	switch err := c.Ioctl(videodev.StreamOn, new(c.bufferType)); {
	case errors.Is(err, syscall.EINVAL) && c.bridge: // as bcm2835-unicam.c answers
		return tooFast{l.sensed}
	case errors.Is(err, syscall.ENOSPC) && l.compressed():
		// For MJPEG, uvcvideo reserves whatever the device asks for, which need not depend on the size.
		return fmt.Errorf("%w: the USB controller has no bandwidth left; give each dongle a controller of its own", err)
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%w: the USB controller has no bandwidth left; give each dongle a controller of its own, or a smaller size or fps", err)
	default:
		return err
	}
}

func (r *ring) add(index uint32) error {
	buffer, err := r.exchange(videodev.QueryBuffer, index)
	if err != nil {
		return err
	}
	// The offset is the 32-bit member of its union.
	mapped, err := r.Mmap(int64(uint32(buffer.Offset)), int(buffer.Length))
	if err != nil {
		return err
	}
	r.maps = append(r.maps, mapped)
	return r.giveBack(index)
}

// exchange makes a request about a buffer, and folds its plane into the answer.
func (r *ring) exchange(request videodev.Request, index uint32) (*videodev.Buffer, error) {
	buffer := &videodev.Buffer{Index: index, Type: r.bufferType, Memory: videodev.MemoryMapped}
	if r.bufferType != videodev.CapturePlanes {
		return buffer, r.Ioctl(request, buffer)
	}
	*r.plane = videodev.Plane{}
	buffer.Offset, buffer.Length = uintptr(unsafe.Pointer(r.plane)), 1
	err := r.Ioctl(request, buffer)
	buffer.Offset, buffer.Length, buffer.BytesUsed = r.plane.Offset, r.plane.Length, r.plane.BytesUsed
	return buffer, err
}

func (r *ring) giveBack(index uint32) error {
	_, err := r.exchange(videodev.QueueBuffer, index)
	return err
}

// take returns the buffers that are ready, the oldest first.
func (r *ring) take() (ready []filled, err error) {
	for range r.maps {
		buffer, err := r.exchange(videodev.DequeueBuffer, 0)
		if errors.Is(err, syscall.EAGAIN) {
			break
		}
		if err != nil {
			return nil, err
		}
		if int(buffer.Index) >= len(r.maps) {
			return nil, fmt.Errorf("the device returned buffer %d of %d", buffer.Index, len(r.maps))
		}
		next, mapped := filled{index: buffer.Index, sequence: buffer.Sequence, captured: time.Now(), stamp: buffer.Stamp()}, r.maps[buffer.Index]
		if buffer.Flags&videodev.BufferError == 0 && int(buffer.BytesUsed) <= len(mapped) && r.plane.DataOffset < buffer.BytesUsed {
			next.data = mapped[r.plane.DataOffset:buffer.BytesUsed]
		}
		if age := r.Monotonic() - buffer.Stamp(); buffer.Flags&videodev.BufferMonotonic != 0 && buffer.Stamp() != 0 && age > 0 {
			next.captured = next.captured.Add(-age)
		}
		ready = append(ready, next)
	}
	return ready, nil
}

// stop frees the buffers. A device that is gone refuses each step, and needs none.
func (r *ring) stop() {
	defer r.pinner.Unpin()
	_ = r.Ioctl(videodev.StreamOff, new(r.bufferType))
	for _, mapped := range r.maps {
		_ = r.Munmap(mapped)
	}
	_ = r.Ioctl(videodev.RequestBuffers, &videodev.BufferRequest{Type: r.bufferType, Memory: videodev.MemoryMapped})
}
