package scene

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/lootrig/lootrig/scene/text"
)

// Item is a line of text or a gadget, as people and other programs are told of it.
type Item struct {
	// Kind is "text" or a gadget's role.
	Kind string `json:"kind"`
	Text string `json:"text"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
	W    int    `json:"w"`
	H    int    `json:"h"`
	// Unsure marks a best guess.
	Unsure bool `json:"unsure,omitempty"`
	// State is on, off or mixed, for a gadget that has one.
	State    string `json:"state,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

func itemAt(r image.Rectangle, kind, words string) Item {
	return Item{Kind: kind, Text: words, X: r.Min.X, Y: r.Min.Y, W: r.Dx(), H: r.Dy()}
}

// Rect is the item's place.
func (i Item) Rect() image.Rectangle { return image.Rect(i.X, i.Y, i.X+i.W, i.Y+i.H) }

func (i Item) String() string {
	note := ""
	if i.Unsure {
		note = ", unsure"
	}
	if i.State != "" {
		note += ", " + i.State
	}
	if i.Disabled {
		note += ", disabled"
	}
	return fmt.Sprintf("%s %q at %d,%d (%dx%d%s)", i.Kind, i.Text, i.X, i.Y, i.W, i.H, note)
}

// List gives every line, and then every gadget that has a caption.
func (s *Scene) List(ctx context.Context) (items []Item, err error) {
	lines, err := s.Text.Lines(ctx, s.Picture.Rect)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		item := itemAt(line.Rect().Intersect(s.Picture.Rect), "text", line.String())
		item.Unsure = slices.ContainsFunc(line, func(w text.Word) bool { return !w.Sure })
		items = append(items, item)
	}
	for _, g := range s.Survey(lines) {
		item := itemAt(g.Rect, string(g.Role), g.Caption)
		item.State, item.Disabled = string(g.State), g.Disabled
		items = append(items, item)
	}
	return items, nil
}
