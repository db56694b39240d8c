// Corpus scores the matcher on real screenshots. For each NAME.png in a folder
// it cuts patterns from NAME.before.png, an earlier shot of the same scene, and
// searches for every pattern in every scene through each video chain.
//
//	bench/corpus/shoot /tmp/shots && go run ./bench/corpus /tmp/shots
package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/x264"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
)

const patternsPerScene = 40

type scene struct {
	name          string
	before, after *image.RGBA
	cuts          []*cut
}

type cut struct {
	name   string
	area   image.Rectangle
	clean  *image.RGBA
	copies map[*scene][]image.Point
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: corpus DIR")
	}
	scenes, err := load(args[0])
	if err != nil {
		return err
	}
	h264, err := h264Chains(scenes)
	if err != nil {
		return err
	}
	for _, chain := range slices.Concat(screentest.Chains, h264) {
		if err := score(scenes, chain); err != nil {
			return err
		}
	}
	return nil
}

// h264Chains are three moments of a JetKVM's stream. They need ffmpeg.
func h264Chains(scenes []*scene) ([]screentest.Chain, error) {
	films := map[*image.RGBA]x264.Stills{}
	for _, s := range scenes {
		stills, err := x264.Film(frame.FromImage(s.after))
		if err != nil {
			return nil, err
		}
		films[s.after] = stills
	}
	return []screentest.Chain{
		{Name: "h264-first", Pattern: screentest.Clean, Frame: func(screen *image.RGBA) image.Image { return films[screen].First }},
		{Name: "h264-key", Pattern: screentest.Clean, Frame: func(screen *image.RGBA) image.Image { return films[screen].Key }},
		{Name: "h264-refined", Pattern: screentest.Clean, Frame: func(screen *image.RGBA) image.Image { return films[screen].Refined }},
	}, nil
}

func load(dir string) ([]*scene, error) {
	const suffix = ".before.png"
	earlier, err := filepath.Glob(filepath.Join(dir, "*"+suffix))
	if err != nil || len(earlier) == 0 {
		return nil, fmt.Errorf("%s: no *%s files", dir, suffix)
	}
	var scenes []*scene
	for _, path := range earlier {
		stem := strings.TrimSuffix(path, suffix)
		before, beforeErr := frame.LoadImage(path)
		after, afterErr := frame.LoadImage(stem + ".png")
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		scenes = append(scenes, &scene{name: filepath.Base(stem), before: screentest.RGBA(before, before.Bounds()), after: screentest.RGBA(after, after.Bounds())})
	}
	for _, s := range scenes {
		for _, area := range screentest.Cut(s.before, patternsPerScene, 1) {
			c := &cut{fmt.Sprint(s.name, area), area, screentest.RGBA(s.before, area), map[*scene][]image.Point{}}
			for _, other := range scenes {
				c.copies[other] = screentest.Copies(c.clean, other.after)
			}
			s.cuts = append(s.cuts, c)
		}
	}
	return scenes, nil
}

func score(scenes []*scene, chain screentest.Chain) error {
	watcher := patterns.NewWatcher()
	compiled := map[*patterns.Pattern]*cut{}
	for _, s := range scenes {
		source := chain.Pattern(s.before)
		for _, c := range s.cuts {
			p, err := patterns.New(c.name, screentest.RGBA(source, c.area))
			if err != nil {
				return err
			}
			compiled[p] = c
			watcher.Watch(p)
		}
	}
	var wanted, missed, wrong int
	for _, s := range scenes {
		watcher.Update(frame.Of(frame.FromImage(chain.Frame(s.after)), time.Time{}))
		for p, c := range compiled {
			matches, _ := watcher.Matches(p)
			var reported []image.Point
			for _, match := range matches {
				reported = append(reported, match.Rect.Min)
			}
			tally := screentest.Judge(c.clean, s.after, c.copies[s], reported)
			if len(tally.Missed)+len(tally.False) > 0 {
				fmt.Fprintf(os.Stderr, "  %s in %s: missed %v, false %v\n", c.name, s.name, tally.Missed, tally.False)
			}
			wanted, missed, wrong = wanted+tally.Wanted, missed+len(tally.Missed), wrong+len(tally.False)
		}
	}
	fmt.Printf("%-15s %d patterns, missed %d of %d, false %d\n", chain.Name, len(compiled), missed, wanted, wrong)
	return nil
}
