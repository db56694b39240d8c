package api

import (
	"cmp"
	"context"
	"image"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/lab/node"
	"github.com/lootrig/lootrig/trace"
)

// picture returns what a node shows now.
func picture(ctx context.Context, n *node.Node) (*image.YCbCr, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var shown *image.YCbCr
	_ = n.Watch(ctx, func(f *frame.Frame) { // it ends with the first frame
		if ctx.Err() == nil && f.Picture != nil {
			shown = f.Clone().Picture
		}
		cancel()
	})
	if shown == nil {
		return nil, refused(http.StatusConflict, "%s shows no picture", n.Config().Name)
	}
	return shown, nil
}

func (s *Server) screenshot(c *call, n *node.Node) error {
	shown, err := picture(c.ctx, n)
	if err == nil {
		c.w.Header().Set("Content-Type", "image/png")
		_ = trace.EncodePNG(c.w, frame.ToRGBA(shown, shown.Rect)) // the client has gone
	}
	return err
}

// watch sends an update only after the viewer has asked for it, with any
// message.
func (s *Server) watch(c *call, n *node.Node) error {
	width, err := c.number("width")
	if err != nil {
		return err
	}
	socket, err := websocket.Accept(c.w, c.r, nil)
	if err != nil {
		return nil // Accept has answered
	}
	defer socket.CloseNow() //nolint:errcheck // nobody is left to tell
	ctx, hangUp := context.WithCancel(c.ctx)
	defer hangUp()
	asked := make(chan struct{}, 1)
	go func() {
		defer hangUp()
		for _, _, err := socket.Read(ctx); err == nil; _, _, err = socket.Read(ctx) {
			select {
			case asked <- struct{}{}:
			default:
			}
		}
	}()
	if width > 0 {
		width = max(width, 64)
	}
	_ = s.broadcasts.Watch(ctx, n, int(width), func(update []byte) error { // it ends with the socket
		return cmp.Or(socket.Write(ctx, websocket.MessageBinary, update), await(ctx, asked))
	})
	return nil
}

// locator names the thing at a point of the screen.
func (s *Server) locator(c *call, at *seat) error {
	x, xErr := c.number("x")
	y, yErr := c.number("y")
	shown, err := picture(c.ctx, at.node)
	if err := cmp.Or(xErr, yErr, err); err != nil {
		return err
	}
	return c.reply(map[string]string{"locator": s.studio.Locator(c.ctx, shown, image.Pt(int(x), int(y)))}, nil)
}

func await[T any](ctx context.Context, event <-chan T) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
