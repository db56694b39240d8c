// Likeness cuts each thing of a folder's sheets, and searches all of those sheets for it, clean and through JPEG.
// draw.sh makes such folders.
//
//	go run ./bench/likeness [-faults] [-alone] [-every N] FOLDER...
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/likeness"
	"github.com/lootrig/lootrig/scene/text"
)

// quality is about that of a USB grabber's MJPEG.
const quality = 80

var (
	listFaults = flag.Bool("faults", false, "list each miss and each wrong match")
	cutAlone   = flag.Bool("alone", false, "cut each thing as if its look-alikes were not on its sheet")
	every      = flag.Int("every", 1, "cut only every `N`th thing")
)

// thing is an icon or a gadget, as sheet.py saves it.
type thing struct {
	Role, State, Words string
	Box                [4]int
	Cut                bool
}

func (t thing) cell() image.Rectangle {
	return image.Rect(t.Box[0], t.Box[1], t.Box[0]+t.Box[2], t.Box[1]+t.Box[3])
}

func (t thing) is(other thing) bool { return t.Role == other.Role && t.State == other.State }

type sheet struct {
	name   string
	on     *scene.Scene
	things []thing
}

// wanted is a pattern, and where it was cut.
type wanted struct {
	*patterns.Pattern
	thing
	from  string
	place image.Rectangle
}

type tally struct {
	// alone skips the trial of each pattern on its own sheet.
	alone bool

	cut, exact, asked, found, undecided, wrongState, wrongRole int
}

func main() {
	flag.Parse()
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(out, "\tcut\tleft exact\tasked\tfound\tundecided\twrong icon or state\twrong role\t")
	for _, folder := range flag.Args() {
		t := tally{alone: *cutAlone}
		if err := t.score(context.Background(), folder); err != nil {
			log.Fatalf("%s: %v", folder, err)
		}
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t\n", filepath.Base(folder), t.cut, t.exact, t.asked, t.found, t.undecided, t.wrongState, t.wrongRole)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

func load(path string) (s sheet, err error) {
	file, err := os.ReadFile(strings.TrimSuffix(path, ".png") + ".json")
	picture, loadErr := frame.Load(path)
	if err := errors.Join(err, loadErr); err != nil {
		return s, err
	}
	s.name, s.on = path, scene.New(picture, nil)
	return s, json.Unmarshal(file, &s.things)
}

func (t *tally) score(ctx context.Context, folder string) error {
	paths, err := filepath.Glob(filepath.Join(folder, "*.png"))
	if err != nil {
		return err
	}
	var sheets []sheet
	var all []wanted
	for _, path := range paths {
		s, err := load(path)
		if err != nil {
			return err
		}
		some, err := t.cutFrom(ctx, s)
		if err != nil {
			return err
		}
		compressed := frame.FromImage(screentest.JPEG(quality)(frame.ToRGBA(s.on.Picture, s.on.Bounds())))
		sheets, all = append(sheets, s, sheet{path + " through JPEG", scene.New(compressed, nil), s.things}), append(all, some...)
	}
	for _, s := range sheets {
		for _, w := range all {
			if err := t.search(ctx, s, w); err != nil {
				return err
			}
		}
	}
	return nil
}

// cutFrom makes a pattern of each thing of a sheet.
func (t *tally) cutFrom(ctx context.Context, s sheet) (all []wanted, err error) {
	things := slices.DeleteFunc(slices.Clone(s.things), func(th thing) bool { return !th.Cut })
	if len(things) == 0 {
		return nil, nil
	}
	screen := cut.Read(s.on.Picture)
	for some := range slices.Chunk(things, max(*every, 1)) {
		th := some[0]
		for _, place := range s.cutsOf(ctx, th) {
			c, err := screen.Areas(nil, place)
			if err != nil {
				continue // it is too plain to be a pattern
			}
			t.cut++
			p, err := t.withLikeness(ctx, screen, c)
			if errors.Is(err, likeness.ErrUnsuited) {
				t.exact++
				continue
			}
			if err != nil {
				return nil, err
			}
			all = append(all, wanted{p, th, s.name, place})
		}
	}
	return all, nil
}

// withLikeness does what loot snap does. That narrows a pattern whose like is on its own screen, or leaves it exact.
func (t *tally) withLikeness(ctx context.Context, screen *cut.Screen, c cut.Cut) (p *patterns.Pattern, err error) {
	if !t.alone {
		c, err = c.Alike(ctx)
		return c.Pattern, err
	}
	options := c.Options()
	options.Likeness, err = screen.Scene().Likeness.Describe(ctx, c.Pattern, c.Rect.Min)
	if err != nil {
		return nil, err
	}
	return patterns.NewWith(c.Name(), c.Image(), options)
}

// cutsOf gives the areas that a person might cut: all that is drawn in a cell, and its words alone.
func (s sheet) cutsOf(ctx context.Context, th thing) (areas []image.Rectangle) {
	const faintest = 6
	var drawn image.Rectangle
	cell, picture := th.cell(), s.on.Picture
	for i := range cell.Dx() * cell.Dy() {
		at := cell.Min.Add(image.Pt(i%cell.Dx(), i/cell.Dx()))
		if geom.Apart(picture.YCbCrAt(at.X, at.Y).Y, picture.YCbCrAt(cell.Min.X, cell.Min.Y).Y) >= faintest {
			drawn = drawn.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
		}
	}
	if th.Role != "row" && th.Role != "tab" && th.Role != "label" {
		areas = append(areas, cut.Grow(drawn, cut.IconMargin))
	}
	if th.Words != "" {
		if places, _ := s.on.Text.Find(ctx, text.Phrase{Words: th.Words}, cell); len(places) == 1 {
			areas = append(areas, cut.Grow(places[0].Rect, cut.Margin))
		}
	}
	return areas
}

func (t *tally) search(ctx context.Context, s sheet, w wanted) error {
	places, err := s.on.Likeness.Find(ctx, w.Pattern, s.on.Bounds())
	if err != nil {
		return err
	}
	note := func(count *int, fault string, at image.Rectangle, shown thing) {
		*count++
		if *listFaults && fault != "" {
			fmt.Printf("%s|%s %s|%s|%v|%s %s|%s|%v\n", fault, w.Role, w.State, w.from, w.place, shown.Role, shown.State, s.name, at)
		}
	}
	var sure, doubted bool
	for _, p := range places {
		var shown thing
		if at := slices.IndexFunc(s.things, func(th thing) bool { return geom.Centre(p.Rect).In(th.cell()) }); at >= 0 {
			shown = s.things[at]
		}
		switch {
		case shown.is(w.thing):
			sure, doubted = sure || p.Doubt == "", true
		case p.Doubt != "":
		case shown.Role == w.Role || shown.Role == "":
			note(&t.wrongState, "wrong", p.Rect, shown)
		default:
			note(&t.wrongRole, "role", p.Rect, shown)
		}
	}
	if at := slices.IndexFunc(s.things, w.is); at >= 0 && s.name != w.from {
		t.asked++
		switch own := s.things[at]; {
		case sure:
			t.found++
		case doubted:
			note(&t.undecided, "undecided", own.cell(), own)
		default:
			note(new(int), "missed", own.cell(), own)
		}
	}
	return nil
}
