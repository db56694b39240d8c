package trace_test

import (
	"flag"
	"image"
	"io"
	"os/exec"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/trace"
)

var filmFile = flag.String("film", "", "a video to play in place of ffmpeg's zooming fractal")

// BenchmarkPlayingFilm traces 20 s of a film that fills a 720p screen, in real time. It needs ffmpeg.
func BenchmarkPlayingFilm(b *testing.B) {
	const rate, seconds, looped = 25, 20, 50
	input := []string{"-f", "lavfi", "-i", "mandelbrot=size=640x360:start_scale=0.05:maxiter=200:end_pts=100"}
	if *filmFile != "" {
		input = []string{"-i", *filmFile}
	}
	raw, err := exec.Command("ffmpeg", append(input, "-frames", "50", "-s", "1280x720", "-pix_fmt", "yuvj444p", "-f", "rawvideo", "-")...).Output()
	if err != nil {
		b.Fatal(err)
	}
	picture := frame.NewPicture(image.Pt(1280, 720))
	for b.Loop() {
		file := &sink{Closer: io.NopCloser(nil)}
		w := trace.NewWriter(file, func(text string) string { return text })
		camera, start := w.Camera("pc"), time.Now()
		var mirror frame.Mirror
		for i := range rate * seconds {
			time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / rate)))
			rest := raw[i%looped*3*len(picture.Y):]
			for _, plane := range [][]byte{picture.Y, picture.Cb, picture.Cr} {
				rest = rest[copy(plane, rest):]
			}
			camera.Frame(mirror.Apply(frame.Of(picture, time.Now())))
		}
		camera.Flush()
		if err := w.Close(); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(file.size)/1e6/seconds, "MB/second")
	}
}
