package record

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// check is something that shows that a step has had its effect.
type check struct {
	phrase
	// caption is set if the phrase is just that whole caption.
	caption string
	// state, if set, is what the gadget with the caption has become.
	state gadgets.State
	class string
	// witness, if set, is other words of the same result. They decide if the phrase is in doubt.
	witness phrase
	// mostWords, if above zero, is how many words there are in the window whose title is the phrase.
	mostWords int
	rect      image.Rectangle
	// lone is set for one character that nothing ties to its place.
	lone bool
}

// evidence is checks that hold on one screen. If it is sure, each is false on the other end of the step.
type evidence struct {
	checks []check
	at     time.Time
	sure   bool
	// frail is set if it is worth having only where there is no other.
	frail bool
}

func (e evidence) inWords() bool { return e.sure && e.checks[0].locator.HasWords() }

// and adds other evidence, if that is sure.
func (e evidence) and(other evidence) evidence {
	for _, c := range other.checks {
		if other.sure && !slices.ContainsFunc(e.checks, func(known check) bool { return known.locator == c.locator }) {
			e.checks, e.sure = append(e.checks, c), true
		}
	}
	if other.sure && other.at.After(e.at) {
		e.at = other.at
	}
	return e
}

// The bounds on the checks of one place: of a pane that is checked whole, of the numbers in a larger one, and of words that showed elsewhere before.
const mostInPane, mostNumbers, mostNarrowed = 3, 2, 3

// inWords makes checks of the captions among some new lines. If whole is set, those are all of a small window or of a few lines.
// Otherwise they are a heading. uncovered is the same screen later, when the pointer may have left some of them.
func (s *session) inWords(screen, uncovered, other *cut.Screen, lines []dated, whole bool) (e evidence) {
	all, last := mainWindow(screen, lines)
	captions := s.among(screen, uncovered, all)
	if len(captions) == 0 {
		return e
	}
	var extent image.Rectangle
	for _, c := range captions {
		extent = extent.Union(c.rect)
	}
	isWindow := all[0].whole && s.inNewWindow(screen, other, all[0].Rect)
	isSmall := whole && len(captions) <= wholeLines && extent.Size().In(wholeRoom(screen))
	if !isSmall {
		captions = first(append(s.among(screen, uncovered, last), captions...), 4*wholeLines)
	}
	fresh, old := s.partByAge(captions, other)
	if firm := keep(fresh, func(c caption) bool { return !c.isFrail() }); len(firm) > 0 {
		fresh = firm
	}
	checked := fresh
	if !isSmall || !isWindow && len(fresh) > mostInPane {
		slices.SortStableFunc(fresh, byPlainness)
		checked = first(fresh, 1)
		if isSmall {
			checked = slices.Concat(checked, first(keep(fresh, func(c caption) bool { return digits(c) > 0 && !c.isScrap() }), mostNumbers))
		}
	}
	for _, c := range checked {
		e.add(c, s.tied(s.quote(c), c, isSmall && all[0].whole), all)
	}
	e.frail = len(checked) > 0 && checked[0].isFrail()
	// Any one caption may be unclear in another look. A number has nothing to stand in for it.
	if len(checked) > 0 && digits(checked[0]) == 0 && (!isSmall || len(checked) < len(fresh)) {
		e.checks[0].witness = s.witness(slices.Concat(fresh, s.among(screen, uncovered, lines)), e.checks[0], other)
	}

	// Words that also showed before count by their neighbours. Where there is other evidence, only the values of a new window are worth that.
	most := 1
	switch {
	case !whole && !all[0].whole, e.sure && (!isSmall || !all[0].whole):
		return e
	case e.sure:
		old = keep(old, func(c caption) bool {
			return (digits(c) > 0 || isWindow && s.isValue(c)) && !slices.ContainsFunc(c.line, isOdd)
		})
		most = len(e.checks) + mostNarrowed
	case isSmall:
		most = mostNarrowed - 1
	}
	slices.SortStableFunc(old, func(a, b caption) int { return cmp.Or(byPlainness(a, b), byDigits(a, b)) })
	for _, c := range first(old, wholeLines) {
		for p := range s.narrowings(s.quote(c), c.on, c.rect) {
			if len(e.checks) == most {
				return e
			}
			if s.isAbsent(p, other) {
				e.add(c, p, all)
				break
			}
		}
	}
	return e
}

