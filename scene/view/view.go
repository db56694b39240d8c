// Package view says what is in front on a screen: the window, menu or firmware page that has the
// user's attention, and its controls. It is the idea of a state that exploring and recordings share.
package view

import (
	"context"
	"image"
	"slices"

	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// Kind is what is in front.
type Kind string

// The kinds. Nothing means that the first window has gone, and no other has come.
const (
	Nothing Kind = ""
	Window  Kind = "window"
	Menu    Kind = "menu"
	Page    Kind = "page"
	// Popup is a box on a page of character cells.
	Popup Kind = "popup"
)

// The roles of controls that are no gadgets.
const (
	MenuTitle gadgets.Role = "menu"
	Item      gadgets.Role = "item"
	Entry     gadgets.Role = "entry"
)

// Control is something that a user can set off.
type Control struct {
	Role     gadgets.Role  `json:"role"`
	Caption  string        `json:"caption"`
	State    gadgets.State `json:"state,omitempty"`
	Disabled bool          `json:"disabled,omitempty"`
	// Value is what a box or an entry holds, or the shortcut of an item.
	Value string `json:"value,omitempty"`
	// Rect is the place of its caption. That of an item is as wide as its menu.
	Rect image.Rectangle `json:"-"`
	// Box is the frame or the indicator of a gadget.
	Box image.Rectangle `json:"-"`
	// Asks marks a caption that ends in an ellipsis, and so opens a dialog.
	Asks bool `json:"asks,omitempty"`
	// Check is the kind of an item's indicator, if it has one.
	Check gadgets.Role `json:"check,omitempty"`
}

// View is what is in front on one picture.
type View struct {
	Kind Kind `json:"kind,omitempty"`
	// Title is the lasting part of the title of the front window or page, also under a menu. One without a title has its first words.
	Title string `json:"title,omitempty"`
	// Twin marks a window that has the title of another which still shows.
	Twin     bool      `json:"twin,omitempty"`
	Controls []Control `json:"controls,omitempty"`
	// Rows are the first cells of the window's list.
	Rows []Control `json:"rows,omitempty"`
	// Lines are all the other words in it that are sure, without times and dates.
	Lines []string `json:"lines,omitempty"`
	// Current is the highlighted entry of a page.
	Current string `json:"-"`
	// Replaced is set if the window that was in front before has gone, and is not just covered.
	Replaced bool `json:"-"`
	// Menus counts those that are open.
	Menus int `json:"menus,omitempty"`
	// Rect is its place on the screen.
	Rect image.Rectangle `json:"-"`

	on *scene.Scene
	// windows are in the order in which they came, and so are menus.
	windows []window
	menus   []menu
}

// Read finds what is in front. before is the view from before the last input, or nil at the start. clicked is the place of the control that was then used, if any.
func Read(ctx context.Context, on *scene.Scene, before *View, clicked image.Rectangle) (*View, error) {
	if before == nil || before.on == nil || before.on.Bounds() != on.Bounds() {
		before = &View{}
	}
	if v := readPage(on); v != nil {
		return v, nil
	}
	lines, err := on.Text.Lines(ctx, on.Bounds())
	if err != nil {
		return nil, err
	}
	r := reader{ctx: ctx, on: on, lines: lines}
	v := &View{on: on}
	if r.findFront(v, before) {
		r.findMenus(v, before, clicked)
	} else if v.windows == nil && before.menus != nil {
		// A long submenu may hide the title.
		v.windows = before.windows
		r.findMenus(v, before, clicked)
		if v.menus == nil {
			v.windows = nil
		}
	}
	if v.windows != nil {
		v.Title = v.windows[len(v.windows)-1].id
	}
	switch {
	case v.menus != nil:
		last := v.menus[len(v.menus)-1]
		v.Kind, v.Menus, v.Rect, v.Controls = Menu, len(v.menus), last.rect, last.items
	case v.windows != nil:
		r.readWindow(v)
	}
	return v, ctx.Err()
}

// Tab is the caption of the tab in front, or "".
func (v *View) Tab() string {
	for _, c := range v.Controls {
		if c.Role == gadgets.Tab && c.State == gadgets.On {
			return c.Caption
		}
	}
	return ""
}

// Find returns the first control with a caption.
func (v *View) Find(caption string) (Control, bool) {
	i := slices.IndexFunc(v.Controls, func(c Control) bool { return c.Caption == caption })
	if i < 0 {
		return Control{}, false
	}
	return v.Controls[i], true
}

// At returns the control or the row at a point.
func (v *View) At(point image.Point) (Control, bool) {
	for _, c := range slices.Concat(v.Controls, v.Rows) {
		if point.In(c.Box) || point.In(c.Rect.Inset(-c.Rect.Dy()/2)) {
			return c, true
		}
	}
	return Control{}, false
}

// Words lists the captions of its controls and rows, and its lines.
func (v *View) Words() []string {
	var words []string
	for _, c := range slices.Concat(v.Controls, v.Rows) {
		words = append(words, c.Caption)
	}
	return append(words, v.Lines...)
}

// SameState reports whether two views offer the same: the same window or page, on the same tab, with the same controls enabled.
// What boxes and lists hold does not count. Nor does one control that the other view lacks, as it may be misread or a tooltip.
func (v *View) SameState(other *View) bool {
	if v.Kind != other.Kind || v.Title != other.Title || v.Twin != other.Twin {
		return false
	}
	if v.Tab() != other.Tab() && v.Tab() != "" && other.Tab() != "" {
		return false
	}
	for _, c := range v.Controls {
		if same, found := other.Find(c.Caption); found && c.Role == gadgets.Button && same.Role == c.Role && same.Disabled != c.Disabled {
			return false
		}
	}
	lacking := v.lackingIn(other) + other.lackingIn(v)
	return lacking <= 1 || v.Kind == Page && 2*lacking < len(v.Controls)+len(other.Controls)
}

// lackingIn counts the controls whose captions another view does not show in any role.
func (v *View) lackingIn(other *View) (count int) {
	words := other.Words()
	for _, c := range v.Controls {
		if !slices.Contains(words, c.Caption) {
			count++
		}
	}
	return count
}

// Kept returns the view without the picture that it was read from.
func (v *View) Kept() *View {
	kept := *v
	kept.on, kept.windows, kept.menus = nil, nil, nil
	return &kept
}
