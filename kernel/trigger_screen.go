package kernel

import (
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/locate"
)

// Appear fires if l is there when armed, and then once per appearance.
func Appear(l locate.Locator) Trigger {
	return Trigger{name: fmt.Sprintf("Screen.Appear(%v)", l), locator: l, onScreen: true, arm: func(h *Handler) sensor {
		s, t := h.node.Screen, h.stretch.target
		rule := s.rule(time.Now())
		var fired, leftOver *appearance
		unsettled := false
		answered := func() bool { return fired != nil && !fired.gone }
		h.stretch.moot = func(view) bool { return answered() || h.replaced() }
		judge := func() {
			unsettled, leftOver = false, nil
			if answered() || len(s.answering(t).seen) == 0 {
				return
			}
			// Input is no use to what showed before a reset, but a guard must still know of it.
			if h.OnlyInput {
				rule.since = h.node.lastPower
			}
			for _, seen := range s.view(t).seen {
				switch {
				case !rule.mayCount(seen):
					if seen.showing() {
						leftOver = seen
					}
				case !rule.counts(seen, s.judged(t)):
					unsettled = true
					s.prompts.need(rule.settled)
				case h.OnlyInput && !s.steady(seen, s.rule(time.Time{}), s.judged(t)):
				case seen.handled && (h.Replaces || h.replaced()):
					fired = seen // the outer and inner handlers answer one appearance once between them
					return
				case !h.replaced():
					fired, unsettled = seen, false
					h.fire(Occurrence{Match: seen.match(l)})
					return
				}
			}
		}
		open := func() string {
			if leftOver == nil || answered() {
				return ""
			}
			return fmt.Sprintf("it is at %v, and may be left over from before the power operation", leftOver.Rect.Min)
		}
		return sensor{judge: judge, open: open, ready: func() bool { return s.looked(t) && !unsettled }, forget: func() { fired = nil }}
	}}
}

// Disappear fires each time that l has been there and has really gone.
func Disappear(l locate.Locator) Trigger {
	return Trigger{name: fmt.Sprintf("Screen.Disappear(%v)", l), locator: l, onScreen: true, arm: func(h *Handler) sensor {
		s, t := h.node.Screen, h.stretch.target
		var last *appearance
		showing := func(v view) bool { return slices.ContainsFunc(v.seen, (*appearance).showing) }
		h.stretch.moot = func(v view) bool { return showing(v) || h.replaced() }
		judge := func() {
			if v := s.view(t); len(v.seen) > 0 {
				last = v.seen[0]
			} else if last != nil && v.gone() {
				h.fire(Occurrence{Match: Match{Match: last.Match, At: s.emptied(t)}})
				last = nil
			}
		}
		open := func() string {
			if v := s.view(t); len(v.seen) > 0 && !showing(v) {
				return "it may be going"
			}
			return ""
		}
		return sensor{judge: judge, open: open, ready: func() bool { return s.looked(t) }}
	}}
}

// Change fires when something other than noise or a caret changes in region.
// An empty region is the whole screen.
func Change(region image.Rectangle) Trigger {
	return Trigger{name: fmt.Sprintf("Screen.Change(%v)", region), region: region, onScreen: true, arm: func(h *Handler) sensor {
		s := h.node.Screen
		stop := s.movement.listen(func(c change) {
			if c.moves(region) {
				what := Occurrence{Match: Match{At: c.at}}
				what.Match.Rect, what.Match.Click = c.Rect, geom.Centre(c.Rect)
				h.fire(what)
			}
		})
		open := func() string {
			if s.movement.undecided(region) {
				return "a small bar changed, which may be no caret"
			}
			return ""
		}
		return sensor{ready: func() bool { return s.looked() }, open: open, stop: stop}
	}}
}

// SignalLost fires each time that the video had a signal and loses it.
func SignalLost() Trigger {
	return Trigger{name: "Screen.SignalLost()", onScreen: true, arm: func(h *Handler) sensor {
		s := h.node.Screen
		had := false
		judge := func() {
			if had && !s.current.Signal {
				h.fire(Occurrence{Match: Match{At: s.stamp()}})
			}
			if had && s.suspect() {
				_ = h.node.breakRig("video", errSuspect)
			}
			had = s.current.Signal && !s.suspect()
		}
		return sensor{judge: judge, ready: func() bool { return s.looked() }}
	}}
}
