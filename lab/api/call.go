package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"syscall"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/cluster/eventlog"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/console"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
)

const maxJSON = 64 << 10

// Failure is the body of every answer that is not a success.
type Failure struct {
	Error string `json:"error"`
}

// call is a request that has been let in.
type call struct {
	w    http.ResponseWriter
	r    *http.Request
	ctx  context.Context
	user access.User
}

// handler answers a call, or returns an error having written nothing.
type handler func(c *call) error

func plain(h http.Handler) handler {
	return func(c *call) error {
		h.ServeHTTP(c.w, c.r)
		return nil
	}
}

// reply answers with a value, unless the error that came with it is set.
func (c *call) reply(value any, err error) error {
	if err == nil {
		writeJSON(c.w, http.StatusOK, value)
	}
	return err
}

// done answers that there is nothing to say, unless there is an error.
func (c *call) done(err error) error {
	if err == nil {
		c.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func writeJSON(w http.ResponseWriter, code int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(value) // the client has gone
}

// read decodes the request's body, which may be empty.
func (c *call) read(into any) error { return decode(http.MaxBytesReader(c.w, c.r.Body, maxJSON), into) }

func decode(from io.Reader, into any) error {
	decoder := json.NewDecoder(from)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("the JSON is not as expected: %w", err)
	}
	return nil
}

func (c *call) query(name string) string { return c.r.URL.Query().Get(name) }

// number reads a part of the path or, failing that, of the query. It is zero if it is absent.
func (c *call) number(name string) (int64, error) {
	text := cmp.Or(c.r.PathValue(name), c.query(name), "0")
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < 0 {
		return 0, fmt.Errorf("%s must be a whole number, not %q", name, clip.To(text, 40))
	}
	return value, nil
}

func (c *call) page() (history.Page, error) {
	from, fromErr := c.number("from")
	limit, limitErr := c.number("limit")
	if limit > history.MaxPage {
		limitErr = fmt.Errorf("limit may be at most %d", history.MaxPage)
	}
	return history.Page{From: from, Limit: int(limit)}, cmp.Or(fromErr, limitErr)
}

func (s *Server) ask(c *call, event queue.Event) (int64, error) {
	return s.host.Ask(c.ctx, c.user.Name, event)
}

type coded struct {
	error
	code int
}

func refused(code int, format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), code}
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	code := http.StatusBadRequest
	_, isRefusal := errors.AsType[replica.Refusal](err)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, isSystems := errors.AsType[syscall.Errno](err)
	switch own, isCoded := errors.AsType[coded](err); {
	case isCoded:
		code = own.code
	case isRefusal, errors.Is(err, leases.ErrEnded):
		code = http.StatusConflict
	case tooLarge, errors.Is(err, project.ErrTooLarge):
		code = http.StatusRequestEntityTooLarge
	case errors.Is(err, history.ErrNotFound):
		code = http.StatusNotFound
	case errors.Is(err, eventlog.ErrNoProject):
		code = http.StatusGone
	case status.Of(err) == status.Broken:
		code = http.StatusServiceUnavailable
	case isSystems && !errors.Is(err, fs.ErrNotExist):
		code = http.StatusInternalServerError
	}
	message := s.host.Redactor.Text(err.Error())
	if r.Method == http.MethodGet && strings.HasPrefix(r.Header.Get("Accept"), "text/html") {
		console.Refuse(w, r, code, message)
		return
	}
	writeJSON(w, code, Failure{message})
}
