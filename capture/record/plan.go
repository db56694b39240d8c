package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/hid"
)

// action is a gesture, with what the film shows of its target and its result.
type action struct {
	*gesture
	result
	number int
	// idle is how long the person waited before it.
	idle time.Duration
	// via is where the pointer had to rest for the target to appear, and drop where a drag ends.
	via, target, drop target
	// member is the target as a gadget of a class, and item its place in a menu.
	member code
	item   menuItem
	// A step whose result has no words is checked by a change of look: that of a caption, or with selects that of its own target.
	redrawn phrase
	selects bool
	// rests is set if nothing on the screen changes by itself.
	rests bool
	// lull is the longest that the program paused while it drew the result.
	lull time.Duration
	// closes is set if its target went with the click, as a menu's item or a form's OK does.
	closes bool
	// inMenu is set for a click in the menu that the gesture before has opened.
	inMenu bool
	// isNew is set if the target did not show before the previous gesture.
	isNew bool
	// menu is the frame of the menu that it opened, and scrolled is set if it moved what was there.
	menu     image.Rectangle
	scrolled bool
	// isLibraryMenu is set if the class library would find that menu too.
	isLibraryMenu bool
}

// plan works out each gesture's action. end is that of the recording.
func (s *session) plan(end time.Time) (actions []*action) {
	free, rest, earlier := s.film.modes[0].at, nowhere, &action{}
	for i, g := range s.gestures {
		// What the gesture itself caused is not yet on the screen that it was aimed at.
		t := stretch{start: g.start.Add(-time.Nanosecond), until: end, rest: rest, left: g.end, earlier: earlier.came, repeats: g.hammers() || g.held}
		if !g.secret {
			t.typed = string(g.text)
		}
		mouseNext := false
		if i+1 < len(s.gestures) {
			t.until, mouseNext = s.gestures[i+1].start.Add(-time.Nanosecond), s.gestures[i+1].points()
			t.next = s.gestures[i+1].from
		}
		if g.points() {
			t.rest, t.clicked, t.opensMenu = g.to, true, g.buttons == hid.RightButton
		}
		t.free = s.trail.leaves(free, t.start)
		a := &action{gesture: g, number: i + 1, idle: g.start.Sub(free)}
		switch {
		case g.from == nowhere || g.to == nowhere:
		case g.kind == checking:
			a.target = s.aim(s.clickAt(g.from, free, g.start, t.until))
		default:
			a.inMenu = a.choosesFrom(earlier)
			if before := s.view(t.start); before != nil && a.inMenu {
				before.Beneath = s.view(earlier.start.Add(-time.Nanosecond))
			}
			a.result = s.resultOf(t, mouseNext)
			if g.points() {
				s.planMouse(a, earlier, t, free, i+1 < len(s.gestures) && s.gestures[i+1].kind == typing)
			}
			if len(a.came)+len(a.went) == 0 && !s.Exact {
				s.planLook(a, t)
			}
			// A screen with something ticking on it is never still.
			a.rests = !slices.ContainsFunc(s.film.between(t.start.Add(-time.Second), t.until), func(c change) bool { return !c.bar && c.mayTick() && s.ticks(c.Rectangle, c.at) })
		}
		a.anyChange, a.lull = a.anyChange && a.rests, s.lull(g.end, s.trail.leaves(g.end, t.until))
		s.remember(s.view(t.start))
		a.via.on, a.target.on, a.drop.on = nil, nil, nil // or a long session would keep a picture for each
		actions, free, rest, earlier = append(actions, a), g.end, t.rest, a
	}
	return actions
}

func (a *action) choosesFrom(earlier *action) bool {
	// A context menu's frame may not have been found.
	return a.isPlainClick() && earlier.gesture != nil && (a.from.In(earlier.menu) || earlier.buttons == hid.RightButton)
}

// lull is the longest pause between the drawings that followed a gesture. What comes after a long one, such as a tooltip, is no part of its result.
func (s *session) lull(from, until time.Time) (longest time.Duration) {
	const longestPause = 400 * time.Millisecond
	h, last := textHeight(s.view(until)), from
	for i, c := range keep(s.film.between(from, until), func(c change) bool { return !c.bar && c.Dx()*c.Dy() > 4*h*h }) {
		pause := c.at.Sub(last)
		if pause > longestPause && i > 0 {
			break
		}
		if pause <= longestPause {
			longest = max(longest, pause)
		}
		last = c.at
	}
	return longest
}

func (g *gesture) points() bool {
	return g.kind == clicking || g.kind == dragging || g.kind == scrolling
}

// hammers reports whether a key was tapped over and over to catch a moment.
func (g *gesture) hammers() bool { return isBootKey(g.key()) && (g.count >= 3 || g.held) }

func (g *gesture) isPlainClick() bool {
	return g.kind == clicking && g.count == 1 && g.buttons == hid.LeftButton && g.chord.Modifiers == 0
}

