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

// BenchmarkAnOperation asks all that its class asks about one gadget, on a 1080p screen full of forms. Its own
// form has just opened, and is larger than a menu. The times are the CPU's.
func BenchmarkAnOperation(b *testing.B) {
	const border = 20
	desktop, paths := image.NewRGBA(image.Rect(0, 0, 1920, 1080)), forms(b)
	paste := func(path string, at image.Point) ([]truth, image.Rectangle) {
		form, truths, err := load(path)
		if err != nil {
			b.Fatal(err)
		}
		draw.Draw(desktop, form.Rect.Add(at).Inset(-border), image.Black, image.Point{}, draw.Src)
		draw.Draw(desktop, form.Rect.Add(at), frame.ToRGBA(form, form.Rect), image.Point{}, draw.Src)
		return truths, form.Rect.Add(at)
	}
	for i := range 8 {
		paste(paths[i%len(paths)], image.Pt(i%4*480, i/4*540))
	}
	before := scene.New(frame.FromImage(desktop), nil)
	if _, err := before.Text.Lines(b.Context(), before.Bounds()); err != nil {
		b.Fatal(err)
	}
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		// A form is not read again in a place where it has been.
		truths, area := paste(paths[i%len(paths)], image.Pt(600+i%400, 200))
		g := truths[i/len(paths)%len(truths)]
		g.Box[0], g.Box[1] = g.Box[0]+area.Min.X, g.Box[1]+area.Min.Y
		window := locate.Text(text.Phrase{Words: truths[0].Caption}).In(area).OrGreyed().Window(nil)
		picture, start := frame.FromImage(desktop), cpuTime()
		judge{scene.New(picture, before), window, g}.outcome()
		times = append(times, cpuTime()-start)
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "most-ms")
}
