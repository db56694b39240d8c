//go:build e2e && unix

package vnc_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// TigerVNC releases the keys of a client that leaves, which would hide a fault
// of ours. So its log must show each release as sent by the client.
func TestNothingStaysDownHoweverARunEnds(t *testing.T) {
	const drag = `While true do Mouse.Drag(Point(300, 300), Point(600, 500)) endwhile`
	for name, ending := range map[string]struct {
		statement string
		signal    os.Signal
		status    int
	}{
		"pass":     {``, nil, 0},
		"failure":  {`Fail("on purpose")`, nil, 1},
		"time-out": {`Screen.Wait(Pattern("absent"), 200ms)`, nil, 1},
		"Ctrl-C":   {drag, os.Interrupt, 130},
		"SIGTERM":  {drag, syscall.SIGTERM, 130},
	} {
		t.Run(name, func(t *testing.T) {
			desktop := harness.StartXvnc(t, "-Log", "VNCSConnST:stderr:100")
			events := desktop.Start("xev", "-name", "events", "-geometry", "1024x768+0+0", "-event", "keyboard", "-event", "button")
			focus(desktop, "^events$")
			loot := run(t, desktop.URL+"?timeout=2m", "Keyboard.Down(\"Ctrl+Shift+A\")\n"+ending.statement)
			if ending.signal != nil {
				events.AwaitOutput("ButtonPress")
				loot.Signal(ending.signal)
			}
			loot.Wait().Expect(t, ending.status)

			desktop.AwaitOutput("closing 127.0.0.1")
			if log := desktop.Stderr(); strings.Contains(log, "Releasing key") || strings.Count(log, "Key pressed") != 3 {
				t.Error("the server had to release a key, or did not get all three")
			}
			events.Await("the releases", func() bool {
				count := func(event string) int { return strings.Count(events.Stdout(), event) }
				return count("KeyPress") >= 3 && count("KeyRelease") == count("KeyPress") && count("ButtonRelease") == count("ButtonPress")
			})
		})
	}
}

func TestALinkThatDiesIsABrokenRigNotAFailedTest(t *testing.T) {
	for name, death := range map[string]struct {
		statement string
		signal    os.Signal
	}{
		"killed in a long wait": {`Screen.Wait(Pattern("absent"), 10m)`, syscall.SIGKILL},
		"killed in short waits": {"While true do _ = Screen.Has(Pattern(\"absent\"), 50ms) endwhile", syscall.SIGKILL},
		"killed while typing":   {`While true do Keyboard.Type("abc") endwhile`, syscall.SIGKILL},
		"frozen in short waits": {"While true do Screen.WaitGone(Pattern(\"absent\"), 50ms) endwhile", syscall.SIGSTOP},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vm := harness.StartQEMU(t, harness.SeaBIOS, "-S")
			loot := run(t, vm.URL, "Print(\"connected\")\n"+death.statement)
			loot.AwaitOutput("connected\n")
			vm.Signal(death.signal)
			loot.Wait().Expect(t, 3)
			if death.signal == syscall.SIGSTOP {
				vm.Signal(syscall.SIGKILL)
			}
		})
	}
}
