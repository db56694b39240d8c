package record

import (
	"slices"

	"github.com/lootrig/lootrig/scene/gadgets"
)

// CheckOf gives a statement that waits for the effect of a step, and would not have passed before it; or else "".
// The screens are from just after the previous step, before this one, just after it, and when the next began. Any of them may be nil.
func CheckOf(earlier, before, after, later *Outline) string {
	if before == nil || later == nil {
		return ""
	}
	came := func(t *Thing) string {
		p := later.s.quote(t.caption)
		// What only comes late may be a tooltip, and what has gone again a passing message.
		lasts := t.Role == WindowRole || after != nil && after.s.isAt(p, after.on, t.caption.rect)
		if p.isZero() || !lasts || !before.s.isAbsent(p, before.on) {
			return ""
		}
		return codef("Screen.Wait(%v)", p).String()
	}
	went := func(t *Thing) string {
		p := before.s.quote(t.caption)
		wasPassing := t.Role != WindowRole && (earlier == nil || !earlier.s.isAt(p, earlier.on, t.caption.rect))
		if !p.isZero() && !wasPassing && later.s.isGone(p, later.on) {
			return codef("Screen.WaitGone(%v)", p).String()
		}
		return ""
	}
	ticked := func(t *Thing) string {
		opposite := map[gadgets.State]gadgets.State{gadgets.On: gadgets.Off, gadgets.Off: gadgets.On}[t.State]
		turned := slices.ContainsFunc(before.Things, func(old *Thing) bool { return old.Text == t.Text && old.State == opposite && old.line.Overlaps(t.line) })
		if opposite == "" || !turned || !later.isGadget(t) {
			return ""
		}
		return codef("Eventually(%s%s.IsOn())", map[gadgets.State]string{gadgets.Off: "not "}[t.State], later.Locator(t)).String()
	}
	isWindow := func(t *Thing) bool { return t.Role == WindowRole }
	arrived, left := before.Lacks(later), later.Lacks(before)
	var values []*Thing
	for _, t := range keep(arrived, func(t *Thing) bool { return t.held != nil }) {
		values = append(values, t.held)
	}
	isOn := func(t *Thing) bool { return t.State == gadgets.On }
	for _, way := range []struct {
		things []*Thing
		proof  func(*Thing) string
	}{{keep(arrived, isWindow), came}, {keep(left, isWindow), went}, {keep(arrived, isOn), ticked}, {arrived, ticked}, {values, came}, {arrived, came}, {left, went}} {
		for _, t := range plainest(way.things) {
			if statement := way.proof(t); statement != "" {
				return statement
			}
		}
	}
	return ""
}

// Opening gives a statement that waits for this screen, by the title of a window or else by some plain words; or else "". o may be nil.
func (o *Outline) Opening() string {
	if o == nil {
		return ""
	}
	for _, t := range slices.Concat(plainest(keep(o.Things, func(t *Thing) bool { return t.Role == WindowRole })), plainest(o.Things)) {
		if p := o.s.quote(t.caption); !p.isZero() {
			return codef("Screen.Wait(%v)", p).String()
		}
	}
	return ""
}

// plainest gives the few things whose words are likeliest to read the same in another look.
func plainest(things []*Thing) []*Thing {
	things = keep(things, func(t *Thing) bool {
		c := t.caption
		return len(c.line) > 0 && !c.isScrap() && !c.isShortcut() && (t.Role == WindowRole || !slices.ContainsFunc(c.line, isOdd))
	})
	slices.SortStableFunc(things, func(a, b *Thing) int { return byPlainness(a.caption, b.caption) })
	return first(things, captionsTried)
}
