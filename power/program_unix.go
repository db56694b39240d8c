//go:build unix

package power

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/lootrig/lootrig/internal/child"
	"github.com/lootrig/lootrig/internal/status"
)

// program is a command whose terminal is a console's line. Most that give one refuse to run on pipes.
type program struct {
	terminal *os.File
	stop     context.CancelFunc
	// ending says how it ended, once exited is closed.
	ending error
	exited chan struct{}
}

// Program connects by running a command in dir. What it writes to standard error is not the machine's output.
func Program(words []string, dir string) Connect {
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		const graceToExit, timeToFail = 2 * time.Second, 500 * time.Millisecond
		ours, theirs, err := pty.Open()
		if err != nil {
			return nil, err
		}
		defer theirs.Close()
		life, stop := context.WithCancel(context.WithoutCancel(ctx))
		p := &program{terminal: ours, stop: stop, exited: make(chan struct{})}
		var complaints child.Tail
		cmd := child.Command(life, words, dir, graceToExit)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs, theirs, &complaints
		cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = false, true, true
		if _, err = term.MakeRaw(int(theirs.Fd())); err == nil {
			err = status.Wrong.Mark(cmd.Start())
		}
		if err != nil {
			stop()
			ours.Close()
			return nil, err
		}
		go func() {
			defer close(p.exited)
			_ = cmd.Wait() // the state says it all
			p.ending = fmt.Errorf("%s ended with %v; it wrote %q", words[0], cmd.ProcessState, bytes.TrimSpace(complaints))
		}()
		// The wait also lets it connect, and set its terminal up, before anything is typed.
		select {
		case <-p.exited:
			p.Close()
			return nil, p.ending
		case <-time.After(timeToFail):
			return p, nil
		}
	}
}

func (p *program) Read(buffer []byte) (int, error) {
	count, err := p.terminal.Read(buffer)
	if err != nil {
		p.stop()
		<-p.exited
		err = p.ending
	}
	return count, err
}

func (p *program) Write(text []byte) (int, error) { return p.terminal.Write(text) }

func (p *program) Close() error {
	p.stop()
	<-p.exited
	return p.terminal.Close()
}
