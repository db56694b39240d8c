package drivers

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
)

// Patience is how long a node's servers get to start listening.
func Patience(node configs.Node) time.Duration {
	if len(node.Start) > 0 {
		return 30 * time.Second
	}
	return time.Second
}

// Endpoint reads scheme://HOST:PORT, or else the path of a Unix socket.
// Without a default port, a lone name is a socket in the node's folder.
func Endpoint(address *url.URL, node configs.Node, defaultPort string) (dial.Endpoint, error) {
	if strings.HasSuffix(address.Hostname(), ":") && !strings.HasPrefix(address.Host, "[") {
		return dial.Endpoint{}, status.Wrong.Errorf("a URL has one colon before its port")
	}
	port := cmp.Or(address.Port(), defaultPort)
	if hasPath := address.Path != "" && address.Path != "/"; address.Port() == "" && (hasPath || port == "" && address.Host != "") {
		return dial.Endpoint{Network: "unix", Address: node.Path(address), Patience: Patience(node)}, nil
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || address.Hostname() == "" || len(address.Path) > 1 {
		return dial.Endpoint{}, status.Wrong.Errorf("expected %[1]s://HOST:PORT, with a port up to 65535, or %[1]s:///PATH for a Unix socket", address.Scheme)
	}
	return dial.Endpoint{Network: "tcp", Address: net.JoinHostPort(address.Hostname(), port), Patience: Patience(node)}, nil
}

// TimeoutOption reads ?timeout=10s; zero leaves it to the driver.
func TimeoutOption(options url.Values) (time.Duration, error) {
	if !options.Has("timeout") {
		return 0, nil
	}
	timeout, err := time.ParseDuration(options.Get("timeout"))
	if err != nil || timeout < 100*time.Millisecond {
		return 0, status.Wrong.Errorf("timeout must be 100ms or more, with its unit, such as timeout=10s")
	}
	return timeout, nil
}

// Controller reads the URL of a web API: scheme:// is HTTPS, and scheme+http:// is not.
func Controller(address *url.URL) (*http.Client, *url.URL, error) {
	if address.Hostname() == "" {
		return nil, nil, status.Wrong.Errorf("expected %s://USER@HOST?password_secret=NAME", address.Scheme)
	}
	base := &url.URL{Scheme: "https", User: address.User, Host: address.Host, Path: address.Path}
	if strings.HasSuffix(address.Scheme, "+http") {
		base.Scheme = "http"
	}
	client, err := dial.HTTPClient(address.Query().Get("fingerprint"))
	return client, base, err
}
