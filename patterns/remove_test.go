package patterns_test

import (
	"errors"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/patterns"
)

func TestRemovingAPictureLeavesNothingThatNamesIt(t *testing.T) {
	dir, picture := t.TempDir(), image.NewGray(image.Rect(0, 0, 24, 24))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	path := filepath.Join(dir, "ok.png")
	saveErr := patterns.Save(path, picture, patterns.Options{})
	first, firstErr := patterns.AddVariant(path, picture, patterns.Options{})
	_, secondErr := patterns.AddVariant(path, picture, patterns.Options{})
	if err := errors.Join(saveErr, firstErr, secondErr, patterns.Remove(first)); err != nil {
		t.Fatal(err)
	}
	if side, _ := os.ReadFile(filepath.Join(dir, "ok.yaml")); strings.Contains(string(side), "1.png") || !strings.Contains(string(side), "2.png") {
		t.Errorf("the side file is %q", side)
	}
	err := patterns.Remove(path)
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}
