package child

import (
	"context"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Self is a second process of this program.
type Self struct {
	// In and Out are pipes to its standard input and from its standard output. Out ends when the process does.
	In  io.Writer
	Out io.Reader

	cmd     *exec.Cmd
	in, out *os.File
}

// StartSelf starts a process that is killed when ctx ends. It must exit when its standard input ends.
func StartSelf(ctx context.Context, stderr io.Writer, args ...string) (*Self, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		in.Close()
		return nil, err
	}
	defer stdout.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Args[0], cmd.SysProcAttr, cmd.WaitDelay = os.Args[0], apart(), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	cmd.Cancel = func() error { return signalGroup(cmd.Process, syscall.SIGKILL) }
	s := &Self{In: in, Out: out, cmd: cmd, in: in, out: out}
	if err := s.start(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Wait returns when the process has ended.
func (s *Self) Wait() error { return s.cmd.Wait() }

// Close closes the pipes.
func (s *Self) Close() {
	s.in.Close()
	s.out.Close()
}
