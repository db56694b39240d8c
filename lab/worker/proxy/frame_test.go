package proxy

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/ipc"
)

func TestThePictureArrivesExactlyWhateverChanges(t *testing.T) {
	random, peer := rand.New(rand.NewPCG(1, 1)), ipc.New(t.Context(), nil, nil)
	var frames packer
	var screen canvas
	for _, size := range []image.Point{{64, 48}, {101, 77}, {64, 48}} {
		source := image.NewRGBA(image.Rectangle{Max: size})
		f := frame.Of(frame.FromImage(source), time.Now())
		for range 50 {
			got := screen.unpack(peer, frames.pack(peer, f)).Picture
			for y := range size.Y {
				for x := range size.X {
					if got.YCbCrAt(x, y) != f.Picture.YCbCrAt(x, y) {
						t.Fatalf("%v differs at %d,%d after a change of %v", size, x, y, f.Changed)
					}
				}
			}
			area := image.Rect(random.IntN(size.X), random.IntN(size.Y), random.IntN(size.X), random.IntN(size.Y))
			draw.Draw(source, area, image.NewUniform(color.RGBA{uint8(random.Int()), uint8(random.Int()), uint8(random.Int()), 255}), image.Point{}, draw.Src)
			frame.Paint(f.Picture, source, area)
			f.Changed = []image.Rectangle{area}
		}
	}
}
