package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/loot/format"
)

// write puts actions into statements.
func (s *session) write(actions []*action) {
	if first := s.gestures[0]; (first.kind == typing || first.kind == pressing) && !first.hammers() {
		r := s.ready(first)
		s.wait("Wait", r.came, r.took)
	}
	for i, a := range actions {
		next := &action{gesture: &gesture{}}
		if i+1 < len(actions) {
			next = actions[i+1]
		}
		switch {
		case a.from == nowhere || a.to == nowhere:
			s.warn("the pointer could not be seen for one step, which is a Fail in the script")
			s.say("Fail(%q)", "the recording could not see the pointer here; write this step by hand")
		case a.kind == checking && a.target.anchor.isZero():
			s.warn("there was nothing to recognise where a check was asked for")
		case a.kind == checking:
			s.say("Screen.Wait(%v) // a check added while recording", a.target.anchor)
		case next.item.continues:
			// The statement that chooses the item opens its menu.
		default:
			s.step(a, next)
		}
	}
}

func (s *session) step(a, next *action) {
	// What a menu or a scroll brings is checked by the click that it leads to.
	leadsOn := next.isNew && next.via.anchor.isZero() && !next.target.anchor.isExact()
	if leadsOn && next.from.In(a.menu) || next.isNew && !next.via.anchor.isZero() {
		a.came, a.anyChange = nil, false
	} else if !a.menu.Empty() {
		a.came = first(a.came, 1)
	}
	// The next target is a better check than a picture or a change of look.
	if leadsOn && !s.Exact {
		a.came, a.redrawn, a.selects = keep(a.came, func(c check) bool { return c.locator.HasWords() }), phrase{}, false
	}
	if a.scrolled && leadsOn {
		a.came = []check{{phrase: next.target.anchor}}
	} else if a.scrolled && next.kind != scrolling && next.via.anchor.isZero() && next.target.anchor.locator.HasWords() {
		a.came = append(first(a.came, 1), check{phrase: next.target.anchor}) // it may have gone by in another font
	}
	if a.isUnchecked(next) && !leadsOn {
		a.target.doubt = cmp.Or(a.target.doubt, "nothing lasting on the screen shows that it had an effect")
	}
	s.noteDoubts(a)
	if a.via.format != "" && !a.item.continues {
		s.say("Mouse.Move(%v)", a.via)
	}
	// The absence of what has not been seen would prove nothing.
	if a.item.continues {
		a.went = nil
	} else if len(a.went) > 0 && !s.awaited(a.went[0]) && a.went[0].locator != a.target.anchor.locator {
		s.wait("Wait", a.went, 0)
	}
	if !a.redrawn.isZero() {
		s.awaitLook(a)
	}
	if a.points() {
		s.mouse(a)
	} else {
		s.keyboard(a)
	}
	s.await(a.result)
	if next.number > 0 {
		s.settle(a)
	} else if len(a.came)+len(a.went) == 0 && a.lull > 0 && !a.anyChange {
		s.say("Settle(1s)") // or the test would end while the program still works, as after a click on Save
	}
}

// isUnchecked reports whether an action may be a command, such as Save, that could fail with no check noticing.
func (a *action) isUnchecked(next *action) bool {
	if len(a.came)+len(a.went) > 0 || !a.redrawn.isZero() || a.selects || a.item.continues {
		return false
	}
	onIcon := a.isPlainClick() && len(a.target.anchor.entries()) > 0 && !a.target.anchor.locator.HasWords()
	return next.number == 0 || onIcon && next.kind != typing
}

// settle holds back the next input. A program may lose input that comes the moment that its menu
// or dialog has gone, or while it pauses between two drawings, as when it saves.
func (s *session) settle(a *action) {
	const (
		shortestLull = 100 * time.Millisecond
		slowdown     = 5 // of a busy machine
	)
	switch {
	case !a.rests:
	case a.lull >= shortestLull:
		s.say("Settle(%dms)", (slowdown * a.lull).Round(shortestLull).Milliseconds())
	case a.closes || len(a.went) > 0 && len(a.came) == 0:
		s.say("Screen.WaitStill(300ms, 30s)")
	}
}

