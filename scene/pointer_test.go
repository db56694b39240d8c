package scene

import (
	"image"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/screentest"
)

func TestThePointerStaysOnItsOwnTitleInAMenuBar(t *testing.T) {
	// A highlight can join a title to the next, and make the line as high as the bar.
	line, title, pointer := image.Rect(60, 36, 186, 80), image.Rect(60, 38, 118, 66), image.Pt(89, 52)
	c := screentest.NewCanvas(image.Pt(400, 200), 1, screentest.Grey(240))
	if to := Aside(line, pointer, frame.Of(frame.FromImage(c.RGBA), time.Time{})); to.Y != pointer.Y || to.In(line) {
		t.Errorf("on plain ground it steps to %v", to)
	}
	c.Fill(title, screentest.Grey(120))
	if to := Aside(line, pointer, frame.Of(frame.FromImage(c.RGBA), time.Time{})); to.X >= title.Max.X || to.In(line) {
		t.Errorf("from a highlight it steps to %v", to)
	}
}
