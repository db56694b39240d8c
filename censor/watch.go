package censor

import (
	"context"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/mask"
)

// Watch shows the frames of stream as a script's trace would have them, until ctx or the stream ends. It shows none while a secret is typed.
// stream may skip frames, and is started again after each secret.
func Watch(ctx context.Context, memory *mask.Memory, stream func(context.Context, func(*frame.Frame)) error, show func(*frame.Frame)) error {
	for {
		echoes, legible, good, err := memory.Viewer(ctx)
		if err != nil {
			return err
		}
		streaming, stop := context.WithCancel(ctx)
		detach := context.AfterFunc(good, stop)
		covered := show
		if len(legible) > 0 {
			covered = (&Censor{pieces: legible}).reading(streaming, show)
		}
		err = stream(streaming, func(f *frame.Frame) {
			if good.Err() == nil {
				covered(echoes.Cover(f))
			}
		})
		detach()
		stop()
		if good.Err() == nil {
			return err
		}
	}
}
