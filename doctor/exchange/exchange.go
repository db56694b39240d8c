// Package exchange records what a device's web API answers, without secrets, and plays that back.
// Of a request only its method and address are kept, and of an answer only its JSON and a few headers.
package exchange

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lootrig/lootrig/internal/redact"
)

const (
	bodyLimit = 1 << 20
	// mostKept ends the recording of a driver that polls.
	mostKept = 500
)

// Exchange is one request and its answer.
type Exchange struct {
	// Request is such as "GET /api/info?fields=hw".
	Request string            `json:"request"`
	Status  int               `json:"status"`
	Header  map[string]string `json:"header,omitempty"`
	Body    any               `json:"body,omitempty"`
}

// Recorder collects exchanges. It is safe for concurrent use.
type Recorder struct {
	Secrets *redact.Redactor

	mu        sync.Mutex
	exchanges []Exchange
}

var keptHeaders = []string{"Allow", "Content-Type", "Etag", "Retry-After", "Server", "Www-Authenticate"}

// Tap is a dial.Tap.
func (r *Recorder) Tap(request *http.Request, response *http.Response) {
	exchange := Exchange{Request: r.Secrets.Text(describe(request)), Status: response.StatusCode, Header: map[string]string{}}
	for _, name := range keptHeaders {
		if value := response.Header.Get(name); value != "" {
			exchange.Header[name] = r.Secrets.Text(value)
		}
	}
	if strings.Contains(response.Header.Get("Content-Type"), "json") {
		var read bytes.Buffer
		decoder := json.NewDecoder(io.TeeReader(io.LimitReader(response.Body, bodyLimit), &read))
		decoder.UseNumber()
		_ = decoder.Decode(&exchange.Body) // what is not JSON is left out, and the driver meets the error itself
		exchange.Body = r.scrub(exchange.Body, false)
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(&read, response.Body), response.Body}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.exchanges) < mostKept {
		r.exchanges = append(r.exchanges, exchange)
	}
}

// Exchanges are those so far.
func (r *Recorder) Exchanges() []Exchange {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.exchanges)
}

var (
	// secretName is that of a field which may hold a secret, or name one unit or person.
	secretName = regexp.MustCompile(`(?i)pass|pwd|token|secret|key(s|string)?$|psk|cookie|session|auth|credential|community|licen[cs]e|serial(number)?$|uuid|tag$|sku|user`)
	// These are the credentials and the options of a URL within a text.
	urlCredentials, urlOptions = regexp.MustCompile(`://\S*@`), regexp.MustCompile(`(://[^\s?]*\?)\S+`)
)

// Options gives a URL's options with the values of secret ones masked.
func Options(options url.Values) string {
	for name := range options {
		if secretName.MatchString(name) {
			options.Set(name, redact.Mask)
		}
	}
	return options.Encode()
}

func describe(request *http.Request) string {
	return strings.TrimSuffix(request.Method+" "+request.URL.Path+"?"+Options(request.URL.Query()), "?")
}

// scrub masks the secrets in decoded JSON. secret says that it stands under a secret name.
func (r *Recorder) scrub(value any, secret bool) any {
	switch value := value.(type) {
	case map[string]any:
		scrubbed := map[string]any{}
		for name, field := range value {
			// A Redfish link is followed, wherever it stands.
			scrubbed[r.Secrets.Text(name)] = r.scrub(field, !strings.HasPrefix(name, "@odata.") && (secret || secretName.MatchString(name)))
		}
		return scrubbed
	case []any:
		for i, item := range value {
			value[i] = r.scrub(item, secret)
		}
	case json.Number:
		if secret || r.Secrets.Text(value.String()) == redact.Mask {
			return 0
		}
	case string:
		if secret && value != "" {
			return redact.Mask
		}
		return r.Secrets.Text(urlOptions.ReplaceAllString(urlCredentials.ReplaceAllString(value, "://"+redact.Mask+"@"), "${1}"+redact.Mask))
	}
	return value
}

// Replay answers each request with its recorded answers in turn, and then with the last one again. It asks for no password.
func Replay(exchanges []Exchange) http.Handler {
	var mu sync.Mutex
	answers := map[string][]Exchange{}
	for _, exchange := range exchanges {
		answers[exchange.Request] = append(answers[exchange.Request], exchange)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		left := answers[describe(request)]
		if len(left) == 0 {
			http.Error(w, "this request was not recorded", http.StatusNotFound)
			return
		}
		if len(left) > 1 {
			answers[describe(request)] = left[1:]
		}
		for name, value := range left[0].Header {
			w.Header().Set(name, value)
		}
		if w.WriteHeader(left[0].Status); left[0].Body != nil {
			_ = json.NewEncoder(w).Encode(left[0].Body) // the client has gone
		}
	})
}
