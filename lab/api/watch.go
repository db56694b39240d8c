package api

import (
	"cmp"
	"context"
	"image"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/node"
	"github.com/lootrig/lootrig/lab/node/liveview"
	"github.com/lootrig/lootrig/trace"
)

// viewed gives a node's screen with its secrets blanked, unless the query names the asker's reservation of it.
func (s *Server) viewed(answer func(*call, liveview.Source) error) func(*call, *node.Node) error {
	asItIs := s.leased(func(c *call, at *seat) error {
		var cancel context.CancelFunc
		c.ctx, cancel = context.WithCancel(c.ctx)
		defer cancel()
		defer context.AfterFunc(at.current, cancel)()
		return answer(c, at.node)
	})
	return func(c *call, n *node.Node) error {
		if c.r.URL.Query().Has("lease") && c.user.Role.Allows(access.Control) {
			return asItIs(c, n)
		}
		return answer(c, node.Blanked{Node: n})
	}
}

// picture returns what the path's node shows now.
func picture(c *call, screen liveview.Source) (*image.YCbCr, error) {
	ctx, cancel := context.WithTimeout(c.ctx, 10*time.Second)
	defer cancel()
	var shown *image.YCbCr
	_ = screen.Watch(ctx, func(f *frame.Frame) { // it ends with the first frame
		if ctx.Err() == nil && f.Picture != nil {
			shown = f.Clone().Picture
		}
		cancel()
	})
	if shown == nil {
		return nil, refused(http.StatusConflict, "%s shows no picture", c.r.PathValue("node"))
	}
	return shown, nil
}

func (s *Server) screenshot(c *call, screen liveview.Source) error {
	shown, err := picture(c, screen)
	if err == nil {
		c.w.Header().Set("Content-Type", "image/png")
		_ = trace.EncodePNG(c.w, frame.ToRGBA(shown, shown.Rect)) // the client has gone
	}
	return err
}

// watch sends an update only after the viewer has asked for it, with any
// message.
func (s *Server) watch(c *call, screen liveview.Source) error {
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
	_ = s.broadcasts.Watch(ctx, screen, int(width), func(update []byte) error { // it ends with the socket
		return cmp.Or(socket.Write(ctx, websocket.MessageBinary, update), pause.Until(ctx, asked))
	})
	return nil
}

// locator names the thing at a point of the screen.
func (s *Server) locator(c *call, at *seat) error {
	x, xErr := c.number("x")
	y, yErr := c.number("y")
	shown, err := picture(c, at.node)
	if err := cmp.Or(xErr, yErr, err); err != nil {
		return err
	}
	return c.reply(map[string]string{"locator": s.studio.Locator(at.current, at.name, shown, image.Pt(int(x), int(y)))}, nil)
}
