// Loot-pod is the firmware of a pod: a Linux board that is one machine's
// monitor, keyboard and mouse, and serves them to loot.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/version"
	"github.com/lootrig/lootrig/link/pod/wire"
)

const defaultKeyFile = "/etc/lootrig/pod.key"

// redactor masks the passwords of the pod's own devices.
var redactor redact.Redactor

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, redactor.Text(err.Error()))
	}
	os.Exit(int(status.Of(err)))
}

func rootCommand() *cobra.Command {
	var s settings
	var verbose bool
	root := &cobra.Command{
		Use:   "loot-pod",
		Short: "Serve one machine's video, keyboard and mouse to loot",
		Example: `  loot-pod key                      # make the key, once; copy it to the host
  loot-pod --listen :7440           # the host's URL is pod://THIS-BOARD
  loot-pod --serial /dev/ttyAMA0    # the host's URL is pod:///dev/ttyUSB0
  loot-pod --listen :7440 --pass '/dev/input/by-id/*-event-*'`,
		Version:           version.Number,
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			level := zerolog.InfoLevel
			if verbose {
				level = zerolog.DebugLevel
			}
			// The journal adds the time.
			lines := zerolog.ConsoleWriter{Out: redactor.Writer(os.Stderr), NoColor: true, PartsExclude: []string{zerolog.TimestampFieldName}}
			return s.serve(zerolog.New(lines).Level(level).WithContext(cmd.Context()))
		},
	}
	s.register(root)
	root.Flags().BoolVarP(&verbose, "verbose", "v", false, "log what the drivers do")
	root.AddCommand(keyCommand())
	return root
}

func keyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "key [FILE]",
		Short:   "Make the key that the pod shares with its hosts (default " + defaultKeyFile + ")",
		Example: "  loot-pod key bench1.key",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, defaultKeyFile)[0]
			if err := wire.NewKey().Save(path); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s exists; remove it first if every host is to get a new key", path)
			} else if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Copy it to each host: whoever has it controls the machine.\n", path)
			return nil
		},
	}
}
