package commands

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
)

// daemon is loot serve on the generated lab.
type daemon struct {
	*harness.Process
	*client.Client
	b     *testing.B
	pid   int
	token string
	env   []string
}

func serve(b *testing.B, dir string) *daemon {
	address := harness.FreeAddress(b)
	cmd := exec.Command(harness.Binary(b, "loot"), "serve", "--data", "data", "--listen", address)
	cmd.Dir = dir
	d := &daemon{Process: harness.Start(b, cmd), b: b, pid: cmd.Process.Pid}
	d.AwaitOutput("serving")
	var err error
	d.token, err = access.ReadToken(filepath.Join(dir, "data", access.ControlFile))
	harness.Must(b, err)
	d.Client, err = client.New(address, d.token, "")
	harness.Must(b, err)
	d.env = []string{"LOOT_SERVER=" + address, "LOOT_TOKEN=" + d.token}
	return d
}

// used is the daemon's CPU time so far. The scheduler counts nanoseconds, where the process's own total has only ticks.
func (d *daemon) used() (total time.Duration) {
	threads, err := procfs.AllThreads(d.pid)
	harness.Must(d.b, err)
	for _, thread := range threads {
		if stat, err := thread.Schedstat(); err == nil {
			total += time.Duration(stat.RunningNanoseconds)
		}
	}
	return total
}
