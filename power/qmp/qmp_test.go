package qmp

import (
	"encoding/json"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/power"
)

const (
	greeting = `{"QMP": {"version": {}}}` + "\r\n"
	done     = `{"return": {}}` + "\r\n"
	reset    = `{"event": "RESET"}` + "\r\n"
)

// serve plays QEMU for one connection, and gives the commands that it got.
func serve(t *testing.T, hello string, replies map[string]string) (dial.Endpoint, <-chan []string) {
	listener, heard := linktest.Listen(t), make(chan []string, 1)
	converse := func(conn net.Conn) (commands []string) {
		defer conn.Close()
		for in, say := json.NewDecoder(conn), hello; ; {
			var request struct{ Execute string }
			if _, err := io.WriteString(conn, say); err != nil || in.Decode(&request) != nil {
				return commands
			}
			if commands, say = append(commands, request.Execute), replies[request.Execute]; say == "" {
				say = done
			}
		}
	}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			heard <- converse(conn)
		}
	}()
	return dial.Endpoint{Network: "tcp", Address: listener.Addr().String()}, heard
}

func TestEachActionSuitsTheMachinesState(t *testing.T) {
	for _, c := range []struct {
		state  string
		action power.Action
		want   string
	}{
		{"running", power.On, ""},
		{"prelaunch", power.On, "cont"},
		{"shutdown", power.On, "system_reset cont"},
		{"suspended", power.On, "system_wakeup"},
		{"running", power.Off, "stop system_reset"},
		{"prelaunch", power.Off, ""},
		{"running", power.Reset, "system_reset"},
		{"guest-panicked", power.Reset, "system_reset cont"},
		{"suspended", power.Reset, "system_reset cont"},
		{"watchdog", power.Reset, "system_reset cont"},
		{"shutdown", power.Reset, "system_reset"},
		{"io-error", power.On, "cont"},
		{"running", power.Shutdown, "system_powerdown"},
	} {
		for _, resetReply := range []string{reset + done, done + reset} {
			endpoint, heard := serve(t, reset+greeting, map[string]string{
				"query-status": `{"return": {"status": "` + c.state + `"}}` + "\n",
				"system_reset": resetReply,
			})
			err := (&Machine{endpoint: endpoint}).Power(t.Context(), c.action)
			if got := <-heard; err != nil || !slices.Equal(got[2:], strings.Fields(c.want)) {
				t.Errorf("%s when %s: %q, %v", c.action, c.state, got, err)
			}
		}
	}
}

func TestQEMUIsAskedToOutliveItsGuest(t *testing.T) {
	for _, reply := range []string{done, `{"error": {"class": "CommandNotFound", "desc": "too old"}}` + "\n"} {
		endpoint, heard := serve(t, greeting, map[string]string{"set-action": reply})
		_, err := Open(t.Context(), endpoint, "")
		if got := <-heard; err != nil || !slices.Contains(got, "set-action") {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestAnotherKindOfSocketIsTheURLsMistake(t *testing.T) {
	endpoint, _ := serve(t, "RFB 003.008\n", nil)
	if _, err := Open(t.Context(), endpoint, ""); err == nil || status.Of(err) != status.Wrong {
		t.Errorf("got %v", err)
	}
}
