package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/worker/job"
)

func serveCommand() *cobra.Command {
	var options lab.Options
	var nodes nodeFlags
	options.Quota, options.JobMemory = host.DefaultQuota, job.DefaultMemory
	cmd := &cobra.Command{
		Use:   "serve --data DIR",
		Short: "Share the lab's machines: a queue, schedules, a history and a web console",
		Long: "Hold the nodes of the lab file, run what is submitted or scheduled, and serve the console and the API.\n" +
			"SIGHUP reloads the lab file. SIGTERM or Ctrl-C waits for the tests under way; a second one interrupts them.",
		Example: "  loot serve --data lab-data --node pc=sim://agenda\n" +
			"  loot serve --lab /etc/lootrig/lab.yaml --data /var/lib/lootrig --listen :7420\n" +
			"  loot serve --data lab-data --nats tls://nats.example:4222 --nats-creds rack2.creds",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Patience < time.Second {
				return fmt.Errorf("--host-timeout %v: it must be at least 1s", options.Patience)
			}
			if options.JobMemory < 200e6 {
				return errors.New("--job-memory: give at least 200MB, as a script needs some to start")
			}
			options.Lab, options.Drivers, options.Redactor = nodes.load, drivers.Table(), &redactor
			return serve(cmd.Context(), options)
		},
	}
	nodes.addLab(cmd)
	flags := cmd.Flags()
	flags.StringVar(&options.Data, "data", "", "the `DIR` for the tokens, queue, history and evidence")
	flags.StringVar(&options.Listen, "listen", lab.DefaultListen, "the `ADDR` of the console and the API; off loopback, it uses TLS")
	flags.StringVar(&options.Certificate, "tls-cert", "", "a certificate `FILE`, in place of the daemon's own")
	flags.StringVar(&options.Key, "tls-key", "", "the `FILE` of the certificate's key")
	flags.StringVar(&options.URL, "url", "", "the console's `URL` for links in webhooks (default: from --listen)")
	flags.Var((*quota)(&options.Quota), "quota", "the most evidence to keep, as a `SIZE`")
	flags.Var((*quota)(&options.EventQuota), "history-quota", "the most events to keep, as a `SIZE`; the oldest runs then leave the history (default: keep them all)")
	flags.Var((*quota)(&options.JobMemory), "job-memory", "kill a script's process when it grows past this `SIZE`")
	flags.StringVar(&options.Name, "name", "", "this host's `NAME` in the lab (default: the machine's)")
	flags.StringVar(&options.NATS.URL, "nats", "", "join other hosts through the NATS servers at `URL,...` (default: an embedded one)")
	flags.StringVar(&options.NATS.Credentials, "nats-creds", "", "a NATS credentials `FILE`")
	flags.StringVar(&options.NATS.CA, "nats-ca", "", "trust the NATS server by this certificate `FILE`")
	flags.IntVar(&options.NATS.Replicas, "nats-replicas", 1, "keep the queue on `N` servers of a cluster; it counts when the queue is created")
	flags.DurationVar(&options.Patience, "host-timeout", host.DefaultPatience, "end the leases of another host that is silent for this `DURATION`")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	_ = cmd.MarkFlagRequired("data") // the flag exists
	return cmd
}

// quota is a flag's number of bytes.
type quota int64

func (q *quota) Type() string   { return "size" }
func (q *quota) String() string { return humanize.Bytes(uint64(*q)) }

func (q *quota) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if *q = quota(bytes); err != nil || *q < 1e6 {
		return errors.New("give a size of at least 1MB, such as 200MB or 50GB")
	}
	return nil
}

func serve(ctx context.Context, options lab.Options) error {
	log := zerolog.Ctx(ctx)
	stops, reloads := make(chan os.Signal, 2), make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	outliveClosedPipes()
	daemon, err := lab.Start(ctx, options)
	if err != nil {
		return err
	}
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	fmt.Println(daemon.Address)
	log.Info().Int("nodes", len(daemon.LabFile().Nodes)).Int("schedules", len(daemon.Schedules())).
		Msgf("serving %s; sign in with the token in %s", daemon.Address, filepath.Join(options.Data, access.ControlFile))
	for {
		select {
		case <-reloads:
			if err := daemon.Reload(ctx, "SIGHUP"); err != nil {
				log.Error().Msgf("the lab file was not reloaded: %v", err)
			}
		case <-daemon.Life().Done():
			daemon.Close(nil)
			return status.Broken.Mark(context.Cause(daemon.Life()))
		case <-stops:
			hurry := make(chan struct{})
			go func() {
				<-stops
				signal.Stop(stops)
				close(hurry)
			}()
			daemon.Close(hurry)
			return nil
		}
	}
}
