package patterns

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/vector"
	"github.com/lootrig/lootrig/patterns/screentest"
)

// stamps are pictures of each kind that the search treats in its own way.
func stamps(t testing.TB) (pictures []*image.RGBA, compiled []*Pattern) {
	text, faint, photo := canvas(56, 18), canvas(70, 18), canvas(48, 40)
	text.Text(image.Pt(2, 2), "3 errors", ink)
	faint.Text(image.Pt(2, 2), "not in use", screentest.Grey(205))
	photo.Photo(photo.Rect, 1)
	lamp := screentest.NewCanvas(image.Pt(20, 20), 1, grey)
	lamp.Lamp(image.Pt(4, 4), green)
	pictures = []*image.RGBA{
		text.RGBA, faint.RGBA, photo.RGBA, lamp.RGBA,
		screentest.Noise(image.Pt(8, 8), 1),
		screentest.Painted(image.Pt(90, 60), func(x, _ int) color.RGBA { return screentest.Grey(uint8(x / 2 % 2 * 200)) }),
		screentest.Painted(image.Pt(100, 60), func(x, y int) color.RGBA { return color.RGBA{uint8(60 + x), uint8(60 + y), 99, 255} }),
	}
	for _, picture := range pictures {
		// The stripes and the slope are cut smaller than they are drawn, so that they slide.
		compiled = append(compiled, cut(t, picture, picture.Rect.Intersect(image.Rect(0, 0, 70, 40))))
	}
	return pictures, append(compiled, cut(t, pictures[5], image.Rect(0, 0, 12, 8)))
}

// laidOut copies a screen into planes with the given subsampling and spare bytes after each row but the last.
func laidOut(screen *image.RGBA, ratio image.YCbCrSubsampleRatio, spare int) *image.YCbCr {
	source := frame.FromImage(screen)
	picture := image.NewYCbCr(image.Rect(0, 0, screen.Rect.Dx()+spare, screen.Rect.Dy()), ratio)
	picture.Rect = screen.Rect
	for y := range screen.Rect.Dy() {
		for x := range screen.Rect.Dx() {
			c, chroma := source.YCbCrAt(x, y), picture.COffset(x, y)
			picture.Y[picture.YOffset(x, y)], picture.Cb[chroma], picture.Cr[chroma] = c.Y, c.Cb, c.Cr
		}
	}
	last := screen.Rect.Max.Sub(image.Pt(1, 1))
	lumaEnd, chromaEnd := picture.YOffset(last.X, last.Y)+1, picture.COffset(last.X, last.Y)+1
	picture.Y, picture.Cb, picture.Cr = slices.Clip(picture.Y[:lumaEnd]), slices.Clip(picture.Cb[:chromaEnd]), slices.Clip(picture.Cr[:chromaEnd])
	return picture
}

func samePlaces(a, b []Match) bool {
	return slices.EqualFunc(a, b, func(a, b Match) bool {
		a.Engine = b.Engine
		return a == b
	})
}

func findPortably(p *Pattern, f *frame.Frame) []Match {
	defer func(was bool) { vector.Enabled = was }(vector.Enabled)
	vector.Enabled = false
	return Find(p, f)
}

