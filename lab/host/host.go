// Package host is a running daemon, without its HTTP: it holds this machine's
// nodes, takes part in the lab, and starts jobs and schedules.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/cluster/eventlog"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/node"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/queue/schedule"
	"github.com/lootrig/lootrig/lab/store/evidence"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker"
	"github.com/lootrig/lootrig/rig"
)

// The defaults of Options.
const (
	DefaultQuota    = 10_000_000_000
	DefaultPatience = 30 * time.Second
)

// askLimit is how long a person waits for a queue that does not answer.
const askLimit = 45 * time.Second

// Options are a host's settings.
type Options struct {
	// Data is an existing folder, for all that the host stores.
	Data string
	// Name is how people know the host; the default is the machine's name.
	Name string
	// URL is where people reach the console, for the links in webhooks.
	URL string
	// Lab reads the lab file, at the start and at each reload.
	Lab      func() (*configs.Lab, error)
	Drivers  rig.Drivers
	Redactor *redact.Redactor
	NATS     eventlog.Server
	// Quota is in bytes, for evidence. EventQuota is for the events, and so bounds the history; 0 keeps it all.
	Quota, EventQuota int64
	// Patience is how long another host may be silent before its leases end.
	Patience time.Duration
	// JobMemory is the Memory of job.Launcher.
	JobMemory int64
}

// Host is safe for concurrent use.
type Host struct {
	Options
	ID       string
	Replica  *replica.Replica
	History  *history.Store
	Evidence *evidence.Store
	EventLog *eventlog.Log
	Projects *project.Cache

	reserve evidence.DiskReserve
	worker  *worker.Worker
	// life ends when the host closes or fails, and loops run until then.
	life  context.Context
	fail  context.CancelCauseFunc
	loops sync.WaitGroup
	// undo is what Close does, in reverse.
	undo []func()

	// announcing keeps the lab's idea of this host in step with the fields below.
	announcing sync.Mutex
	mu         sync.Mutex
	session    string
	paused     string
	draining   bool
	lab        *configs.Lab
	schedules  []schedule.Schedule
	nodes      map[string]*node.Node

	jobs jobs
	// webhookFaults maps a schedule's name to a string.
	webhookFaults sync.Map
}

// Open starts a host and joins the lab.
func Open(ctx context.Context, options Options) (_ *Host, err error) {
	h := &Host{Options: options, session: rand.Text(), nodes: map[string]*node.Node{}}
	h.Quota, h.Patience = cmp.Or(h.Quota, DefaultQuota), cmp.Or(h.Patience, DefaultPatience)
	if h.Name == "" {
		if h.Name, err = os.Hostname(); err != nil {
			return nil, err
		}
	}
	h.life, h.fail = context.WithCancelCause(context.WithoutCancel(ctx))
	h.jobs.ctx, h.jobs.interrupt = context.WithCancel(h.life)
	defer func() {
		if err != nil {
			err = cmp.Or(context.Cause(h.life), err)
			h.Close()
		}
	}()
	lab, schedules, err := h.readLab()
	if err != nil {
		return nil, err
	}
	if err := h.openData(); err != nil {
		return nil, err
	}
	if err := h.openReplica(ctx); err != nil {
		return nil, err
	}
	h.Projects = &project.Cache{Dir: h.Scratch(), Fetch: h.EventLog.Project}
	h.worker = &worker.Worker{
		Host: h.ID, Replica: h.Replica, History: h.History, Evidence: h.Evidence, Projects: h.Projects, Redactor: h.Redactor, Memory: h.JobMemory,
		Lab: h.LabFile, Open: h.openNode, Reopen: h.reopen, Lost: h.lost, Paused: h.Paused,
	}
	h.undo = append(h.undo, h.closeNodes)
	h.loop(h.Replica.Follow)
	if err := h.adopt(ctx, lab, schedules); err != nil {
		return nil, err
	}
	if err := h.serveNodes(); err != nil {
		return nil, err
	}
	for _, loop := range []func(context.Context) error{h.dispatch, h.expire, h.heartbeat, h.stayJoined, h.fireSchedules, h.report, h.tidy} {
		h.loop(loop)
	}
	return h, nil
}

func (h *Host) loop(run func(context.Context) error) {
	h.loops.Go(func() { h.fail(run(h.life)) })
}

// Life ends, with the cause, when the host closes or cannot go on.
func (h *Host) Life() context.Context { return h.life }

// Fail ends the host's life.
func (h *Host) Fail(cause error) { h.fail(cause) }

// Scratch is a folder that is emptied at each start.
func (h *Host) Scratch() string { return filepath.Join(h.Data, "scratch") }

