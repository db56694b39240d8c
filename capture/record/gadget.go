package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// The library's classes that a recording uses.
const (
	anyGadget   = "Gadget"
	pushButton  = "PushButton"
	onOffButton = "OnOffButton"
	radioButton = "RadioButton"
	textBox     = "TextBox"
)

// captionsTried is how many of the nearest captions may be that of a point's gadget.
const captionsTried = 8

// indicatorOf is the tick box, circle or switch of a caption, if it has one that is clearly on or off.
func indicatorOf(c caption) (gadgets.Gadget, bool) {
	g, found := markOf(c)
	return g, found && g.Rect.In(c.on.Window(c.rect)) && c.on.Scene().Gadgets().StandsAlone(g.Rect)
}

// markOf is indicatorOf where one is known to be, so that the frame of the focus does not hide it.
func markOf(c caption) (gadgets.Gadget, bool) {
	g, found := c.on.Scene().Gadgets().Indicator(c.rect)
	return g, found && c.whole && (g.State == gadgets.On || g.State == gadgets.Off)
}

func classOf(c caption) string {
	switch g, has := indicatorOf(c); {
	case isButton(c):
		return pushButton
	case has:
		return markClass(g)
	}
	return anyGadget
}

func markClass(g gadgets.Gadget) string {
	if g.Role == gadgets.Radio {
		return radioButton
	}
	return onOffButton
}

// onIndicator is for a click on a tick box, circle or switch itself.
func (s *session) onIndicator(c click, on *cut.Screen) (target, bool) {
	for _, near := range first(s.nearest(on, c.at), captionsTried) {
		g, has := indicatorOf(near)
		if (has || g.State == gadgets.Mixed && near.whole) && c.at.In(g.Rect.Inset(-2)) {
			t, found := s.byCaption(near)
			t = at(t.anchor.indicator(), on, g.Rect)
			return t, found && s.isOnlyAt(t.anchor, on, g.Rect)
		}
	}
	return target{}, false
}

// inField is for a click in an empty box, or beside words in one that cannot be quoted. It goes by the caption that labels the box.
func (s *session) inField(c click, on *cut.Screen) (target, bool) {
	const farthestLabel, tallestLine = 20, 4 // text heights
	// The caption before a box has a better claim than one above it, which may be the value of another box.
	room := on.Room(c.at)
	before := keep(s.nearest(on, c.at), func(near caption) bool {
		return near.rect.Max.X <= room.Min.X && geom.Distance(geom.Centre(near.rect), room).Y == 0
	})
	corner := s.nearest(on, room.Min)
	for _, near := range slices.Concat(first(before, 1), first(corner, captionsTried)) {
		box, has := on.Scene().Gadgets().Field(near.rect)
		_, framed := on.Scene().Gadgets().Around(near.rect)
		far := box.Min.X-near.rect.Max.X > farthestLabel*near.height()
		if !has || framed || far || !c.at.In(box) || near.isSingle() {
			continue
		}
		blank := on.IsBlank(box.Inset(near.height() / 2))
		if !blank && (box.Dy() > tallestLine*near.height() || room.Dx() < 3*near.height()/2 || !leftOf(near.rect, box)) {
			continue
		}
		// A row of cells with faint rules may pass for one box.
		h := near.height()
		if middle := image.Pt(geom.Centre(box).X, c.at.Y); on.Parted(c.at, cut.Grow(image.Rectangle{middle, middle}, image.Pt(h, h/2))) {
			continue
		}
		// A click goes to the middle, where a tall box may hold another picture.
		if box.Dy() > tallestLine*h && 2*room.Dy() < box.Dy() {
			continue
		}
		t, found := s.byCaption(near)
		field := at(t.anchor.field(), on, box)
		if !blank {
			field = along(field, c.at)
		} else if box.Dy() <= tallestLine*near.height() && s.showsCaret(box, c) {
			field.caption, field.class = t.caption, textBox
		}
		return field, found && s.isOnlyAt(field.anchor, on, box)
	}
	return target{}, false
}

// showsCaret reports whether a click brought a caret into a box.
func (s *session) showsCaret(box image.Rectangle, c click) bool {
	const blink = 400 * time.Millisecond
	for moment := c.pressed.Add(blink); moment.Before(c.done) && moment.Sub(c.pressed) <= 3*blink; moment = moment.Add(blink) {
		if screen := s.view(moment); screen != nil {
			if _, lit := screen.Scene().Gadgets().Caret(box); lit {
				return true
			}
		}
	}
	return false
}

// inCell is for a click in an empty cell of a table, which goes by its row and its column.
// If the words of its row are in doubt, it goes by the cell above or below.
func (s *session) inCell(c click, on *cut.Screen) (target, bool) {
	if t, found := s.cellAt(c.at, on); found {
		return t, true
	}
	room := on.Room(c.at)
	middle, pitch := geom.Centre(room), image.Pt(0, room.Dy())
	for _, next := range []image.Point{middle.Sub(pitch), middle.Add(pitch)} {
		if !next.In(on.Bounds()) || on.Room(next).Size() != room.Size() {
			continue
		}
		if t, found := s.cellAt(next, on); found {
			return beside(t, middle), true
		}
	}
	return target{}, false
}

func (s *session) cellAt(point image.Point, on *cut.Screen) (target, bool) {
	const widestCell = 16 // text heights
	room, all := on.Room(point), s.captions(on)
	rows := keep(all, func(r caption) bool {
		return r.rect.Max.X <= room.Min.X && r.rect.Min.Y >= room.Min.Y-1 && r.rect.Max.Y <= room.Max.Y+1
	})
	headings := keep(s.nearest(on, point), func(h caption) bool {
		return h.rect.Max.Y <= room.Min.Y && h.rect.Min.X >= room.Min.X && h.rect.Max.X <= room.Max.X
	})
	slices.SortStableFunc(rows, byPlainness)
	for _, row := range first(rows, 3) {
		for _, heading := range first(headings, captionsTried) {
			// The rules of a table run on from the cell to its heading.
			column := on.Room(image.Pt(geom.Centre(heading.rect).X, heading.rect.Max.Y+1))
			if room.Dy() > 3*row.height() || geom.Abs(column.Min.X-room.Min.X) > 3 || geom.Abs(column.Max.X-room.Max.X) > 3 || room.Dx() > widestCell*row.height() {
				continue
			}
			left, top := s.quote(row), s.quote(heading)
			if left.isZero() || top.isZero() {
				continue
			}
			if place, one := s.only(left.cell(top), on); one && place.Click.In(room) && room.Dx() <= 3*place.Rect.Dx()/2 {
				return at(left.cell(top), on, place.Rect), true
			}
		}
	}
	return target{}, false
}
