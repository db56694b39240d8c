package dial

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"
)

// HTTPClient is for a controller on the lab's network. It uses no proxy and
// follows no redirect to another server, so that a password goes nowhere else.
// The fingerprint is for Trust.
func HTTPClient(fingerprint string) (*http.Client, error) {
	config, err := Trust(fingerprint)
	if err != nil {
		return nil, err
	}
	return &http.Client{
		Transport: explainer{&http.Transport{
			DialContext:         (&net.Dialer{Timeout: attemptLimit}).DialContext,
			TLSClientConfig:     config,
			TLSHandshakeTimeout: 30 * time.Second,
			IdleConnTimeout:     5 * time.Second, // sooner than a controller drops it under a request
		}},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > 5 {
				return fmt.Errorf("the server redirects to %s://%s; put that in the URL if it is right", next.URL.Scheme, next.URL.Host)
			}
			return nil
		},
	}, nil
}

type explainer struct{ *http.Transport }

func (e explainer) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := e.Transport.RoundTrip(request)
	if tap, ok := request.Context().Value(tapKey{}).(Tap); ok && err == nil {
		tap(request, response)
	}
	return response, ExplainTLS(err)
}

// Tap sees each response before its caller does, and may replace its body.
type Tap func(*http.Request, *http.Response)

type tapKey struct{}

// WithTap taps the requests that an HTTPClient makes under the context.
func WithTap(ctx context.Context, tap Tap) context.Context {
	return context.WithValue(ctx, tapKey{}, tap)
}
