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
	cmd   *exec.Cmd
	token string
	env   []string
}

func serve(b *testing.B, dir string) *daemon {
	address := harness.FreeAddress(b)
	cmd := exec.Command(harness.Binary(b, "loot"), "serve", "--data", "data", "--listen", address)
	cmd.Dir = dir
	d := &daemon{Process: harness.Start(b, cmd), b: b, cmd: cmd}
	d.AwaitOutput("serving")
	var err error
	d.token, err = access.ReadToken(filepath.Join(dir, "data", access.ControlFile))
	harness.Must(b, err)
	d.Client, err = client.New(address, d.token, "")
	harness.Must(b, err)
	d.env = []string{"LOOT_SERVER=" + address, "LOOT_TOKEN=" + d.token}
	return d
}

// used is the CPU time so far of the daemon, and of its jobs that have ended. The scheduler counts nanoseconds, where the process's own total has only ticks.
func (d *daemon) used() (total time.Duration) {
	threads, err := procfs.AllThreads(d.Pid())
	harness.Must(d.b, err)
	for _, thread := range threads {
		if stat, err := thread.Schedstat(); err == nil {
			total += time.Duration(stat.RunningNanoseconds)
		}
	}
	process, err := procfs.NewProc(d.Pid())
	harness.Must(d.b, err)
	stat, err := process.Stat()
	harness.Must(d.b, err)
	const tick = 10 * time.Millisecond
	return total + time.Duration(stat.CUTime+stat.CSTime)*tick
}
