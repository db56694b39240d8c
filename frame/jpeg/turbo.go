//go:build (linux || darwin) && (amd64 || arm64) && !static

package jpeg

import (
	"bytes"
	"fmt"
	"image"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// library is the TurboJPEG 2 interface, which version 3 keeps. The functions
// of the frame path are bare addresses, because a typed call allocates.
type library struct {
	create         func() uintptr
	destroy        func(handle uintptr) int32
	lastError      func(handle uintptr) string
	header, planes uintptr
}

var libraryNames = map[string][]string{
	"linux":  {"libturbojpeg.so.0"},
	"darwin": {"/opt/homebrew/lib/libturbojpeg.0.dylib", "/usr/local/lib/libturbojpeg.0.dylib"},
}

var turboLibrary = sync.OnceValue(func() *library {
	for _, name := range libraryNames[runtime.GOOS] {
		if handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL); err == nil {
			return bind(handle)
		}
	}
	return nil
})

func bind(handle uintptr) *library {
	complete := true
	find := func(name string) uintptr {
		address, err := purego.Dlsym(handle, name)
		complete = complete && err == nil
		return address
	}
	lib := &library{header: find("tjDecompressHeader3"), planes: find("tjDecompressToYUVPlanes")}
	create, destroy, lastError := find("tjInitDecompress"), find("tjDestroy"), find("tjGetErrorStr2")
	if !complete {
		return nil
	}
	purego.RegisterFunc(&lib.create, create)
	purego.RegisterFunc(&lib.destroy, destroy)
	purego.RegisterFunc(&lib.lastError, lastError)
	return lib
}

// Values of TJCS, TJSAMP and TJFLAG in turbojpeg.h.
const (
	colourspaceYCbCr = 1
	colourspaceGrey  = 2
	flagLimitScans   = 32768
)

var samplings = []image.YCbCrSubsampleRatio{
	image.YCbCrSubsampleRatio444, image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420,
	image.YCbCrSubsampleRatio420, // grey
	image.YCbCrSubsampleRatio440, image.YCbCrSubsampleRatio411,
}

type format struct{ width, height, sampling, colourspace int32 }

// turbo is one decompressor. All that the library reads or writes is on the
// heap, where it does not move.
type turbo struct {
	lib     *library
	handle  uintptr
	args    []uintptr
	found   format
	held    format
	planes  [3]*byte
	strides [3]int32
	picture *image.YCbCr
}

func newTurbo() *turbo {
	lib := turboLibrary()
	t := &turbo{lib: lib, handle: lib.create()}
	runtime.AddCleanup(t, func(handle uintptr) { lib.destroy(handle) }, t.handle)
	return t
}

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

func (t *turbo) call(function uintptr, data []byte, args ...uintptr) bool {
	t.args = append(append(t.args[:0], t.handle, address(&data[0]), uintptr(len(data))), args...)
	result, _, _ := purego.SyscallN(function, t.args...)
	runtime.KeepAlive(data)
	runtime.KeepAlive(t)
	return int32(result) == 0
}

// decode reports planar false for a picture that it leaves to image/jpeg.
func (t *turbo) decode(data []byte) (picture *image.YCbCr, planar bool, err error) {
	f := &t.found
	if !t.call(t.lib.header, data, address(&f.width), address(&f.height), address(&f.sampling), address(&f.colourspace)) ||
		f.colourspace != colourspaceYCbCr && f.colourspace != colourspaceGrey ||
		f.sampling < 0 || int(f.sampling) >= len(samplings) || int(f.width)*int(f.height) > MaxPixels {
		return nil, false, nil
	}
	if t.held != *f {
		t.allocate(*f)
	}
	// The library keeps the text of a warning for each thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if !t.call(t.lib.planes, data, address(&t.planes), uintptr(f.width), address(&t.strides), uintptr(f.height), flagLimitScans) {
		message := t.lib.lastError(t.handle)
		switch marker, padded := paddedMarker(message); {
		case !padded:
			return nil, true, fmt.Errorf("%w: %s", ErrCorrupt, message)
		case marker != markerEnd:
			return nil, false, nil // the library keeps only its first warning, so this one may hide worse
		}
	}
	return t.picture, true, nil
}

// paddedMarker recognises the warning about the few spare bytes that some
// cameras put before a marker in every frame.
func paddedMarker(message string) (marker int, ok bool) {
	var spare int
	_, err := fmt.Sscanf(message, "Corrupt JPEG data: %d extraneous bytes before marker 0x%x", &spare, &marker)
	return marker, err == nil && spare <= 16
}

func (t *turbo) allocate(f format) {
	// The library pads luma to a whole number of chroma samples.
	padded := image.NewYCbCr(image.Rect(0, 0, int(f.width+3)&^3, int(f.height+1)&^1), samplings[f.sampling])
	if f.colourspace == colourspaceGrey {
		padded.Cb = bytes.Repeat([]byte{128}, len(padded.Cb))
		padded.Cr = bytes.Clone(padded.Cb)
	}
	padded.Rect.Max = image.Pt(int(f.width), int(f.height))
	t.held, t.picture = f, padded
	t.planes = [...]*byte{&padded.Y[0], &padded.Cb[0], &padded.Cr[0]}
	t.strides = [...]int32{int32(padded.YStride), int32(padded.CStride), int32(padded.CStride)}
}
