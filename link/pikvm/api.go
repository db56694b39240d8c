package pikvm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
)

const (
	callLimit  = 30 * time.Second
	replyLimit = 16 << 20
)

type api struct {
	client *http.Client
	base   url.URL
	header http.Header
}

func newAPI(client *http.Client, address *url.URL) api {
	a := api{client: client, base: url.URL{Scheme: address.Scheme, Host: address.Host, Path: strings.TrimSuffix(address.Path, "/")}, header: http.Header{}}
	// Basic authentication would not do: kvmd refuses it for a password with a colon.
	if password, _ := address.User.Password(); address.User != nil {
		a.header.Set("X-KVMD-User", address.User.Username())
		a.header.Set("X-KVMD-Passwd", password)
	}
	return a
}

func (a api) name() string { return "pikvm://" + a.base.Host }

func (a api) url(path string, query url.Values) string {
	a.base.Path, a.base.RawQuery = a.base.Path+path, query.Encode()
	return a.base.String()
}

func refusal(response *http.Response) error {
	if response != nil && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden) {
		return status.Wrong.Errorf("the PiKVM refused the user or password; write USER@HOST and ?password_secret=NAME")
	}
	return nil
}

func (a api) get(ctx context.Context, path string, query url.Values, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	return a.call(ctx, http.MethodGet, path, query, nil, result)
}

func (a api) post(ctx context.Context, path string, query url.Values) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	return a.call(ctx, http.MethodPost, path, query, nil, nil)
}

func (a api) call(ctx context.Context, method, path string, query url.Values, body *io.SectionReader, result any) error {
	err := a.exchange(ctx, method, a.url("/api"+path, query), body, result)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the query, which may have the URL of an image
	}
	if err != nil {
		return status.Broken.Mark(fmt.Errorf("%s/api%s: %w", a.name(), path, err))
	}
	return nil
}

func (a api) exchange(ctx context.Context, method, target string, body *io.SectionReader, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, target, nil)
	if err != nil {
		return err
	}
	if request.Header = a.header.Clone(); body != nil {
		request.Body, request.ContentLength = io.NopCloser(body), body.Size()
	}
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := refusal(response); err != nil {
		return err
	}
	// A long operation streams its progress, and the last reply says how it ended.
	var reply struct {
		OK     bool
		Result json.RawMessage
	}
	replies := json.NewDecoder(io.LimitReader(response.Body, replyLimit))
	for err == nil {
		err = replies.Decode(&reply)
	}
	switch {
	case !errors.Is(err, io.EOF) || reply.Result == nil:
		return fmt.Errorf("%s, and no whole reply from kvmd: %w", response.Status, err)
	case !reply.OK:
		var failure struct {
			Message string `json:"error_msg"`
		}
		_ = json.Unmarshal(reply.Result, &failure) // the status is reason enough
		return fmt.Errorf("%s: %.300q", response.Status, failure.Message)
	case result != nil:
		return json.Unmarshal(reply.Result, result)
	}
	return nil
}

// await reads a state until it is as wanted, and fails with a complaint if that takes long.
func await[State any](ctx context.Context, a api, path, complaint string, wanted func(State) bool) error {
	const patience = 10 * time.Second
	notYet := status.Broken.Errorf("%s: %s", a.name(), complaint)
	_, err := dial.Retry(ctx, patience, func(ctx context.Context) (state State, err error) {
		if err = a.get(ctx, path, nil, &state); err == nil && !wanted(state) {
			err = notYet
		}
		return state, err
	}, func(err error) bool { return errors.Is(err, notYet) })
	return err
}
