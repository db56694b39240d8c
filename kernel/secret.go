package kernel

import (
	"cmp"
	"context"
	"image"
	"unicode"

	"github.com/lootrig/lootrig/frame"
)

// secretMask blanks the echoes of secrets in the pictures that leave the kernel. It has a lock of its own.
type secretMask interface {
	Begin(before *frame.Frame)
	EndRun(after *frame.Frame, ofText bool)
	End()
	SetLegible(pieces []string)
	Cover(*frame.Frame) *frame.Frame
	Picture(fetch func() (*frame.Frame, error)) (*frame.Frame, error)
	Covers(image.Rectangle) bool
	Areas() []image.Rectangle
}

// conceal masks what changes during typing, and until the screen has shown its echo.
// typing calls next before each character.
func (s *Screen) conceal(ctx context.Context, typing func(next func(rune) error) error) error {
	if s.node.devices.Video == nil {
		s.node.report(Event{Kind: EventSecret})
		return typing(func(rune) error { return nil })
	}
	if err := s.catchUp(ctx, nil, never); err != nil {
		return err
	}
	before, err := s.pixels(ctx)
	if err != nil {
		return err
	}
	s.mask.Begin(before)
	defer s.mask.End()
	// The live view of another process must have stopped before the first key.
	if err := s.node.devices.Echoes.Flush(); err != nil {
		return s.node.breakRig("video", err)
	}
	// Keys that got through before a failure or a cancellation echo too.
	ctx = context.WithoutCancel(ctx)
	inText, begun := true, false
	var typed []rune
	endRun := func() error {
		settling := s.settle(ctx)
		after, err := s.pixels(ctx)
		s.mask.EndRun(after, inText)
		if inText {
			s.learnSecret(string(typed), after)
		}
		inText, begun, typed = !inText, false, nil
		return cmp.Or(settling, err)
	}
	err = typing(func(r rune) (err error) {
		if inText == unicode.IsControl(r) {
			err = endRun()
		}
		typed = append(typed, r)
		if !begun {
			begun = true
			s.node.report(Event{Kind: EventSecret})
		}
		return err
	})
	return cmp.Or(err, endRun())
}

// learnSecret has the censor follow the frames from the first time that a secret can be read where it was typed.
func (s *Screen) learnSecret(secret string, after *frame.Frame) {
	n := s.node
	var changed image.Rectangle
	for _, area := range s.mask.Areas() {
		changed = changed.Union(area)
	}
	if s.censor.Learn(n.life, secret, after, changed) {
		n.workers.Go(func() {
			defer n.recoverAs("blanking secrets")
			s.censor.Follow(s.streaming, n.options.Observer.Frame)
		})
	}
	s.mask.SetLegible(s.censor.Legible())
}

// maskedPixels is pixels with secrets blanked.
func (s *Screen) maskedPixels(ctx context.Context) (*frame.Frame, error) {
	picture, err := s.mask.Picture(func() (*frame.Frame, error) { return s.pixels(ctx) })
	if picture != nil {
		s.censor.Blank(context.WithoutCancel(ctx), picture.Picture)
	}
	return picture, err
}
