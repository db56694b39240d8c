package kernel

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
)

// tooltipTime is how long a wait leaves the pointer where Mouse.Move put it.
const tooltipTime = 2 * time.Second

// hoverTime is how long a control may take to light up under the pointer.
const hoverTime = 300 * time.Millisecond

// peekDelay lets a change near the pointer finish, and bounds the cost on a noisy source.
const peekDelay = 200 * time.Millisecond

// pointerAreas are where the pointer may be drawn. A machine that has started again centres it.
func (s *Screen) pointerAreas() (areas [2]image.Rectangle) {
	mouse := s.node.Mouse
	if mouse.placed {
		areas[0] = scene.PointerShape.Add(mouse.position)
	}
	if !mouse.sure {
		areas[1] = scene.PointerShape.Add(s.current.Size.Div(2))
	}
	return areas
}

func (s *Screen) nearPointer(changed []image.Rectangle, reach int) bool {
	areas := s.pointerAreas()
	return slices.ContainsFunc(areas[:], func(area image.Rectangle) bool {
		return !area.Empty() && slices.ContainsFunc(changed, area.Inset(-reach).Overlaps)
	})
}

// schedulePeek arranges a look under the pointer if any of changed is near it.
func (s *Screen) schedulePeek(changed ...image.Rectangle) {
	if s.peekAt.IsZero() && s.node.devices.Input != nil && s.nearPointer(changed, frame.Tile) {
		s.peekAt = time.Now().Add(peekDelay)
		s.node.rouse()
	}
}

// noteUnderPointer lets the pointer step aside again once something new has come under it.
func (s *Screen) noteUnderPointer(changed []image.Rectangle) {
	if s.steppedAside && !s.stepping && s.current.Captured.After(s.stepShown) && s.nearPointer(changed, 0) {
		s.steppedAside = false
	}
}

// uncover moves the pointer just off a wanted pattern that would match but for it. It never parks
// the pointer otherwise, which could open a hot corner or close a menu. proving is the target, if
// any, whose places are about to be taken for all that there are.
func (s *Screen) uncover(ctx context.Context, proving *target) (moved bool, err error) {
	n := s.node
	var free, fetch bool
	n.locked(func() {
		s.peekAt = time.Time{}
		if settled := s.rule(time.Time{}).settled; s.judged().Before(settled) {
			s.prompts.need(settled)
			s.peekAt = later(settled, time.Now()).Add(promptGap)
			return
		}
		// The pointer may hide a likeness that is not looked for yet. Most waits end before it need move for that.
		for _, t := range s.reader.tracks {
			if s.dormant(t) && !s.needless(t) {
				s.peekAt = sooner(s.peekAt, t.notBefore.Add(tooltipTime))
			}
		}
		free = s.current.Signal && n.devices.Input != nil && n.Mouse.buttons == 0 && !n.Mouse.busy && !n.muted()
		// Pixels take long to fetch, so a wait for a picture to come does without them.
		fetch = free && s.current.Picture == nil && n.Mouse.placed && (proving != nil || slices.ContainsFunc(s.reader.tracks, func(t *track) bool { return !s.dormant(t) }) || s.watchdog.guarding())
	})
	var fetched *scene.Scene
	if fetch {
		if fetched, _, err = s.fetchScene(ctx); err != nil {
			return false, err
		}
	}
	var aside image.Point
	n.locked(func() {
		picture := s.current
		if fetched != nil {
			picture = frame.Of(fetched.Picture, time.Time{})
		}
		if free && picture.Signal {
			aside, moved = s.covered(picture, proving)
		}
	})
	if !moved {
		return false, nil
	}
	n.locked(func() { s.steppedAside, s.stepping = true, true })
	err = s.stepOff(ctx, aside)
	n.locked(func() { s.stepping, s.stepShown = false, time.Now().Add(n.lag()+hoverTime) })
	if status.Of(err) != status.Failed {
		return err == nil, err
	}
	if !n.Mouse.placed {
		return false, nil // a machine that never took the pointer has none to be in the way
	}
	n.locked(func() {
		s.revealed.pattern, s.steppedAside, s.peekAt = image.Rectangle{}, false, time.Now().Add(peekDelay)
	})
	return false, fmt.Errorf("the pointer may hide what is wanted, and cannot be moved: %w", err)
}

