//go:build e2e

// Package power_test tries the drivers of power, media and consoles on other people's servers, each with a configuration of its own.
package power_test

import (
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// start runs statements on a node with some keys, in dir. Exec("sh", TEXT) runs a command there.
func start(t *testing.T, dir, keys, statements string) *harness.Process {
	t.Helper()
	harness.Write(t, filepath.Join(dir, "lab.yaml"), "nodes:\n  pc: {"+keys+"}\ncommands: {sh: [sh, -ec]}\nimages: {disc: disc.iso}\n")
	harness.Write(t, filepath.Join(dir, "test.loot"), "Test \"it\" do\n"+statements+"\nendtest\n")
	return harness.StartLoot(t, dir, "run", "test.loot")
}

// refuses expects a node not to open, with a status and some words, and without the password.
func refuses(t *testing.T, dir, keys string, status int, words string) {
	t.Helper()
	result := start(t, dir, keys, "Power.On()").Wait().Expect(t, status)
	if said := result.Stdout + result.Stderr; !strings.Contains(said, words) || strings.Contains(said, "hunter22") {
		t.Errorf("%s: want %q: %s", keys, words, said)
	}
}

func command(dir string, words ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	return cmd
}

// awaitBound waits for a server without connecting to it, as some take only one client.
func awaitBound(t *testing.T, server *harness.Process, address string) {
	harness.Need(t, "ss")
	server.Await("it listens", func() bool {
		sockets, _ := command("", "ss", "-Hl", "--tcp", "--udp", "src", address).Output()
		return len(sockets) > 0
	})
}

func freeUDPAddress(t *testing.T) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	harness.Must(t, err)
	defer conn.Close()
	return conn.LocalAddr().String()
}
