package dongle

import (
	"image"
	"slices"
	"syscall"

	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
)

var usualSizes = []image.Point{{1920, 1080}, {1280, 720}, {1024, 768}, {800, 600}, {640, 480}}

func (v *device) formats() []videodev.FourCC {
	if v.options.Bridge {
		return []videodev.FourCC{videodev.UYVY}
	}
	return []videodev.FourCC{videodev.MJPEG, videodev.YUYV}
}

func (v *device) sizes() []image.Point {
	switch {
	case v.options.Bridge:
		return []image.Point{v.timings}
	case v.options.Size != image.Point{}:
		return []image.Point{v.options.Size}
	}
	return usualSizes
}

// perFrame is slow for raw video from a dongle, which USB 2 cannot carry faster.
// The simulated one sends it at the full rate all the same.
func (v *device) perFrame(format videodev.FourCC) videodev.Fraction {
	if format == videodev.YUYV {
		return videodev.Fraction{Numerator: 1, Denominator: 5}
	}
	return videodev.Fraction{Numerator: 1, Denominator: uint32(v.options.FPS)}
}

// setFormat changes what is asked for into the nearest that the device has, as drivers do.
func (v *device) setFormat(f *videodev.Format) {
	size := image.Pt(int(f.Width), int(f.Height))
	if !slices.Contains(v.sizes(), size) {
		size = v.sizes()[0]
	}
	if !slices.Contains(v.formats(), f.PixelFormat) {
		f.PixelFormat = v.formats()[0]
	}
	width, height := uint32(size.X&^1), uint32(size.Y)
	*f = videodev.Format{
		Type: videodev.Capture, Width: width, Height: height, PixelFormat: f.PixelFormat,
		Field: videodev.FieldNone, BytesPerLine: 2 * width, SizeImage: 2 * width * height, Colorspace: videodev.ColorspaceSRGB,
	}
	switch f.PixelFormat {
	case videodev.MJPEG:
		f.BytesPerLine, v.encoder = 0, v.newEncoder(size, v.jpeg(false))
	case videodev.YUYV:
		v.encoder = v.newEncoder(size, v.packed(0))
	default:
		v.encoder = v.newEncoder(size, v.packed(1))
	}
	v.format = *f
}

func (v *device) formatRequest(request videodev.Request, arg any) error {
	switch request {
	case videodev.QueryCapability:
		const can = videodev.CanCapture | videodev.CanStream
		capability := arg.(*videodev.Capability)
		*capability = videodev.Capability{Capabilities: can, DeviceCaps: can}
		copy(capability.Driver[:], "hwsim")
		copy(capability.Card[:], "Simulated capture")
	case videodev.EnumInputs:
		input := arg.(*videodev.Input)
		if input.Index != 0 {
			return syscall.EINVAL
		}
		if *input = (videodev.Input{}); v.options.Bridge {
			input.Capabilities = videodev.InputHasTimings
			if v.mode == (image.Point{}) {
				input.Status = videodev.InputNoSignal
			}
		}
	case videodev.SetInput:
		if *arg.(*uint32) != 0 {
			return syscall.EINVAL
		}
	case videodev.EnumFormats:
		format := arg.(*videodev.FormatDesc)
		if int(format.Index) >= len(v.formats()) {
			return syscall.EINVAL
		}
		format.PixelFormat = v.formats()[format.Index]
	case videodev.GetFormat:
		*arg.(*videodev.Format) = v.format
	case videodev.SetFormat:
		if len(v.buffers) > 0 {
			return syscall.EBUSY
		}
		v.setFormat(arg.(*videodev.Format))
	default:
		return v.rateRequest(request, arg)
	}
	return nil
}

// rateRequest serves what only a device that scales has.
func (v *device) rateRequest(request videodev.Request, arg any) error {
	switch {
	case v.options.Bridge:
		return errUnknown
	case request == videodev.EnumSizes:
		size := arg.(*videodev.FrameSize)
		if int(size.Index) >= len(v.sizes()) || !slices.Contains(v.formats(), size.PixelFormat) {
			return syscall.EINVAL
		}
		size.Type, size.Width, size.Height = videodev.Discrete, uint32(v.sizes()[size.Index].X), uint32(v.sizes()[size.Index].Y)
	case request == videodev.EnumIntervals:
		interval := arg.(*videodev.Interval)
		if interval.Index != 0 {
			return syscall.EINVAL
		}
		interval.Type, interval.PerFrame = videodev.Discrete, v.perFrame(interval.PixelFormat)
	case request == videodev.SetParameters:
		arg.(*videodev.Parameters).PerFrame = v.perFrame(v.format.PixelFormat)
	default:
		return errUnknown
	}
	return nil
}
