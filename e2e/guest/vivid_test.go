//go:build guest && linux

package guest_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"syscall"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
)

// The nodes of vivid's two cards.
const capture, output, planarCapture = "/dev/video0", "/dev/video1", "/dev/video2"

// Requests that only these tests make.
const (
	queryControl = 0xc0445624
	setControl   = 0xc008561c
	queryMenu    = 0xc02c5625
	outputType   = 2
)

// Values of the control "DV Timings Signal Mode".
const (
	signalNone = iota + 1
	signalNoLock
	signalOutOfRange
	signalSelected
)

// vivid is one of the virtual cards' nodes.
type vivid struct {
	videodev.Device
	t *testing.T
}

func openVivid(t *testing.T, node string) vivid {
	device, err := videodev.Open(node)
	harness.Must(t, err)
	t.Cleanup(func() { device.Close() })
	return vivid{device, t}
}

func (v vivid) control(name string) uint32 {
	v.t.Helper()
	const next = 1 << 31
	var control struct {
		id, _ uint32
		name  [32]byte
		_     [7]uint32
	}
	for !bytes.HasPrefix(control.name[:], []byte(name+"\x00")) {
		if control.id |= next; v.Ioctl(queryControl, &control) != nil {
			v.t.Fatalf("vivid has no control %q", name)
		}
	}
	return control.id
}

func (v vivid) set(name string, value int) {
	v.t.Helper()
	harness.Must(v.t, v.Ioctl(setControl, &[2]uint32{v.control(name), uint32(value)}))
}

// plugIn makes the card receive a mode, with colour bars and no text on them.
func (v vivid) plugIn(size image.Point) {
	item := struct {
		control, index uint32
		name           [36]byte
	}{control: v.control("DV Timings")}
	for ; ; item.index++ {
		if harness.Must(v.t, v.Ioctl(queryMenu, &item)); bytes.HasPrefix(item.name[:], fmt.Appendf(nil, "%dx%dp", size.X, size.Y)) {
			break
		}
	}
	v.set("OSD Text Mode", 2)
	v.set("DV Timings Signal Mode", signalSelected)
	v.set("DV Timings", int(item.index))
}

func (v vivid) edidBlocks() uint32 {
	var request videodev.EDID
	if err := v.Ioctl(videodev.GetEDID, &request); !errors.Is(err, syscall.ENODATA) {
		harness.Must(v.t, err)
	}
	return request.Blocks
}