func (s *session) planMouse(a, earlier *action, t stretch, free time.Time, typesNext bool) {
	c := s.clickAt(a.from, free, t.start, t.until)
	// A click that puts the caret, or that shows no more than a selection, means that very spot.
	quiet := len(a.went) == 0 && !slices.ContainsFunc(a.came, func(c check) bool { return c.locator.HasWords() })
	c.precise = a.kind == dragging || a.kind == clicking && (quiet && (a.count > 1 || typesNext) || !a.anyChange && len(a.came) == 0 || s.putsCaret(c))
	c.loose = a.kind == scrolling || a.from.In(earlier.menu)
	c.wheel = a.kind == scrolling
	c.opensMenu = a.buttons == hid.RightButton
	a.target = s.aim(c)
	if place, opened, ok := s.opener(a.from, free, t.start); ok && (a.target.anchor.isZero() || !s.isAt(a.target.anchor, s.view(t.free), a.target.rect)) {
		opened = opened.Add(-time.Nanosecond)
		via := s.clickAt(place, free, opened, opened)
		via.loose = true
		a.via = s.aim(via)
	}
	sought := a.target.anchor
	if !a.via.anchor.isZero() {
		sought = a.via.anchor
	}
	if earlier.gesture != nil && !sought.isZero() {
		a.isNew = s.isAbsent(sought, s.view(earlier.start.Add(-time.Nanosecond)))
	}
	before, after := s.view(t.start), s.view(s.trail.leaves(a.end, t.until))
	a.closes = a.kind == clicking && a.target.anchor.locator.HasWords() && !s.isAt(a.target.anchor, s.view(t.until), a.target.rect)
	switch {
	case before == nil || after == nil:
	case a.kind == dragging:
		s.planDrag(a, c, s.view(t.until))
		if len(a.came) > 0 {
			a.menu = s.menuAt(before, after, a) // a drop may ask whether to copy or to move
		}
	case a.kind == scrolling:
		if c, scrolled := s.scrolledIn(before, after, a); scrolled {
			a.result, a.scrolled = result{came: []check{c}}, true
		}
	case len(a.came) > 0:
		a.menu = s.menuAt(before, after, a)
		anchor := a.target.rect
		if a.buttons == hid.RightButton {
			anchor = image.Rectangle{a.from, a.from}
		}
		a.isLibraryMenu = s.Classes && !a.menu.Empty() && len(after.Scene().OpenedMenus(before.Scene(), anchor.Inset(-4))) == 1
	}
	// A menu closes before its item has any effect.
	if len(a.came) > 0 && a.came[0].locator.HasWords() && a.from.In(earlier.menu) {
		a.went = nil
	}
	// The target has been seen, which saves a wait for other words of the menu that goes with it.
	if len(a.went) > 0 && a.closes && s.isGone(a.target.anchor, s.view(t.until)) && !s.isTitle(before, a.went[0].rect) {
		a.went = []check{{phrase: a.target.anchor, rect: a.target.rect}}
	}
	// That a context menu has closed does not show that its item has removed what it was opened on.
	if of := earlier.target.anchor; a.inMenu && len(a.went) > 0 && of.locator.HasWords() && earlier.buttons == hid.RightButton && s.isGone(of, s.view(t.until)) {
		a.went = append(a.went, check{phrase: of, rect: earlier.target.rect})
	}
	if a.buttons != hid.RightButton {
		a.member = s.gadgetOf(a.target)
	}
	if a.member.format != "" && a.target.class == textBox && quiet {
		a.result = result{} // the box waits for its caret
	}
	if s.Classes {
		s.planClass(a, earlier)
	}
}

// putsCaret reports whether a caret blinks in the row of a click, once that is made.
func (s *session) putsCaret(c click) bool {
	return slices.ContainsFunc(s.film.between(c.pressed, c.done), func(change change) bool {
		return change.bar && change.Min.Y-2 <= c.at.Y && c.at.Y < change.Max.Y+2 && change.Min.X < c.at.X+change.Dy()
	})
}

// scrolledIn is the check of a wheel that moved a view, and did not just change a value. Of the words
// that it brought in, the middle ones are the likeliest to be in view in another font.
func (s *session) scrolledIn(before, after *cut.Screen, a *action) (check, bool) {
	const fewest = 3
	changed := keep(s.captions(after), func(c caption) bool {
		return !s.stayed(c, before) && (c.rect.In(after.Window(a.target.rect)) || s.together(after, c.rect, a.target.rect))
	})
	if len(changed) < fewest {
		return check{}, false
	}
	came := keep(changed, func(c caption) bool {
		return c.whole && !c.isSingle() && !slices.ContainsFunc(s.captions(before), c.readsAs)
	})
	for _, c := range slices.Concat(came[len(came)/2:], came[:len(came)/2]) {
		if p := s.quote(c); !p.isZero() && s.isAbsent(p, before) {
			return check{phrase: p, rect: c.rect}, true
		}
	}
	return check{}, false
}
