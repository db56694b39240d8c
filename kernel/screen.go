package kernel

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/censor"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/patterns"
)

// Screen follows a node's video. Its fields are guarded by the node's mutex.
type Screen struct {
	node    *Node
	watcher patterns.Watcher
	mirror  frame.Mirror
	// current is the latest frame, and frames counts them.
	current *frame.Frame
	frames  int
	// decisive means that a pattern came or went in the current frame.
	decisive bool
	// pictureSince is when the signal last came or the mode changed; zero if it was always so. modes counts those.
	pictureSince time.Time
	modes        int
	// lastSize is the latest mode that had a signal.
	lastSize image.Point

	// tracks has one for each Picture, and for each locator that needs a scene.
	tracks map[locate.Locator]*track
	// exact has the patterns with a likeness that need none, as they have matched exactly.
	exact map[*patterns.Pattern]bool
	// history is nil unless FollowOnly was given too many patterns. tooBusy means that the screen changes too much to keep one.
	history  *history
	tooBusy  bool
	reader   reader
	watchdog watchdog
	prompts  prompter
	movement movement
	mask     secretMask
	// streaming ends after the last frame.
	streaming context.Context
	censor    censor.Censor
	// beforePress and beforePower date what was not being followed when it appeared.
	beforePress, beforePower memory
	// peekAt is when to look under the pointer; revealed is what it last uncovered.
	peekAt   time.Time
	revealed struct{ pattern, pointer image.Rectangle }
	// steppedAside holds from the kernel's own move until the script moves the pointer, or something
	// new comes under it. Up to stepShown, a change there is only that move's.
	steppedAside, stepping bool
	stepShown              time.Time
}

func newScreen(n *Node) *Screen {
	s := &Screen{node: n, watcher: n.devices.Watcher, current: &frame.Frame{}, tracks: map[locate.Locator]*track{}, exact: map[*patterns.Pattern]bool{}, mask: mask.New(n.devices.Echoes)}
	if s.watcher == nil && n.devices.Video != nil {
		s.watcher = patterns.NewWatcher()
	}
	s.reader = reader{screen: s, kick: make(chan struct{}, 1)}
	s.prompts.screen, s.movement.screen, s.watchdog.screen = s, s, s
	return s
}

// deliver is the path of a frame. It may be called on a goroutine of the driver's own.
func (s *Screen) deliver(f *frame.Frame) {
	n := s.node
	defer n.recoverAs("video")
	var shown *frame.Frame
	var newMode bool
	var sincePower *witnesses
	n.locked(func() {
		newMode = s.advance(f)
		n.changed()
		s.current.Decisive = s.decisive
		shown, sincePower = s.mask.Cover(s.current), s.beforePower.witnesses
	})

	// Only this goroutine writes the pixels, so the rest needs no lock and delays no handler.
	if sincePower != nil && !sincePower.fetched {
		sincePower.update(s.current)
	}
	if newMode {
		n.report(Event{Time: f.Captured, Kind: EventSignal, Text: describeMode(f)})
	}
	if !s.censor.Take(shown) {
		n.options.Observer.Frame(shown)
	}
}

// advance makes f the current frame, and searches it.
func (s *Screen) advance(f *frame.Frame) (newMode bool) {
	before := *s.current
	// An operation that came before the first frame has that frame for its memory.
	if s.frames > 0 {
		s.beforePress.keep(s.current, f)
		s.beforePower.keep(s.current, f)
	}
	s.reader.keep(f)
	s.current = s.mirror.Apply(f)
	s.frames, s.decisive = s.frames+1, false
	if f.Signal {
		s.lastSize = f.Size
	}
	newMode = f.Signal != before.Signal || f.Size != before.Size
	if newMode && s.frames > 1 {
		s.restart()
	}
	s.beforePress.note(s.current)
	s.beforePower.note(s.current)
	s.remember()
	s.watchdog.arrived(before.Captured)
	if before.Picture == nil && f.Picture != nil && !newMode {
		s.movement.resume(f)
	} else {
		s.movement.update(s.current)
	}
	s.reader.arrived()
	s.watcher.Update(s.current)
	s.observe()
	s.prompts.arrived()
	s.schedulePeek(s.current.Changed...)
	return newMode || s.frames == 1
}

func describeMode(f *frame.Frame) string {
	if !f.Signal {
		return "no signal"
	}
	return fmt.Sprintf("%dx%d", f.Size.X, f.Size.Y)
}

// restart begins a new picture, which nothing on the old one carries over to.
func (s *Screen) restart() {
	s.pictureSince = s.current.Captured
	if s.beforePower.before != nil {
		s.beforePower.witnesses = nil // all that shows from now on is new
	}
	s.modes++
	clear(s.exact)
	s.node.Mouse.sure = false
}

func (s *Screen) stamp() Instant { return Instant{s.current.Captured, s.current.Doubt} }

const noSignal = "there is no video signal"

var errSuspect = errors.New("this plain picture may be the grabber's own, with no video signal; pull the video cable and run loot doctor --no-signal --write, or add ?nosignal=none to a stream that has no dongle")

// suspect reports whether the picture may be the grabber's own. It is the
// machine's if something that the script looks for is on it.
func (s *Screen) suspect() bool {
	if !s.current.Suspect {
		return false
	}
	for _, t := range s.tracks {
		if !t.judged.Time.Before(s.current.Captured) && slices.ContainsFunc(t.seen, (*appearance).showing) {
			return false
		}
	}
	return true
}

// blindness says why the current frame proves nothing about a region, or about the whole screen if that is empty.
func (s *Screen) blindness(region image.Rectangle) string {
	switch {
	case !s.current.Signal:
		return noSignal
	case s.suspect():
		return errSuspect.Error()
	case !region.Empty():
		return locate.OffScreen(region, s.current.Size)
	}
	return ""
}
