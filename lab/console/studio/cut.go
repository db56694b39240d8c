package studio

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/patterns"
)

// Cut saves an area of a screen as a pattern of a draft, and returns in how many
// places it shows there. An area as small as a point stands for what is at that point.
func (s *Studio) Cut(ctx context.Context, by, draft, name string, screen *image.YCbCr, area image.Rectangle) (places int, err error) {
	if err := checkName("pattern", name); err != nil {
		return 0, err
	}
	shown := cut.Read(screen)
	picked, err := shown.Pick(area.Min, area.Max)
	if err != nil {
		return 0, err
	}
	_, err = s.edit(ctx, by, queue.Draft{Name: draft}, "cut "+name, func(dir string) error {
		path := filepath.Join(dir, patterns.Folder, name+".png")
		if _, err := os.Stat(path); err == nil {
			return fmt.Errorf("the draft already has a pattern %s; delete that first", name)
		}
		return picked.Save(path)
	})
	return shown.Count(picked.Pattern), err
}
