package vnc

import (
	"fmt"
	"image"
	"regexp"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
)

var displayName = regexp.MustCompile(`^\S*:\d{1,3}(\.\d+)?( |$)`)

// read follows the server until the connection fails.
func (s *session) read(withoutVeNCrypt bool) error {
	in := newWire(s)
	desktop, err := s.open(in, withoutVeNCrypt)
	if err != nil {
		return err
	}
	s.screen.format, s.server.xDisplay = desktop.format.toAskFor(), displayName.MatchString(desktop.name)
	s.server.apple = desktop.apple
	s.offer = offer(s.client.encodings, s.screen.format)
	s.write(message{msgSetPixelFormat, 0, 0, 0}.pixelFormat(s.screen.format).u8(s.offer...))
	s.resize(in, desktop.size)
	s.locked(s.request)
	for in.err == nil {
		switch kind := in.u8(); kind {
		case msgUpdate:
			s.readUpdate(in)
		case msgColourMap:
			in.skip(3)
			in.skip(6 * int64(in.u16()))
		case msgBell:
		case msgServerCutText:
			in.skip(3)
			in.skip(int64(in.u32()))
		case msgFence:
			answer, flags := in.fence()
			s.locked(func() {
				// Only a server that announces fences with a bare one is sent any. neatvnc's first measures the
				// link, and it stops reading at a fence of ours while an update is asked for.
				s.server.fences = s.server.fences || flags == fenceRequest
				if s.write(answer); answer == nil && in.err == nil {
					s.acknowledge(false)
				}
			})
		default:
			in.fail(fmt.Errorf("the server sent a message of unknown type %d", kind))
		}
	}
	return in.err
}

func (s *session) resize(in *wire, size image.Point) {
	if err := s.screen.resize(size); err != nil {
		in.fail(err)
		return
	}
	s.picture = frame.NewPicture(size)
	s.locked(func() {
		s.size, s.unpainted = size, size.X*size.Y
		s.timing.startProbe(time.Now(), size)
	})
}

func (s *session) readUpdate(in *wire) {
	arrived := time.Now()
	s.locked(func() { s.timing.reading = true })
	in.skip(1)
	var drawn []image.Rectangle
	for count := in.u16(); count > 0 && in.err == nil; count-- {
		area, encoding := in.rect(), int32(in.u32())
		switch encoding {
		case encodingDesktopSize:
			if area.Size() != s.screen.Rect.Max {
				s.resize(in, area.Size())
				drawn = nil
			}
		case encodingCursor:
			in.skip(int64(s.screen.format.whole().size*area.Dx()+(area.Dx()+7)/8) * int64(area.Dy()))
			s.locked(func() { s.noteCursor(area) })
		case encodingLEDs:
			s.noteLEDs(in)
		case encodingScancodes, encodingPointerType:
			s.locked(func() { s.note(encoding, area.Min) })
		default:
			s.screen.draw(in, area, encoding)
			drawn = append(drawn, area)
		}
	}
	if in.err == nil {
		s.show(drawn, arrived)
	}
}

func (s *session) noteLEDs(in *wire) {
	state := in.u8()
	if in.err != nil {
		return
	}
	var leds hid.LEDs
	for bit, led := range []hid.LEDs{hid.ScrollLock, hid.NumLock, hid.CapsLock} {
		if state>>bit&1 != 0 {
			leds |= led
		}
	}
	s.locked(func() { s.input.leds = leds })
	s.client.Lamps.Set(leds)
}

func (s *session) note(encoding int32, at image.Point) {
	switch encoding {
	case encodingScancodes:
		if s.server.scancodes = true; s.server.qemu {
			s.acknowledge(false)
		}
	case encodingPointerType:
		s.server.qemu, s.input.relative = true, at.X == 0
	}
}

// show ends an update: it asks for the next, then publishes the picture if that is whole.
func (s *session) show(drawn []image.Rectangle, arrived time.Time) {
	f := frame.Frame{Picture: s.picture, Size: s.picture.Rect.Max, Signal: true, Changed: drawn}
	whole, fresh := false, false
	s.locked(func() {
		fresh, s.timing.reading = s.unpainted > 0, false
		for _, area := range drawn {
			s.unpainted = max(s.unpainted-area.Dx()*area.Dy(), 0)
		}
		if s.unpainted == 0 && s.unpaintCursor(drawn, fresh) {
			s.unpainted = s.size.X * s.size.Y
		}
		if whole = s.unpainted == 0 && len(drawn) > 0; whole {
			f.Skipped = s.timing.missed(arrived, s.oldestQuestion())
			answered := s.timing.answers(drawn)
			f.Captured, f.Doubt = s.timing.stamp(arrived, answered)
			for answered && len(s.receipts) > 0 && s.receipts[0].byProbe && !s.receipts[0].sent.After(s.timing.probeSent) {
				s.acknowledge(true)
			}
		}
		if s.timing.again && !s.timing.probing {
			s.probe()
		} else {
			s.request()
		}
	})
	for _, area := range drawn {
		frame.Paint(s.picture, s.screen.RGBA, area)
	}
	if !whole {
		return
	}
	if fresh {
		f.Changed = []image.Rectangle{s.picture.Rect}
	}
	s.client.frames.Publish(&f)
	s.firstShown.Do(func() { close(s.shown) })
}
