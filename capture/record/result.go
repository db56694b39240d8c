package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/scene/shapes"
)

// A result of up to so many lines, in so much room, is checked whole. Of a
// larger one only the heading is, as the rest is seldom the same twice.
const wholeLines = 12

// usualHeight is that of a line at 100%, in pixels.
const usualHeight = 14

// textHeight is that of most lines of a screen, and no less than the usual one.
func textHeight(on *cut.Screen) int {
	if on == nil {
		return usualHeight
	}
	heights := []int{usualHeight}
	for _, l := range keep(on.Lines, shapes.Line.IsText) {
		heights = append(heights, l.Rect.Dy())
	}
	slices.Sort(heights)
	return max(heights[len(heights)/2], usualHeight)
}

// wholeRoom grows with the lines, so that a dialog is checked alike on a screen of any density.
func wholeRoom(on *cut.Screen) image.Rectangle {
	return image.Rectangle{Max: image.Pt(640, 480).Mul(textHeight(on)).Div(usualHeight)}
}

// mainWindow narrows lines to one window, as others may lie elsewhere next time:
// of those that are new, if any are, and were drawn last, the one with the most. It also returns its last burst.
func mainWindow(screen *cut.Screen, lines []dated) (all, last []dated) {
	if len(lines) == 0 {
		return nil, nil
	}
	if whole := keep(lines, func(l dated) bool { return l.whole && len(l.Glyphs) > 2 }); len(whole) > 0 {
		lines = keep(lines, isWhole)
	}
	// Words say more than a progress bar or a spinner that came after them.
	deciding := keep(lines, dated.IsText)
	if len(deciding) == 0 {
		deciding = lines
	}
	end := slices.MaxFunc(deciding, func(a, b dated) int { return a.at.Compare(b.at) }).at
	var window image.Rectangle
	glyphs := map[image.Rectangle]int{}
	for _, l := range keep(deciding, func(l dated) bool { return end.Sub(l.at) < burst }) {
		own := screen.Window(l.Rect)
		if glyphs[own] += len(l.Glyphs); glyphs[own] > glyphs[window] {
			window = own
		}
	}
	// The boxes of a new window fill at their own pace, and often with what differs from day to day.
	for _, l := range lines {
		if outer := screen.Window(l.Rect); l.whole && outer != window && outer != screen.Bounds() && window.In(outer) {
			window, end = outer, l.at
		}
	}
	all = keep(lines, func(l dated) bool { return screen.Window(l.Rect) == window && (l.at.Sub(end) < burst || l.IsText()) })
	return all, keep(all, func(l dated) bool { return end.Sub(l.at) < burst })
}

// result is how a script knows that a gesture has had its effect.
type result struct {
	// came holds only afterwards, and went only before. Either may be empty.
	came, went []check
	// again is set if came was on the screen before too, so that only a new appearance counts.
	again bool
	// anyChange is set if anything at all changed.
	anyChange bool
	took      time.Duration
}

// resultOf judges a stretch. If a mouse statement follows, which waits for its
// own target, it is judged from before the pointer set out, if anything had happened by then.
func (s *session) resultOf(t stretch, mouseNext bool) result {
	t.clear = s.view(t.until)
	t.left = s.trail.leaves(t.left, t.until)
	if mouseNext && t.left.Before(t.until) {
		early := t
		early.until = t.left
		// What did not last, such as a button's pressed look, was no result.
		early.lasting = keep(s.captions(s.view(t.left)), func(c caption) bool { return s.stayed(c, t.clear) && !s.stayed(c, s.view(t.start)) })
		r := s.judge(early, func(l dated) bool {
			return early.brought(l) || !differ(s.film.crop(t.left, l.Rect), s.film.crop(t.until, l.Rect), slices.Concat(s.pointerMasks(t.left), s.pointerMasks(t.until), s.carets(t.left))) ||
				l.whole && s.sameGadgets(l.Rect.Min, t.left, t.until)
		})
		if len(r.came) > 0 {
			return r
		}
	}
	return s.judge(t, func(dated) bool { return true })
}

