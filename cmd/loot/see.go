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

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/capture/point"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/trace"
)

// seenLine is a line of see --json.
type seenLine struct {
	Frame string `json:"frame"`
	scene.Item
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
		if _, err := f.see(ctx, out, path, picture); err != nil {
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
	count, err := f.see(ctx, out, machine.Node.Name, picture)
	if err == nil && count == 0 {
		return status.Failed.Errorf("the screen of %s shows no text; if it has just been started, it may not have drawn any yet", machine.Node.Name)
	}
	return err
}

func (f *seeFlags) see(ctx context.Context, out io.Writer, name string, picture *image.YCbCr) (count int, _ error) {
	things, err := scene.New(picture, nil).List(ctx)
	if err != nil {
		return 0, err
	}
	for _, thing := range things {
		if err := f.print(out, seenLine{name, thing}); err != nil {
			return 0, err
		}
	}
	if f.save != "" {
		err = saveBoxes(f.save, picture, things)
	}
	return len(things), err
}

func (f *seeFlags) print(out io.Writer, thing seenLine) error {
	if f.asJSON {
		return json.NewEncoder(out).Encode(thing)
	}
	_, err := fmt.Fprintf(out, "%s: %v\n", thing.Frame, thing.Item)
	return err
}

// saveBoxes draws green boxes, and orange ones around what is unsure.
func saveBoxes(path string, picture *image.YCbCr, things []scene.Item) error {
	plain, boxed := frame.ToRGBA(picture, picture.Rect), frame.ToRGBA(picture, picture.Rect)
	for _, thing := range things {
		pen := color.RGBA{0, 190, 60, 255}
		if thing.Unsure {
			pen = color.RGBA{255, 110, 0, 255}
		}
		inside := thing.Rect().Inset(-1)
		draw.Draw(boxed, inside.Inset(-1), image.NewUniform(pen), image.Point{}, draw.Src)
		draw.Draw(boxed, inside, plain, inside.Min, draw.Src)
	}
	var file bytes.Buffer
	if err := trace.EncodePNG(&file, boxed); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
