package exchange_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/doctor/exchange"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/redact"
)

func TestNoSecretIsKeptAndTheDriverGetsAllOfTheAnswer(t *testing.T) {
	const answer = `{"PowerState": "On", "keyboard": {"output": "usb"}, "Echo": "it is h\u0075nter2", "hunter2": 1, "data": {"token": "leak1", "AccountPassword": 4242424242},
		"Image": "nfs://me:leak2@host/os.iso?sig=leak3", "SerialNumber": "leak4", "Credentials": [{"value": "leak5"}], "Sessions": {"@odata.id": "/Sessions"}} and more`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "id=leak6")
		w.Header().Set("X-Auth-Token", "leak7")
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, answer)
	}))
	defer server.Close()
	recorder := &exchange.Recorder{Secrets: new(redact.Redactor)}
	recorder.Secrets.Add("hunter2")
	client, _ := dial.HTTPClient("")
	request, _ := http.NewRequestWithContext(dial.WithTap(t.Context(), recorder.Tap), http.MethodPost, server.URL+"/cm?cmnd=Power&password=leak8", strings.NewReader("leak9"))
	request.SetBasicAuth("admin", "hunter2")
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); string(got) != answer {
		t.Errorf("the driver got %q, %v", got, err)
	}
	saved, _ := json.Marshal(recorder.Exchanges())
	for text, want := range map[string]bool{"leak": false, "hunter2": false, "4242": false, "Basic": false, `"On"`: true, `"usb"`: true, "os.iso": true, `"/Sessions"`: true, "cmnd=Power": true} {
		if strings.Contains(string(saved), text) != want {
			t.Errorf("%s: %s", text, saved)
		}
	}
}
