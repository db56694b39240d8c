package dial_test

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/internal/dial"
)

func TestOldControllers(t *testing.T) {
	for name, c := range map[string]struct {
		config *tls.Config
		want   string
	}{
		"RSA key exchange": {&tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_256_CBC_SHA}}, "<nil>"},
		"RC4":              {&tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_RC4_128_SHA}}, "update its firmware"},
		"TLS 1.0":          {&tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10}, "update its firmware"},
	} {
		server := httptest.NewUnstartedServer(http.NotFoundHandler())
		server.TLS, server.Config.ErrorLog = c.config, log.New(io.Discard, "", 0)
		server.StartTLS()
		client, _ := dial.HTTPClient(fmt.Sprintf("%x", sha256.Sum256(server.Certificate().Raw)))
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
		response, err := client.Do(request)
		if err == nil {
			response.Body.Close()
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
		server.Close()
	}
}
