package x264

import (
	"image"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/h264"
)

// Stills are a screen as it arrives at three moments of a stream at 60 Hz.
type Stills struct {
	// First is the frame in which the screen has taken the place of a wholly different one.
	First *image.YCbCr
	// Refined comes half a second later, and Key is the key frame that follows it.
	Refined, Key *image.YCbCr
}

// Film sends a screen through the encoder and the production decoder, for the benchmarks of what reads it.
func Film(screen *image.YCbCr) (stills Stills, err error) {
	const fps = 60
	encoder, err := New(screen.Rect.Size(), fps)
	if err != nil {
		return stills, err
	}
	defer encoder.Close()
	var decoder h264.Decoder
	defer decoder.Close()
	wanted := map[int]**image.YCbCr{fps / 2: &stills.First, fps - 1: &stills.Refined, fps: &stills.Key}
	for i, showing := 0, frame.NewPicture(screen.Rect.Size()); i <= fps; i++ {
		if i == fps/2 {
			showing = screen
		}
		unit, err := encoder.Encode(showing)
		if err != nil {
			return stills, err
		}
		picture, _, err := decoder.Decode(unit)
		if err != nil {
			return stills, err
		}
		if still := wanted[i]; still != nil {
			*still = (&frame.Frame{Picture: picture}).Clone().Picture
		}
	}
	return stills, nil
}
