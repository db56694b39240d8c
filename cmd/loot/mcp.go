package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/session/agent"
	"github.com/lootrig/lootrig/session/lines"
)

// agentTimeout lets a miss be told well before the minute after which most clients give up on a tool.
const agentTimeout = 10 * time.Second

type mcpFlags struct {
	sessionFlags
	secrets []string
}

func mcpCommand() *cobra.Command {
	var flags mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Let an AI agent work a node, and save what it did as a test",
		Long: "Serve the Model Context Protocol on standard input and output, for one node.\n" +
			"The agent can look, click, type, press, wait, run LOOT and save a test. Power, media and commands need --allow.",
		Example: "  loot mcp --node pc=sim://agenda\n  loot mcp --on bench1 --allow power --secret PASSWORD\n  loot mcp --server https://lab.example:7420 --on laptop",
		Args:    cobra.NoArgs,
	}
	flags.add(cmd)
	flags.timeout = agentTimeout
	cmd.Flag("timeout").DefValue = agentTimeout.String()
	cmd.Flags().StringArrayVar(&flags.secrets, "secret", nil, "let the agent type the environment variable `NAME`, as it may the lab file's secrets")
	flags.orLeased(cmd, true, flags.run).MarkFlagsMutuallyExclusive("server", "secret")
	return cmd
}

func (f *mcpFlags) run(cmd *cobra.Command) error {
	options, err := f.local()
	if err != nil {
		return err
	}
	// An agent that could name any variable of the environment could have the machine show it in some disguise.
	options.Local = false
	secrets := map[string]configs.Secret{}
	for _, name := range f.secrets {
		if _, err := options.Lab.Secret(name, true); err != nil {
			return fmt.Errorf("--secret: %w", err)
		}
		secrets[name] = configs.Secret{Env: name}
	}
	maps.Copy(secrets, options.Lab.Secrets)
	options.Lab.Secrets = secrets
	ctx, in := withClient(cmd.Context())
	agent.Serve(ctx, lines.New(in, os.Stdout), agent.Options{Options: options, Secrets: slices.Sorted(maps.Keys(secrets)), Save: testSaver(f.dir)})
	return exitWith(status.Of(context.Cause(ctx)))
}

// testSaver writes files, whose paths count from dir. It replaces only what it wrote itself, and only while that is unchanged.
func testSaver(dir string) func(path, text string) error {
	written := map[string]string{}
	return func(path, text string) error {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			if own, ok := written[path]; !ok || !holds(path, own) {
				return fmt.Errorf("%s is there already; choose another name", path)
			}
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		written[path] = text
		return os.WriteFile(path, []byte(text), 0o644)
	}
}

func holds(path, text string) bool {
	held, err := os.ReadFile(path)
	return err == nil && string(held) == text
}
