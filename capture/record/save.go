package record

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/loot/format"
)

// Summary tells what Save wrote.
type Summary struct {
	// Path is the script's.
	Path string
	// Steps counts the gestures, and Patterns the new pictures.
	Steps, Patterns int
	// Secrets are the names that a run must be given values for.
	Secrets  []string
	Warnings []string
}

// ErrEmpty means that there was no input, or no picture, to make a script of.
var ErrEmpty = errors.New("nothing was recorded: that takes some input, and a link that carries pictures")

// Save writes the session so far as a script, and its patterns beside it. If
// path is taken, a number is added to it. The video must have stopped.
func (r *Recorder) Save(ctx context.Context, path string) (Summary, error) {
	r.filming.Lock()
	defer r.filming.Unlock()
	r.touching.Lock()
	touches := slices.Clone(r.touches)
	r.touching.Unlock()
	slices.SortStableFunc(touches, func(a, b touch) int { return a.at.Compare(b.at) }) // a pod's operator may work beside a viewer
	end := time.Now()

	// A recording cannot be made again, so it is worked out to its end even if the program is stopping.
	ctx = context.WithoutCancel(ctx)
	s := &session{Options: r.options, ctx: ctx, film: r.film, sighted: map[string][]image.Point{}, read: map[*cut.Screen][]caption{}, library: cut.OpenLibrary(path)}
	s.library.Exact = s.Exact
	if !slices.ContainsFunc(r.film.modes, func(m mode) bool { return m.size.X > 0 }) {
		return Summary{}, ErrEmpty
	}
	s.follow(touches)
	s.gestures = s.parse(touches)
	s.gestures = merge(merge(s.findSecrets(merge(s.gestures, s.continues)), s.flows), s.repeats)
	if len(s.gestures) == 0 {
		return Summary{}, ErrEmpty
	}
	if s.Classes {
		s.folder = openFolder(path, s.library)
	}
	s.write(s.plan(end))
	if len(s.exact) > 0 {
		s.warn(fmt.Sprintf("the steps %v need pictures that are found only in this font, scale and theme; they are marked in the script", s.exact))
	}
	if r.blind {
		s.warn("the link left out pictures, so some steps may lack their checks; record a pod over TCP")
	}

	summary := Summary{Path: path, Steps: len(s.gestures), Warnings: s.warnings}
	for i := range s.secrets {
		summary.Secrets = append(summary.Secrets, secretName(i))
	}
	for n := 2; exists(summary.Path); n++ {
		summary.Path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, filepath.Ext(path)), n, filepath.Ext(path))
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		summary.Patterns, err = s.library.Save(ctx, s.entries())
	}
	if err != nil {
		return summary, err
	}
	source, err := format.Source(summary.Path, s.source())
	if err != nil {
		return summary, err
	}
	return summary, maybe.WriteFile(summary.Path, []byte(source), 0o644)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