// awaitLook notes the look of the caption that an action redraws, and makes another look its check.
func (s *session) awaitLook(a *action) {
	assignment := ":="
	if s.hasLook {
		assignment = "="
	}
	s.say("redrawn %s NextLook(%v)", assignment, a.redrawn)
	s.hasLook = true
	a.came = append(a.came, check{phrase: phrase{code: codef("redrawn")}})
}

// noteDoubts marks a step that the film did not prove, and notes one that holds in its own look only.
func (s *session) noteDoubts(a *action) {
	if doubt := cmp.Or(a.via.doubt, a.target.doubt, a.drop.doubt); doubt != "" {
		s.mark(a.number, doubt)
	}
	if a.again {
		s.mark(a.number, "its result also showed before it, so the script waits for one more to appear")
	}
	phrases := []phrase{a.via.anchor, a.target.anchor, a.drop.anchor}
	for _, c := range slices.Concat(a.came, a.went) {
		phrases = append(phrases, c.phrase)
	}
	if !s.Exact && slices.ContainsFunc(phrases, phrase.isExact) {
		s.say("// This step needs a picture that is found only in this font, scale and theme.")
		s.exact = append(s.exact, a.number)
	}
}

// keyboard takes from an action the checks that its statement makes.
func (s *session) keyboard(a *action) {
	switch keys := format.Quote(s.Layout.FormatChord(a.chord)); {
	case a.kind == typing && a.secret:
		s.say("Keyboard.Type(Secret(%q))", s.secretName(string(a.text)))
	case a.kind == typing:
		s.say("Keyboard.Type(%s)", format.Quote(string(a.text)))
	case a.hammers() && len(a.came) > 0:
		s.say("Keyboard.TapUntil(%s, %v, 100ms, %s)", keys, a.came[0], patience(max(a.took+a.idle, usualWait)))
		a.result = result{came: a.came[1:]}
	case a.held && len(a.came) > 0:
		s.say("Keyboard.PressUntil(%s, %v)", keys, a.came[0])
		a.result = result{came: a.came[1:]}
	case a.count > 2:
		s.say("for i = 1 to %d do Keyboard.Press(%s) loop", a.count, keys)
	default:
		for range a.count {
			s.say("Keyboard.Press(%s)", keys)
		}
	}
}

func (s *session) await(r result) {
	s.wait("WaitGone", r.went, r.took)
	if len(r.went) > 0 {
		s.waited = nil
	}
	switch {
	case r.again:
		s.wait("WaitNew", r.came, r.took)
	case len(r.came) > 0:
		s.wait("Wait", r.came, r.took)
	case len(r.went) == 0 && r.anyChange:
		s.say("Settle(1200ms)")
	}
}

var clicks = map[hid.Buttons]string{hid.RightButton: "ClickRight", hid.MiddleButton: "ClickMiddle"}

func (s *session) mouse(a *action) {
	if a.item.continues {
		s.say("%v", a.item.selection())
		return
	}
	modifiers := format.Quote(s.Layout.FormatChord(a.chord))
	if a.chord.Modifiers != 0 {
		s.say("Keyboard.Down(%s)", modifiers)
		defer s.say("Keyboard.Up(%s)", modifiers)
	}
	verb := cmp.Or(clicks[a.buttons], "Click")
	switch a.count {
	case 2:
		verb = "DoubleClick"
	case 3:
		verb = "TripleClick"
	}
	switch {
	case a.scrolled:
		wanted := codef("%v", a.came[0])
		for _, c := range a.came[1:] {
			wanted = codef("%v, %v", wanted, c)
		}
		s.say("ScrollUntil(%v, %d, %v)", a.target, a.count, wanted)
		a.result = result{}
	case a.kind == scrolling:
		s.say("Mouse.Scroll(%v, %d)", a.target, a.count)
	case a.kind == dragging:
		s.say("Mouse.Drag(%v, %v)", a.target, a.drop)
	case a.selects:
		s.say("ClickToSelect(%v)", a.target)
		a.anyChange = false
	case a.inMenu:
		s.say("ClickItem(%v)", a.target)
	case a.member.format != "" && a.buttons != hid.MiddleButton && a.count < 3:
		s.say("%v.%s()", a.member, verb)
	default:
		s.say("Mouse.%s(%v)", verb, a.target)
	}
}
