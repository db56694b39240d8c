package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/x264"
	"github.com/lootrig/lootrig/scene/text"
)

// tally counts the cells that were shown, and the look-alikes of their text that were asked for.
// read counts those that Screen.Read spells rightly, and misread those that it spells wrongly with no mark of doubt.
type tally struct{ shown, found, denied, read, misread, asked, accepted, undecided int }

// jpegQuality is that of a common HDMI dongle's MJPEG.
const jpegQuality = 83

// score tallies the pages of a folder by the kind of cell, as they are, through JPEG, and with -h264 through that.
func score(ctx context.Context, folder string, log io.Writer) (map[string]*tally, error) {
	tallies := map[string]*tally{}
	truths, err := filepath.Glob(filepath.Join(folder, "*.json"))
	for _, truth := range truths {
		cells, pictures, err := load(truth)
		if err != nil {
			return nil, err
		}
		for i, chain := range []string{"", " through JPEG", " through H.264"}[:len(pictures)] {
			page := new(text.Reader).Page(pictures[i], nil)
			for _, c := range cells {
				if tallies[c.Kind+chain] == nil {
					tallies[c.Kind+chain] = new(tally)
				}
				faults, err := tallies[c.Kind+chain].add(ctx, page, c)
				if err != nil {
					return nil, err
				}
				for _, fault := range faults {
					fmt.Fprintf(log, "%s%s %v %s %d %s: %s\n", filepath.Base(truth), chain, c.Area.Min, c.Font, c.Size, c.Ink, fault)
				}
			}
		}
	}
	return tallies, err
}

func load(truth string) (cells []cell, pictures []*image.YCbCr, err error) {
	data, readErr := os.ReadFile(truth)
	drawn, loadErr := frame.LoadImage(strings.TrimSuffix(truth, ".json") + ".png")
	if err := errors.Join(readErr, loadErr, json.Unmarshal(data, &cells)); err != nil {
		return nil, pictures, err
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, drawn, &jpeg.Options{Quality: jpegQuality}); err != nil {
		return nil, pictures, err
	}
	compressed, err := jpeg.Decode(&file)
	if err != nil {
		return nil, pictures, err
	}
	pictures = []*image.YCbCr{frame.FromImage(drawn), frame.FromImage(compressed)}
	if !*h264 {
		return cells, pictures, nil
	}
	stills, err := x264.Film(pictures[0])
	return cells, append(pictures, stills.Refined), err
}

// add counts a greyed cell as found if it is seen to be greyed, and any other if it is not.
func (t *tally) add(ctx context.Context, page *text.Page, c cell) (faults []string, err error) {
	inside := c.Area.Inset(4)
	find := func(words string) (sure, listed bool) {
		places, findErr := page.Find(ctx, text.Phrase{Words: words}, inside)
		err = errors.Join(err, findErr)
		return slices.ContainsFunc(places, func(p text.Place) bool { return p.Doubt == "" && (words != c.Text || p.Greyed == (c.Kind == greyed)) }), len(places) > 0
	}
	lines, err := page.Lines(ctx, inside)
	read := text.Join(lines)
	t.shown++
	if given := text.Join(text.Hedge(lines)); given == c.Text {
		t.read++
	} else if given != "" && !strings.Contains(given, "\uFFFD") {
		t.misread++
		faults = append(faults, fmt.Sprintf("misread %q as %q", c.Text, read))
	}
	switch sure, listed := find(c.Text); {
	case sure:
		t.found++
	case listed:
		faults = append(faults, fmt.Sprintf("doubted %q, read as %q", c.Text, read))
	default:
		t.denied++
		faults = append(faults, fmt.Sprintf("denied %q, read as %q", c.Text, read))
	}
	for _, other := range lookAlikes(c, read) {
		t.asked++
		if sure, listed := find(other); sure {
			t.accepted++
			faults = append(faults, fmt.Sprintf("accepted %q for %q", other, c.Text))
		} else if listed {
			t.undecided++
		}
	}
	return faults, err
}

var confusions = strings.Fields("0,O,o,Q,D 1,l,I,i,7 5,S,s,6 8,B,3,6 2,Z,z 9,g,q 6,G,b c,C,e o,a u,v,U v,V w,W,vv x,X m,rn d,cl n,h e,é,è a,ä,á и,й ш,щ α,ά")

// lookAlikes lists words that a cell does not show: its text with one character changed or an end cut off, and whatever else was read.
func lookAlikes(c cell, read string) (others []string) {
	for _, group := range confusions {
		alike := strings.Split(group, ",")
		for _, from := range alike {
			for _, to := range alike {
				if from != to && strings.Contains(c.Text, from) {
					others = append(others, strings.Replace(c.Text, from, to, 1))
				}
			}
		}
	}
	if chars := []rune(c.Text); c.Kind == code && len(chars) > 1 {
		others = append(others, string(chars[1:]), string(chars[:len(chars)-1]))
	}
	// A mark more or less at an end makes no other word.
	if read = strings.Trim(read, " .,:;'|?!¿¡"); read != "" && !strings.Contains(c.Text, read) && !strings.Contains(read, "\uFFFD") {
		others = append(others, read)
	}
	slices.Sort(others)
	return slices.Compact(others)
}
