// Package project finds the files that scripts name: imports, tables and patterns.
package project

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lootrig/lootrig/internal/filename"
	"github.com/lootrig/lootrig/patterns"
)

// Files finds a project's files, and compiles each pattern once. The zero
// value is ready, and it is safe for concurrent use.
type Files struct {
	// Root, if set, is the project's root, and nothing outside it is read.
	Root string

	roots    sync.Map // folder to its project's root
	compiled sync.Map // absolute path to func() (*patterns.Pattern, error)
	found    sync.Map // name, script and labels to *patterns.Pattern
	surveys  sync.Map // folder to func() (survey, error)
	paths    sync.Map // name, folder and label to func() (Located, error)
	named    atomic.Int64
	folders  sync.Map // folder to func() (string, error), which gives its Canonical name
	cache    patterns.Cache
}

// maxPatterns bounds the names that are looked for on disk, each once for each folder whose scripts use it.
const maxPatterns = 50_000

// ErrTooManyPatterns is the answer to each further name.
var ErrTooManyPatterns = fmt.Errorf("the scripts name more patterns than the limit of %d", maxPatterns)

// Locate returns the path of a file that a script names, with either kind of slash.
func (f *Files) Locate(name, script string) (string, error) {
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(script), path)
	}
	path = filename.OnDisk(path)
	return path, f.Confine(path)
}

// Confine refuses a path that leads outside Root.
func (f *Files) Confine(path string) error {
	if f.Root == "" {
		return nil
	}
	if inside, err := filepath.Rel(Canonical(f.Root), Canonical(path)); err != nil || !filepath.IsLocal(inside) {
		return fmt.Errorf("%s is outside the project's folder", path)
	}
	return nil
}

// Canonical returns the one name of a file that has many: absolute, with links followed.
func Canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Canonical(parent), filepath.Base(path))
	}
	return path
}

// RootOf is Root, or else the top of the git repository that holds dir, or of its disk.
func (f *Files) RootOf(dir string) string {
	if f.Root != "" {
		return f.Root
	}
	if known, ok := f.roots.Load(dir); ok {
		return known.(string)
	}
	root, _ := filepath.Abs(dir) // without a working folder, no parent is searched
	for filepath.Dir(root) != root {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			break
		}
		root = filepath.Dir(root)
	}
	f.roots.Store(dir, root)
	return root
}

// PatternFolders returns the folders that hold patterns for a script, nearest first.
func (f *Files) PatternFolders(script string) (folders []string) {
	dir := filepath.Dir(script)
	root := Canonical(f.RootOf(dir))
	for {
		folder := filepath.Join(dir, patterns.Folder)
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			folders = append(folders, folder)
		}
		if below, err := filepath.Rel(root, Canonical(dir)); err != nil || below == "." || !filepath.IsLocal(below) {
			return folders
		}
		dir = filepath.Join(dir, "..")
	}
}

// survey is what a script's pattern folders have in common.
type survey struct {
	labels []string
	// top is the highest folder that has a patterns folder, or else the script's own.
	top string
}

func (f *Files) survey(script string) survey {
	dir := filepath.Dir(script)
	found, _ := once(&f.surveys, dir, func() (survey, error) {
		found := survey{top: dir}
		for _, folder := range f.PatternFolders(script) {
			found.top = filepath.Dir(folder)
			entries, _ := os.ReadDir(folder) // an unreadable folder has no patterns to offer
			for _, entry := range entries {
				if label, ok := strings.CutPrefix(entry.Name(), "@"); ok {
					found.labels = append(found.labels, label)
				}
			}
		}
		return found, nil
	})
	return found
}

// Labels returns the labels that have patterns of their own for a script.
func (f *Files) Labels(script string) []string { return f.survey(script).labels }

// PatternName returns the name by which scripts reach a picture in a patterns folder.
func PatternName(folder, path string) string {
	name, _ := filepath.Rel(folder, strings.TrimSuffix(path, filepath.Ext(path))) // path is inside folder
	name = filepath.ToSlash(name)
	if _, rest, below := strings.Cut(name, "/"); below && name[0] == '@' {
		return rest
	}
	return name
}

// Located is the file of a pattern or, if there is none, where to create it.
type Located struct {
	Path   string
	Exists bool
}

// PatternPath finds Pattern(name) in a script, for a node with that label or, given "", with none.
// It gives the same answer each time.
func (f *Files) PatternPath(name, script, label string) (Located, error) {
	return once(&f.paths, [3]string{name, filepath.Dir(script), label}, func() (Located, error) {
		if label != "" {
			return f.resolve(name, script, f.survey(script).top, []string{label})
		}
		if f.named.Add(1) > maxPatterns {
			return Located{}, ErrTooManyPatterns
		}
		return f.resolve(name, script, f.survey(script).top, nil)
	})
}

func once[T any](known *sync.Map, key any, find func() (T, error)) (T, error) {
	answer, ok := known.Load(key)
	if !ok {
		answer, _ = known.LoadOrStore(key, sync.OnceValues(find))
	}
	return answer.(func() (T, error))()
}

func (f *Files) resolve(name, script, top string, labels []string) (Located, error) {
	path, exists := patterns.Resolve(strings.ReplaceAll(name, `\`, "/"), filepath.Dir(script), top, labels)
	if path == "" {
		return Located{}, fmt.Errorf("%q is not a pattern's name, which is a path inside the patterns folder, such as \"setup/title\"", name)
	}
	return Located{path, exists}, f.Confine(path)
}

// PatternFor returns what Pattern(name) in a script is on a node with those
// labels. A picture that was missing is looked for again.
func (f *Files) PatternFor(name, script string, labels []string) (*patterns.Pattern, error) {
	key := [3]string{name, script, strings.Join(labels, "\n")}
	if known, ok := f.found.Load(key); ok {
		return known.(*patterns.Pattern), nil
	}
	file, err := f.resolve(name, script, f.RootOf(filepath.Dir(script)), labels)
	if err != nil {
		return nil, err
	}
	if !file.Exists {
		return nil, fmt.Errorf("the pattern %q has no picture: %w", name, NoFile(file.Path))
	}
	pattern, err := f.Pattern(file.Path)
	if err == nil {
		f.found.Store(key, pattern)
	}
	return pattern, err
}

// Pattern loads the pattern at path.
func (f *Files) Pattern(path string) (*patterns.Pattern, error) {
	dir, name := filepath.Split(path)
	dir, _ = once(&f.folders, dir, func() (string, error) { return Canonical(dir), nil })
	return once(&f.compiled, filepath.Join(dir, name), func() (*patterns.Pattern, error) {
		pattern, err := f.cache.Load(path)
		if err != nil {
			return nil, err
		}
		for _, variant := range pattern.Files() {
			if err := f.Confine(variant); err != nil {
				return nil, err
			}
		}
		return pattern, nil
	})
}

// SaveCache spares later runs the trial of the patterns that have been loaded.
func (f *Files) SaveCache() { f.cache.Save() }
