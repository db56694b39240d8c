package patterns

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/filename"
)

// Folder is the name of the folders that Resolve looks in.
const Folder = "patterns"

// variantsSuffix ends the name of the folder that holds a pattern's added variants.
const variantsSuffix = ".variants"

var pictureExts = []string{".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp"}

func firstFile(stem string, exts []string) (string, bool) {
	for _, ext := range exts {
		for _, path := range []string{stem + ext, stem + strings.ToUpper(ext)} {
			path = filename.OnDisk(path)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return path, true
			}
		}
	}
	return "", false
}

// Resolve finds the file of Pattern(name), as written in a script in fromDir.
// It tries the patterns folder there and in each parent up to root; within
// each, the @LABEL folders in the order of labels come first. When there is no
// such file, path is where to create it, or empty for a name that leaves the folder.
func Resolve(name, fromDir, root string, labels []string) (path string, ok bool) {
	name = filepath.FromSlash(strings.TrimSuffix(name, ".png"))
	if !filepath.IsLocal(name) {
		return "", false
	}
	var shelves []string
	for _, label := range labels {
		if !strings.ContainsAny(label, `/\`) {
			shelves = append(shelves, "@"+label)
		}
	}
	shelves = append(shelves, "")
	exts := append(slices.Clone(pictureExts), sideExt)
	for dir, left := fromDir, depthBelow(root, fromDir); left >= 0; dir, left = filepath.Join(dir, ".."), left-1 {
		for _, shelf := range shelves {
			if path, ok := firstFile(filepath.Join(dir, Folder, shelf, name), exts); ok {
				return path, true
			}
		}
	}
	return filename.OnDisk(filepath.Join(fromDir, Folder, name+".png")), false
}

// depthBelow is 0 for root itself, and for a folder outside it.
func depthBelow(root, dir string) int {
	if root == dir {
		return 0
	}
	root, rootErr := filepath.Abs(root)
	dir, dirErr := filepath.Abs(dir)
	relative, err := filepath.Rel(root, dir)
	if rootErr != nil || dirErr != nil || err != nil || relative == "." || !filepath.IsLocal(relative) {
		return 0
	}
	return 1 + strings.Count(relative, string(filepath.Separator))
}

// List returns the pictures in and below dir, in name order, leaving out hidden
// files and the variants that AddVariant stored.
func List(dir string) ([]string, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case path != "." && strings.HasPrefix(entry.Name(), "."), strings.HasSuffix(path, variantsSuffix):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(pictureExts, strings.ToLower(filepath.Ext(path))):
			paths = append(paths, filepath.Join(dir, path))
		}
		return nil
	})
	return paths, err
}
