package kernel_test

import (
	"context"
	"image"
	"testing"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/patterns"
)

// unsure is a finder that doubts wherever its icon shows.
type unsure struct {
	icon
	known bool
}

func (u unsure) Find(ctx context.Context, picture *image.YCbCr) ([]patterns.Match, error) {
	places, err := u.FindIn(ctx, picture, picture.Rect)
	for _, place := range places {
		patterns.Doubt{Rect: place.Rect, Cause: "blurred", Known: u.known}.Report(ctx)
	}
	return nil, err
}

func TestWhatIsInDoubtHasNeitherComeNorGone(t *testing.T) {
	onRig(t, func(r *rig) {
		text := kernel.FoundBy(`Text("x")`, unsure{icon: popup})
		r.show(popup, here)
		r.ends(status.Failed, "at (16,16) it is blurred", errOf(r.Screen.Wait(r.ctx, text, kernel.Default)))
		r.ends(status.Failed, "at (16,16) it is blurred", errOf(r.Screen.WaitGone(r.ctx, text, kernel.Default)))
		r.ends(status.Failed, "could not be judged", errOf(r.Screen.Has(r.ctx, text, 0)))
		if has, err := r.Screen.Has(r.ctx, kernel.FoundBy(`Text("grey")`, unsure{popup, true}), 0); has || err != nil {
			t.Errorf("what is known not to count: %v, %v", has, err)
		}
		r.ok(errOf(r.Screen.WaitGone(r.ctx, text.In(image.Rect(90, 0, 300, 100)), kernel.Default)))
		r.hide(here)
		r.ok(errOf(r.Screen.WaitGone(r.ctx, text, kernel.Default)))
	})
}
