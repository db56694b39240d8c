package kernel

import (
	"cmp"
	"context"
	"image"
	"maps"
	"slices"
	"unicode"

	"github.com/lootrig/lootrig/frame"
)

// concealment is the typing of one secret on a node with video.
type concealment struct {
	screen *Screen
	// before is the picture from before the run of text, or of keys such as Enter, that is being typed.
	before *frame.Frame
	inText bool
}

// conceal veils what changes during typing, and until the screen has shown its echo.
// typing calls next before each character.
func (s *Screen) conceal(ctx context.Context, typing func(next func(rune) error) error) error {
	if s.node.devices.Video == nil {
		s.node.report(Event{Kind: EventSecret})
		return typing(func(rune) error { return nil })
	}
	if err := s.catchUp(ctx, nil, func() bool { return false }); err != nil {
		return err
	}
	before, err := s.pixels(ctx)
	if err != nil {
		return err
	}
	c := concealment{screen: s, before: before, inText: true}
	c.setTyping(true)
	defer c.setTyping(false)
	defer s.listen(func(spot stir) {
		if s.veil.typing {
			s.veil.hide(spot.Rect.Inset(-slack).Intersect(s.current.Bounds()))
		}
	})()
	// Keys that got through before a failure or a cancellation echo too.
	ctx = context.WithoutCancel(ctx)
	begun := false
	err = typing(func(r rune) (err error) {
		if c.inText == unicode.IsControl(r) {
			begun, err = false, c.endRun(ctx)
		}
		if !begun {
			begun = true
			s.node.report(Event{Kind: EventSecret})
		}
		return err
	})
	return cmp.Or(err, c.endRun(ctx))
}

// endRun learns how a run of text looks before Enter or Tab can move it. What
// those keys then change is hidden only if some of the text cannot be followed.
func (c *concealment) endRun(ctx context.Context) error {
	s := c.screen
	settling := s.settle(ctx)
	after, err := s.pixels(ctx)
	followed := false
	if c.inText {
		var lines []echoLine
		s.node.locked(func() { lines = s.veil.echoes.lines })
		lines, followed = echoLines(c.before, after, lines)
		s.node.locked(func() { s.veil.echoes.add(lines) })
	}
	c.setTyping(!followed)
	c.before, c.inText = after, !c.inText
	return cmp.Or(settling, err)
}

func (c *concealment) setTyping(typing bool) {
	s := c.screen
	s.node.locked(func() { s.veil.setTyping(typing, s.current.Picture) })
}

// veiled is pixels with secrets blanked.
func (s *Screen) veiled(ctx context.Context) (*frame.Frame, error) {
	var lines []echoLine
	var hidden []image.Rectangle
	note := func() { lines, hidden = s.veil.echoes.lines, slices.AppendSeq(hidden, maps.Keys(s.veil.hidden)) }
	// Frames go on arriving, so the picture may be from before or after any change of the veil.
	s.node.locked(note)
	picture, err := s.pixels(ctx)
	if picture == nil {
		return nil, err
	}
	s.node.locked(note)
	for _, area := range append(hidden, echoesIn(picture, lines)...) {
		blank(picture.Picture, area)
	}
	return picture, nil
}
