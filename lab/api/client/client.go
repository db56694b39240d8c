// Package client talks to a daemon's API.
package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
)

// Client is a daemon and a token for it.
type Client struct {
	// URL has no slash at its end.
	URL   string
	token string
	http  *http.Client
}

// Error is a daemon's refusal.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// HasCode reports whether err is a refusal with that HTTP status.
func HasCode(err error, code int) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}

// New makes a client. A server without a scheme is http on loopback and https
// elsewhere. ca, if set, is a PEM file that is trusted in place of the system's.
func New(server, token, ca string) (*Client, error) {
	address, err := url.Parse(server)
	if !strings.Contains(server, "://") {
		if address, err = url.Parse("https://" + server); err == nil && access.Loopback(address.Hostname()) {
			address.Scheme = "http"
		}
	}
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fmt.Errorf("%q is not a daemon's address, such as https://lab.example:7420", server)
	}
	if address.Scheme == "http" && !access.Loopback(address.Hostname()) {
		return nil, fmt.Errorf("%s: the token would cross the network unencrypted; use https", server)
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 30 * time.Second, ResponseHeaderTimeout: 15 * time.Minute, IdleConnTimeout: time.Minute,
	}
	if ca != "" {
		trusted, err := os.ReadFile(ca)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(trusted) {
			return nil, fmt.Errorf("%s holds no PEM certificate", ca)
		}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{strings.TrimRight(address.String(), "/"), token, &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

// Call sends a request with a JSON body, unless that is nil, and decodes the answer, unless into is nil.
func (c *Client) Call(ctx context.Context, method, path string, body, into any) error {
	var sent []byte
	if body != nil {
		var err error
		if sent, err = json.Marshal(body); err != nil {
			return err
		}
	}
	return c.exchange(ctx, method, path, "application/json", bytes.NewReader(sent), decodeInto(into))
}

// Get is Call for a GET.
func Get[T any](ctx context.Context, c *Client, path string, args ...any) (value T, err error) {
	err = c.Call(ctx, http.MethodGet, fmt.Sprintf(path, args...), nil, &value)
	return value, err
}

// Download copies what a GET answers.
func (c *Client) Download(ctx context.Context, path string, to io.Writer) error {
	return c.exchange(ctx, http.MethodGet, path, "", nil, func(body io.Reader) error {
		_, err := io.Copy(to, body)
		return err
	})
}

func decodeInto(into any) func(io.Reader) error {
	return func(body io.Reader) error {
		if into == nil {
			return nil
		}
		return json.NewDecoder(body).Decode(into)
	}
}

func (c *Client) exchange(ctx context.Context, method, path, kind string, body io.Reader, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", kind)
	response, err := c.http.Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("%s: %w; if the daemon made its own certificate, give --ca a copy of its %s", c.URL, errors.Unwrap(err), access.CertificateFile)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return status.Broken.Errorf("the daemon at %s does not answer: %w", c.URL, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return status.Broken.Mark(read(response.Body))
	}
	failure := api.Failure{Error: c.URL + " answered " + response.Status}
	_ = json.NewDecoder(response.Body).Decode(&failure) // a proxy's answer is not JSON
	if err = (&Error{response.StatusCode, failure.Error}); response.StatusCode >= 500 {
		return status.Broken.Mark(err)
	}
	return err
}
