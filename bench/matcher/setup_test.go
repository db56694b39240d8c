//go:build unix

package matcher

import (
	"flag"
	"image"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
)

var (
	patternsDir = flag.String("patterns", "", "a folder of patterns to use in place of generated ones")
	framesGlob  = flag.String("frames", "", "a glob of screenshots to use with -patterns; those that are not 1080p are left out")

	fullHD = image.Pt(1920, 1080)

	// peerSearch prepares one search by the peer; nil without the build tag.
	peerSearch func(b *testing.B, screen, pattern image.Image) func()
	peerTime   time.Duration
	loaded     *workload
)

type workload struct {
	patterns []*patterns.Pattern
	screens  []*image.RGBA
	frames   []*frame.Frame
	files    []string
}

// setup confines the benchmark to one core and returns what it searches.
func setup(b *testing.B) *workload {
	cores := runtime.GOMAXPROCS(1)
	b.Cleanup(func() { runtime.GOMAXPROCS(cores) })
	if loaded == nil {
		loaded = &workload{}
		if *patternsDir != "" {
			loaded.read(b)
		} else {
			loaded.generate(b)
		}
	}
	return loaded
}

func (w *workload) generate(b *testing.B) {
	source := screentest.Desktop(fullHD, 1)
	for _, area := range screentest.Cut(source, 200, 1) {
		w.patterns = append(w.patterns, cut(b, source, area))
	}
	for seed := range uint64(3) {
		screen := screentest.Desktop(fullHD, 2+seed)
		w.screens, w.frames = append(w.screens, screen), append(w.frames, frameOf(screen))
	}
}

func (w *workload) read(b *testing.B) {
	var failures []error
	if w.patterns, failures = patterns.LoadAll(*patternsDir); len(failures) > 0 {
		b.Fatal(failures)
	}
	for _, path := range must(filepath.Glob(*framesGlob))(b) {
		if picture := must(frame.Load(path))(b); picture.Rect.Max == fullHD {
			w.screens, w.frames, w.files = append(w.screens, screentest.RGBA(picture, picture.Rect)), append(w.frames, frameOf(picture)), append(w.files, path)
		}
	}
	if len(w.frames) == 0 {
		b.Fatal("-frames names no 1080p picture")
	}
}

func must[T any](value T, err error) func(*testing.B) T {
	return func(b *testing.B) T {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
		return value
	}
}

func cut(b *testing.B, from image.Image, area image.Rectangle) *patterns.Pattern {
	return must(patterns.New("cut", screentest.RGBA(from, area)))(b)
}

func frameOf(img image.Image) *frame.Frame { return frame.Of(frame.FromImage(img), time.Time{}) }

func watching(wanted []*patterns.Pattern) patterns.Watcher {
	watcher := patterns.NewWatcher()
	for _, p := range wanted {
		watcher.Watch(p)
	}
	return watcher
}

// measure runs the rounds, and reports how many times faster one was than so many
// of the peer's searches. It compares processor time, which other work on the
// machine leaves alone, and takes the peer's median over several patterns.
func measure(b *testing.B, searches int, round func(i int)) {
	start := processorTime()
	for i := 0; b.Loop(); i++ {
		round(i)
	}
	own := (processorTime() - start) / time.Duration(b.N)
	b.ReportMetric(own.Seconds()*1000, "cpu-ms")
	if peerSearch == nil || searches == 0 {
		return
	}
	if peerTime == 0 {
		var times []time.Duration
		for i := range 11 {
			search := peerSearch(b, loaded.screens[i%len(loaded.screens)], loaded.patterns[i*len(loaded.patterns)/11].Image())
			search()
			start := processorTime()
			search()
			times = append(times, processorTime()-start)
		}
		slices.Sort(times)
		peerTime = times[len(times)/2]
	}
	b.ReportMetric(peerTime.Seconds()*1000, "opencv-ms")
	b.ReportMetric(float64(peerTime)*float64(searches)/float64(own), "x-opencv")
}

// processorTime includes that of finished child processes.
func processorTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if syscall.Getrusage(who, &usage) == nil {
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
	return total
}
