package patterns

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/screentest"
)

// cached loads a pattern as a later one of a large library, in a run of its own.
func cached(path string) (*Pattern, error) {
	cache := Cache{loads: compiledAtOnce}
	defer cache.Save()
	return cache.Load(path)
}

func TestTheCacheAnswersAsLoadDoesWhateverChanges(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
	screen := screentest.Desktop(image.Pt(480, 360), 1)
	areas, shown := screentest.Cut(screen, 3, 1), frame.Of(frame.FromImage(screen), time.Time{})
	path, variant := filepath.Join(dir, "p.png"), filepath.Join(dir, "v.png")
	write := func(path, text string) func() error {
		return func() error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	draw := func(path string, picture image.Image) func() error {
		return func() error { return writePNG(path, picture) }
	}
	folder, _ := os.UserCacheDir()
	file := filepath.Join(folder, "lootrig", "checked-patterns")
	for i, step := range []struct {
		change func() error
		loads  bool
	}{
		{draw(path, screen.SubImage(areas[0])), true},
		{func() error { _, err := os.Stat(file); return err }, true},
		{draw(path, image.NewGray(image.Rect(0, 0, 20, 20))), false},
		{draw(path, screen.SubImage(areas[1])), true},
		{write(sidePath(path), "click: {x: 1, y: 2}"), true},
		{write(sidePath(path), "click: {x: 1, z: 2}"), false},
		{write(sidePath(path), "ignore: [{x: 0, y: 0, w: 999, h: 999}]"), false},
		{write(sidePath(path), "variants: [v.png]"), false},
		{draw(variant, screen.SubImage(areas[2])), true},
		{write(sidePath(variant), "smoothing: odd"), false},
		{write(sidePath(variant), "smoothing: any"), true},
		{write(file, "damaged, and no whole number of digests"), true},
		{write(variant, "no picture"), false},
	} {
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		want, wantErr := Load(path)
		for range 2 {
			got, err := cached(path)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || (err == nil) != step.loads {
				t.Fatalf("step %d: %v, and Load gave %v", i, err, wantErr)
			}
			if err == nil && (len(Find(want, shown)) == 0 || !reflect.DeepEqual(Find(got, shown), Find(want, shown))) {
				t.Fatalf("step %d: found at %v, and not at %v", i, Find(got, shown), Find(want, shown))
			}
		}
	}
}

func TestAPatternThatIsPutOffKeepsWhatWasRead(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	screen := screentest.Desktop(image.Pt(480, 360), 1)
	area, path := screentest.Cut(screen, 1, 1)[0], filepath.Join(t.TempDir(), "p.png")
	if err := writePNG(path, screen.SubImage(area)); err != nil {
		t.Fatal(err)
	}
	p, err := (&Cache{loads: compiledAtOnce}).Load(path)
	if err != nil || os.Remove(path) != nil || p.Size() != area.Size() {
		t.Error(err)
	}
}
