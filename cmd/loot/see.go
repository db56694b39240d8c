package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/capture/point"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/text"
	"github.com/lootrig/lootrig/trace"
)

// seenLine is a line of see --json.
type seenLine struct {
	Frame string `json:"frame"`
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	X     int    `json:"x"`
	Y     int    `json:"y"`
	W     int    `json:"w"`
	H     int    `json:"h"`
	// Unsure marks a best guess.
	Unsure bool `json:"unsure,omitempty"`
	// State is on, off or mixed, for a gadget that has one.
	State    string `json:"state,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

type seeFlags struct {
	nodeFlags
	asJSON bool
	save   string
}

func seeCommand() *cobra.Command {
	var flags seeFlags
	cmd := &cobra.Command{
		Use:   "see [PICTURE...]",
		Short: "List what is on a picture or on a node's screen",
		Long:  "List each line of text, with its place. A line that is only a best guess is marked unsure.\nThen list each gadget that has a caption, with a guess at its role, and its state.",
		Example: `  loot see shot.png
  loot see --on bench1 --save boxes.png
  loot see --json shots/*.jpg`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			out := bufio.NewWriter(cmd.OutOrStdout())
			err := flags.run(cmd, out, paths)
			return cmp.Or(out.Flush(), err)
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print a line of JSON for each thing seen")
	cmd.Flags().StringVar(&flags.save, "save", "", "save the picture, with a box around each thing, as the PNG `FILE`")
	return cmd
}

func (f *seeFlags) run(cmd *cobra.Command, out io.Writer, paths []string) error {
	ctx := cmd.Context()
	switch {
	case len(paths) == 0:
		return f.seeNode(ctx, out)
	case cmd.Flags().Changed("node") || cmd.Flags().Changed("on"):
		return errors.New("name pictures or a node, not both")
	case f.save != "" && len(paths) > 1:
		return errors.New("--save takes one picture")
	case f.save != "" && isSameFile(f.save, paths[0]):
		return fmt.Errorf("--save would replace %s; name another file", paths[0])
	}
	for _, path := range paths {
		picture, err := frame.Load(path)
		if err != nil {
			return err
		}
		if err := f.see(ctx, out, path, picture); err != nil {
			return err
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (f *seeFlags) seeNode(ctx context.Context, out io.Writer) error {
	lab, err := f.load()
	if err != nil {
		return err
	}
	ctx, _ = interruptible(ctx)
	machine, err := f.openOne(ctx, lab)
	if err != nil {
		return err
	}
	defer machine.Rig.Close()
	if err := needVideo(machine); err != nil {
		return err
	}
	picture, err := point.FirstPicture(ctx, machine.Rig.Video)
	if err != nil {
		return err
	}
	return f.see(ctx, out, machine.Node.Name, picture)
}

func (f *seeFlags) see(ctx context.Context, out io.Writer, name string, picture *image.YCbCr) error {
	on := scene.New(picture, nil)
	lines, err := on.Text.Lines(ctx, picture.Rect)
	if err != nil {
		return err
	}
	var things []seenLine
	for _, line := range lines {
		r := line.Rect().Intersect(picture.Rect)
		things = append(things, seenLine{name, "text", line.String(), r.Min.X, r.Min.Y, r.Dx(), r.Dy(), slices.ContainsFunc(line, func(w text.Word) bool { return !w.Sure }), "", false})
	}
	for _, g := range on.Survey(lines) {
		things = append(things, seenLine{name, string(g.Role), g.Caption, g.Rect.Min.X, g.Rect.Min.Y, g.Rect.Dx(), g.Rect.Dy(), false, string(g.State), g.Disabled})
	}
	for _, thing := range things {
		if err := f.print(out, thing); err != nil {
			return err
		}
	}
	if f.save == "" {
		return nil
	}
	return saveBoxes(f.save, picture, things)
}

func (f *seeFlags) print(out io.Writer, thing seenLine) error {
	if f.asJSON {
		return json.NewEncoder(out).Encode(thing)
	}
	note := ""
	if thing.Unsure {
		note = ", unsure"
	}
	if thing.State != "" {
		note += ", " + thing.State
	}
	if thing.Disabled {
		note += ", disabled"
	}
	_, err := fmt.Fprintf(out, "%s: %s %q at %d,%d (%dx%d%s)\n", thing.Frame, thing.Kind, thing.Text, thing.X, thing.Y, thing.W, thing.H, note)
	return err
}

// saveBoxes draws green boxes, and orange ones around what is unsure.
func saveBoxes(path string, picture *image.YCbCr, things []seenLine) error {
	plain, boxed := frame.ToRGBA(picture, picture.Rect), frame.ToRGBA(picture, picture.Rect)
	for _, thing := range things {
		pen := color.RGBA{0, 190, 60, 255}
		if thing.Unsure {
			pen = color.RGBA{255, 110, 0, 255}
		}
		inside := image.Rect(thing.X, thing.Y, thing.X+thing.W, thing.Y+thing.H).Inset(-1)
		draw.Draw(boxed, inside.Inset(-1), image.NewUniform(pen), image.Point{}, draw.Src)
		draw.Draw(boxed, inside, plain, inside.Min, draw.Src)
	}
	var file bytes.Buffer
	if err := trace.EncodePNG(&file, boxed); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
