//go:build linux

package host

import (
	"io"
	"net/url"
	"testing"

	"github.com/creack/pty"

	"github.com/lootrig/lootrig/configs"
)

func TestASerialConsoleCarriesBytesUntouchedAndCloseEndsARead(t *testing.T) {
	machine, line, err := pty.Open()
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	defer machine.Close()
	defer line.Close()
	rig, err := openSerialConsole(t.Context(), &url.URL{Scheme: "serial", Path: line.Name(), RawQuery: "baud=9600"}, configs.Node{})
	if err != nil {
		t.Fatal(err)
	}
	heard, printed := io.Pipe()
	defer rig.Console.Listen(func(output []byte, lost error) {
		if _, _ = printed.Write(output); lost != nil {
			printed.CloseWithError(lost)
		}
	})()
	const text = "login:\r\n\x03\x1b"
	for from, to := range map[io.Writer]io.Reader{machine: heard, rig.Console: machine} {
		got := make([]byte, len(text))
		_, _ = io.WriteString(from, text)
		if _, err := io.ReadFull(to, got); string(got) != text {
			t.Errorf("got %q, %v", got, err)
		}
	}
	go rig.Close()
	if _, err := io.ReadFull(heard, make([]byte, 1)); err == nil {
		t.Error("the read went on")
	}
}
