package explorer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/draw"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/model/source"
	"github.com/lootrig/lootrig/scene/view"
)

// Version is that of the graph's file.
const Version = 1

// The files of an exploration's folder.
const (
	ModelFile   = "model.yaml"
	SuiteFile   = "suite.loot"
	classesFile = "classes.loot"
	graphFile   = "exploration.json"
	dotFile     = "model.dot"
	// DrawingFile is written only if Graphviz is there.
	DrawingFile = "model.svg"
	// FindingsFolder is hidden, so that running the folder runs only the suite.
	FindingsFolder = ".findings"
)

// Load reads the graph of an earlier exploration, from its folder or any file in that.
func Load(path string) (*Graph, error) {
	const largest = 256 << 20
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	}
	path = filepath.Join(path, graphFile)
	text, err := textfile.Read(path, largest)
	if err != nil {
		return nil, fmt.Errorf("only a folder that loot explore wrote can be gone on from: %w", err)
	}
	g := &Graph{Tried: map[string]bool{}}
	if err = json.Unmarshal([]byte(text), g); err == nil {
		err = g.vet()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

// vet refuses numbers that lead nowhere, or in a circle.
func (g *Graph) vet() error {
	if g.Version != Version {
		return fmt.Errorf("it is of version %d, and this release reads version %d", g.Version, Version)
	}
	sound := len(g.States) > 0 && len(g.Evidence) == len(g.States) && !slices.Contains(g.Evidence, nil) && g.Tried != nil && !slices.Contains(g.Classes, nil)
	for i, s := range g.States {
		sound = sound && s != nil && s.View != nil && s.Number == i && s.Parent >= view.None && s.Parent < i && (s.Parent != view.None || s.View.Kind != view.Menu && s.View.Menus == 0)
	}
	for _, step := range g.Steps {
		sound = sound && step != nil && min(step.From, step.To) >= 0 && max(step.From, step.To) < len(g.States)
	}
	for _, c := range g.Cases {
		sound = sound && len(c) > 0 && !slices.ContainsFunc(c, func(n int) bool { return n < 0 || n >= len(g.Steps) || !g.Steps[n].Replayed })
	}
	if !sound {
		return errors.New("it is damaged")
	}
	return nil
}

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Writable refuses a folder in which a file would be replaced that no exploration wrote, or that has been edited since.
func Writable(dir string) error {
	var sums map[string]string
	if earlier, err := Load(dir); err == nil {
		sums = earlier.Sums
	}
	for _, name := range []string{ModelFile, SuiteFile, classesFile, dotFile, DrawingFile} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if sum(data) != sums[name] {
			return fmt.Errorf("%s was written or edited by somebody else; choose another folder", filepath.Join(dir, name))
		}
	}
	return os.MkdirAll(dir, 0o755)
}

// Save writes the graph and, if any step was replayed, the model, the classes, the suite and the drawing.
// noDrawing says why there is no drawing, apart from the one in Graphviz's language.
func (g *Graph) Save(ctx context.Context, dir string) (noDrawing, err error) {
	g.Sums = map[string]string{}
	write := func(name string, data []byte) {
		g.Sums[name] = sum(data)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755), maybe.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	if len(g.Cases) > 0 {
		b, mistakes := g.saveModel(dir, write)
		err = errors.Join(err, mistakes)
		graph := draw.Pictured(b.Model, dir, g.savePictures(b, write))
		write(dotFile, []byte(graph))
		var drawing []byte
		if drawing, noDrawing = draw.Render(ctx, graph, filepath.Ext(DrawingFile)); noDrawing == nil {
			write(DrawingFile, drawing)
		}
	}
	data, failure := json.MarshalIndent(g, "", " ")
	if failure == nil {
		write(graphFile, data)
	}
	return noDrawing, errors.Join(err, failure)
}

func (g *Graph) saveModel(dir string, write func(name string, data []byte)) (built, error) {
	b := g.build(func(step *Step) bool { return step.Replayed }, true)
	b.Path, b.Imports = filepath.Join(dir, ModelFile), []string{classesFile}
	b.Complete()
	classes, err := format.Source(classesFile, "// The windows that loot explore found.\n\n"+g.Classes.source())
	if err != nil {
		return b, err
	}
	write(classesFile, []byte(classes))
	text, err := source.Marshal(b.Model, dir)
	if err != nil {
		return b, err
	}
	write(ModelFile, text)
	cases := make([]model.Case, len(g.Cases))
	for i, numbers := range g.Cases {
		for _, n := range numbers {
			cases[i] = append(cases[i], b.transitions[g.Steps[n]])
		}
	}
	space, err := explore.New(b.Model)
	if err != nil {
		return b, err
	}
	suite, err := script.Write(space, cases, script.Options{Path: filepath.Join(dir, SuiteFile)})
	write(SuiteFile, []byte(suite.Source))
	return b, err
}

func (g *Graph) savePictures(b built, write func(name string, data []byte)) map[*model.State]draw.Picture {
	pictures := map[*model.State]draw.Picture{}
	for number, state := range b.states {
		data := g.Evidence[number].Picture
		if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil {
			const longest = 60
			name := fmt.Sprintf("states/%d-%.*s.png", number, longest, strings.ToLower(format.Name(state.Name)))
			write(name, data)
			pictures[state] = draw.Picture{Path: name, Size: image.Pt(size.Width, size.Height)}
		}
	}
	return pictures
}
