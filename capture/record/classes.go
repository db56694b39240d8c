package record

import (
	"slices"
	"strings"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/loot/format"
)

// class is a kind of window. One that the folder has already is extended by specializing it.
type class struct {
	name, variable string
	id             phrase
	// file and parent are those of the folder's class, if this is one or extends one.
	file, parent string
	members      []member
}

// member is a gadget or a menu of a class.
type member struct {
	name, class string
	id          phrase
	inherited   bool
}

const topMenu, popUpMenu = "TopMenu", "PopUpMenu"

// asGadget is how the class library looks for a gadget of some class, in the window with an id if that is given.
func asGadget(id phrase, class string, window phrase) phrase {
	l := id.locator.Caption()
	if !window.isZero() {
		title := window.locator.Best().OrGreyed()
		l = l.Inside(title.Window(nil)).Except(title)
	}
	relations := map[string]func(locate.Locator) locate.Locator{
		pushButton:  locate.Locator.Button,
		onOffButton: locate.Locator.WithIndicator,
		radioButton: locate.Locator.WithIndicator,
		textBox:     func(l locate.Locator) locate.Locator { return l.Labelling().Enabled().Field() },
	}
	l = l.OrGreyed()
	if relate := relations[class]; relate != nil {
		l = relate(l)
	}
	if class != textBox {
		l = l.Enabled()
	}
	return phrase{code: id.code, locator: l}
}

// gadgetOf names a target as a gadget of the library, where that says more than its words do.
func (s *session) gadgetOf(t target) code {
	if t.class != pushButton && t.class != textBox || !s.isOnlyAt(asGadget(words(t.caption), t.class, phrase{}), t.on, t.rect) {
		return code{}
	}
	// Of like captions the class must choose, and Caption would take the one that reads best.
	if t.anchor.isNarrowed() || t.class == textBox && !s.isOnlyAt(words(t.caption).caption().orGreyed().field(), t.on, t.rect) {
		return codef("%s(%v)", t.class, words(t.caption).code)
	}
	return codef("%s(%v)", t.class, words(t.caption).caption())
}

// classAt gives the class of the window that holds a target. It is not yet one of the script's.
func (s *session) classAt(t target) *class {
	title, titled := s.titleOf(t.on, s.windowOf(t.on, t.rect))
	if !titled {
		return nil
	}
	isOwn := func(c *class) bool {
		return s.isOnlyAt(phrase{locator: c.id.locator.Best().OrGreyed()}, t.on, title.rect)
	}
	for _, c := range slices.Concat(s.classes, s.folder.classes) {
		if isOwn(c) && (c.file == "" || s.folder.mayImport(c.file, s.classes)) {
			return c
		}
	}
	if c := (&class{id: words(title.words())}); isOwn(c) {
		c.name = format.Name(title.words() + " window")
		return c
	}
	return nil
}

// memberOf finds or adds the member of a class that fits, and gives its name in a statement.
func (s *session) memberOf(c *class, fits func(member) bool, fresh member) code {
	if !slices.Contains(s.classes, c) {
		c.variable = s.folder.claim(format.Variable(strings.TrimSuffix(strings.TrimRight(c.name, "0123456789"), "Window")))
		if c.file == "" {
			c.name = s.folder.claim(c.name)
		}
		s.classes = append(s.classes, c)
	}
	at := slices.IndexFunc(c.members, fits)
	if at < 0 {
		if c.file != "" && c.parent == "" {
			c.parent, c.name = c.name, s.folder.claim(strings.TrimRight(c.name, "0123456789"))
		}
		var taken []string
		for _, m := range c.members {
			taken = append(taken, m.name)
		}
		fresh.name = unique(fresh.name, taken)
		at, c.members = len(c.members), append(c.members, fresh)
	}
	return codef("%s.%s", c.variable, c.members[at].name)
}

// planClass makes an action's target a member of its window's class, or an item of a menu.
func (s *session) planClass(a, earlier *action) {
	t := a.target
	if a.kind != clicking || t.anchor.isZero() || s.planItem(a, earlier) {
		return
	}
	c := s.classAt(t)
	if c == nil {
		return
	}
	if a.isLibraryMenu && t.caption != "" && a.via.anchor.isZero() && a.chord.Modifiers == 0 {
		a.item = menuItem{class: c, first: t.caption, popsUp: a.buttons == hid.RightButton, anchor: t.anchor}
		isFirst := s.isOnlyAt(asGadget(words(t.caption), anyGadget, c.id).nth(1), t.on, t.rect)
		if a.item.popsUp || isFirst && t.class == anyGadget {
			return
		}
		a.item = menuItem{}
	}
	fresh := member{name: format.Name(t.caption), class: t.class, id: words(t.caption)}
	if t.caption == "" {
		// Only a bare picture can be an icon's id.
		if t.anchor.locator.HasWords() || t.anchor.isNarrowed() || !t.isBare() {
			return
		}
		fresh = member{name: "Icon", class: pushButton, id: t.anchor}
	}
	fits := func(m member) bool { return !m.id.isZero() && s.isOnlyAt(asGadget(m.id, m.class, c.id), t.on, t.rect) }
	if fits(fresh) || slices.ContainsFunc(c.members, fits) {
		a.member = s.memberOf(c, fits, fresh)
	}
}

// declarations are the imports and the classes of the script.
func (s *script) declarations() (lines []code) {
	var files []string
	for _, c := range s.classes {
		if c.file != "" && !slices.Contains(files, c.file) {
			files, lines = append(files, c.file), append(lines, codef("import %s", format.Quote(c.file)))
		}
	}
	for _, c := range s.classes {
		switch {
		case c.file == "":
			lines = append(lines, codef("\nClass %s specialization Window", c.name))
		case c.parent != "":
			lines = append(lines, codef("\nClass %s specialization %s", c.name, c.parent))
		default:
			continue
		}
		own := keep(c.members, func(m member) bool { return !m.inherited })
		lines = append(lines, section("Menus:", keep(own, func(m member) bool { return m.id.isZero() }))...)
		lines = append(lines, section("Gadgets:", keep(own, func(m member) bool { return !m.id.isZero() }))...)
		if c.file == "" {
			lines = append(lines, codef("Operations:\n%s() { SetId(%v) }", c.name, c.id))
		}
		lines = append(lines, codef("end"))
	}
	return lines
}

func section(heading string, members []member) (lines []code) {
	if len(members) > 0 {
		lines = append(lines, codef("%s", heading))
	}
	for _, m := range members {
		if m.id.isZero() {
			lines = append(lines, codef("%s: %s", m.name, m.class))
		} else {
			lines = append(lines, codef("%s(%v): %s", m.name, m.id, m.class))
		}
	}
	return lines
}
