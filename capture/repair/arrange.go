package repair

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// mostUnlike is the share of its letters that a phrase may have lost, and still be recognised.
const mostUnlike = 0.45

// arrangement is a place for each of a pattern's phrases; a nil one was not found.
type arrangement struct {
	found []*phrase
	cost  float64
	// form is the cost if one digit were as good as another.
	form float64
}

func (a arrangement) overlaps(other arrangement) bool {
	for i, p := range a.found {
		if p != nil && other.found[i] != nil && p.rect.Overlaps(other.found[i].rect) {
			return true
		}
	}
	return false
}

// arrange finds the others near where they should be, given the place of one phrase.
func arrange(wanted, shown []phrase, anchor int, at phrase) (a arrangement) {
	shift := at.rect.Min.Sub(wanted[anchor].rect.Min)
	for i, w := range wanted {
		var best *phrase
		least := 1.5 // dearer than any phrase that is in its place
		// Another font moves words sideways, by more the further they are from the anchor.
		away := w.rect.Min.Sub(wanted[anchor].rect.Min)
		reach := image.Pt(32+geom.Abs(away.X)/2+w.rect.Dx()/2, 8+geom.Abs(away.Y)/4)
		for j, s := range shown {
			off := geom.Distance(s.rect.Min, image.Rect(0, 0, 1, 1).Add(w.rect.Min.Add(shift)))
			if off.X > reach.X || off.Y > reach.Y || i == anchor && s.rect != at.rect {
				continue
			}
			cost := w.unlikeness(s) + 0.05*(float64(off.X)/float64(reach.X)+float64(off.Y)/float64(reach.Y))
			if !s.alone {
				cost += 0.15
			}
			if cost < least {
				best, least = &shown[j], cost
			}
		}
		a.found, a.cost, a.form = append(a.found, best), a.cost+least, a.form+least
		if best != nil {
			a.form -= w.unlikeness(*best) - w.unlikeForm(*best)
		}
	}
	return a
}

// fitting lists the places that fit some phrases about as well as the best, which is first. Another number
// fits as well as the same one, since the same may be a list's row while the wanted place shows a wrong value.
// listed means that the best is in a list of such numbers.
func fitting(wanted, shown []phrase) (fit []arrangement, listed bool) {
	const dearest, asWell = 0.7, 0.1
	var all []arrangement
	for anchor, w := range wanted {
		for _, s := range shown {
			if w.unlikeForm(s) <= mostUnlike {
				all = append(all, arrange(wanted, shown, anchor, s))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b arrangement) int { return cmp.Compare(a.cost, b.cost) })
	all = slices.DeleteFunc(all, func(a arrangement) bool { return a.form > dearest*float64(len(wanted)) })
	for _, a := range all {
		if a.form < all[0].form+asWell && !slices.ContainsFunc(fit, a.overlaps) {
			fit = append(fit, a)
		}
	}
	if len(fit) == 0 {
		return nil, false
	}
	// The other numbers of its own column are no rivals.
	const shortestList = 3
	others := slices.DeleteFunc(slices.Clone(fit[1:]), func(a arrangement) bool { return a.cost-a.form > fit[0].cost-fit[0].form && a.inColumnOf(fit[0]) })
	if len(fit)-len(others) >= shortestList {
		return append(fit[:1], others...), true
	}
	return fit, false
}

func (a arrangement) inColumnOf(other arrangement) bool {
	p, q := a.found[0], other.found[0]
	if p == nil || q == nil {
		return false
	}
	aligned := func(a, b int) bool { return geom.Abs(a-b) <= p.rect.Dy()/2 }
	return aligned(p.rect.Min.X, q.rect.Min.X) || aligned(p.rect.Max.X, q.rect.Max.X)
}
