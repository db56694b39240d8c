package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/lines"
	"github.com/lootrig/lootrig/session/protocol"
)

// sessionFlags are those of the commands that another program speaks to.
type sessionFlags struct {
	nodeFlags
	scriptFlags
	allow    []string
	dir, out string
}

func (f *sessionFlags) add(cmd *cobra.Command) {
	f.nodeFlags.add(cmd)
	f.scriptFlags.add(cmd)
	cmd.Flags().StringSliceVar(&f.allow, "allow", nil, "let the client use each `ABILITY`: "+strings.Join(session.Abilities, ", "))
	cmd.Flags().StringVar(&f.dir, "dir", "", "the `DIR` in which imports and patterns are found (default: the current one)")
	cmd.Flags().StringVar(&f.out, "out", "", "keep each test's trace, report and pictures under this `DIR`")
}

func sessionCommand() *cobra.Command {
	var flags sessionFlags
	cmd := &cobra.Command{
		Use:   "session",
		Short: "Let another program drive a node, through JSON on standard input and output",
		Long: "Serve the session protocol for one node: a line of JSON-RPC for each request and each answer.\n" +
			"The Python package starts this command. When the client goes, all keys are released.",
		Example: `  echo '{"id": 1, "method": "call", "params": {"name": "Screen.Read"}}' | loot session --node pc=sim://agenda` + "\n  loot session --server https://lab.example:7420 --on laptop --allow power",
		Args:    cobra.NoArgs,
	}
	flags.add(cmd)
	return flags.orLeased(cmd, false, func(cmd *cobra.Command) error {
		options, err := flags.local()
		if err != nil {
			return err
		}
		ctx, in := withClient(cmd.Context())
		protocol.Serve(ctx, lines.New(in, os.Stdout), options)
		return exitWith(status.Of(context.Cause(ctx)))
	})
}

// orLeased has a command run local, unless --server names a daemon.
func (f *sessionFlags) orLeased(cmd *cobra.Command, agent bool, local func(*cobra.Command) error) *cobra.Command {
	leased := withDaemon(cmd, func(cmd *cobra.Command, daemon *client.Client, _ []string) error { return f.leased(cmd, daemon, agent) }).RunE
	cmd.Flag("server").Usage = "lease the node of --on from the daemon at this `URL`"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("server") {
			return leased(cmd, args)
		}
		return local(cmd)
	}
	cmd.MarkFlagsMutuallyExclusive("server", "node")
	cmd.MarkFlagsMutuallyExclusive("server", "lab")
	return cmd
}

func (f *sessionFlags) leased(cmd *cobra.Command, daemon *client.Client, agent bool) error {
	if f.on == "" {
		return errors.New("--server needs --on, with the name or a label of the node to lease")
	}
	settings, err := f.settings()
	if err = cmp.Or(err, f.vet()); err != nil {
		return err
	}
	start := protocol.Start{Agent: agent, Allow: f.allow, Timeout: f.timeout.Seconds(), TimeoutScale: f.scale, Params: settings.Params, Out: f.out}
	if start.Project, err = project.PackLibrary(cmp.Or(f.dir, ".")); err != nil {
		return err
	}
	ctx, in := withClient(cmd.Context())
	var save func(path, text string) error
	if agent {
		save = testSaver(f.dir)
	}
	return daemon.Converse(ctx, f.on, start, in, os.Stdout, save)
}

func (f *sessionFlags) vet() error {
	if err := session.VetAbilities(f.allow); err != nil {
		return fmt.Errorf("--allow: %w", err)
	}
	if info, err := os.Stat(f.dir); f.dir != "" && (err != nil || !info.IsDir()) {
		return fmt.Errorf("--dir %s: there is no such folder", f.dir)
	}
	return nil
}

// local gives the options of a session on a node that this process opens.
func (f *sessionFlags) local() (session.Options, error) {
	if err := f.vet(); err != nil {
		return session.Options{}, err
	}
	options, err := f.options(&f.nodeFlags)
	if err != nil {
		return session.Options{}, err
	}
	if _, err := f.chooseOne(options.Lab); err != nil {
		return session.Options{}, err
	}
	// The machine may show a secret that this session has not typed.
	for _, secret := range options.Lab.Secrets {
		value, _ := secret.Value() // a client that needs it is told what is wrong
		redactor.Add(value)
	}
	options.Dir = f.out
	open := func(ctx context.Context) (runner.Machine, error) { return f.openOne(ctx, options.Lab) }
	return session.Options{Options: options, Open: open, Folder: f.dir, Allow: f.allow}, nil
}

// withClient returns standard input, and a context that ends at a signal or when the client has gone.
// The end of the input alone does not say that: a shell may still be waiting for its answers.
func withClient(ctx context.Context) (context.Context, io.Reader) {
	ctx, _ = interruptible(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	gone := func() { cancel(status.Interrupted.Errorf("the client has gone")) }
	return ctx, watchClient(gone)
}
