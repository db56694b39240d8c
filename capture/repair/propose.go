// Package repair proposes new pictures for patterns that a change of look has
// broken. It tells such a change from a change of meaning by the words that the
// pictures show, and writes nothing until a proposal is approved.
package repair

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// Finding says how far a proposal can be trusted.
type Finding string

// The findings. Only Cosmetic ones may be approved in bulk.
const (
	// Cosmetic is the same words in the same state, with another look.
	Cosmetic Finding = "cosmetic"
	// Doubtful is a likeness that only a person can judge.
	Doubtful Finding = "doubtful"
	// Different is other words in that place, which may be the very fault that the test is for.
	Different Finding = "different"
	// Ambiguous is one of several places that fit. Only a person can choose.
	Ambiguous Finding = "ambiguous"
	// Alike is a picture that the pattern's likeness matched. As a variant it would match at once.
	Alike Finding = "alike"
	// Absent is nothing like it on the screen, and so no new picture.
	Absent Finding = "absent"
)

// Proposal is a new picture for a pattern that was missed.
type Proposal struct {
	// Name is as a script writes it, and Path is the pattern's file.
	Name    string  `json:"name"`
	Path    string  `json:"path"`
	Finding Finding `json:"finding"`
	Reason  string  `json:"reason"`
	// Choice numbers the places of an Ambiguous finding from 1.
	Choice int `json:"choice,omitempty"`

	Old image.Image `json:"-"`
	// New has no Pattern if the finding is Absent.
	New    cut.Cut      `json:"-"`
	Screen *image.YCbCr `json:"-"`
	// within is the part of the screen that was searched.
	within image.Rectangle
}

// Key is what --approve calls it.
func (p Proposal) Key() string {
	if p.Choice > 0 {
		return fmt.Sprintf("%s:%d", p.Name, p.Choice)
	}
	return p.Name
}

// offer is a place that fits.
type offer struct {
	cut.Cut
	finding Finding
	reason  string
}

// mostChoices is how many of the places that fit are shown.
const mostChoices = 6

// Proposer makes proposals. It remembers what it has read, and its zero value is ready. It is safe for concurrent use.
type Proposer struct{ reader text.Reader }

// Propose looks on a screen for what a pattern stood for. It gives one proposal, or one for each place if several fit.
func (p *Proposer) Propose(ctx context.Context, old locate.Lack, picture *image.YCbCr) ([]Proposal, error) {
	base := Proposal{Name: nameOf(old.Name()), Path: old.Name(), Old: old.Image(), Screen: picture, within: old.Within}
	screen, area := cut.Read(picture), picture.Rect
	if !old.Within.Empty() {
		area = area.Intersect(old.Within)
	}
	offers, unread, err := p.byWords(ctx, old.Pattern, screen, area)
	if err == nil && offers == nil {
		offers, unread, err = byShape(ctx, old.Pattern, screen, area, unread)
	}
	if err != nil || offers == nil {
		base.Finding, base.Reason = Absent, unread
		return []Proposal{base}, err
	}
	proposals := make([]Proposal, min(len(offers), mostChoices))
	for i := range proposals {
		o := offers[i]
		base.New, base.Finding, base.Reason = o.Cut, o.finding, o.reason
		if len(offers) > 1 {
			base.Finding, base.Choice, base.Reason = Ambiguous, i+1, fmt.Sprintf("one of %d places, at %v: %s", len(offers), o.Rect.Min, o.reason)
		}
		proposals[i] = base
	}
	return proposals, nil
}

func nameOf(path string) string {
	path = filepath.ToSlash(strings.TrimSuffix(path, filepath.Ext(path)))
	if at := strings.LastIndex(path, patterns.Folder+"/"); at >= 0 {
		return path[at+len(patterns.Folder)+1:]
	}
	return path
}

// Approve writes proposals into their patterns, as their pictures or as
// variants. One that is Alike, or is a further one for its pattern, is always a variant.
func Approve(variants bool, proposals ...Proposal) error {
	replaced := map[string]bool{}
	for _, p := range proposals {
		var err error
		switch {
		case p.New.Pattern == nil:
			err = fmt.Errorf("%s: there is no new picture to approve; cut one with loot snap", p.Name)
		case variants || p.Finding == Alike || replaced[p.Path] || !strings.EqualFold(filepath.Ext(p.Path), ".png"):
			_, err = p.New.SaveVariant(p.Path)
		default:
			replaced[p.Path], err = true, p.New.Save(p.Path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