func (s *session) judge(t stretch, lasts func(dated) bool) (r result) {
	t.before, t.after = s.view(t.start), s.view(t.until)
	came, went := keep(s.changed(t, t.after), lasts), s.changed(t, t.before)
	r.anyChange = slices.ContainsFunc(slices.Concat(came, went), func(l dated) bool { return l.whole || !s.hovered(l.Rect, t.until) })
	// Where nothing has come, no window can have covered what went.
	mayBeCovered := len(came) > 0
	unbox(came, t.after, went, t.before)
	unbox(went, t.before, came, t.after)
	came = keep(came, func(l dated) bool {
		return (!t.overlaid(l) || !s.seenEarlier(t, l.Rect)) && !s.isTooltip(t, t.after, l)
	})
	went = keep(went, func(l dated) bool {
		// A caption that the pointer has come to light up, on its way to the next click, has not gone.
		return (!mayBeCovered || !t.overlaid(l)) && !s.isTooltip(t, t.before, l) && !s.hovered(l.Rect, t.start) && !hovers(t.rest, l.Rect) && (l.whole || !s.hovered(l.Rect, t.until))
	})

	// What came up after the pointer had set out, such as a tooltip, is not there for a script to see go.
	if !t.free.IsZero() && t.free.Before(t.start) {
		went = keep(went, func(l dated) bool {
			return t.rest.In(t.before.Window(l.Rect)) && l.whole || !differ(s.film.crop(t.free, l.Rect), s.film.crop(t.start, l.Rect), slices.Concat(t.before.Masks, s.pointerMasks(t.free)))
		})
	}
	// A window that closes under a click is the one that was meant to.
	if clicked := keep(went, func(l dated) bool { return l.whole && t.rest.In(t.before.Window(l.Rect)) }); len(clicked) > 0 {
		went = clicked
	}

	var gone, fresh evidence
	if len(went) > 0 && t.after != nil {
		gone = s.evidenceOf(t.before, t.before, t.after, went, false)
	}
	closed := slices.ContainsFunc(went, isWhole)
	if undone := s.undone(t); undone.sure && !gone.inWords() {
		gone = undone
	}
	if gone.inWords() && (closed || !shapes.Alike(t.before.Window(gone.checks[0].rect), t.after.Window(gone.checks[0].rect.Intersect(t.after.Bounds())))) {
		came = s.unseen(t, came, t.before.Window(gone.checks[0].rect))
	}
	removed := s.removal(t)
	if removed.sure {
		gone, came = removed, s.outsideList(t, came)
	}
	if came = s.steady(t, came); len(came) > 0 {
		fresh = s.news(t, came)
	}
	// A caret that blinks beside typing can make its line seem to tick.
	if !fresh.inWords() {
		if echo := s.echoOf(t); echo.sure {
			fresh = echo
		}
	}
	states := s.states(t, fresh.checks)
	// A picture says less than words or a state do, and may hold in this look only.
	if !s.Exact && !fresh.inWords() && (len(states) > 0 || gone.inWords()) {
		fresh = evidence{}
	}
	if !s.Exact && !gone.inWords() && (len(fresh.checks) > 0 || len(states) > 0 || !slices.ContainsFunc(went, isWhole)) {
		gone = evidence{}
	}
	if !s.Exact {
		fresh.checks = keep(fresh.checks, func(c check) bool { return c.locator.HasWords() || !t.mayBeHover(c.rect) })
		fresh.sure = fresh.sure && len(fresh.checks) > 0
	}
	if !s.Exact && len(fresh.checks) > 0 && !fresh.checks[0].locator.HasWords() && !s.needsPicture(t, came, fresh) {
		fresh = evidence{}
	}
	// A lone character is the likeliest to be missed in another font.
	if firm := keep(fresh.checks, func(c check) bool { return !c.lone }); len(firm)+len(states) > 0 {
		fresh.checks = firm
	}
	if fresh.sure || len(fresh.checks) > 0 && !gone.sure {
		r.came, r.again, r.took = fresh.checks, !fresh.sure, fresh.at.Sub(t.start)
	}
	r.came, r.anyChange = append(r.came, states...), r.anyChange || len(states) > 0
	// When a window closes, only a new one that comes no sooner shows that it has.
	closed = closed && (!slices.ContainsFunc(came, isWhole) || gone.at.Sub(fresh.at) > burst)
	if gone.inWords() && fresh.sure && gone.checks[0].isNarrowed() && !s.inNewWindow(t.before, t.after, gone.checks[0].rect) {
		closed = false // those words have only moved
	}
	if gone.sure && (closed || removed.sure || !fresh.sure && len(states) == 0) {
		r.went, r.took = gone.checks, max(r.took, gone.at.Sub(t.start))
		if len(r.came) == 0 && gone.inWords() && s.inNewWindow(t.before, t.after, r.went[0].rect) {
			r.came = s.uncovered(t, t.before.Window(r.went[0].rect))
		}
	}
	return r
}

// ready is how a script knows that the machine is where the recording began.
func (s *session) ready(first *gesture) result {
	began, until := s.film.modes[0].at, first.start.Add(-time.Nanosecond)
	t := stretch{start: began, until: until, rest: nowhere, left: until, before: s.view(began), after: s.view(until)}
	lines := s.steady(t, s.changed(t, t.after))
	if len(lines) == 0 {
		t.start, t.before = began.Add(-time.Nanosecond), nil
		lines = s.steady(t, s.changed(t, t.after))
		// The largest window is the application, and what is in its boxes may differ next time.
		var largest image.Rectangle
		for _, l := range lines {
			if window := t.after.Window(l.Rect); window != t.after.Bounds() && window.Dx()*window.Dy() > largest.Dx()*largest.Dy() {
				largest = window
			}
		}
		lines = keep(lines, func(l dated) bool { return largest.Empty() || t.after.Window(l.Rect) == largest })
	}
	if len(lines) == 0 {
		return result{}
	}
	e := s.evidenceOf(t.after, t.after, nil, lines, false)
	return result{came: e.checks, took: e.at.Sub(began)}
}
