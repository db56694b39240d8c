// Gadgets scores the locators of the class library on screens whose truth is known, clean and through JPEG.
// draw.sh and applications.py make such screens.
//
//	go run ./bench/gadgets [-faults] PICTURE...
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/jpeg"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene"
)

// quality is about that of a USB grabber's MJPEG.
const quality = 80

var listFaults = flag.Bool("faults", false, "list each gadget that was not judged rightly")

// tally counts outcomes, by the name of a row of the table.
type tally map[string]*[outcomes]int

func main() {
	flag.Parse()
	counts := tally{}
	for _, path := range flag.Args() {
		if err := counts.score(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(out, "\tgadgets\t%s\t\n", strings.Join(outcomeNames[:], "\t"))
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		all, cells := 0, ""
		for _, count := range counts[name] {
			all, cells = all+count, fmt.Sprintf("%s%d\t", cells, count)
		}
		fmt.Fprintf(out, "%s\t%d\t%s\n", name, all, cells)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// load reads a picture and the truth beside it.
func load(path string) (picture *image.YCbCr, truths []truth, err error) {
	file, err := os.ReadFile(strings.TrimSuffix(path, ".png") + ".json")
	if err != nil {
		return nil, nil, err
	}
	if err := json.Unmarshal(file, &truths); err != nil {
		return nil, nil, err
	}
	picture, err = frame.Load(path)
	return picture, truths, err
}

func (t tally) score(path string) error {
	clean, truths, err := load(path)
	if err != nil {
		return err
	}
	compressed, err := throughJPEG(clean)
	if err != nil {
		return err
	}
	toolkit, _, _ := strings.Cut(filepath.Base(path), "_")
	for video, picture := range map[string]*image.YCbCr{"clean": clean, "jpeg": compressed} {
		on := scene.New(picture, nil)
		for _, g := range truths {
			result, note := judge{on: on, truth: g}.outcome()
			for _, name := range []string{"all", "role " + g.Role, "toolkit " + toolkit, "video " + video} {
				if t[name] == nil {
					t[name] = new([outcomes]int)
				}
				t[name][result]++
			}
			if *listFaults && result != right {
				fmt.Printf("%s|%s|%s|%s|%s|%v|%s\n", outcomeNames[result], g.Role, note, path, video, g.Box, g.Caption)
			}
		}
	}
	return nil
}

func throughJPEG(picture *image.YCbCr) (*image.YCbCr, error) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, frame.ToRGBA(picture, picture.Rect), &jpeg.Options{Quality: quality}); err != nil {
		return nil, err
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		return nil, err
	}
	return frame.FromImage(decoded), nil
}