// partByAge parts the captions that another screen lacks from those that it has too.
func (s *session) partByAge(captions []caption, other *cut.Screen) (fresh, old []caption) {
	for _, c := range captions {
		switch p := s.quote(c); {
		case p.isZero() || slices.ContainsFunc(fresh, func(known caption) bool { return known.words() == c.words() }):
		case s.isAbsent(p, other):
			fresh = append(fresh, c)
		case !c.isLabel() && !c.isSingle():
			old = append(old, c)
		}
	}
	return fresh, old
}

// witness finds one more caption that another screen lacks.
func (s *session) witness(captions []caption, own check, other *cut.Screen) phrase {
	for _, c := range first(captions, 2*captionsTried) {
		if p := s.quote(c); !p.isZero() && p.locator != own.locator && digits(c) == 0 && !slices.ContainsFunc(c.line, isOdd) && s.isAbsent(p, other) {
			return p
		}
	}
	return phrase{}
}

// byDigits puts numbers first, as they are the likeliest to be wrong.
func byDigits(a, b caption) int { return min(digits(b), 1) - min(digits(a), 1) }

// isValue reports whether a caption has another before it, as a value has its label.
func (s *session) isValue(c caption) bool {
	return !isButton(c) && slices.ContainsFunc(s.captions(c.on), func(label caption) bool {
		return leftOf(label.rect, c.rect) && !isButton(label) && c.on.Window(c.rect) == c.on.Window(label.rect)
	})
}

// tied keeps a value in a new window to the caption before it, and so a number that has shown elsewhere.
// The same words may stand behind the window, and be uncovered when it opens elsewhere.
func (s *session) tied(p phrase, c caption, inNewWindow bool) phrase {
	loose := inNewWindow && s.isValue(c) || digits(c) > 0 && s.wasElsewhere(c)
	if isButton(c) || !loose {
		return p
	}
	for narrowed := range s.narrowings(p, c.on, c.rect) {
		if narrowed.locator != p.locator {
			return narrowed
		}
	}
	return p
}

// isFrail is true of a short word out of a longer line, such as a console's [ Yes ]. It is the first to be in doubt in another look.
func (c caption) isFrail() bool { return !c.whole && digits(c) == 0 && len(c.words()) <= shortestPart }

func digits(c caption) int { return len(keep(c.line, hasDigit)) }

// add takes a caption's phrase, and the moment at which its line came.
func (e *evidence) add(c caption, p phrase, lines []dated) {
	next := evidence{checks: []check{{phrase: p, rect: c.rect, lone: c.isSingle() && !p.isNarrowed()}}, sure: true}
	if p.locator == words(c.words()).caption().locator {
		next.checks[0].caption = c.words()
	}
	for _, l := range lines {
		if l.Rect.Overlaps(c.rect) && l.at.After(next.at) {
			next.at = l.at
		}
	}
	*e = e.and(next)
}

// among lists the captions that some lines are part of.
func (s *session) among(screen, uncovered *cut.Screen, lines []dated) (captions []caption) {
	wanted := func(c caption) bool {
		return (!c.isScrap() || digits(c) > 0 || isButton(c) && !c.isSingle() && c.words() != strings.ToLower(c.words())) && !c.isShortcut() && slices.ContainsFunc(lines, func(l dated) bool { return coincide(l.Rect, c.rect) })
	}
	for _, c := range s.captions(screen) {
		if digits(c) == 0 {
			c = c.plainPart()
		} else {
			c = c.numberPart()
		}
		if len(c.line) > 0 && wanted(c) {
			captions = append(captions, c)
		}
	}
	if uncovered == screen || !slices.ContainsFunc(lines, func(l dated) bool { return isHidden(screen, l.Rect) }) {
		return captions
	}
	for _, c := range keep(s.captions(uncovered), wanted) {
		if c.whole && isHidden(screen, c.rect) {
			captions = append(keep(captions, func(part caption) bool { return !part.rect.Overlaps(c.rect) }), c)
		}
	}
	return captions
}
