package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/lines"
	"github.com/lootrig/lootrig/session/protocol"
)

// converse serves the session protocol for a reserved node.
func (s *Server) converse(c *call, at *seat) error {
	socket, err := websocket.Accept(c.w, c.r, nil)
	if err != nil {
		return nil // Accept has answered
	}
	connected, hangUp := context.WithCancelCause(c.ctx)
	defer hangUp(nil)
	stream := websocket.NetConn(connected, socket, websocket.MessageBinary)
	defer stream.Close()
	ctx, end := context.WithCancelCause(connected)
	defer end(nil)
	defer context.AfterFunc(at.current, func() { end(status.Broken.Errorf("the lease has ended")) })()
	go s.keepReserved(ctx, c, at, func() bool { return socket.Ping(ctx) == nil })

	requests, feed := io.Pipe()
	defer requests.Close()
	go func() {
		defer hangUp(status.Interrupted.Errorf("the client has gone"))
		feed.CloseWithError(copyUntil(feed, stream, protocol.EndOfInput))
		_, _ = io.Copy(io.Discard, stream) // only reading shows that the client has gone
	}()
	stopReading := context.AfterFunc(ctx, func() { requests.Close() })
	defer stopReading()

	err = s.runSession(ctx, c, at, bufio.NewReader(requests), stream)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		lines.New(nil, stream).Send(lines.Message{Method: protocol.Ended, Params: lines.Marshal(lines.Error{Code: int(status.Of(err)), Message: s.host.Redactor.Text(err.Error())})})
	}
	if c.query("release") == "true" {
		_, _ = s.host.Ask(context.WithoutCancel(c.ctx), c.user.Name, queue.Event{Release: &queue.Release{Lease: at.lease}}) // or else it lapses
	}
	return nil
}

func copyUntil(to io.Writer, from io.Reader, end byte) error {
	for part := make([]byte, 32<<10); ; {
		count, err := from.Read(part)
		before, _, ended := bytes.Cut(part[:count], []byte{end})
		if _, failed := to.Write(before); ended || err != nil || failed != nil {
			return errors.Join(err, failed)
		}
	}
}

func readStart(from *bufio.Reader) (start protocol.Start, err error) {
	const longest, largestScale = project.MaxPacked * 3 / 2, 1000
	var line []byte
	for part, err := from.ReadSlice('\n'); ; part, err = from.ReadSlice('\n') {
		line = append(line, part...)
		if len(line) > longest {
			return start, project.ErrTooLarge
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	if err := decode(bytes.NewReader(line), &start); err != nil {
		return start, fmt.Errorf("a session's first line has its settings: %w", err)
	}
	if start.Timeout < 0 || start.TimeoutScale < 0 || start.TimeoutScale > largestScale {
		return start, fmt.Errorf("timeout_seconds must not be below 0, and timeout_scale must be from 0 to %d", largestScale)
	}
	return start, session.VetAbilities(start.Allow)
}

func (s *Server) runSession(ctx context.Context, c *call, at *seat, requests *bufio.Reader, answers io.Writer) error {
	start, err := readStart(requests)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.host.Scratch(), "session-")
	if err != nil {
		return status.Broken.Mark(err)
	}
	defer os.RemoveAll(dir)
	if start.Project != nil {
		err, start.Project = project.Unpack(start.Project, dir), nil
	}
	if err == nil {
		err = s.note(c, at, "began a session", strings.Join(start.Allow, ", "))
	}
	if err != nil {
		return err
	}
	// Closing a holding releases its keys, whatever became of the session's process. The next one opens a broken rig again.
	var held io.Closer = rig.Closers{}
	defer func() { _ = held.Close() }() // a device that fails releases them itself
	open := func(context.Context, string) (rig.Devices, error) {
		_ = held.Close()
		holding, _, err := s.host.Hold(at.lease, at.name)
		if err != nil {
			return rig.Devices{}, status.Broken.Mark(err)
		}
		held = holding
		return holding.Devices, nil
	}
	return s.host.Launcher().Converse(ctx, job.Session{Start: start, Node: at.node.Config(), Dir: project.Folder(dir)}, requests, answers, open)
}