func (h *Host) openData() (err error) {
	// Scripts are confined by their real paths, and their messages are trimmed by this one.
	if h.Data, err = filepath.Abs(h.Data); err == nil {
		h.Data, err = filepath.EvalSymlinks(h.Data)
	}
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(h.Data, "lock"))
	if locked, err := lock.TryLock(); !locked {
		return cmp.Or(err, fmt.Errorf("%s is in use by another loot serve", h.Data))
	}
	h.undo = append(h.undo, func() { lock.Close() })

	idFile := filepath.Join(h.Data, "host-id")
	id, err := os.ReadFile(idFile)
	if errors.Is(err, fs.ErrNotExist) {
		if err := h.refuseStrangers(); err != nil {
			return err
		}
		id = []byte(rand.Text() + "\n")
		err = maybe.WriteFile(idFile, id, 0o600)
	}
	if err != nil {
		return err
	}
	h.ID, h.reserve.Path = strings.TrimSpace(string(id)), filepath.Join(h.Data, "ballast")
	if err := os.RemoveAll(h.Scratch()); err != nil {
		return err
	}
	h.reserve.Check()
	return os.Mkdir(h.Scratch(), 0o700)
}

// refuseStrangers keeps a new daemon from deleting folders that happen to have the names of its own.
func (h *Host) refuseStrangers() error {
	for _, name := range []string{"scratch", "evidence", "images", "ballast"} {
		if _, err := os.Stat(filepath.Join(h.Data, name)); err == nil {
			return fmt.Errorf("%s already holds %q, which the daemon would take for its own; give --data a folder of its own", h.Data, name)
		}
	}
	return nil
}

func (h *Host) openReplica(ctx context.Context) (err error) {
	h.NATS.Dir, h.NATS.Room = filepath.Join(h.Data, "queue"), h.reserve.Check
	if h.EventLog, err = eventlog.Open(ctx, h.NATS); err != nil {
		return err
	}
	h.undo = append(h.undo, h.EventLog.Close)
	if err := h.openHistory(); err != nil {
		return err
	}
	h.undo = append(h.undo, func() { h.History.Close() })
	if h.Evidence, err = evidence.Open(filepath.Join(h.Data, "evidence"), h.Quota); err != nil {
		return err
	}
	h.Replica, err = replica.New(ctx, h.EventLog, h.History, func() { h.reserve.Check() })
	return err
}

// openHistory refuses a history that was not made from this queue, whose run
// and attempt numbers would mean other things.
func (h *Host) openHistory() (err error) {
	if h.History, err = history.Open(filepath.Join(h.Data, "history.db")); err != nil {
		return err
	}
	progress, err := h.History.Progress()
	if err == nil && progress.Seq > 0 && (progress.EventLog != h.EventLog.ID || progress.Seq > h.EventLog.Last) {
		err = fmt.Errorf("the history in %s comes from another queue, or from events that this one has lost; "+
			"check --nats, or move history.db* and evidence away to start afresh", h.Data)
	}
	if err != nil {
		h.History.Close()
	}
	return err
}

// Self is this host as the lab knows it.
func (h *Host) Self() leases.Host {
	h.mu.Lock()
	defer h.mu.Unlock()
	return leases.Host{ID: h.ID, Name: h.Name, Session: h.session, Paused: h.paused}
}

// Paused says why the host starts no tests, if it starts none.
func (h *Host) Paused() string { return h.Self().Paused }

// Ask puts a person's request to the queue.
func (h *Host) Ask(ctx context.Context, by string, event queue.Event) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	event.By = by
	return h.Replica.Ask(ctx, event)
}

// Health returns an error unless the host can take work.
func (h *Host) Health() error {
	if why := h.Paused(); why != "" {
		return status.Broken.Errorf("%s", why)
	}
	if !h.EventLog.Conn.IsConnected() {
		return status.Broken.Errorf("the NATS server does not answer")
	}
	return nil
}

// Leave lets the tests under way end, and starts no more. Once hurry is closed,
// they are interrupted instead. What is still queued runs at the next start.
func (h *Host) Leave(hurry <-chan struct{}) {
	const lastWords = 10 * time.Second
	h.mu.Lock()
	h.draining = true
	h.mu.Unlock()
	if err := h.announce(h.life); err != nil {
		zerolog.Ctx(h.life).Debug().Err(err).Msg("announcing the stop")
	}
	h.drain(hurry)
	ctx, cancel := context.WithTimeout(h.life, lastWords)
	defer cancel()
	_, _ = h.Replica.Ask(ctx, queue.Event{Leave: new(h.Self())}) // or the others will notice
}

// Close stops at once, and closes the devices and the stores.
func (h *Host) Close() {
	h.fail(nil)
	h.loops.Wait()
	h.jobs.running.Wait()
	for i := len(h.undo) - 1; i >= 0; i-- {
		h.undo[i]()
	}
}
