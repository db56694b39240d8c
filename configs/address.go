package configs

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
)

// Address is a device's URL and where it was written. The zero value is no device.
type Address struct {
	// URL may hold a password: show String in its place.
	URL string
	// Place starts a message about the URL: "lab.yaml:4:12" or "--node left".
	Place string
}

// The options by which any URL names its password without holding it.
const (
	passwordSecret = "password_secret"
	passwordFile   = "password_file"
)

// String is the URL without its credentials and options, fit to be shown.
func (a Address) String() string {
	scheme, rest, _ := strings.Cut(a.URL, "://")
	if at := strings.LastIndex(rest, "@"); at >= 0 && !strings.HasPrefix(rest, "/") {
		// A ? before the @ is in a password, or else begins options that go on behind it.
		if strings.Contains(rest[:at], "?") {
			at = len(rest)
		}
		rest = redact.Mask + rest[at:]
	}
	shown := scheme
	if rest != "" {
		shown += "://" + rest
	}
	shown, _, _ = strings.Cut(shown, "?")
	return shown
}

func (a Address) parse() (*url.URL, error) {
	parsed, err := url.Parse(a.URL)
	// A password with / ? or # in it parses as a host and a port, or is quoted by the error.
	if strings.Contains(a.URL, "@") && (err != nil || strings.Contains(parsed.Host, ":") && strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@")) {
		return nil, fmt.Errorf("%s: the URL is malformed; in a password, write / ? # %% and a space as %%2F %%3F %%23 %%25 and %%20, or use ?%s=NAME", a.Place, passwordSecret)
	}
	if err != nil && strings.Contains(a.URL, "://") {
		return nil, fmt.Errorf("%s: the URL is malformed; a port is a number, a host has no spaces, and %% is written %%25", a.Place)
	}
	if err != nil || parsed.Scheme == "" || parsed.Opaque != "" {
		return nil, fmt.Errorf("%s: expected a URL with its scheme, such as vnc://127.0.0.1:5901 or file:///srv/login.png", a.Place)
	}
	if _, err := url.ParseQuery(parsed.RawQuery); err != nil {
		return nil, fmt.Errorf("%s: the URL's options are malformed; write them as ?name=value&name=value", a.Place)
	}
	return parsed, nil
}

// URL parses one of the node's addresses for its driver. A password that the
// URL names is read and put where a written one would be, so the caller should
// give User.Password to its redactor.
func (n Node) URL(address Address) (*url.URL, error) {
	parsed, err := address.parse()
	if err != nil {
		return nil, status.Wrong.Mark(err)
	}
	options := parsed.Query()
	var password string
	switch {
	case options.Has(passwordSecret):
		password, err = lookUp(n.Secrets, options.Get(passwordSecret), true)
	case options.Has(passwordFile):
		password, err = Secret{File: locate(n.Dir, options.Get(passwordFile))}.Value()
	default:
		return parsed, nil
	}
	if err != nil {
		return nil, status.Wrong.Errorf("%s: %w", address.Place, err)
	}
	options.Del(passwordSecret)
	options.Del(passwordFile)
	parsed.RawQuery = options.Encode()
	parsed.User = url.UserPassword(parsed.User.Username(), password)
	return parsed, nil
}

// Path is the file that a URL names: scheme:///a/b is absolute, and
// scheme://a/b is taken from the node's folder.
func (n Node) Path(address *url.URL) string {
	path := address.Host + address.Path
	if drive := strings.TrimPrefix(path, "/"); strings.HasSuffix(filepath.VolumeName(drive), ":") {
		path = drive
	}
	return locate(n.Dir, filepath.FromSlash(path))
}

// Options returns a URL's options, refusing any that its driver does not know.
func Options(address *url.URL, known ...string) (url.Values, error) {
	options := address.Query()
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(known, name) {
			all := slices.Concat(known, []string{passwordSecret, passwordFile})
			return nil, status.Wrong.Errorf("%s:// has no option %q%s; it takes %s", address.Scheme, name, suggest.Hint(name, all), strings.Join(all, ", "))
		}
	}
	return options, nil
}

// locate takes a path as written from dir, or with ~/ from the home folder.
func locate(dir, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