func TestWatcherVectorAndPortableSearchesAgree(t *testing.T) {
	pictures, compiled := stamps(t)
	found := 0
	story := rapid.Custom(func(r *rapid.T) bool {
		watcher, watched := NewWatcher(), map[*Pattern]bool{}
		var mirror frame.Mirror
		var screen *image.RGBA
		var ratio image.YCbCrSubsampleRatio
		for step := range 12 {
			if step == 0 || rapid.IntRange(0, 7).Draw(r, "new mode") == 7 {
				screen = canvas(rapid.IntRange(20, 230).Draw(r, "width"), rapid.IntRange(10, 130).Draw(r, "height")).RGBA
				ratio = image.YCbCrSubsampleRatio(rapid.IntRange(0, 5).Draw(r, "subsampling"))
				watcher.Update(mirror.Apply(&frame.Frame{}))
			}
			for range rapid.IntRange(0, 3).Draw(r, "stamps") {
				stamp := rapid.SampledFrom(pictures).Draw(r, "stamp")
				room := screen.Rect.Max.Sub(stamp.Rect.Max)
				screentest.Paste(screen, stamp, image.Pt(rapid.IntRange(-2, max(room.X, 0)).Draw(r, "x"), rapid.IntRange(-2, max(room.Y, 0)).Draw(r, "y")))
			}
			for range rapid.IntRange(0, 4).Draw(r, "toggles") {
				p := rapid.SampledFrom(compiled).Draw(r, "pattern")
				if watched[p] = !watched[p]; watched[p] {
					watcher.Watch(p)
				} else {
					watcher.Unwatch(p)
				}
			}
			f := frame.Of(laidOut(screen, ratio, rapid.IntRange(0, 37).Draw(r, "spare")), time.Time{})
			watcher.Update(mirror.Apply(f))
			for i, p := range compiled {
				got, known := watcher.Matches(p)
				if known != watched[p] {
					t.Fatalf("pattern %d: known is %v", i, known)
				}
				if !known {
					continue
				}
				if whole, portable := Find(p, f), findPortably(p, f); !samePlaces(got, whole) || !samePlaces(got, portable) {
					t.Fatalf("pattern %d at step %d:\nwatcher  %v\nwhole    %v\nportable %v", i, step, got, whole, portable)
				}
				found += len(got)
			}
		}
		return true
	})
	for seed := range rounds(60) {
		story.Example(seed)
	}
	if found == 0 {
		t.Error("no story had a match")
	}
}

func rounds(full int) int {
	if testing.Short() {
		return full / 10
	}
	return full
}

func busyWatcher(t *testing.T) (Watcher, []*Pattern, [2]*frame.Frame) {
	size := image.Pt(1440, 1080)
	screen := screentest.Desktop(size, 1)
	_, compiled := stamps(t)
	for _, area := range screentest.Cut(screen, 60, 1) {
		compiled = append(compiled, cut(t, screen, area))
	}
	watcher := NewWatcher()
	for _, p := range compiled {
		watcher.Watch(p)
	}
	return watcher, compiled, [2]*frame.Frame{frameOf(screen), frameOf(screentest.JPEG(85)(screentest.Desktop(size, 2)))}
}

func TestWarmWatcherAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector makes a sync.Pool drop what it is given")
	}
	watcher, _, frames := busyWatcher(t)
	part := *frames[0]
	part.Changed = []image.Rectangle{image.Rect(32, 32, 300, 200), image.Rect(640, 480, 656, 496)}
	stream := []*frame.Frame{frames[1], frames[0], &part, {}}
	if allocations := testing.AllocsPerRun(3, func() {
		for _, f := range stream {
			watcher.Update(f)
		}
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// The busy watcher has enough work to wake a second core.
func TestSeveralCoresFindWhatOneDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	watcher, compiled, frames := busyWatcher(t)
	for _, f := range frames {
		watcher.Update(f)
		for i, p := range compiled {
			if got, _ := watcher.Matches(p); !samePlaces(got, Find(p, f)) {
				t.Errorf("pattern %d differs", i)
			}
		}
	}
}

// Find searches for one pattern, so it never uses a batch.
func TestManyPatternsTogetherFindWhatEachDoesAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	size := image.Pt(1101, 203)
	source := screentest.Desktop(size, 1)
	pictures, compiled := stamps(t)
	for _, area := range screentest.Cut(source, 100, 1) {
		pictures, compiled = append(pictures, screentest.RGBA(source, area)), append(compiled, cut(t, source, area))
	}
	watcher, found := NewWatcher(), 0
	for _, p := range compiled {
		watcher.Watch(p)
	}
	var mirror frame.Mirror
	var screen *image.RGBA
	for step := range rounds(10) * 3 {
		if step%3 == 0 {
			screen = screentest.RGBA(screentest.JPEG(90)(source), image.Rect(0, 0, size.X-random.IntN(90), size.Y-random.IntN(70)))
		}
		for range 30 {
			// A third of them touch the screen's right edge, and a third its bottom.
			stamp := pictures[random.IntN(len(pictures))]
			room := screen.Rect.Max.Sub(stamp.Rect.Size())
			screentest.Paste(screen, stamp, image.Pt(min(random.IntN(room.X*3/2), room.X), min(random.IntN(room.Y*3/2), room.Y)))
		}
		f := frame.Of(laidOut(screen, image.YCbCrSubsampleRatio(step/3%3), step/3), time.Time{})
		watcher.Update(mirror.Apply(f))
		for i, p := range compiled {
			got, _ := watcher.Matches(p)
			if alone := Find(p, f); !samePlaces(got, alone) {
				t.Fatalf("pattern %d at step %d:\ntogether %v\nalone    %v", i, step, got, alone)
			}
			found += len(got)
		}
	}
	if found < 100 {
		t.Errorf("only %d places were found", found)
	}
}

