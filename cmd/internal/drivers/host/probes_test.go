package host

import (
	"encoding/json"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/doctor"
	"github.com/lootrig/lootrig/doctor/exchange"
	"github.com/lootrig/lootrig/internal/redact"
)

// Each file is from loot doctor URL --save, with its findings put right if the driver was wrong.
func TestSavedDevicesGiveTheirFindingsAgain(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) == 0 {
		t.Fatal("there is no saved device")
	}
	for _, path := range paths {
		var saved doctor.Probe
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &saved)
		}
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewServer(exchange.Replay(saved.Exchanges))
		address, _ := url.Parse(saved.URL)
		options := address.Query()
		options.Del("fingerprint")
		address.Scheme, address.Host, address.RawQuery = strings.TrimSuffix(address.Scheme, "+http")+"+http", server.Listener.Addr().String(), options.Encode()
		// A driver may send the user and the password as options, which the recording has masked.
		if slices.ContainsFunc(saved.Exchanges, func(e exchange.Exchange) bool { return strings.Contains(e.Request, "password=") }) {
			address.User = url.UserPassword("replayed", "replayed")
		}
		d := doctor.Doctor{Drivers: table, Secrets: new(redact.Redactor), Report: func(doctor.Finding) {}}
		again, _ := d.Device(t.Context(), configs.Node{Name: "device", Link: configs.Address{URL: address.String()}})
		if server.Close(); !slices.Equal(again.Findings, saved.Findings) {
			t.Errorf("%s: got %+v, want %+v", path, again.Findings, saved.Findings)
		}
	}
}
