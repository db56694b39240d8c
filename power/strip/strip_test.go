package strip_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/icholy/digest"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/power/strip"
)

const password = "a&b c"

// signedIn accepts the password in one of the three ways, and never in clear beside a digest.
func signedIn(w http.ResponseWriter, r *http.Request, way string) bool {
	_, basic, _ := r.BasicAuth()
	if way != "digest" {
		return map[string]string{"basic": basic, "query": r.URL.Query().Get("password")}[way] == password
	}
	challenge := &digest.Challenge{Realm: "strip", Nonce: "1", Algorithm: "SHA-256", QOP: []string{"auth"}}
	w.Header().Set("WWW-Authenticate", challenge.String())
	given, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	if err != nil {
		return false
	}
	right, err := digest.Digest(challenge, digest.Options{Method: r.Method, URI: r.RequestURI, Username: "admin", Password: password, Cnonce: given.Cnonce, Count: given.Nc})
	return err == nil && right.Response == given.Response
}

func TestTheSecondOutletOfEachModel(t *testing.T) {
	for model, api := range map[string]struct{ signIn, read, turnOn, isOff, isOn string }{
		"dli":     {"digest", "GET /restapi/relay/outlets/=1/state/ ", "PUT /restapi/relay/outlets/=1/state/ value=true", "[false]", "[true]"},
		"shelly1": {"basic", "GET /relay/1 ", "POST /relay/1 turn=on", `{"ison":false}`, `{"ison":true}`},
		"shelly2": {
			"digest", `POST /rpc {"id":1,"method":"Switch.GetStatus","params":{"id":1}}`, `POST /rpc {"id":1,"method":"Switch.Set","params":{"id":1,"on":true}}`,
			`{"result":{"output":false}}`, `{"result":{"output":true}}`,
		},
		"tasmota": {"query", "GET /cm Power2", "GET /cm Power2 on", `{"POWER2":"OFF"}`, `{"POWER2":"ON"}`},
	} {
		var on atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch request := fmt.Sprintf("%s %s %s%s", r.Method, r.URL.Path, r.URL.Query().Get("cmnd"), body); {
			case !signedIn(w, r, api.signIn):
				w.WriteHeader(http.StatusUnauthorized)
			case request == api.turnOn:
				on.Store(true)
			case request == api.read:
				fmt.Fprint(w, map[bool]string{false: api.isOff, true: api.isOn}[on.Load()])
			default:
				fmt.Fprint(w, `{"POWER":"ON"}`)
			}
		}))
		turnOn := func(password string, outlet int) error {
			address := &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), User: url.UserPassword("admin", password)}
			device, _ := strip.Open(server.Client(), address, model, outlet)
			return device.Power(t.Context(), power.On)
		}
		if err := turnOn("hunter2", 2); status.Of(err) != status.Wrong {
			t.Errorf("%s: a wrong password gave %v", model, err)
		}
		if err := turnOn(password, 3); status.Of(err) != status.Broken {
			t.Errorf("%s: an outlet that is not there gave %v", model, err)
		}
		if err := turnOn(password, 2); err != nil || !on.Load() {
			t.Errorf("%s: got %v, and on is %v", model, err, on.Load())
		}
		server.Close()
		if err := turnOn("hunter2", 2); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: no device gave %v", model, err)
		}
	}
}