// Light text on a dark ground asks of the sieve only what a middle grey passes too.
func TestManyPatternsTogetherFindLightTextBesideAFlatMidtone(t *testing.T) {
	c, watcher := screentest.NewCanvas(image.Pt(400, 500), 1, screentest.Grey(96)), NewWatcher()
	areas := map[*Pattern]image.Rectangle{}
	for i := range 40 {
		area := image.Rect(0, 0, 70, 20).Add(image.Pt(10+i%2*201, 7+i/2*23))
		c.Fill(area, screentest.Grey(40))
		c.Text(area.Min.Add(image.Pt(3, 2)), fmt.Sprint("disk ", 137*i), screentest.Grey(222))
		p := cut(t, c, area)
		areas[p] = area
		watcher.Watch(p)
	}
	watcher.Update(frameOf(c))
	for p, area := range areas {
		if got, _ := watcher.Matches(p); len(got) != 1 || got[0].Rect != area {
			t.Errorf("the pattern at %v was found at %v", area, got)
		}
	}
}

func TestNoPictureHasNoMatchesAndTheNextIsSearchedWhole(t *testing.T) {
	screen, area := dialog("3", true)
	p, f, watcher := cut(t, screen, area), frameOf(screen), NewWatcher()
	watcher.Watch(p)
	if _, known := watcher.Matches(p); known {
		t.Error("known before any frame")
	}
	unchanged := *f
	unchanged.Changed = nil
	for i, next := range []*frame.Frame{f, {}, &unchanged} {
		watcher.Update(next)
		if got, known := watcher.Matches(p); !known || len(got) != 1-i%2 {
			t.Errorf("frame %d: %v, known %v", i, got, known)
		}
	}
}

type proposals []image.Point

func (p *proposals) Candidates(*Pattern, int) ([]image.Point, bool) { return *p, *p != nil }

func TestStagedWatcherConfirmsOnlyWhatIsProposed(t *testing.T) {
	c := canvas(200, 130)
	first := c.Button(image.Pt(10, 10), "Add 3", paper, ink)
	c.Button(image.Pt(10, 50), "Add 8", paper, ink)
	c.Button(image.Pt(10, 90), "Add 3", paper, ink)
	stage := proposals{{-5, 3}, {10, 10}, {11, 10}, {10, 50}, {190, 120}}
	p, watcher := cut(t, c, first), NewStagedWatcher("board", &stage)
	watcher.Watch(p)
	watcher.Update(frameOf(c))
	if got, _ := watcher.Matches(p); len(got) != 1 || got[0].Rect != first || got[0].Engine != "board" {
		t.Errorf("staged: %v", got)
	}
	stage = nil
	watcher.Update(frameOf(c))
	if got, _ := watcher.Matches(p); len(got) != 2 || got[0].Engine != vector.Engine() {
		t.Errorf("in software: %v", got)
	}
}
