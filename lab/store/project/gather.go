package project

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/runner"
)

// Local is a project on the submitter's machine, packed.
type Local struct {
	Packed []byte
	// Root is the project's folder, and Paths are those that were asked for, relative to it.
	Root  string
	Paths []string
}

// Gather checks the scripts in paths, and packs them with their imports, tables
// and pattern folders, and nothing else. The root is the git repository that
// holds all these, or else the current folder, or else the nearest that does:
// so a script has the same name in the history however it is submitted.
func Gather(paths []string) (local Local, err error) {
	scripts, err := runner.Load("", paths...)
	if err != nil {
		return local, err
	}
	var parts []string
	for _, script := range scripts {
		program := script.Program
		for _, unit := range append(slices.Clone(program.Imports), program.Unit) {
			if _, err := os.Stat(unit.Path); err == nil { // the class library is no file
				parts = append(append(parts, unit.Path), program.Project.PatternFolders(unit.Path)...)
			}
		}
		for _, test := range program.Tests {
			if test.Table != nil {
				parts = append(parts, test.Table.Path)
			}
		}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { _, err := os.Lstat(part); return err != nil })
	if local.Root, err = rootOf(parts); err != nil {
		return local, err
	}
	if parts, _ = within(local.Root, parts); len(parts) == 0 {
		return local, fmt.Errorf("the scripts and what they import have no folder in common")
	}
	var inside bool
	if local.Paths, inside = within(local.Root, paths); !inside {
		local.Paths = []string{"."}
	}
	local.Packed, err = Pack(local.Root, parts...)
	return local, err
}

// within makes paths relative to a folder, if all of them are in it.
func within(dir string, paths []string) (relative []string, all bool) {
	for _, path := range paths {
		absolute, _ := filepath.Abs(path) // on failure, it is not inside
		inside, err := filepath.Rel(dir, absolute)
		if err != nil || !filepath.IsLocal(inside) {
			return nil, false
		}
		relative = append(relative, filepath.ToSlash(inside))
	}
	return relative, true
}

func rootOf(parts []string) (string, error) {
	current, err := os.Getwd()
	if err != nil {
		return "", err
	}
	dir, err := filepath.Abs(filepath.Dir(parts[0]))
	var root string
	for last := ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if _, holdsAll := within(dir, parts); !holdsAll {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
		if root == "" || dir == current {
			root = dir
		}
	}
	return root, err
}

// PackLibrary packs what a session in a folder could import or look for: its scripts and their pattern folders. It is nil if there are none.
func PackLibrary(dir string) ([]byte, error) {
	var parts []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "site-packages" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() && entry.Name() == "patterns":
			parts = append(parts, name)
			return fs.SkipDir
		case !entry.IsDir() && path.Ext(name) == ".loot":
			parts = append(parts, name)
		}
		return nil
	})
	if err != nil || parts == nil {
		return nil, err
	}
	return Pack(dir, parts...)
}
