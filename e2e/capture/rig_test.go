//go:build e2e && unix

// Package capture_test records sessions through TigerVNC's viewer, and replays them unedited.
package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
)

// tester is a person at a real viewer, played by xdotool.
type tester struct {
	desk   *harness.Desktop
	window string
}

func findWindow(desktop *harness.Desktop, title string) string {
	window := strings.Fields(desktop.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", title))[0]
	desktop.Run("xdotool", "windowactivate", "--sync", window)
	return window
}

// view opens a viewer on a command's VNC port.
func view(t *testing.T, loot *harness.Process) tester {
	desk := harness.StartXvnc(t, "-geometry", "1400x1100")
	loot.AwaitOutput("Ctrl-C here")
	address := regexp.MustCompile(`127\.0\.0\.1::\d+`).FindString(loot.Stderr())
	desk.Start("xtigervncviewer", "-RemoteResize=0", "-AutoSelect=0", address)
	return tester{desk, findWindow(desk, "^Lootrig")}
}

// look waits, as a person does, until the viewer has shown one picture three
// times running. A caret may blink meanwhile.
func (p tester) look() {
	seen := map[string]int{}
	for time.Sleep(500 * time.Millisecond); ; time.Sleep(250 * time.Millisecond) {
		picture := p.desk.Run("import", "-silent", "-window", p.window, "-format", "%#", "info:")
		if seen[picture]++; seen[picture] == 3 {
			return
		}
	}
}

func (p tester) write(text string) { p.desk.Run("xdotool", "type", "--delay", "300", text) }
func (p tester) press(key string)  { p.desk.Run("xdotool", "key", key) }

func (p tester) click(x, y int) {
	for _, short := range []int{12, 5, 0} {
		p.desk.Run("xdotool", "mousemove", "--window", p.window, strconv.Itoa(x), strconv.Itoa(y-short), "sleep", "0.1")
	}
	p.desk.Run("xdotool", "sleep", "0.2", "click", "1")
}

// recording is a folder with a recorded script.
type recording struct {
	dir  string
	took time.Duration
	// timeout is that of each wait in a replay.
	timeout string
}

// recordSession runs loot record on a node while a tester works.
func recordSession(t *testing.T, url string, work func(tester)) recording {
	r := recording{dir: t.TempDir(), timeout: "2m"}
	loot := harness.StartLoot(t, r.dir, "record", "--node", "sut="+url+"?timeout=2m", "--listen", "127.0.0.1:0", "--out", ".")
	person := view(t, loot)
	began := time.Now()
	work(person)
	person.look()
	r.took = time.Since(began)
	loot.Signal(os.Interrupt)
	loot.Wait().Expect(t, 0)
	t.Log(r.script())
	return r
}

func (r recording) script() string { return harness.Read(filepath.Join(r.dir, "recording.loot")) }

// condition is how a replay differs from its recording.
type condition string

const (
	same      condition = "same"
	elsewhere condition = "elsewhere"
	dongle    condition = "dongle"
	slower    condition = "slower"
)

// eachCondition runs LOOT_ROUNDS rounds, which take the conditions in turn.
func eachCondition(t *testing.T, conditions []condition, round func(*testing.T, condition)) {
	for i := range harness.Rounds(t) {
		c := conditions[i%len(conditions)]
		t.Run(fmt.Sprint(i+1, "-", c), func(t *testing.T) { round(t, c) })
	}
}

// replay runs the script on a node. sut is the program to slow down.
func (r recording) replay(t *testing.T, url string, c condition, sut *harness.Process) harness.Result {
	node, run := "sut="+url+"?timeout=2m", []string{"run", "--timeout", r.timeout, "--out", t.TempDir(), "recording.loot"}
	if c == slower {
		defer throttle(sut)()
	}
	if c == dongle {
		sim := []string{"sim", "dongle", "ch9329", "--node", node, "--", harness.Binary(t, "loot")}
		return harness.Loot(t, r.dir, append(append(sim, run...), "--lab", "lab.sim.yaml")...)
	}
	began := time.Now()
	defer func() {
		t.Logf("recorded in %v, replayed in %v", r.took.Round(time.Millisecond), time.Since(began).Round(time.Millisecond))
	}()
	return harness.Loot(t, r.dir, append(run, "--node", node)...)
}

// throttle lets a program run for a third of the time.
func throttle(sut *harness.Process) (stop func()) {
	stopping, stopped := make(chan bool), make(chan bool)
	go func() {
		defer close(stopped)
		for {
			sut.Signal(syscall.SIGSTOP)
			time.Sleep(60 * time.Millisecond)
			sut.Signal(syscall.SIGCONT)
			select {
			case <-stopping:
				return
			case <-time.After(30 * time.Millisecond):
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
