//go:build e2e

package vnc_test

import (
	"cmp"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/link/vnc"
)

// certify makes a folder with a self-signed certificate, under the names that QEMU looks for, and the password sesame for TigerVNC.
func certify(t *testing.T) (dir, fingerprint string) {
	dir = t.TempDir()
	cmd := exec.Command("sh", "-ec", `
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=authority -keyout ca-key.pem -out ca-cert.pem
		openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=server -keyout server-key.pem -out server-cert.pem \
			-CA ca-cert.pem -CAkey ca-key.pem -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1
		echo sesame | tigervncpasswd -f >passwd
		openssl x509 -in server-cert.pem -noout -fingerprint -sha256`)
	cmd.Dir = dir
	_, fingerprint, _ = strings.Cut(harness.Start(t, cmd).Wait().Expect(t, 0).Stdout, "=")
	return dir, strings.TrimSpace(fingerprint)
}

var requestedType = regexp.MustCompile(`security type (\w+)`)

const anotherFingerprint = "0000000000000000000000000000000000000000000000000000000000000000"

// attempt runs a script that needs a picture, and expects a refusal with some words, or a pass if there are none.
func attempt(t *testing.T, url, refusal string) {
	t.Helper()
	result := run(t, url, `Expect(not Screen.Has(Pattern("absent")))`).Wait()
	if said := result.Stdout + result.Stderr; (result.Status == 0) != (refusal == "") || !strings.Contains(said, refusal) {
		t.Errorf("%s: status %d, want %q: %s", url, result.Status, cmp.Or(refusal, "a pass"), said)
	}
}

func TestTigerVNCIsEncryptedWheneverItOffersACertificate(t *testing.T) {
	dir, fingerprint := certify(t)
	pinned, cert := "?fingerprint="+fingerprint, filepath.Join(dir, "server-cert.pem")
	for _, c := range []struct {
		offered, cert, user, options string
		// used is the type that the server's log names, unless there is a refusal.
		used, refusal string
	}{
		{"X509Vnc", cert, ":sesame@", pinned, "X509Vnc", ""},
		{"X509Vnc", cert, ":wrong@", pinned, "", "refused the password"},
		{"X509Vnc", cert, ":sesame@", "", "", "add ?fingerprint=" + strings.ToLower(strings.ReplaceAll(fingerprint, ":", ""))},
		{"X509Vnc,VncAuth", cert, ":sesame@", "", "X509Vnc", ""},
		{"X509Vnc,VncAuth", cert, ":sesame@", "?fingerprint=" + anotherFingerprint, "", "not the one in the URL"},
		{"X509None,None", "missing", "", "", "None", ""},
		{"TLSVnc,VncAuth", cert, ":sesame@", "", "VncAuth", ""},
		{"TLSVnc,VncAuth", cert, ":sesame@", pinned, "", "offers no certificate"},
		{"TLSVnc", cert, ":sesame@", "", "", "offers only TLSVnc"},
		{"X509Plain", cert, "", pinned, "", "wants a user name"},
		{"X509Plain", cert, "nobody:sesame@", pinned, "", "refused the password"},
	} {
		t.Run(c.offered, func(t *testing.T) {
			desktop := harness.StartXvnc(t, "-SecurityTypes", c.offered, "-X509Cert", c.cert, "-X509Key", filepath.Join(dir, "server-key.pem"),
				"-PasswordFile", filepath.Join(dir, "passwd"), "-Log", "*:stderr:30")
			attempt(t, "vnc://"+c.user+desktop.Address+c.options, c.refusal)
			log := desktop.Stderr()
			if asked := requestedType.FindAllStringSubmatch(log, -1); c.used != "" && asked[len(asked)-1][1] != c.used {
				t.Errorf("the server's log does not end with %s: %s", c.used, log)
			}
		})
	}
}

func TestQEMUIsReachedThroughTLSAndWebSockets(t *testing.T) {
	dir, fingerprint := certify(t)
	pinned := "?fingerprint=" + fingerprint
	encrypted, secureSocket, plain, socket := harness.FreeAddress(t), harness.FreeAddress(t), harness.FreeAddress(t), harness.FreeAddress(t)
	harness.StartQEMU(t, harness.SeaBIOS, "-object", "tls-creds-x509,id=tls,endpoint=server,verify-peer=off,dir="+dir,
		"-vnc", harness.VNCDisplay(encrypted)+",id=encrypted,tls-creds=tls,websocket="+secureSocket,
		"-vnc", harness.VNCDisplay(plain)+",id=plain,websocket="+socket)
	attempt(t, "vnc://"+encrypted+pinned, "")
	attempt(t, "vnc://"+encrypted, "add ?fingerprint=")
	attempt(t, "vnc+wss://"+secureSocket+pinned, "")
	attempt(t, "vnc+wss://"+secureSocket+"?fingerprint="+anotherFingerprint, "not the one in the URL")
	attempt(t, "vnc+ws://"+socket, "")
	attempt(t, "vnc+ws://"+socket+pinned, "offers no certificate")
	attempt(t, "vnc+ws://"+socket+"/kvm", "404")
	attempt(t, "vnc+ws://"+plain, "does not speak WebSockets")

	t.Setenv("SSL_CERT_FILE", filepath.Join(dir, "ca-cert.pem"))
	attempt(t, "vnc://"+encrypted, "")
	_, port, _ := net.SplitHostPort(encrypted)
	attempt(t, "vnc://localhost:"+port, "add ?fingerprint=")
}

func TestAPictureInJPEGIsNearlyTigerVNCsOwn(t *testing.T) {
	desktop := harness.StartXvnc(t)
	desktop.Run("convert", "-seed", "1", "-size", "300x200", "plasma:", "-blur", "0x2", "art.png")
	desktop.Start("display", "-title", "art", "-geometry", "+600+50", "art.png")
	focus(desktop, "^art$")
	watcher := linktest.Watch(t, connect(t, desktop.Address, vnc.Options{Encoding: "jpeg"}))
	harness.Eventually(t, "a picture that is lossy, and close to the true one", func() bool {
		var worst int
		got := watcher.Fresh().Picture
		for i, level := range screenshot(t, desktop).Y {
			worst = max(worst, int(level)-int(got.Y[i]), int(got.Y[i])-int(level))
		}
		return worst > 0 && worst <= 4
	})
}
