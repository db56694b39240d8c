// Package strip switches an outlet of a power strip or a smart plug by its web API.
package strip

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/icholy/digest"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

const callLimit, replyLimit = 15 * time.Second, 1 << 16

// Open returns the switch of an outlet, whose number counts from 1. The address has the user and password.
func Open(client *http.Client, address *url.URL, modelName string, number int) (power.Sensed, error) {
	m, known := models[modelName]
	if !known {
		return power.Sensed{}, status.Wrong.Errorf("model must be one of %s", strings.Join(slices.Sorted(maps.Keys(models)), ", "))
	}
	s := strip{client: *client, base: *address, signIn: m.signIn}
	if password, _ := address.User.Password(); m.signIn == byDigest {
		s.client.Transport = &digest.Transport{Username: address.User.Username(), Password: password, Transport: client.Transport}
	}
	read := func(ctx context.Context) (bool, error) {
		reply, err := s.send(ctx, m.read(number))
		if err != nil {
			return false, err
		}
		var state any
		_ = json.Unmarshal(reply, &state) // what is no JSON has no state either
		on, ok := m.isOn(state, number)
		if !ok {
			return false, fmt.Errorf("the device does not give the state of outlet %d; check the model and the password. It says %.200q", number, reply)
		}
		return on, nil
	}
	return power.Outlet(read, func(ctx context.Context, on bool) error {
		_, err := s.send(ctx, m.set(number, on))
		return err
	}), nil
}

type strip struct {
	client http.Client
	base   url.URL
	signIn signIn
}

func (s strip) send(ctx context.Context, c call) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	target, user := s.base.JoinPath(c.path), s.base.User
	password, _ := user.Password()
	if s.signIn == inQuery && user != nil {
		c.query.Set("user", user.Username())
		c.query.Set("password", password)
	}
	if s.signIn != byBasic {
		target.User = nil
	}
	target.RawQuery = c.query.Encode()
	request, err := http.NewRequestWithContext(ctx, c.method, target.String(), strings.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	request.Close = true // these devices have very few sockets
	request.Header = http.Header{"Accept": {"application/json"}, "X-Csrf": {"x"}}
	if c.body != "" {
		request.Header.Set("Content-Type", c.contentType)
	}
	response, err := s.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // without the query, which may have the password
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return nil, status.Wrong.Errorf("the device refused the user or password; write USER@HOST and ?password_secret=NAME")
	case code >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("%s answers %s; check the model and the outlet", c.path, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, replyLimit))
}
