package patterns

import (
	"image"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/vector"
	"github.com/lootrig/lootrig/patterns/internal/correlate"
)

// FirstStage is hardware that scans a frame in place of the processor.
type FirstStage interface {
	// Candidates lists, without duplicates, the top-left corners at which a
	// variant may lie in the frame being given to Update. If it is not ok, the
	// processor scans for that variant.
	Candidates(p *Pattern, variant int) (at []image.Point, ok bool)
}

// NewWatcher returns a Watcher that searches on this machine's processor.
func NewWatcher() Watcher { return newSoftware() }

// NewStagedWatcher returns a Watcher that only confirms what stage proposes, and
// gives those matches the name of the engine.
func NewStagedWatcher(engine string, stage FirstStage) Watcher {
	w := newSoftware()
	w.stage, w.stageEngine = stage, engine
	return w
}

var idleWatchers = sync.Pool{New: func() any { return newSoftware() }}

// Find returns every place of p in f, in reading order.
func Find(p *Pattern, f *frame.Frame) []Match {
	w := idleWatchers.Get().(*software)
	defer idleWatchers.Put(w)
	defer w.Unwatch(p)
	w.Watch(p)
	whole := *f
	whole.Changed = []image.Rectangle{{Max: image.Pt(frame.MaxSide, frame.MaxSide)}}
	w.Update(&whole)
	places, _ := w.Matches(p)
	return places
}

type software struct {
	stage       FirstStage
	stageEngine string
	watched     map[*Pattern]*watch
	// ordered keeps together the watches that read the same memory.
	ordered []*watch
	screen  correlate.Screen
	// due lists the watches that this Update must search for.
	due []*watch
	// A worker takes helping of them at a time, and next counts the helpings taken.
	helping int
	next    atomic.Int32
	workers []*worker
	working sync.WaitGroup
}

type worker struct {
	searcher correlate.Searcher
	// help is made once, since starting a fresh closure would allocate.
	help func()
}

func newSoftware() *software { return &software{watched: map[*Pattern]*watch{}} }

func (w *software) Watch(p *Pattern) {
	if w.watched[p] == nil {
		added := newWatch(p)
		key := func(of *watch) int { return of.looks[0].parts[0].template.Bitmaps() }
		at, _ := slices.BinarySearchFunc(w.ordered, added, func(a, b *watch) int { return key(a) - key(b) })
		w.watched[p], w.ordered = added, slices.Insert(w.ordered, at, added)
	}
}

func (w *software) Unwatch(p *Pattern) {
	if at := slices.Index(w.ordered, w.watched[p]); at >= 0 {
		w.ordered = slices.Delete(w.ordered, at, at+1)
		delete(w.watched, p)
	}
}

func (w *software) Matches(p *Pattern) ([]Match, bool) {
	if watch := w.watched[p]; watch != nil {
		return watch.matches, watch.known
	}
	return nil, false
}

func (w *software) Update(f *frame.Frame) {
	if f.Picture == nil {
		w.screen.Blank()
		for _, watch := range w.ordered {
			watch.blank()
		}
		return
	}
	// work estimates the positions to be searched, over all patterns.
	changed, work := w.screen.Unseen(f.Picture, f.Changed), 0
	for _, watch := range w.ordered {
		if !watch.known {
			work += f.Picture.Rect.Dx() * f.Picture.Rect.Dy()
		} else if work += changed; changed == 0 {
			continue
		}
		w.due = append(w.due, watch)
		w.plan(watch)
	}
	w.screen.Show(f.Picture, f.Changed)
	w.share(work)
	clear(w.due)
	w.due = w.due[:0]
}

// plan settles which engine scans for each look of a watch.
func (w *software) plan(watch *watch) {
	for variant := range watch.looks {
		look := &watch.looks[variant]
		look.staged, look.engine = false, vector.Engine()
		if w.stage != nil && look.parts[0].template.ScansLuma() {
			var corners []image.Point
			if corners, look.staged = w.stage.Candidates(watch.pattern, variant); look.staged {
				look.engine, look.candidates = w.stageEngine, look.candidates[:0]
				for _, corner := range corners {
					look.candidates = append(look.candidates, corner.Add(look.parts[0].Rect.Min))
				}
			}
		}
		for i, part := range look.parts {
			if i > 0 || !look.staged {
				w.screen.Need(part.template)
			}
		}
	}
}

// share searches for the due watches, on as many cores as the work is worth waking.
func (w *software) share(work int) {
	const workPerCore = 40_000_000
	cores := max(1, min(work/workPerCore, len(w.due), runtime.GOMAXPROCS(0)))
	for len(w.workers) < cores {
		helper := &worker{}
		helper.help = func() {
			defer w.working.Done()
			w.drain(helper)
		}
		w.workers = append(w.workers, helper)
	}
	// A larger helping shares more work, but leaves cores idle at the end and takes more memory.
	const largestHelping = 512
	w.helping = min(len(w.due)/(2*cores-1)+1, largestHelping)
	w.next.Store(0)
	w.working.Add(cores - 1)
	for _, helper := range w.workers[1:cores] {
		go helper.help()
	}
	w.drain(w.workers[0])
	w.working.Wait()
}

// batches are large, so all watchers share them.
var batches = sync.Pool{New: func() any { return new(correlate.Batch) }}

// drain takes the due watches a helping at a time.
func (w *software) drain(by *worker) {
	batch := batches.Get().(*correlate.Batch)
	defer batches.Put(batch)
	for {
		first := int(w.next.Add(1)-1) * w.helping
		if first >= len(w.due) {
			return
		}
		watches := w.due[first:min(first+w.helping, len(w.due))]
		for _, watch := range watches {
			watch.join(batch, &w.screen)
		}
		batch.Sift(&w.screen)
		for _, watch := range watches {
			watch.update(&by.searcher, &w.screen)
		}
		batch.Reset()
	}
}
