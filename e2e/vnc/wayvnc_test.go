//go:build e2e

package vnc_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// startWayland starts a headless Sway, and returns a way to start its programs.
func startWayland(t *testing.T) (start func(words ...string) *harness.Process) {
	dir := harness.ShortDir(t)
	environment := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LANG=C.UTF-8", "DBUS_SESSION_BUS_ADDRESS=disabled:",
		"GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1", "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1",
	}
	harness.Write(t, filepath.Join(dir, "config"), "xwayland disable\nswaybg_command -\ndefault_border none\noutput * resolution 800x600\n")
	harness.Write(t, filepath.Join(dir, "field.py"), harness.Read("testdata/field.py"))
	start = func(words ...string) *harness.Process {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, environment
		return harness.Start(t, harness.Unprivileged(t, cmd))
	}
	const display = "wayland-1" // Sway's first choice
	start("sway", "--config", "config").Await("it listens", func() bool {
		conn, err := net.Dial("unix", filepath.Join(dir, display))
		return err == nil && conn.Close() == nil
	})
	environment = append(environment, "WAYLAND_DISPLAY="+display)
	return start
}

func TestWayvncCarriesVideoAndInputAndOutlastsAStillScreen(t *testing.T) {
	start, address := startWayland(t), harness.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	start("wayvnc", host, port).Await("it listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	application := start("/usr/bin/python3", "field.py")
	application.AwaitOutput("drawn")
	// The driver asks a still screen for an answer each second, which neatvnc's fences once held up.
	result := run(t, "vnc://"+address, `
		Screen.Wait(Text("Apply"), 2m)
		Keyboard.Type("Gr8 pAss,w0rd\n")
		Time.Sleep(2500ms)
		Mouse.Click(Text("Apply"))`).Wait().Expect(t, 0)
	application.AwaitOutput("<Gr8 pAss,w0rd>")
	application.AwaitOutput("clicked")
	if strings.Contains(result.Stderr, "reconnecting") {
		t.Errorf("the link dropped: %s", result.Stderr)
	}
}
