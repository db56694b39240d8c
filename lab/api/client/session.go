package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/coder/websocket"
	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/session/lines"
	"github.com/lootrig/lootrig/session/protocol"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

// Converse reserves a node by its name or a label, and passes a session's requests and answers until either side ends.
// The daemon ends the reservation with the session, also if this process is killed. save writes the tests of an agent.
func (c *Client) Converse(ctx context.Context, on string, start protocol.Start, requests io.Reader, answers io.Writer, save func(path, text string) error) error {
	const untilConnected = 60 // seconds
	var lease leases.Lease
	if err := c.Call(ctx, http.MethodPost, "/api/leases", api.Reservation{Nodes: []string{on}, For: untilConnected, Note: "a session"}, &lease); err != nil {
		return err
	}
	address := fmt.Sprintf("%s/api/nodes/%s/session?lease=%d&release=true", c.URL, url.PathEscape(lease.Nodes[0]), lease.ID)
	options := &websocket.DialOptions{HTTPClient: c.http, HTTPHeader: http.Header{"Authorization": {"Bearer " + c.token}}}
	socket, response, err := websocket.Dial(ctx, address, options) //nolint:bodyclose // Dial does
	if err != nil {
		failure := api.Failure{Error: err.Error()}
		if response != nil {
			_ = json.NewDecoder(response.Body).Decode(&failure) // a proxy's answer is not JSON
		}
		_ = c.Call(context.WithoutCancel(ctx), http.MethodDelete, fmt.Sprintf("/api/leases/%d", lease.ID), nil, nil) // or else it lapses
		return status.Broken.Errorf("%s: %s", lease.Nodes[0], failure.Error)
	}
	stream := websocket.NetConn(ctx, socket, websocket.MessageBinary)
	defer stream.Close()
	go sendLines(stream, io.MultiReader(bytes.NewReader(append(lines.Marshal(start), '\n')), requests))
	own := receiver{out: start.Out, save: save, answers: answers, daemon: lines.New(nil, stream)}
	for in := bufio.NewReader(stream); ; {
		line, err := in.ReadBytes('\n')
		if err == io.EOF { // only a proper close gives the bare one
			return nil
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), status.Broken.Errorf("the connection to the daemon at %s was lost: %w", c.URL, err))
		}
		if err := own.receive(ctx, line); err != nil {
			return err
		}
	}
}

// sendLines writes each line at once, so that a receiver's own come only between them. If that fails, reading finds out too.
func sendLines(daemon io.Writer, requests io.Reader) {
	for in := bufio.NewReader(requests); ; {
		line, ended := in.ReadBytes('\n')
		if ended != nil {
			line = append(line, protocol.EndOfInput)
		}
		if _, err := daemon.Write(line); err != nil || ended != nil {
			return
		}
	}
}

type receiver struct {
	out     string
	save    func(path, text string) error
	answers io.Writer
	daemon  *lines.Conn
}

// receive passes a line on, unless it is a file or the daemon's last word.
func (r receiver) receive(ctx context.Context, line []byte) error {
	var m lines.Message
	_ = json.Unmarshal(line, &m) // the client may judge it
	switch m.Method {
	case protocol.Ended:
		why := lines.Error{Code: int(status.Broken)}
		_ = json.Unmarshal(m.Params, &why)
		return status.Code(why.Code).Mark(&why)
	case protocol.CreateFile, protocol.WriteFile, protocol.MakeReport:
		if err := keep(m, r.out); err != nil {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("some evidence was not saved")
		}
		return nil
	case protocol.SaveTest:
		var outcome protocol.Outcome
		if err := r.saveTest(m); err != nil {
			outcome.Error = err.Error()
		}
		r.daemon.Send(lines.Message{Method: protocol.TestSaved, Params: lines.Marshal(outcome)})
		return nil
	}
	_, err := r.answers.Write(line)
	return err
}

// saveTest lets the daemon write only scripts, and only within the project.
func (r receiver) saveTest(m lines.Message) error {
	var file protocol.File
	if err := json.Unmarshal(m.Params, &file); err != nil {
		return err
	}
	if r.save == nil || !filepath.IsLocal(file.Path) || filepath.Ext(file.Path) != project.Ext {
		return fmt.Errorf("this session may not write %s", file.Path)
	}
	return r.save(file.Path, string(file.Data))
}

// keep writes evidence, and only within out.
func keep(m lines.Message, out string) error {
	var file protocol.File
	if err := json.Unmarshal(m.Params, &file); err != nil {
		return err
	}
	inside, err := filepath.Rel(out, file.Path)
	if err != nil || out == "" || !filepath.IsLocal(inside) {
		return fmt.Errorf("%s is outside the folder for evidence", file.Path)
	}
	path, mode := filepath.Join(out, inside), os.O_APPEND
	switch m.Method {
	case protocol.MakeReport:
		log, err := trace.Load(path)
		if err != nil {
			return err
		}
		var page bytes.Buffer
		return errors.Join(report.Write(&page, log), os.WriteFile(filepath.Join(path, report.FileName), page.Bytes(), 0o644))
	case protocol.CreateFile:
		mode = os.O_CREATE | os.O_TRUNC
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // OpenFile reports it
		if filepath.Base(path) == trace.FileName {
			_ = os.Remove(filepath.Join(filepath.Dir(path), report.FileName)) // an earlier test's must not pass for this one's
		}
	}
	opened, err := os.OpenFile(path, os.O_WRONLY|mode, 0o644)
	if err != nil {
		return err
	}
	_, err = opened.Write(file.Data)
	return errors.Join(err, opened.Close())
}
