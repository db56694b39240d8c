package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Process is a running program whose output is kept, and shown if its test fails.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	logs   string
	exited chan struct{}
	// blameless keeps its output out of a failed test's log.
	blameless bool
}

// Result is how a program ended.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Start runs a command until it ends or the test does.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	Need(t, cmd.Args[0])
	p := &Process{t: t, cmd: cmd, logs: t.TempDir(), exited: make(chan struct{})}
	create := func(name string) *os.File {
		file, err := os.Create(filepath.Join(p.logs, name))
		Must(t, err)
		t.Cleanup(func() { file.Close() })
		return file
	}
	cmd.Stdout, cmd.Stderr = create("stdout"), create("stderr")
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Wait reports the status
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Stop()
		if t.Failed() && !p.blameless {
			t.Logf("%s\n%s%s", cmd, tail(p.Stdout()), tail(p.Stderr()))
		}
	})
	return p
}

func tail(text string) string { return text[max(0, len(text)-4000):] }

// StartLoot starts loot in a folder.
func StartLoot(t testing.TB, dir string, args ...string) *Process {
	t.Helper()
	cmd := exec.Command(Binary(t, "loot"), args...)
	cmd.Dir = dir
	return Start(t, cmd)
}

// Loot runs loot in a folder to its end.
func Loot(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	return StartLoot(t, dir, args...).Wait()
}

// Stdout is what the program has written so far.
func (p *Process) Stdout() string { return Read(filepath.Join(p.logs, "stdout")) }

// Stderr is what the program has logged so far.
func (p *Process) Stderr() string { return Read(filepath.Join(p.logs, "stderr")) }

// Await waits for a condition, and ends the test if the program ends first.
func (p *Process) Await(what string, holds func() bool) {
	p.t.Helper()
	Eventually(p.t, what, func() bool {
		select {
		case <-p.exited:
			if !holds() {
				p.t.Fatalf("%s ended before %s", p.cmd.Args[0], what)
			}
			return true
		default:
			return holds()
		}
	})
}

// AwaitOutput waits until the program has written text to either stream.
func (p *Process) AwaitOutput(text string) {
	p.t.Helper()
	p.Await("it wrote "+text, func() bool { return strings.Contains(p.Stdout()+p.Stderr(), text) })
}

// Signal sends a signal to the program.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	Must(p.t, p.cmd.Process.Signal(signal))
}

// Wait returns once the program has ended by itself.
func (p *Process) Wait() Result {
	p.t.Helper()
	const limit = 5 * Patience
	select {
	case <-p.exited:
	case <-time.After(limit):
		p.t.Fatalf("%s still runs after %v", p.cmd.Args[0], limit)
	}
	return Result{p.cmd.ProcessState.ExitCode(), p.Stdout(), p.Stderr()}
}

// Stop ends the program, by force if it will not go.
func (p *Process) Stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
	select {
	case <-p.exited:
	case <-time.After(5 * time.Second):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
}

// Expect ends the test unless the program ended with that status.
func (r Result) Expect(t testing.TB, status int) Result {
	t.Helper()
	if r.Status != status {
		t.Fatalf("exit status %d, want %d", r.Status, status)
	}
	return r
}

// Pid is the program's process ID.
func (p *Process) Pid() int { return p.cmd.Process.Pid }
