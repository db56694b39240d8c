package redfish_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lootrig/lootrig/hwsim/bmc"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/power/redfish"
)

const password = "hunter2:/#"

func serve(t *testing.T, handler http.Handler) (server *httptest.Server, fingerprint string) {
	server = httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, fmt.Sprintf("%x", sha256.Sum256(server.Certificate().Raw))
}

func open(t *testing.T, address, user, fingerprint string) (*redfish.System, error) {
	client, err := dial.HTTPClient(fingerprint)
	if err != nil {
		return nil, err
	}
	parsed, _ := url.Parse(address)
	parsed.User = url.UserPassword(user, password)
	return redfish.Open(t.Context(), client, parsed, "")
}

func TestPowerAndMedia(t *testing.T) {
	for name, options := range map[string]bmc.Options{"plain": {}, "older": {Older: true}, "awkward": {Awkward: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			machine := &linktest.Machine{}
			options.User, options.Password = "admin", password
			server, fingerprint := serve(t, bmc.New(machine, machine, options))
			system, err := open(t, server.URL, "admin", fingerprint)
			if err != nil {
				t.Fatal(err)
			}
			defer system.Close()
			ctx := t.Context()
			for _, action := range []power.Action{power.On, power.Off, power.Off, power.On, power.Reset, power.On, power.Shutdown} {
				err = errors.Join(err, system.Power(ctx, action))
			}
			err = errors.Join(err, system.Eject(ctx), system.Insert(ctx, "nfs://files/a.iso"), system.Insert(ctx, "nfs://me:hunter3@files/b.img"), system.Eject(ctx))
			want := []string{"off", "on", "reset", "shutdown", "nfs://files/a.iso", "eject", "nfs://files/b.img", "eject"}
			if err != nil || !slices.Equal(machine.Operations(), want) {
				t.Errorf("%v\ngot  %q\nwant %q", err, machine.Operations(), want)
			}
			if err := system.Insert(ctx, "/srv/a.iso"); status.Of(err) != status.Wrong || err == nil {
				t.Errorf("a local file gave %v", err)
			}
		})
	}
}

func TestAControllerWithoutADriveSaysSo(t *testing.T) {
	server, fingerprint := serve(t, bmc.New(&linktest.Machine{}, nil, bmc.Options{User: "admin", Password: password}))
	system, err := open(t, server.URL+"/redfish/v1/Systems/1", "admin", fingerprint)
	if err != nil {
		t.Fatal(err)
	}
	if err := system.Eject(t.Context()); !errors.Is(err, power.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestWrongURLsNameTheirFixAndNoPassword(t *testing.T) {
	server, fingerprint := serve(t, bmc.New(&linktest.Machine{}, nil, bmc.Options{User: "admin", Password: password}))
	for _, c := range []struct{ path, user, fingerprint, want string }{
		{"", "admin", "", "add ?fingerprint=" + fingerprint},
		{"", "admin", strings.Repeat("0", 64), "not the one in the URL"},
		{"", "admin", "abc", "64 hex digits"},
		{"", "root", fingerprint, "refused the user or password"},
		{"/redfish/v1/Systems/2", "admin", fingerprint, "leave the path out"},
	} {
		_, err := open(t, server.URL+c.path, c.user, c.fingerprint)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestThePasswordGoesToNoOtherServer(t *testing.T) {
	other, _ := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was reached") }))
	for _, handler := range []http.Handler{
		http.RedirectHandler(other.URL, http.StatusTemporaryRedirect),
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"Members": [{"@odata.id": "%s/redfish/v1/Systems/1"}]}`, other.URL)
		}),
	} {
		server, fingerprint := serve(t, handler)
		_, _ = open(t, server.URL, "admin", fingerprint)
	}
}

type deadOutlet struct{}

func (deadOutlet) Power(context.Context, power.Action) error { return errors.New("no standby power") }

func TestAResetThatDidNotHappenIsAnError(t *testing.T) {
	controller := bmc.New(deadOutlet{}, nil, bmc.Options{User: "admin", Password: password, Awkward: true})
	redirecting := http.NewServeMux()
	redirecting.Handle("GET /", controller)
	redirecting.Handle("POST /", http.RedirectHandler("/redfish/v1", http.StatusFound))
	for want, handler := range map[string]http.Handler{"no standby power": controller, "nothing but redirect": redirecting} {
		server, fingerprint := serve(t, handler)
		system, err := open(t, server.URL, "admin", fingerprint)
		if err == nil {
			err = system.Power(t.Context(), power.Reset)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALostReadIsRepeatedButALostChangeIsNot(t *testing.T) {
	machine := &linktest.Machine{}
	controller := bmc.New(machine, nil, bmc.Options{User: "admin", Password: password})
	var lose atomic.Int32
	server, fingerprint := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost || lose.Add(-1) >= 0 {
			controller.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		controller.ServeHTTP(w, r)
	}))
	system, err := open(t, server.URL, "admin", fingerprint)
	if err != nil {
		t.Fatal(err)
	}
	lose.Store(3)
	if err := system.Power(t.Context(), power.Reset); err == nil || !slices.Equal(machine.Operations(), []string{"reset"}) {
		t.Errorf("got %q, %v", machine.Operations(), err)
	}
}
