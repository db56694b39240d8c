package jetkvm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/lootrig/lootrig/internal/status"
)

// web is a JetKVM's web server.
type web struct {
	// client keeps the cookie of the sign-in.
	client http.Client
	base   url.URL
	user   *url.Userinfo
}

func newWeb(options Options) *web {
	w := &web{client: *options.Client, base: *options.URL, user: options.URL.User}
	w.base.User = nil
	w.client.Jar, _ = cookiejar.New(nil) // it fails only for options
	return w
}

var errRefused = status.Wrong.Errorf("the JetKVM refused the password, or wants one; write ?password_secret=NAME")

// unexpected is an HTTP status other than 200 and 401.
type unexpected int

func (u unexpected) Error() string { return "the server answered " + http.StatusText(int(u)) }

// signIn must come before each use, since any other sign-in ends this one.
func (w *web) signIn(ctx context.Context) error {
	password, given := w.user.Password()
	if !given {
		return nil
	}
	body, _ := json.Marshal(fields{"password": password}) // it is a string
	err := w.post(ctx, w.base.JoinPath("auth/login-local"), "application/json", bytes.NewReader(body))
	if errors.Is(err, unexpected(http.StatusBadRequest)) {
		return nil // it is set to ask for no password
	}
	return err
}

func (w *web) post(ctx context.Context, target *url.URL, contentType string, body io.Reader) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := w.client.Do(request)
	if err == nil {
		response.Body.Close()
	}
	return explain(response, err)
}

// explain gives the reason for which a request failed, without its URL.
func explain(response *http.Response, err error) error {
	switch failure, unsent := errors.AsType[*url.Error](err); {
	case unsent:
		return failure.Err
	case response == nil || response.StatusCode <= http.StatusOK:
		return err
	case response.StatusCode == http.StatusUnauthorized:
		return errRefused
	}
	return unexpected(response.StatusCode)
}