// stepOff moves the pointer aside, and fails if it is seen to stay. Some devices
// acknowledge input that never arrives.
func (s *Screen) stepOff(ctx context.Context, aside image.Point) error {
	mouse := s.node.Mouse
	var sure, left bool
	s.node.locked(func() { sure = mouse.sure })
	if !sure || !mouse.drawn {
		return mouse.stepAside(ctx, aside)
	}
	from := mouse.position
	defer s.listen(func(spot change) { left = left || spot.Rect.Overlaps(scene.PointerShape.Add(from)) })()
	if err := mouse.stepAside(ctx, aside); err != nil {
		return err
	}
	seen := false
	if err := s.catchUp(ctx, nil, func() bool { seen = left; return seen }); err != nil || seen {
		return err
	}
	mouse.arrive(from, false)
	return status.Failed.Errorf("it did not follow the mouse")
}

// covered finds a wanted pattern under the pointer, and where the pointer would clear it.
func (s *Screen) covered(picture *frame.Frame, proving *target) (aside image.Point, found bool) {
	for _, pointer := range s.pointerAreas() {
		for _, t := range s.tracks {
			if pointer.Empty() || t.users == 0 || t.picture == nil {
				continue
			}
			for _, place := range underPointer(picture, t, pointer) {
				showing := slices.ContainsFunc(t.seen, func(a *appearance) bool { return a.showing() && locate.SamePlace(a.Rect, place.Rect) })
				// One try a place: if moving did not help, it is a look-alike.
				if !showing && place.Rect.Overlaps(pointer) && place.Rect != s.revealed.pattern {
					s.revealed.pattern, s.revealed.pointer = place.Rect, pointer
					return scene.Aside(place.Rect, pointer.Min.Sub(scene.PointerShape.Min), picture), true
				}
			}
		}
	}
	if picture.Picture == nil {
		return aside, false
	}
	return s.coveredText(picture, proving)
}

// underPointer lists where a picture may be but for the pointer. On a link without
// pixels, that is only where it was last seen.
func underPointer(picture *frame.Frame, t *track, pointer image.Rectangle) []patterns.Match {
	if picture.Picture == nil {
		return []patterns.Match{{Rect: t.vacated}}
	}
	return patterns.FindIgnoring(t.picture, picture, pointer)
}

// coveredText is covered for words, which cannot be made out under the pointer. While some are
// wanted, the pointer steps off any text that it touches, but not off the next that it then touches.
func (s *Screen) coveredText(picture *frame.Frame, proving *target) (aside image.Point, found bool) {
	n := s.node
	wanted := func(t *track) bool {
		return !s.dormant(t) && (len(t.sure) == 0 || proving != nil && t == proving.own && t.locator.HasWords())
	}
	if s.steppedAside || !slices.ContainsFunc(s.reader.tracks, wanted) {
		return aside, false
	}
	if patient := n.lastInput.Add(tooltipTime); n.Mouse.hovering && n.waiter != nil && time.Now().Before(patient) {
		s.peekAt = patient
		return aside, false
	}
	// The words may be in a menu that has just opened, and a step could open its neighbour.
	unread := func(t *track) bool { return wanted(t) && (t.stale || t.readings > 0) }
	if proving == nil && time.Since(n.lastInput) < tooltipTime && slices.ContainsFunc(s.reader.tracks, unread) {
		s.peekAt = time.Now().Add(peekDelay)
		return aside, false
	}
	for _, pointer := range s.pointerAreas() {
		tip := pointer.Min.Sub(scene.PointerShape.Min)
		if line, under := shapes.UnderPointer(picture.Picture, tip); under && !pointer.Empty() {
			s.revealed.pattern, s.revealed.pointer = line, pointer
			return scene.Aside(line, tip, picture), true
		}
	}
	return aside, false
}
