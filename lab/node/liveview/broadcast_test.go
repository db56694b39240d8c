package liveview

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
)

// painter whitens one more tile of a black screen in each frame, until all are white.
type painter struct{ watched atomic.Int32 }

const paintedTiles = 40

func (p *painter) Watch(ctx context.Context, deliver func(*frame.Frame)) error {
	p.watched.Add(1)
	defer p.watched.Add(-1)
	picture := frame.NewPicture(image.Pt(paintedTiles*frame.Tile, frame.Tile))
	for tile := range paintedTiles {
		for y := range frame.Tile {
			copy(picture.Y[picture.YOffset(tile*frame.Tile, y):], bytes.Repeat([]byte{255}, frame.Tile))
		}
		deliver(frame.Of(picture, time.Now()))
	}
	<-ctx.Done()
	return nil
}

func TestViewersOfAnyPaceShareOneWatchAndEndOnTheSamePicture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all Broadcasts
		var source painter
		var viewers sync.WaitGroup
		ctx, leave := context.WithCancel(t.Context())
		for _, pace := range []time.Duration{0, 50 * time.Millisecond, 150 * time.Millisecond, time.Second} {
			viewers.Go(func() {
				shown := image.NewGray(image.Rect(0, 0, paintedTiles*frame.Tile, frame.Tile))
				_ = all.Watch(ctx, &source, 0, func(update []byte) error {
					patch, err := jpeg.Decode(bytes.NewReader(update[8:]))
					if err == nil {
						draw.Draw(shown, patch.Bounds().Add(image.Pt(int(binary.BigEndian.Uint16(update[4:])), 0)), patch, image.Point{}, draw.Src)
					}
					time.Sleep(pace)
					return err
				})
				if x := slices.IndexFunc(shown.Pix, func(level byte) bool { return level < 128 }); x >= 0 {
					t.Errorf("a viewer that takes %v lacks the change at %d", pace, x)
				}
			})
		}
		time.Sleep(time.Minute)
		if n := source.watched.Load(); n != 1 {
			t.Errorf("the source is watched %d times", n)
		}
		leave()
		viewers.Wait()
		synctest.Wait()
		if source.watched.Load() != 0 {
			t.Error("the source is still watched")
		}
	})
}
