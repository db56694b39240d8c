package record

import (
	"slices"
	"strings"

	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/loot/format"
)

// menuItem is a click on the way through a menu of some class.
type menuItem struct {
	class *class
	// first is the caption that opens the menu. With popsUp, a right click on anchor does.
	first  string
	popsUp bool
	anchor phrase
	// continues is set if the click is in the menu that the one before opened. path then leads to it, in menu.
	continues bool
	path      []string
	menu      code
}

// planItem joins a click in a menu to the clicks that opened that, if the library's menus would find the same item.
func (s *session) planItem(a, earlier *action) bool {
	item := earlier.item
	if item.class == nil || !earlier.isLibraryMenu || !a.isPlainClick() {
		return false
	}
	frame, path := earlier.menu, slices.Clone(item.path)
	targets := []target{a.target}
	if !a.via.anchor.isZero() {
		targets = []target{a.via, a.target}
	}
	for i, t := range targets {
		if i > 0 {
			frame = t.on.Window(t.rect)
		}
		inMenu := phrase{locator: locate.Locator.In(words(t.caption).caption().orGreyed().locator, frame).Enabled()}
		if t.caption == "" || !s.isOnlyAt(inMenu, t.on, t.rect) {
			return false
		}
		path = append(path, t.caption)
	}
	fresh := member{name: "Menu", class: topMenu}
	if item.popsUp {
		fresh = member{name: "Context", class: popUpMenu}
	}
	item.continues, item.path = true, path
	item.menu = s.memberOf(item.class, func(m member) bool { return m.class == fresh.class }, fresh)
	a.item = item
	return true
}

// selection is the statements that choose the item.
func (m menuItem) selection() code {
	var names []string
	if !m.popsUp {
		names = append(names, format.Quote(m.first))
	}
	for _, name := range m.path {
		names = append(names, format.Quote(name))
	}
	choose := codef("%v.Select(%s)", m.menu, strings.Join(names, ", "))
	if m.popsUp {
		return codef("%v.OpenAt(%v)\n%v", m.menu, m.anchor, choose)
	}
	return choose
}
