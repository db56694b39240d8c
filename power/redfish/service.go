package redfish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

const (
	replyLimit = 4 << 20
	pollPause  = 250 * time.Millisecond
)

// link is a reference to a resource.
type link struct {
	ID string `json:"@odata.id"`
}

// resource has what this driver reads of every kind of resource.
type resource struct {
	Name    string `json:"Id"`
	Members []link

	PowerState   string
	VirtualMedia link
	Links        struct{ ManagedBy []link }
	Actions      struct {
		Reset  action `json:"#ComputerSystem.Reset"`
		Insert action `json:"#VirtualMedia.InsertMedia"`
		Eject  action `json:"#VirtualMedia.EjectMedia"`
	}
	Parameters []struct {
		Name            string
		AllowableValues []string
	}

	MediaTypes []string
	Image      string
	Inserted   bool

	path, etag string
}

type action struct {
	Target     string
	ResetTypes []string `json:"ResetType@Redfish.AllowableValues"`
	Info       string   `json:"@Redfish.ActionInfo"`
}

type fields map[string]any

// service makes the requests of one operation. After its first error, which it keeps, it does nothing.
type service struct {
	ctx    context.Context
	client *http.Client
	base   *url.URL
	// reached is set once the controller has been opened, so that a wrong URL fails at once.
	reached bool
	err     error
}

func (s *service) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *service) get(path string) resource {
	r := resource{path: path}
	reply := s.request(http.MethodGet, path, "", nil)
	if s.err == nil && json.Unmarshal(reply.body, &r) != nil {
		s.fail(fmt.Errorf("%s is not a Redfish resource", path))
	}
	r.etag = reply.header.Get("ETag")
	return r
}

// change sends a POST or PATCH, and waits for the task if the controller makes one of it.
func (s *service) change(method, path, etag string, body fields) {
	reply := s.request(method, path, etag, body)
	task := reply.header.Get("Location")
	for running := task != "" && reply.code == http.StatusAccepted; running && s.pause("its task to end"); {
		running = s.taskRuns(s.request(http.MethodGet, task, "", nil))
	}
}

// taskRuns reads the answer of a task's monitor, which is 202 until the end, or
// of the task itself, which some controllers name instead and which is always 200.
func (s *service) taskRuns(r reply) bool {
	var task struct {
		TaskState, TaskStatus string
		Messages              []struct{ Message string }
	}
	_ = json.Unmarshal(r.body, &task) // a monitor may answer with anything, or nothing
	if slices.Contains([]string{"Exception", "Killed", "Cancelled"}, task.TaskState) || task.TaskState == "Completed" && task.TaskStatus == "Critical" {
		s.fail(fmt.Errorf("the controller's task failed in the state %s: %.300q", task.TaskState, task.Messages))
	}
	return task.TaskState != "Completed" && (task.TaskState != "" || r.code == http.StatusAccepted)
}

// pause waits between two looks at something that Redfish only lets a client poll.
func (s *service) pause(awaited string) bool {
	if s.err == nil && pause.For(s.ctx, pollPause) != nil {
		s.fail(fmt.Errorf("waiting for %s: %w", awaited, context.Cause(s.ctx)))
	}
	return s.err == nil
}

type reply struct {
	code   int
	header http.Header
	body   []byte
}

var errNoAnswer = errors.New("no answer")

func (s *service) exchange(method, path, etag string, body fields) (reply, error) {
	reference, err := url.Parse(path)
	if err != nil {
		return reply{}, err
	}
	// Whatever host a link names, the password goes only to the one in the lab file.
	target := url.URL{Scheme: s.base.Scheme, Host: s.base.Host, Path: reference.Path, RawPath: reference.RawPath, RawQuery: reference.RawQuery}
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // strings and booleans always marshal
	}
	request, err := http.NewRequestWithContext(s.ctx, method, target.String(), bytes.NewReader(content))
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("OData-Version", "4.0")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if etag != "" {
		request.Header.Set("If-Match", etag)
	}
	if password, _ := s.base.User.Password(); s.base.User != nil {
		request.SetBasicAuth(s.base.User.Username(), password)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return reply{}, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	defer response.Body.Close()
	r := reply{code: response.StatusCode, header: response.Header}
	r.body, err = io.ReadAll(io.LimitReader(response.Body, replyLimit))
	switch {
	case r.code == http.StatusUnauthorized:
		return r, status.Wrong.Errorf("the controller refused the user or password; write USER@HOST and ?password_secret=NAME")
	case r.code == http.StatusNotFound && reference.Path == s.base.Path:
		return r, status.Wrong.Errorf("the controller has no %s; leave the path out, to find its system", path)
	case r.code >= http.StatusMultipleChoices:
		return r, &refusal{fmt.Sprintf("%s %s: %s: %.300q", method, path, response.Status, complaint(r.body)), r}
	case response.Request.Method != method && response.Request.Response.StatusCode != http.StatusSeeOther:
		// A client follows 301 and 302 with a GET, which succeeds and does nothing.
		return r, fmt.Errorf("%s %s: the controller did nothing but redirect to %s", method, path, response.Request.URL.Path)
	}
	return r, err
}

// refusal is a controller's error reply.
type refusal struct {
	text string
	reply
}

func (r *refusal) Error() string { return r.text }

// missed reports whether the last request was refused with a mention of that parameter, and then forgets it.
func (s *service) missed(parameter string) bool {
	refused, ok := errors.AsType[*refusal](s.err)
	if ok = ok && refused.code == http.StatusBadRequest && bytes.Contains(refused.body, []byte(parameter)); ok {
		s.err = nil
	}
	return ok
}

// declined reports whether the last request was refused as one that its resource does not take.
func (s *service) declined() bool {
	refused, ok := errors.AsType[*refusal](s.err)
	return ok && (refused.code == http.StatusBadRequest || refused.code == http.StatusMethodNotAllowed)
}

// complaint is the most exact message of an error reply.
func complaint(body []byte) string {
	var reply struct {
		Error struct {
			Message string
			Details []struct{ Message string } `json:"@Message.ExtendedInfo"`
		}
	}
	_ = json.Unmarshal(body, &reply) // anything else is shown as it is
	if details := reply.Error.Details; len(details) > 0 && details[0].Message != "" {
		return details[0].Message
	}
	return cmp.Or(reply.Error.Message, string(body))
}
