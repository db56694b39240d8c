package patterns

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
)

// MaxElements bounds the captions, and the icons, of one Likeness.
const MaxElements = 12

// Likeness is what a picture meant on the screen that it was cut from. With it, package
// scene/likeness finds the same thing in another font, scale or theme. Rectangles are the picture's.
type Likeness struct {
	Captions []Caption
	Icons    []Element
	// TextHeight is the usual height of a line on that screen, or 0 if it had few.
	TextHeight int
	// Likes lead from its middle to those of the other places on that screen that were like it.
	Likes []image.Point
	// ClicksField means that the click point was in the box that the first caption labels.
	ClicksField bool
}

// Element is a place in the picture, with what it stood on.
type Element struct {
	Rect image.Rectangle
	// Around is the colour of the screen above and below the Ground, or transparent if that is unknown.
	// Beside is that to the sides of an icon, or transparent if it is the Ground.
	Ground, Around, Beside color.RGBA
	// Clear is the free space around an icon, in pixels.
	Clear int
	// Lettering marks an icon that is words in a script that cannot be read.
	Lettering bool
	// Relief is how much lighter the upper edge of a button was than the lower one, in levels.
	Relief int
	// Roles are the kinds of gadget that it may have been part of. With none, any will do.
	Roles []string
	// State is on, off or mixed for the caption of a tab or of a selected row, and for an icon that is a tick box, a radio button or a switch.
	State string
}

// Caption is words that follow each other on a line.
type Caption struct {
	Element
	Text string
	Ink  color.RGBA
	// Follows and Precedes say that the line had more words before and after these.
	Follows, Precedes, Greyed bool
	// Disabled is set if its gadget was surely disabled, or surely not.
	Disabled *bool
}

// Elements are those of the captions and then of the icons. The first is searched for, and the rest near it.
func (l *Likeness) Elements() (all []*Element) {
	for i := range l.Captions {
		all = append(all, &l.Captions[i].Element)
	}
	for i := range l.Icons {
		all = append(all, &l.Icons[i])
	}
	return all
}

// Alike is one of a pattern's pictures that has a Likeness.
type Alike struct {
	*Likeness
	Picture *image.NRGBA
	Options Options
	Variant int
}

// HasLikeness reports whether any of its pictures has one.
func (p *Pattern) HasLikeness() bool {
	return slices.ContainsFunc(p.looks(), func(l *look) bool { return l.options.Likeness != nil })
}

// Likenesses lists the pictures that may be found otherwise than exactly.
func (p *Pattern) Likenesses() (all []Alike) {
	for variant, l := range p.looks() {
		if l.options.Likeness != nil && !l.twin {
			all = append(all, Alike{l.options.Likeness, l.picture, l.options, variant})
		}
	}
	return all
}

func (l *Likeness) check(whole image.Rectangle) error {
	if l == nil {
		return nil
	}
	if len(l.Captions)+len(l.Icons) == 0 || max(len(l.Captions), len(l.Icons), len(l.Likes)) > MaxElements {
		return fmt.Errorf("likeness needs from 1 to %d captions or icons, and has at most as many likes", MaxElements)
	}
	for i, c := range l.Captions {
		if strings.TrimSpace(c.Text) == "" || strings.Contains(c.Text, "\n") || !c.Rect.Overlaps(whole) {
			return fmt.Errorf("caption %d of the likeness needs one line of text, and a place in the picture", i+1)
		}
	}
	for i, icon := range l.Icons {
		if !icon.Rect.Overlaps(whole) || !icon.Rect.In(whole.Inset(-max(whole.Dx(), whole.Dy()))) {
			return fmt.Errorf("icon %d of the likeness is not within the picture", i+1)
		}
	}
	return nil
}
