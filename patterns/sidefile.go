package patterns

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-yaml/ast"

	"github.com/lootrig/lootrig/internal/filename"
	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/internal/yamltree"
)

const (
	// sideVersion is the latest, which added home and likeness. A file without those is still written as version 1.
	sideVersion  = 2
	sideExt      = ".yaml"
	maxSideBytes = 1 << 20
)

// sideFile is NAME.yaml, beside NAME.png.
type sideFile struct {
	options  Options
	variants []string
}

func sidePath(picture string) string {
	return filename.OnDisk(strings.TrimSuffix(picture, filepath.Ext(picture)) + sideExt)
}

// sideSource is a side file that has been read but not parsed. Its data is nil if there is no such file.
type sideSource struct {
	path string
	data []byte
	// parse does its work once.
	parse func() (sideFile, error)
}

func readSideSource(picture string) (sideSource, error) {
	path := sidePath(picture)
	data, err := textfile.ReadBytes(path, maxSideBytes)
	if errors.Is(err, fs.ErrNotExist) {
		misnamed := strings.TrimSuffix(path, sideExt) + ".yml"
		if _, err := os.Stat(misnamed); err == nil {
			return sideSource{}, fmt.Errorf("%s: rename it to %s", misnamed, filepath.Base(path))
		}
		return sideSource{path, nil, func() (sideFile, error) { return sideFile{}, nil }}, nil
	}
	return sideSource{path, data, sync.OnceValues(func() (sideFile, error) {
		text, err := textfile.Decode(path, data)
		if err != nil {
			return sideFile{}, err
		}
		return parseSide(path, text)
	})}, err
}

func (s sideSource) variants() ([]string, error) {
	side, err := s.parse()
	return side.variants, err
}

// readSide returns an empty side file for a picture that has none.
func readSide(picture string) (sideFile, error) {
	source, err := readSideSource(picture)
	if err != nil {
		return sideFile{}, err
	}
	return source.parse()
}

type sideReader struct{ yamltree.Reader }

type fields = map[string]func(yamltree.Entry)

func parseSide(path, text string) (side sideFile, err error) {
	r := sideReader{yamltree.Reader{File: path}}
	_, body := r.Parse(text, 0)
	// The version comes first, since a later one may have other keys.
	for _, e := range r.Entries(body, "keys such as click: and ignore:") {
		if strings.EqualFold(e.Name, "version") && r.number(e) > sideVersion {
			r.Fail(e.Value, "this version needs a newer loot; this one reads up to version %d", sideVersion)
		}
	}
	options := &side.options
	each := func(read func(ast.Node)) func(yamltree.Entry) {
		return func(e yamltree.Entry) {
			for _, item := range r.Items(e.Value) {
				read(item)
			}
		}
	}
	r.Fields(body, "a side file", fields{
		"version":  func(yamltree.Entry) {},
		"click":    func(e yamltree.Entry) { options.Click = new(r.point(e.Key, e.Value, "click")) },
		"likeness": func(e yamltree.Entry) { options.Likeness = r.likeness(e.Value) },
		"home": func(e yamltree.Entry) {
			n := r.numbers(e.Key, e.Value, "home", []string{"x", "y", "margin"})
			options.Home = &Home{image.Pt(n["x"], n["y"]), n["margin"]}
		},
		"smoothing": func(e yamltree.Entry) {
			word := strings.ToLower(strings.TrimSpace(r.Text(e.Value)))
			if options.AnySmoothing = word == "any"; word != "any" && word != "same" {
				r.Fail(e.Key, "for smoothing, write same or any")
			}
		},
		"ignore":   each(func(item ast.Node) { options.Ignore = append(options.Ignore, r.area(item).Rect) }),
		"areas":    each(func(item ast.Node) { options.Areas = append(options.Areas, r.area(item, "slack")) }),
		"variants": each(func(item ast.Node) { side.variants = append(side.variants, r.Text(item)) }),
	})
	return side, r.Err
}

func (r *sideReader) number(e yamltree.Entry) int {
	n, err := strconv.ParseInt(r.Text(e.Value), 10, 24)
	if err != nil {
		r.Fail(e.Key, "%s must be a whole number", e.Name)
	}
	return int(n)
}

// numbers reads a mapping of whole numbers, and reports a missing one at place.
func (r *sideReader) numbers(place, node ast.Node, owner string, needed []string, optional ...string) map[string]int {
	values, known := map[string]int{}, fields{}
	for _, key := range slices.Concat(needed, optional) {
		known[key] = func(e yamltree.Entry) { values[key] = r.number(e) }
	}
	r.Fields(node, owner, known)
	for _, key := range needed {
		if _, given := values[key]; !given {
			r.Fail(place, "%s needs %s", owner, strings.Join(needed, ", "))
		}
	}
	return values
}

func (r *sideReader) point(place, node ast.Node, owner string) image.Point {
	n := r.numbers(place, node, owner, []string{"x", "y"})
	return image.Pt(n["x"], n["y"])
}

func (r *sideReader) area(node ast.Node, optional ...string) Area {
	n := r.numbers(node, node, "an area", []string{"x", "y", "w", "h"}, optional...)
	corner := image.Pt(n["x"], n["y"])
	return Area{image.Rectangle{Min: corner, Max: corner.Add(image.Pt(n["w"], n["h"]))}, n["slack"]}
}

// formatSide writes one fact a line, so that changes diff well. It returns
// nothing when there is nothing to say.
func formatSide(options Options, variants []string) []byte {
	var text []byte
	list := func(key string, count int, item func(int) string) {
		if count > 0 {
			text = fmt.Appendf(text, "%s:\n", key)
		}
		for i := range count {
			text = fmt.Appendf(text, "  - %s\n", item(i))
		}
	}
	if options.Click != nil {
		text = fmt.Appendf(text, "click: {x: %d, y: %d}\n", options.Click.X, options.Click.Y)
	}
	version := 1
	if home := options.Home; home != nil {
		version, text = sideVersion, fmt.Appendf(text, "home: {x: %d, y: %d, margin: %d}\n", home.At.X, home.At.Y, home.Margin)
	}
	if options.AnySmoothing {
		text = append(text, "smoothing: any\n"...)
	}
	list("ignore", len(options.Ignore), func(i int) string { return "{" + box(options.Ignore[i]) + "}" })
	list("areas", len(options.Areas), func(i int) string {
		return fmt.Sprintf("{%s, slack: %d}", box(options.Areas[i].Rect), options.Areas[i].Slack)
	})
	list("variants", len(variants), func(i int) string { return fmt.Sprintf("%q", variants[i]) })
	if options.Likeness != nil {
		version, text = sideVersion, options.Likeness.format(text)
	}
	if text == nil {
		return nil
	}
	return append(fmt.Appendf(nil, "version: %d\n", version), text...)
}

func box(r image.Rectangle) string {
	return fmt.Sprintf("x: %d, y: %d, w: %d, h: %d", r.Min.X, r.Min.Y, r.Dx(), r.Dy())
}
