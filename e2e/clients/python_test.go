//go:build e2e

// Package clients has other people's programs drive nodes: pytest, labgrid, Robot Framework and the MCP SDK's client.
package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
)

// debianPython is the one that sees Debian's pytest and labgrid.
const debianPython = "/usr/bin/python3"

// user is someone who has installed the wheel, away from the checkout.
type user struct {
	t   *testing.T
	dir string
	env []string
	// timeOut is what the firmware suites are to set.
	timeOut string
}

func install(t *testing.T) *user {
	u := &user{t: t, dir: t.TempDir()}
	u.env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "PATH="+filepath.Dir(harness.Binary(t, "loot"))+":"+os.Getenv("PATH"),
		"PYTHONPATH="+filepath.Join(u.dir, "site")+":"+os.Getenv("PYTHONPATH"))
	for name, from := range map[string]string{"source": "clients/python", "pytest": "examples/pytest", "robot-suites": "examples/robot"} {
		harness.Must(t, os.CopyFS(filepath.Join(u.dir, name), os.DirFS(harness.Root(from))))
	}
	u.python("-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--no-compile", "--target", "site", "./source").Wait().Expect(t, 0)
	harness.Must(t, os.RemoveAll(filepath.Join(u.dir, "source", "lootrig")))
	return u
}

func (u *user) python(args ...string) *harness.Process {
	cmd := exec.Command(debianPython, args...)
	cmd.Dir, cmd.Env = u.dir, append(slices.Clip(u.env), "TIME_OUT="+u.timeOut)
	return harness.Start(u.t, cmd)
}

// serve starts a daemon for the node pc, and returns its address.
func (u *user) serve(url string) string {
	dir, address := u.t.TempDir(), harness.FreeAddress(u.t)
	harness.StartLoot(u.t, dir, "serve", "--data", "data", "--listen", address, "--node", "pc="+url).AwaitOutput("serving")
	token, err := access.ReadToken(filepath.Join(dir, "data", access.ControlFile))
	harness.Must(u.t, err)
	u.env = append(u.env, "LOOT_TOKEN="+token)
	return address
}

// way is a test runner, and where it finds its node.
type way struct {
	name string
	run  func(suite, url string)
}

func (u *user) ways() []way {
	pytest := func(suite string, args ...string) {
		u.python(append([]string{"-m", "pytest", "pytest/test_" + suite + ".py", "--loot-timeout=120", "--loot-out=" + u.t.TempDir()}, args...)...).Wait().Expect(u.t, 0)
	}
	robot := func(suite string, args ...string) {
		u.python(append(append([]string{"-m", "robot", "-v", "TIME_OUT:" + u.timeOut, "--outputdir", u.t.TempDir()}, args...), "robot-suites/"+suite+".robot")...).Wait().Expect(u.t, 0)
	}
	ways := []way{
		{"pytest", func(suite, url string) { pytest(suite, "--loot-node="+url) }},
		{"pytest through a daemon", func(suite, url string) { pytest(suite, "--loot-server="+u.serve(url), "--loot-on=pc") }},
	}
	// Debian has no Robot Framework. With it on the PYTHONPATH, LOOT_ROBOT=1 runs its examples in place of pytest's.
	if os.Getenv("LOOT_ROBOT") != "" {
		ways = []way{
			{"Robot", func(suite, url string) { robot(suite, "-v", "URL:"+url) }},
			{"Robot through a daemon", func(suite, url string) { robot(suite, "-v", "SERVER:"+u.serve(url), "-v", "ON:pc") }},
		}
	}
	return ways
}

func TestThePythonPackage(t *testing.T) {
	u := install(t)
	run := func(name string, test func(t *testing.T, u *user)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, &user{t: t, dir: u.dir, env: slices.Clone(u.env)})
		})
	}
	run("own", func(t *testing.T, u *user) { u.python("-m", "pytest", "source/tests").Wait().Expect(t, 0) })
	run("firmware", changesTheFirmware)
	run("editor", savesANote)
	run("killed", leavesNothingHeldWhenKilled)
}

func changesTheFirmware(t *testing.T, u *user) {
	// The menu waits for over a minute, so that a slow start of Python cannot miss it.
	vm := harness.StartQEMU(t, harness.OVMF, "-boot", "menu=on,splash-time=65000")
	for i, way := range u.ways() {
		u.timeOut = fmt.Sprint(4711 + i)
		way.run("firmware", vm.URL)
		vm.AwaitLog("[" + u.timeOut + "]")
	}
}

func savesANote(t *testing.T, u *user) {
	desktop := harness.StartXvnc(t)
	for _, way := range u.ways() {
		editor, note := desktop.Start("mousepad", "--disable-server"), filepath.Join(desktop.Home, "note.txt")
		way.run("editor", desktop.URL)
		editor.Await(way.name+" saved the note", func() bool { return harness.Read(note) == "Dear Ada, \"); Fail(\"no code\n" })
		editor.Signal(syscall.SIGKILL)
		editor.Wait()
		harness.Must(t, os.Remove(note))
	}
}

const holdsAChord = `
import lootrig, sys
pc = lootrig.connect(**eval(sys.argv[1]), out="killed")
pc.begin("misses")
report = pc.end(AssertionError("no")).report
assert "<html" in report.read_text(), report
pc.keyboard.down("Ctrl+Shift")
pc.time.sleep(3600)
`

func leavesNothingHeldWhenKilled(t *testing.T, u *user) {
	desktop := harness.StartXvnc(t)
	events := desktop.Start("xev", "-event", "keyboard", "-event", "focus")
	events.AwaitOutput("FocusIn")
	count := func(event string) int { return strings.Count(events.Stdout(), event+" event") }
	kill := func(arguments string) {
		before := count("KeyPress")
		client := u.python("-c", holdsAChord, arguments)
		client.Await("the keys were down", func() bool { return count("KeyPress") >= before+2 })
		client.Signal(syscall.SIGKILL)
		events.Await("the keys were up", func() bool { return count("KeyRelease") == count("KeyPress") })
	}
	kill(fmt.Sprintf("dict(url=%q)", desktop.URL))

	address := u.serve(desktop.URL)
	kill(fmt.Sprintf("dict(server=%q, on='pc')", address))
	harness.Eventually(t, "the node was free", func() bool {
		cmd := exec.Command(harness.Binary(t, "loot"), "nodes", "--server", address)
		cmd.Env = u.env
		listed, _ := cmd.Output() // it is asked again
		return strings.Contains(string(listed), "free")
	})
}
