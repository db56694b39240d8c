//go:build e2e

package manual

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/link/vnc"
)

// reader follows one page at a shell.
type reader struct {
	t    testing.TB
	loot string
	page page
	// now is the command in hand, and pending says that it has been neither run nor exempted.
	now     command
	pending bool
	aliases []string
	servers []*harness.Process
	// own holds the addresses at which this reader's servers listen.
	own []string
}

// anyPort lets the system pick a port to listen on, and cannot be connected to.
const anyPort = "127.0.0.1:0"

func (r *reader) setUp(env *testscript.Env) error {
	r.t, r.own = env.T().(testing.TB), []string{anyPort}
	env.Vars = append(env.Vars, "ROOT="+harness.Root(), "HOME="+os.Getenv("HOME"), "LOOT_SERVER=http://"+anyPort,
		"PATH="+filepath.Dir(r.loot)+":"+os.Getenv("PATH")+":/usr/sbin")
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GO") || strings.HasPrefix(variable, "CGO_") {
			env.Vars = append(env.Vars, variable)
		}
	}
	for _, file := range r.page.files {
		if err := r.stranger(string(file.Data)); err != nil {
			return err
		}
	}
	return nil
}

// words are what a fixture may use besides testscript's own.
func (r *reader) words() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"exits": r.exits, "serve": r.serve, "finish": r.finish, "machine": r.machine, "alias": r.alias, "exempt": r.exempt,
		"read": r.read, "done": r.done,
	}
}

// read takes up a command of the page, and done sees that its section dealt with it. Only weave writes them.
func (r *reader) read(ts *testscript.TestScript, _ bool, args []string) {
	number, err := strconv.Atoi(args[0])
	ts.Check(err)
	r.now, r.pending = r.page.commands[number], true
	ts.Setenv("COMMAND", r.now.text)
}

func (r *reader) done(ts *testscript.TestScript, _ bool, _ []string) {
	if r.pending {
		ts.Fatalf("the section neither runs $COMMAND nor exempts it")
	}
}

// alias OLD NEW puts one of the test's own addresses, folders or numbers in place of the page's, from here on.
func (r *reader) alias(_ *testscript.TestScript, _ bool, args []string) {
	r.aliases = append(args, r.aliases...)
}

// line joins words for the shell, and says whether they hold the page's command.
func (r *reader) line(ts *testscript.TestScript, words []string) (line string, ofPage bool) {
	if i := slices.Index(words, r.now.text); i >= 0 {
		words[i], ofPage, r.pending = strings.NewReplacer(r.aliases...).Replace(words[i]), true, false
	}
	line = strings.Join(words, " ")
	ts.Logf("%s", line)
	ts.Check(r.stranger(strings.NewReplacer(ts.Getenv("WORK"), ".", harness.Root(), ".").Replace(line)))
	return line, ofPage
}

// exits STATUS WORD... runs a line at the shell. Its folder and LOOT_ variables carry over to the next.
func (r *reader) exits(ts *testscript.TestScript, _ bool, args []string) {
	line, ofPage := r.line(ts, args[1:])
	if ofPage && r.now.input != nil {
		line += " <<'END'\n" + strings.Join(r.now.input, "\n") + "\nEND"
	}
	status := 0
	err := ts.Exec("sh", "-c", `exec 2>&1; trap 'env >"$TMPDIR/env"' EXIT; `+line)
	if exit, is := errors.AsType[*exec.ExitError](err); is {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	if unseen := r.now.unseen(ts.ReadFile("stdout")); ofPage && unseen != "" {
		ts.Fatalf("the page shows a line that was not printed: %s", unseen)
	}
	for variable := range strings.Lines(ts.ReadFile(ts.Getenv("TMPDIR") + "/env")) {
		if name, value, _ := strings.Cut(strings.TrimSpace(variable), "="); name == "PWD" {
			ts.Check(ts.Chdir(value))
		} else if strings.HasPrefix(name, "LOOT_") {
			ts.Setenv(name, value)
		}
	}
}

// serve REGEXP WORD... starts a program, and waits until it prints a match. The first group, if any, is the
// address at which it listens, and becomes $ADDRESS. At the page's end it is interrupted, and must exit with 0.
func (r *reader) serve(ts *testscript.TestScript, _ bool, args []string) {
	line, ofPage := r.line(ts, args[1:])
	cmd := exec.Command("sh", "-c", "exec "+line)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "LOOT_SERVER", "LOOT_TOKEN"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	server, ready := harness.Start(r.t, cmd), regexp.MustCompile(args[0])
	r.servers = append(r.servers, server)
	ts.Defer(func() {
		if slices.Contains(r.servers, server) && !r.t.Failed() {
			server.Signal(os.Interrupt)
			server.Wait().Expect(r.t, 0)
		}
	})
	output := func() string { return server.Stdout() + server.Stderr() }
	server.Await("it printed "+args[0], func() bool { return ready.MatchString(output()) && (!ofPage || r.now.unseen(output()) == "") })
	if found := ready.FindStringSubmatch(output()); len(found) > 1 {
		r.listens(ts, found[1])
	}
}

// finish [interrupt] waits for the program that was started last to exit with 0.
func (r *reader) finish(_ *testscript.TestScript, _ bool, args []string) {
	server := r.servers[len(r.servers)-1]
	if r.servers = r.servers[:len(r.servers)-1]; len(args) > 0 {
		server.Signal(os.Interrupt)
	}
	server.Wait().Expect(r.t, 0)
}

// machine serves a simulated machine over VNC, at $ADDRESS.
func (r *reader) machine(ts *testscript.TestScript, _ bool, _ []string) {
	machine, err := agenda.New("vm", "")
	ts.Check(err)
	server := &vnc.Server{Video: machine, Input: machine}
	listener, err := server.Listen(anyPort)
	ts.Check(err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx, listener) }()
	ts.Defer(func() { stop(); harness.Must(r.t, errors.Join(<-ended, machine.Close())) })
	r.listens(ts, listener.Addr().String())
}

