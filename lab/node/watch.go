package node

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/censor"
	"github.com/lootrig/lootrig/frame"
)

// Watch shows a viewer the node's screen until ctx ends or the node is closed.
// While the node has no video, that is a frame without a signal.
func (n *Node) Watch(ctx context.Context, deliver func(*frame.Frame)) error {
	// Devices are reopened for each job, which should not make the picture blink.
	const blink = 500 * time.Millisecond
	for {
		rig, replaced := n.current()
		var lost <-chan time.Time
		if rig != nil && rig.hub != nil {
			watching, stop := within(ctx, rig.alive)
			err := rig.hub.Watch(watching, func(f *frame.Frame) { n.show(watching, rig, f, deliver) })
			if watching.Err() == nil {
				lost = time.After(reopenEvery)
				zerolog.Ctx(n.life).Debug().Err(err).Str("node", rig.config.Name).Msg("lost the video")
				n.retire(rig, err)
			}
			stop()
		}
		for dark := time.After(blink); replaced != nil; {
			select {
			case <-dark:
				deliver(&frame.Frame{Captured: time.Now()})
			case <-lost:
				replaced = nil
			case <-replaced:
				replaced = nil
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-n.life.Done():
				return errClosed
			}
		}
	}
}

// Blanked is a node's screen without the secrets that scripts have typed on it.
type Blanked struct{ Node *Node }

// Watch is Node.Watch, and shows nothing new while a secret is typed.
func (b Blanked) Watch(ctx context.Context, deliver func(*frame.Frame)) error {
	return censor.Watch(ctx, &b.Node.echoes, b.Node.Watch, deliver)
}

// show fetches the pixels of a frame that came without them, unless that would take a slow line from a job.
func (n *Node) show(ctx context.Context, rig *openRig, f *frame.Frame, deliver func(*frame.Frame)) {
	if !f.Signal || f.Picture != nil {
		deliver(f)
		return
	}
	n.mu.Lock()
	busy := n.holding != nil && n.holding.forJob && !n.holding.ended()
	n.mu.Unlock()
	if rig.Snapshot != nil && !busy {
		if fetched, err := rig.Snapshot(ctx); err == nil && fetched.Picture != nil {
			deliver(frame.Of(fetched.Picture, fetched.Captured))
		}
	}
}

// retire has devices that failed opened again, after a pause in case they fail at once.
func (n *Node) retire(rig *openRig, why error) {
	rig.lose(why)
	time.AfterFunc(time.Second, n.wake)
}
