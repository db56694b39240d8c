package record

import (
	"bytes"
	"context"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// Outline is the windows, gadgets and text of one screen. It names them as a recording would.
type Outline struct {
	// Things are in reading order, each window's after its title. What is in no window comes last.
	Things []*Thing

	s  *session
	on *cut.Screen
}

// The roles of what is no gadget.
const (
	WindowRole gadgets.Role = "window"
	TextRole   gadgets.Role = "text"
)

// Thing is a window, a gadget or a line of text.
type Thing struct {
	Role gadgets.Role
	// Text is its title, its caption or the whole line. Value is what a box holds.
	Text, Value string
	Rect        image.Rectangle
	State       gadgets.State
	// Unsure marks a best guess at the words.
	Disabled, Unsure, Highlighted bool
	// Window is the window that it is in, or nil.
	Window *Thing

	line image.Rectangle
	// caption has no words if none can be quoted.
	caption caption
	// held is the line of its Value.
	held *Thing
	// locator is nil until it has been asked for.
	locator *string
}

// IsWhole reports whether a locator would quote all of its Text.
func (t *Thing) IsWhole() bool { return t.caption.whole || t.Role != TextRole && t.Role != WindowRole }

// SamePicture reports whether another outline, which may be nil, is of the very same pixels.
func (o *Outline) SamePicture(other *Outline) bool { return other != nil && o.Shows(other.on.Picture) }

// Shows reports whether it is of these very pixels.
func (o *Outline) Shows(picture *image.YCbCr) bool {
	own := o.on.Picture
	return own.Rect == picture.Rect && bytes.Equal(own.Y, picture.Y) && bytes.Equal(own.Cb, picture.Cb) && bytes.Equal(own.Cr, picture.Cr)
}

// ReadOutline reads a picture, which must not change afterwards. earlier is an outline of the same screen, or nil.
func ReadOutline(ctx context.Context, earlier *Outline, picture *image.YCbCr) *Outline {
	var before *cut.Screen
	if earlier != nil && earlier.Shows(picture) {
		return earlier
	}
	if earlier != nil {
		before = earlier.on
	}
	// What is read is kept, so it must not be cut short.
	o := &Outline{s: &session{ctx: context.WithoutCancel(ctx), read: map[*cut.Screen][]caption{}}, on: cut.ReadAfter(before, picture)}
	lines, captions := o.s.lines(o.on), o.s.captions(o.on)
	for _, line := range lines {
		t := &Thing{Role: TextRole, Text: line.String(), Rect: line.Rect(), line: line.Rect()}
		if i := slices.IndexFunc(captions, func(c caption) bool { return c.rect.In(t.line) }); i >= 0 {
			t.caption = o.findable(captions[i])
		}
		if t.caption.whole {
			t.Text = t.caption.line.String()
		} else {
			t.Unsure = slices.ContainsFunc(line, func(w text.Word) bool { return !w.Sure })
		}
		// A lone sign or letter is mostly an icon.
		if plain := (caption{line: withoutSigns(line)}); len(plain.line) > 0 && (!plain.isLetter() || len(lines) < wholeLines) {
			o.Things = append(o.Things, t)
		}
	}
	for _, g := range o.on.Scene().Survey(lines) {
		o.addGadget(g)
	}
	o.arrange()
	return o
}

// findable is a caption or, if a search would not find all of it, the longest run of its words that one does.
func (o *Outline) findable(c caption) caption {
	line := longestRun(c.line, func(w text.Word) bool { return plainWord.MatchString(w.Text) })
	if len(line) == 0 || len(line) == len(c.line) || !o.s.quote(c).isZero() {
		return c
	}
	return caption{line, line.Rect(), c.on, false}
}

// addGadget gives a gadget's role to its caption, and takes the lines in a box for its value.
func (o *Outline) addGadget(g scene.Captioned) {
	away := func(t *Thing) int {
		d := geom.Distance(geom.Centre(t.line), g.Rect)
		return d.X + d.Y
	}
	named := keep(o.Things, func(t *Thing) bool {
		words := caption{line: t.caption.line, whole: true}.words()
		return t.Role == TextRole && words != "" && strings.Contains(g.Caption, words) && 2*len(words) > len(g.Caption)
	})
	if len(named) == 0 {
		return
	}
	t := slices.MinFunc(named, func(a, b *Thing) int { return away(a) - away(b) })
	t.Role, t.Text, t.Rect, t.State, t.Disabled = g.Role, t.caption.words(), g.Rect, g.State, g.Disabled
	if g.Role != gadgets.Field && g.Role != gadgets.DropDown {
		return
	}
	held := keep(o.Things, func(other *Thing) bool { return other.Role == TextRole && geom.Centre(other.line).In(g.Rect) })
	if len(held) == 1 {
		t.held, t.Value, t.Unsure = held[0], held[0].Text, held[0].Unsure
		o.Things = keep(o.Things, func(other *Thing) bool { return other != held[0] })
	}
}

// arrange finds the windows, and sorts the things into them. Small windows come first, as they are mostly dialogs on top of the others.
func (o *Outline) arrange() {
	var windows []*Thing
	for _, t := range o.Things {
		if t.Role == TextRole && len(t.caption.line) > 0 && o.on.Scene().IsTitle(t.caption.rect) && o.s.isTitle(o.on, t.caption.rect) {
			t.Role, t.Rect = WindowRole, o.on.Window(t.caption.rect)
			windows = append(windows, t)
		}
	}
	// A list has a frame and a heading too.
	windows = keep(windows, func(w *Thing) bool {
		isPane := slices.ContainsFunc(windows, func(outer *Thing) bool {
			return !shapes.Alike(w.Rect, outer.Rect) && w.Rect.In(outer.Rect) && !shapes.Covered(o.on.Picture, outer.Rect, w.line)
		})
		return !isPane
	})
	for _, t := range o.Things {
		if t.Role == WindowRole && !slices.Contains(windows, t) {
			t.Role, t.Rect = TextRole, t.line
		}
	}
	slices.SortStableFunc(windows, func(a, b *Thing) int { return a.Rect.Dx()*a.Rect.Dy() - b.Rect.Dx()*b.Rect.Dy() })
	for _, t := range keep(o.Things, func(t *Thing) bool { return t.Role != WindowRole }) {
		t.Highlighted = t.Role == TextRole && shapes.Highlighted(o.on.Picture, t.line, o.on.Bounds())
		around := keep(windows, func(w *Thing) bool { return t.line.In(w.Rect) })
		if len(around) > 1 {
			traced := o.s.windowOf(o.on, t.line)
			around = append(keep(around, func(w *Thing) bool { return shapes.Alike(w.Rect, traced) }), around...)
		}
		if len(around) > 0 {
			t.Window = around[0]
		}
	}
	place := func(t *Thing) int {
		if t.Role == WindowRole {
			return 2 * slices.Index(windows, t)
		}
		if t.Window == nil {
			return 2 * len(windows)
		}
		return 2*slices.Index(windows, t.Window) + 1
	}
	slices.SortStableFunc(o.Things, func(a, b *Thing) int { return place(a) - place(b) })
}

// classes has the library's class for each role whose search asGadget can repeat.
var classes = map[gadgets.Role]struct{ name, searchedAs string }{
	gadgets.Button:   {pushButton, pushButton},
	gadgets.TickBox:  {onOffButton, onOffButton},
	gadgets.Switch:   {onOffButton, onOffButton},
	gadgets.Radio:    {radioButton, radioButton},
	gadgets.Field:    {textBox, textBox},
	gadgets.DropDown: {"DropDown", textBox},
}

// Locator is a LOOT expression that finds a thing on this screen, and can find nothing else there. It is empty if there is none.
func (o *Outline) Locator(t *Thing) string {
	if t.locator == nil {
		t.locator = new(o.name(t))
	}
	return *t.locator
}

// isGadget reports whether a thing's locator is an object of its class.
func (o *Outline) isGadget(t *Thing) bool {
	class, known := classes[t.Role]
	return known && strings.HasPrefix(o.Locator(t), class.name+"(")
}

func (o *Outline) name(t *Thing) string {
	s, c := o.s, t.caption
	if len(c.line) == 0 {
		return ""
	}
	id := words(c.words())
	if t.Role == WindowRole && s.isOnlyAt(phrase{locator: id.locator.Title().Best().OrGreyed()}, o.on, c.rect) {
		return codef("Window(%v)", id).String()
	}
	if class, known := classes[t.Role]; known && c.whole && !t.Disabled {
		place := c.rect
		if class.searchedAs == textBox {
			place = t.Rect
		}
		for narrowed := range s.narrowings(id, o.on, c.rect) {
			if s.isOnlyAt(asGadget(narrowed, class.searchedAs, phrase{}), o.on, place) {
				return codef("%s(%v)", class.name, narrowed).String()
			}
		}
	}
	if aimed, found := s.byCaption(c); found {
		return aimed.String()
	}
	if counted, found := s.byCounting(click{at: geom.Centre(c.rect)}, o.on); found && c.whole {
		return counted.String()
	}
	return ""
}

// Lacks lists the things of another outline, which may be nil, that this one does not have in the same place and state.
func (o *Outline) Lacks(other *Outline) []*Thing {
	if other == nil {
		return nil
	}
	return keep(other.Things, func(t *Thing) bool {
		return o == nil || !slices.ContainsFunc(o.Things, func(own *Thing) bool {
			return own.Text == t.Text && own.Value == t.Value && own.State == t.State && own.Disabled == t.Disabled && own.Highlighted == t.Highlighted && own.line.Overlaps(t.line)
		})
	})
}
