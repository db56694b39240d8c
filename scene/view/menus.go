package view

import (
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

type menu struct {
	rect  image.Rectangle
	items []Control
}

// findMenus keeps the menus that are still open, and adds one that has opened beside a click.
func (r reader) findMenus(v, before *View, clicked image.Rectangle) {
	for _, m := range before.menus {
		if !r.isOpen(m) {
			break
		}
		v.menus = append(v.menus, m)
	}
	// An item that closes its menu opens no other.
	if clicked.Empty() || len(v.menus) < len(before.menus) && clicked.In(before.Rect) {
		return
	}
	for _, rect := range r.on.OpenedMenus(before.on, clicked.Inset(-4)) {
		// A highlight in a menu is no further one.
		if slices.ContainsFunc(v.menus, func(open menu) bool { return geom.Centre(rect).In(open.rect) }) {
			continue
		}
		if m := r.readMenu(rect); m.items != nil && isMenuShaped(m, v.windows[len(v.windows)-1].rect) {
			v.menus = append(v.menus, m)
			return
		}
	}
}

// isMenuShaped tells a menu from the page of a tab, which fills its window from side to side.
func isMenuShaped(m menu, window image.Rectangle) bool {
	return !m.rect.In(window) || 10*m.rect.Dx() < 8*window.Dx()
}

// isOpen reports whether most of a menu's items are still in their places.
func (r reader) isOpen(m menu) bool {
	left := 0
	for _, item := range m.items {
		if slices.ContainsFunc(r.lines, func(line text.Line) bool {
			return geom.Centre(line.Rect()).In(item.Rect) && strings.Contains(line.String(), item.Caption)
		}) {
			left++
		}
	}
	return 2*left > len(m.items)
}

// readMenu takes the first words of each row for an item, and any others for its shortcut.
func (r reader) readMenu(rect image.Rectangle) menu {
	m := menu{rect: rect}
	lines, _ := r.on.Text.Lines(r.ctx, rect) // Read tells if the context has ended
	lines = slices.DeleteFunc(lines, func(line text.Line) bool { return !geom.Centre(line.Rect()).In(rect) })
	found := r.on.Survey(lines)
	var places []image.Rectangle
	for _, line := range lines {
		places = append(places, line.Rect())
	}
	for _, line := range lines {
		place := line.Rect()
		if last := len(m.items) - 1; last >= 0 && geom.Centre(place).In(m.items[last].Rect) {
			m.items[last].Value = line.String()
			continue
		}
		item, legible := r.control(Item, line)
		if !legible {
			continue
		}
		item.Disabled = r.on.Gadgets().Ink(place, item.Disabled, places).Enabled() != gadgets.On
		item.Rect = image.Rect(rect.Min.X, place.Min.Y, rect.Max.X, place.Max.Y)
		for _, g := range found {
			if (g.Role == gadgets.TickBox || g.Role == gadgets.Radio) && geom.Centre(g.Rect).In(item.Rect) {
				item.Check, item.State = g.Role, g.State
			}
		}
		m.items = append(m.items, item)
	}
	return m
}
