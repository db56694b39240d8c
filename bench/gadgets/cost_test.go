//go:build unix

package main

import (
	"image"
	"image/draw"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/text"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// desktop is a 1080p screen full of forms.
type desktop struct {
	*testing.B
	*image.RGBA
}

// newDesktop also returns its scene, which has been read.
func newDesktop(b *testing.B) (desktop, *scene.Scene, []text.Line) {
	d, paths := desktop{b, image.NewRGBA(image.Rect(0, 0, 1920, 1080))}, forms(b)
	for i := range 8 {
		d.paste(paths[i%len(paths)], image.Pt(i%4*480, i/4*540), border)
	}
	on := scene.New(frame.FromImage(d.RGBA), nil)
	lines, err := on.Text.Lines(b.Context(), on.Bounds())
	if err != nil {
		b.Fatal(err)
	}
	return d, on, lines
}

const border = 20

func (d desktop) paste(path string, at image.Point, border int) image.Rectangle {
	picture, err := frame.Load(path)
	if err != nil {
		d.Fatal(err)
	}
	area := picture.Rect.Add(at)
	draw.Draw(d.RGBA, area.Inset(-border), image.Black, image.Point{}, draw.Src)
	draw.Draw(d.RGBA, area, frame.ToRGBA(picture, picture.Rect), image.Point{}, draw.Src)
	return area
}

// measure reports the CPU time of the work that prepare returns for each round.
func measure(b *testing.B, prepare func(round int) func()) {
	var times []time.Duration
	for b.Loop() {
		work := prepare(len(times))
		start := cpuTime()
		work()
		times = append(times, cpuTime()-start)
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "most-ms")
}

// BenchmarkAnOperation asks all that its class asks about one gadget of a form that has just opened.
func BenchmarkAnOperation(b *testing.B) {
	d, before, _ := newDesktop(b)
	paths := forms(b)
	measure(b, func(i int) func() {
		path := paths[i%len(paths)]
		_, truths, err := load(path)
		if err != nil {
			b.Fatal(err)
		}
		// A form is not read again in a place where it has been.
		area, g := d.paste(path, image.Pt(600+i%400, 200), border), truths[i/len(paths)%len(truths)]
		g.Box[0], g.Box[1] = g.Box[0]+area.Min.X, g.Box[1]+area.Min.Y
		window, picture := locate.Text(text.Phrase{Words: truths[0].Caption}).In(area).OrGreyed().Window(nil), frame.FromImage(d.RGBA)
		return func() { judge{scene.New(picture, before), window, g}.outcome() }
	})
}

// BenchmarkAMenuItem finds a menu that has just opened, and asks for an enabled item in it, as ItemMenu does.
func BenchmarkAMenuItem(b *testing.B) {
	d, before, _ := newDesktop(b)
	closed, items := slices.Clone(d.Pix), []string{"Open", "Save", "Save As", "Print", "Show Hidden Files", "Quit"}
	measure(b, func(i int) func() {
		copy(d.Pix, closed)
		area := d.paste("testdata/menu/file.png", image.Pt(600+i%400, 200), 0)
		panel := locate.NextMenu(before, image.Rect(area.Min.X, area.Min.Y-border, area.Min.X+2*border, area.Min.Y))
		item, picture := locate.Text(text.Phrase{Words: items[i%len(items)]}).Caption().Inside(panel).OrGreyed(), frame.FromImage(d.RGBA)
		return func() {
			j := judge{on: scene.New(picture, before)}
			if !j.has(panel) || !j.has(item.Expected()) || !j.has(item.Enabled().Sure()) || !j.has(item.Enabled().Expected()) {
				b.Errorf("%v: %v", item, j.find(item.Enabled().Expected()))
			}
		}
	})
}

// BenchmarkTheSurvey lists the gadgets of a screen that has been read, as loot see does.
func BenchmarkTheSurvey(b *testing.B) {
	_, on, lines := newDesktop(b)
	measure(b, func(int) func() { return func() { scene.New(on.Picture, on).Survey(lines) } })
}
