//go:build e2e

package runner_test

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/redact"
	daemon "github.com/lootrig/lootrig/lab"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/rig"
)

func TestMain(m *testing.M) {
	job.Main()
	m.Run()
}

// BenchmarkReactionOnADaemon is BenchmarkReaction with the devices in a daemon, and the script in a job's process.
func BenchmarkReactionOnADaemon(b *testing.B) {
	l := newLab(b, "pc=sim://agenda")
	p := newPrompts(l, b.N)
	l.must(os.WriteFile(filepath.Join(l.dir, "t.loot"), []byte(p.script()), 0o644))
	packed, err := project.Pack(l.dir)
	l.must(err)
	d, err := daemon.Start(b.Context(), daemon.Options{Listen: "127.0.0.1:0", Options: host.Options{
		Data: b.TempDir(), Name: "rack", Redactor: new(redact.Redactor),
		Lab: func() (*configs.Lab, error) {
			return &configs.Lab{Nodes: []configs.Node{{Name: "pc", Link: configs.Address{URL: "sim://agenda"}}}}, nil
		},
		Drivers: rig.Drivers{"sim": func(context.Context, *url.URL, configs.Node) (rig.Devices, error) {
			return rig.Devices{Video: p, Input: p}, nil
		}},
	}})
	l.must(err)
	id, err := d.Submit(b.Context(), "admin", queue.Spec{Suite: "prompts", Paths: []string{"t.loot"}}, packed)
	l.must(err)
	for run := (queue.Run{}); run.Stage != queue.Done; time.Sleep(time.Second) {
		run, _ = d.History.Run(b.Context(), id) // it may not be there yet
	}
	d.Close(nil)
	reportDelays(b, p.delays)
}
