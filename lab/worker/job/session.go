package job

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/agent"
	"github.com/lootrig/lootrig/session/lines"
	sessions "github.com/lootrig/lootrig/session/protocol"
)

// Session is a client's session on a node that it has reserved.
type Session struct {
	sessions.Start
	Node configs.Node
	// Dir has the client's project, unpacked.
	Dir project.Folder
}

const (
	converse ipc.Action[request[Session]] = "converse"
	// hear gives the client's next bytes, and none at their end. say takes a line for it.
	hear ipc.Method[ipc.None, []byte] = "hear"
	say  ipc.Action[[]byte]           = "say"
)

// Converse serves the session protocol to a client until its requests or ctx end. The devices are the caller's to close.
func (l Launcher) Converse(ctx context.Context, s Session, requests io.Reader, answers io.Writer, openNode func(context.Context, string) (rig.Devices, error)) error {
	return ask(ctx, l, "session on "+s.Node.Name, s, func(p *process, r request[Session]) error {
		l.serveNodes(p, openNode)
		execute.Handle(p.Peer, func(ctx context.Context, c command) (string, error) { return l.World.Host().Exec(ctx, c.Name, c.Args) })
		say.Handle(p.Peer, func(_ context.Context, line []byte) error {
			_, err := io.WriteString(answers, s.Dir.Hide(string(line)))
			return err
		})
		heard := make(chan []byte)
		go func() {
			defer close(heard)
			for {
				part := make([]byte, 32<<10)
				count, err := io.ReadAtLeast(requests, part, 1)
				if err != nil {
					return
				}
				select {
				case heard <- part[:count]:
				case <-p.exited:
					return
				}
			}
		}()
		hear.Handle(p.Peer, func(ctx context.Context, _ ipc.None) ([]byte, error) {
			select {
			case part := <-heard:
				return part, nil
			case <-ctx.Done():
				return nil, nil
			}
		})
		// It has no Teardown to wait for, and the daemon releases the keys itself.
		const grace = 5 * time.Second
		defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { p.kill(context.Cause(ctx)) }) })()
		return converse.Call(ctx, p.Peer, r)
	})
}

// converse is a session within its process.
func (s *server) converse(ctx context.Context, r request[Session]) error {
	asked, world := r.Asked, worldOf(s, r, r.Asked.Params)
	ctx = s.logging(ctx, world.Redactor)
	if err := s.AdoptClock(ctx); err != nil {
		return err
	}
	heap.ForPictures(1)
	options := session.Options{Folder: string(asked.Dir), Confined: true, Allow: asked.Allow}
	options.Options = runner.Options{World: world, Timeout: session.Seconds(asked.Timeout), TimeoutScale: asked.TimeoutScale, Dir: asked.Out, Memory: r.Memory / 2}
	options.Stuck = func(cause error) { stuck.Send(s.Peer, *ipc.Pack(cause)) }
	options.Open = func(ctx context.Context) (runner.Machine, error) {
		devices, err := s.openNode(ctx, world, asked.Node.Name)
		return runner.Machine{Node: asked.Node, Rig: devices}, err
	}
	far := &client{ctx: ctx, peer: s.Peer}
	conn := lines.New(far, far)
	sessions.SendEvidence(conn, &options)
	if asked.Agent {
		agent.Serve(ctx, conn, agent.Options{Options: options, Secrets: slices.Sorted(maps.Keys(r.Lab.Secrets))})
	} else {
		sessions.Serve(ctx, conn, options)
	}
	return nil
}

// client is the far end of a session, as its process reaches it.
type client struct {
	ctx    context.Context
	peer   *ipc.Peer
	unread []byte
}

func (c *client) Read(p []byte) (count int, err error) {
	if len(c.unread) == 0 {
		c.unread, err = hear.Call(c.ctx, c.peer, ipc.None{})
	}
	if len(c.unread) == 0 {
		return 0, cmp.Or(err, io.EOF)
	}
	count = copy(p, c.unread)
	c.unread = c.unread[count:]
	return count, nil
}

func (c *client) Write(line []byte) (int, error) { return len(line), say.Call(c.ctx, c.peer, line) }
