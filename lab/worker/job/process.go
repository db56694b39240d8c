package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/child"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
)

// DefaultMemory is the default of Launcher.Memory.
const DefaultMemory = 2 << 30

// Launcher starts the processes of one run.
type Launcher struct {
	// World is what their scripts may reach. Its commands run, and its secrets are read, in the daemon.
	World runner.World
	// Memory is the size at which a process is killed. A test is asked to stop once it has taken half of that.
	Memory int64
}

// Death is why a process ended before its work did.
type Death struct{ error }

func (d Death) Unwrap() error { return d.error }

// process is the daemon's end.
type process struct {
	*ipc.Peer
	// kill ends the process, for a reason. exited is closed after that, and then death is set.
	kill   context.CancelCauseFunc
	exited chan struct{}
	death  error
}

// ask starts a process and has it answer one request, which call makes. title is for people who list processes.
func ask[T any](ctx context.Context, l Launcher, title string, asked T, call func(*process, request[T]) error) error {
	l.Memory = cmp.Or(l.Memory, DefaultMemory)
	p, err := l.start(ctx, title)
	if err != nil {
		return status.Broken.Errorf("starting a process for the script: %w", err)
	}
	secret.Handle(p.Peer, func(_ context.Context, name string) (string, error) { return l.World.Host().Secret(name) })
	lab := *l.World.Lab
	lab.Nodes, lab.Schedules = nil, nil
	err = call(p, request[T]{asked, lab, l.World.Redactor.Secrets(), l.Memory})
	died := errors.Is(err, ipc.ErrClosed)
	if died {
		// The pipes close a moment before the process ends, and killing it now would hide how.
		defer time.AfterFunc(time.Second, func() { p.kill(err) }).Stop()
	} else {
		p.kill(nil)
	}
	<-p.exited
	if died {
		return Death{p.death}
	}
	return err
}

func (l Launcher) start(ctx context.Context, title string) (*process, error) {
	if !mainCalled {
		return nil, errors.New("this program has not called job.Main")
	}
	life, kill := context.WithCancelCause(context.Background())
	var lastWords head
	self, err := child.StartSelf(life, &lastWords, argument, title)
	if err != nil {
		kill(nil)
		return nil, err
	}
	p := &process{Peer: ipc.New(ctx, self.Out, self.In), kill: kill, exited: make(chan struct{})}
	stuck.Handle(p.Peer, func(cause ipc.Error) {
		kill(status.Of(cause.Err()).Errorf("%w; a built-in went on computing, so the script's process was killed", cause.Err()))
	})
	logged.Handle(p.Peer, func(line []byte) { relog(zerolog.Ctx(ctx), line) })
	p.Listen()
	go p.police(life, self, l.Memory)
	go func() {
		defer close(p.exited)
		err := self.Wait()
		if p.death = context.Cause(life); p.death == nil {
			p.death = crash(err, string(lastWords))
		}
		kill(nil)
		p.Wait() // for its last messages, and for the operations that it had begun
		self.Close()
	}()
	return p, nil
}

// police kills a process that grows too large or stops answering.
// It counts its own rounds, so that a stall of the whole host is not held against the process.
func (p *process) police(life context.Context, self *child.Self, memory int64) {
	const round, patience = 50 * time.Millisecond, 20 * time.Second
	const betweenPings = int64(time.Second / round)
	var silent atomic.Int64
	ticker := time.NewTicker(round)
	defer ticker.Stop()
	for {
		select {
		case <-life.Done():
			return
		case <-ticker.C:
		}
		switch rounds := silent.Add(1); {
		case self.Resident() > memory:
			p.kill(status.Wrong.Errorf("the script's process grew past its limit of %d MiB of memory, and was killed", memory>>20))
		case rounds == betweenPings:
			go func() {
				if ping.Call(life, p.Peer, ipc.None{}) == nil {
					silent.Store(0)
				}
			}()
		case rounds > int64(patience/round):
			p.kill(status.Broken.Errorf("the script's process gave no answer for %v, and was killed", patience))
		}
	}
}

func crash(exit error, lastWords string) error {
	if first, _, _ := strings.Cut(lastWords, "\n\n"); strings.Contains(first, "out of memory") || strings.Contains(first, "cannot allocate memory") {
		return status.Wrong.Errorf("the script's process ran out of memory")
	}
	return status.Broken.Errorf("%s", strings.TrimSpace("the script's process died: "+cmp.Or(exit, os.ErrProcessDone).Error()+"\n"+lastWords))
}

// head keeps the start of what is written to it, where a crash gives its cause.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const kept = 3000
	*h = append(*h, p[:min(len(p), kept-len(*h))]...)
	return len(p), nil
}

// relog puts a line of the process's log into the daemon's.
func relog(log *zerolog.Logger, line []byte) {
	var fields map[string]any
	if json.Unmarshal(line, &fields) != nil {
		return
	}
	name, _ := fields[zerolog.LevelFieldName].(string)
	delete(fields, zerolog.LevelFieldName)
	if level, err := zerolog.ParseLevel(name); err == nil {
		log.WithLevel(level).Fields(fields).Send()
	}
}