func (r *reader) listens(ts *testscript.TestScript, address string) {
	if !strings.HasPrefix(address, "127.0.0.1:") {
		ts.Fatalf("%s is not on loopback", address)
	}
	r.own = append(r.own, address)
	ts.Setenv("ADDRESS", address)
}

// exempt REASON... leaves the command unrun. The shell still parses it, and so does a program of ours that it starts.
func (r *reader) exempt(ts *testscript.TestScript, _ bool, reason []string) {
	if len(reason) == 0 {
		ts.Fatalf("exempt needs a reason")
	}
	r.pending = false
	ts.Check(ts.Exec("sh", "-n", "-c", r.now.text))
	if line := strings.TrimPrefix(r.now.text, "sudo "); plain.MatchString(strings.Replace(line, "loot-pod ", "loot ", 1)) && !strings.Contains(line, "&&") {
		line, _, _ = strings.Cut(line, " -- ")
		ts.Check(ts.Exec("sh", "-c", line+" --help"))
	} else if strings.HasPrefix(line, "make ") {
		ts.Check(ts.Exec("make", "-C", harness.Root(), "--dry-run", strings.Fields(line)[1]))
	}
}

// outside finds what leads out of a folder: a URL, a host and port, a flag that takes a host, or a full path.
var outside = regexp.MustCompile(`(\w+)://(?:[^\s/@]*@)?(/?[^\s/?'"]*)|--(?:server|nats|listen)[ =]([^\s/]+)(?:\s|$)|([\w.-]*::?\d+)|[\s='"]((?:/\w|~/)[^\s'"]*)`)

// stranger refuses text that names a server, device or folder that is not the test's own.
func (r *reader) stranger(text string) error {
	for _, found := range outside.FindAllStringSubmatch(text, -1) {
		place := strings.Join(found[2:], "")
		local := slices.Contains([]string{"sim", "file", "trace"}, found[1]) && !strings.HasPrefix(place, "/")
		if !local && !slices.Contains(r.own, place) {
			return fmt.Errorf("%s is not the test's own; serve or make one, and give it an alias", place)
		}
	}
	return nil
}

func TestACommandReachesOnlyTheTestsOwnServers(t *testing.T) {
	r := reader{own: []string{"127.0.0.1:4000"}}
	for line, allowed := range map[string]bool{
		"loot run --node pc=sim://agenda?seed=1 tests/":  true,
		"loot run --node vm=vnc://127.0.0.1:4000 a.loot": true,
		"loot serve --nats tls://lab:pw@127.0.0.1:4000":  true,
		"loot run --node vm=vnc://127.0.0.1:4001 a.loot": false,
		"loot run --node pc=pikvm://kvm.example a.loot":  false,
		"loot run --node pc=v4l2:///dev/video0 a.loot":   false,
		"loot runs --server lab.example":                 false,
		"loot serve --listen :7420":                      false,
		"loot serve --data /var/lib/lootrig":             false,
		"loot manual ~/man":                              false,
	} {
		if err := r.stranger(line); (err == nil) != allowed {
			t.Errorf("%s: %v", line, err)
		}
	}
}
