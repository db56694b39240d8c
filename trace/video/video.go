// Package video exports a node's film through ffmpeg.
package video

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/ffmpeg"
	"github.com/lootrig/lootrig/trace"
)

const (
	rate = 20
	tick = time.Second / rate
	// longestStill is how long an unchanged screen is shown, so that a night's waits take no time.
	longestStill = 2 * time.Second
	// clickShown is how long a click stays marked.
	clickShown = 400 * time.Millisecond
)

// Export writes the film of the log's tests on one node to path, whose ending chooses the format.
func Export(ctx context.Context, log *trace.Log, node, path string) error {
	if err := ffmpeg.Need("a video"); err != nil {
		return err
	}
	size, err := largestMode(log.Path, node)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "ffmpeg", "-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba",
		"-video_size", fmt.Sprintf("%dx%d", size.X, size.Y), "-framerate", strconv.Itoa(rate), "-i", "pipe:0", "-pix_fmt", "yuv420p", "file:"+path)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = cmp.Or(render(pipe, log, node, size), pipe.Close())
	if failed := cmd.Wait(); failed != nil {
		return fmt.Errorf("ffmpeg could not write %s: %s", path, cmp.Or(strings.TrimSpace(complaints.String()), failed.Error()))
	}
	return err
}

// largestMode holds every picture of the node, with the even sides that encoders want.
func largestMode(path, node string) (image.Point, error) {
	size := image.Pt(2, 2)
	for entry, err := range trace.Read(path, trace.KindFrame) {
		if err != nil {
			return size, err
		}
		if entry.Node == node {
			size = image.Pt(max(size.X, (entry.Frame.Size.X+1)&^1), max(size.Y, (entry.Frame.Size.Y+1)&^1))
		}
	}
	return size, nil
}

func render(out io.Writer, log *trace.Log, node string, size image.Point) error {
	allClicks, err := log.Entries(trace.KindClick)
	if err != nil {
		return err
	}
	film := trace.OpenFilm(log.Path, node)
	defer film.Close()
	screen, shown := image.NewRGBA(image.Rectangle{Max: size}), image.NewRGBA(image.Rectangle{Max: size})
	for _, test := range log.Tests {
		if !slices.Contains(test.Nodes, node) {
			continue
		}
		clicks := slices.DeleteFunc(allClicks[test], func(e trace.Entry) bool { return e.Node != node })
		for at, changed := test.Start, test.Start; at < test.End+tick; at += tick {
			if f := film.At(at); len(f.Changed) > 0 || !f.Signal {
				paint(screen, f)
				if f.Signal {
					changed = at
				}
			}
			copy(shown.Pix, screen.Pix)
			for len(clicks) > 0 && clicks[0].At+clickShown < at {
				clicks = clicks[1:]
			}
			if len(clicks) > 0 && clicks[0].At <= at {
				trace.Outline(shown, image.Rect(-8, -8, 9, 9).Add(clicks[0].Point))
			}
			if _, err := out.Write(shown.Pix); err != nil {
				return err
			}
			if next, more := film.Next(); at-changed >= longestStill {
				if !more {
					next = test.End
				}
				at = max(at, min(next, test.End)-tick)
			}
		}
	}
	return film.Err()
}

func paint(screen *image.RGBA, f *frame.Frame) {
	if !f.Signal || slices.Contains(f.Changed, f.Bounds()) {
		draw.Draw(screen, screen.Rect, image.Black, image.Point{}, draw.Src)
	}
	for _, area := range f.Changed {
		if f.Signal {
			draw.Draw(screen, area, f.Picture, area.Min, draw.Src)
		}
	}
}
