// Package harness runs the real programs of the whole-product tests: the loot
// binary, QEMU and Xvnc. Servers listen on free loopback ports, and every
// process ends with the test that started it.
package harness

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"
)

// Patience bounds each wait. It is generous, as it decides no passing test's speed.
const Patience = 2 * time.Minute

// debianPackages names the package of each program whose name is not its package's.
var debianPackages = map[string]string{
	"qemu-system-x86_64": "qemu-system-x86",
	"Xvnc":               "tigervnc-standalone-server",
	"xtigervncviewer":    "tigervnc-viewer",
	"tigervncpasswd":     "tigervnc-tools",
	"xwininfo":           "x11-utils",
	"xev":                "x11-utils",
	"xrdb":               "x11-xserver-utils",
	"localc":             "libreoffice-calc",
	"xrandr":             "x11-xserver-utils",
	"setxkbmap":          "x11-xkb-utils",
	"convert":            "imagemagick",
	"display":            "imagemagick",
	"import":             "imagemagick",
	"tesseract":          "tesseract-ocr",
	"ipmi_sim":           "openipmi",
	"/usr/sbin/sshd":     "openssh-server",
	"/usr/sbin/snmpd":    "snmpd",
	"/usr/sbin/ser2net":  "ser2net",
	"/usr/sbin/libvirtd": "libvirt-daemon",
	"ss":                 "iproute2",
	"snmpget":            "snmp",
	"virsh":              "libvirt-clients",
}

// Need fails the test, naming the Debian package, unless the programs are installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			name, known := debianPackages[program]
			if !known {
				name = program
			}
			t.Fatalf("%s is missing: apt-get install %s", program, name)
		}
	}
}

// Root joins a path to the top of the repository.
func Root(path ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", ".."}, path...)...)
}

// The binaries stay between runs, so that go build has nothing to do until the source changes.
var build = sync.OnceValues(func() (string, error) {
	dir := Root("bin", "e2e")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), "./cmd/...")
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return dir, nil
})

// Binary returns the path of "loot" or "loot-pod", built once for all tests.
func Binary(t testing.TB, name string) string {
	t.Helper()
	dir, err := build()
	Must(t, err)
	return filepath.Join(dir, name)
}

// Rounds is how often a test repeats its check: LOOT_ROUNDS, or once.
func Rounds(t testing.TB) int {
	t.Helper()
	text := os.Getenv("LOOT_ROUNDS")
	if text == "" {
		return 1
	}
	rounds, err := strconv.Atoi(text)
	if err != nil || rounds < 1 {
		t.Fatalf("LOOT_ROUNDS=%s is not a count", text)
	}
	return rounds
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits for a condition, and ends the test if Patience runs out first.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// FreeAddress returns a loopback host:port on which nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Write creates a file and its folders, and returns its path.
func Write(t testing.TB, path, text string) string {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Read returns a file's text, or nothing while it does not exist.
func Read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}
