package compare

import (
	"fmt"
	"image"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/trace"
)

// Lines tell a person of the parting.
func (p Parting) Lines() []string {
	lines := []string{p.Test}
	if p.Step > 0 {
		lines = append(lines, fmt.Sprintf("  %s: step %d on %s: %s", p.Place, p.Step, p.Node, p.Text))
	}
	return append(lines, "  "+p.Message)
}

// Picture has the screens side by side, with their differences outlined. It is nil if there was no screen.
func (p Parting) Picture() image.Image {
	var screens []image.Image
	for _, screen := range p.Screens {
		if screen != nil && screen.Signal {
			marked := frame.ToRGBA(screen.Picture, screen.Bounds())
			for _, area := range p.Areas {
				trace.Outline(marked, area)
			}
			screens = append(screens, marked)
		}
	}
	if screens == nil {
		return nil
	}
	return trace.SideBySide(screens...)
}
