package scene

import (
	"image"
	"testing"
)

func TestThePointerStaysOnItsOwnTitleInAMenuBar(t *testing.T) {
	screen, pointer := image.Rect(0, 0, 1920, 1080), image.Pt(689, 352)
	// A highlight can join a title to the next, and make the line as high as the bar.
	for _, line := range []image.Rectangle{image.Rect(660, 336, 786, 380), image.Rect(675, 345, 900, 376), image.Rect(675, 345, 703, 376)} {
		if to := Aside(line, pointer, screen); to.X > 718 || to.In(line) {
			t.Errorf("from %v it steps to %v", line, to)
		}
	}
}
