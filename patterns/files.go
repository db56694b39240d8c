package patterns

import (
	"fmt"
	"image"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lootrig/lootrig/frame"
)

// LoadAll loads one pattern, or all that List finds in a folder, on every core.
// It returns those that load, and an error for each that does not.
func LoadAll(path string) (loaded []*Pattern, failures []error) {
	paths := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if paths, err = List(path); err != nil {
			return nil, []error{err}
		}
		if len(paths) == 0 {
			return nil, []error{fmt.Errorf("%s: no pictures in this folder", path)}
		}
	}
	loaded, failures = make([]*Pattern, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			loaded[i], failures[i] = Load(path)
			return nil
		})
	}
	_ = group.Wait()
	return slices.DeleteFunc(loaded, func(p *Pattern) bool { return p == nil }), slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}

// FileResult is the search for one pattern in one picture file. It is valid only during the call that reports it.
type FileResult struct {
	Pattern *Pattern
	Path    string
	Frame   *frame.Frame
	Matches []Match
}

// SearchFiles reports on each pattern in each picture file, in order, while
// other cores decode the next files.
func SearchFiles(wanted []*Pattern, paths []string, report func(FileResult) error) error {
	type decoded struct {
		picture image.Image
		err     error
	}
	var ahead []chan decoded
	var picture *image.YCbCr
	watcher := NewWatcher()
	for _, p := range wanted {
		watcher.Watch(p)
	}
	for i, path := range paths {
		const maxAhead = 8
		for len(ahead) < min(len(paths), i+min(runtime.GOMAXPROCS(0), maxAhead)) {
			done, path := make(chan decoded, 1), paths[len(ahead)]
			ahead = append(ahead, done)
			go func() {
				picture, err := frame.LoadImage(path)
				done <- decoded{picture, err}
			}()
		}
		file := <-ahead[i]
		if file.err != nil {
			return file.err
		}
		picture = frame.Convert(picture, file.picture)
		f := frame.Of(picture, time.Time{})
		watcher.Update(f)
		for _, p := range wanted {
			matches, _ := watcher.Matches(p)
			if err := report(FileResult{p, path, f, matches}); err != nil {
				return err
			}
		}
	}
	return nil
}
