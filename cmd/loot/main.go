// Loot tests computers from outside, through their video, keyboard and mouse.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/version"
)

var commands []func() *cobra.Command //nolint:unused // goes with the last init

func init() { cobra.EnableCommandSorting = false }

// redactor masks the secrets of this process in its logs and errors.
var redactor redact.Redactor

// errReported ends a command that has already told the user what went wrong.
var errReported = errors.New("already reported")

func main() {
	err := rootCommand().ExecuteContext(context.Background())
	if err != nil && !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, redactor.Text(err.Error()))
	}
	os.Exit(int(status.Of(err)))
}

func rootCommand() *cobra.Command {
	var verbose bool
	root := &cobra.Command{
		Use:           "loot",
		Short:         "Test computers from outside, through their video, keyboard and mouse",
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			logger := zerolog.New(io.Discard).Level(zerolog.InfoLevel).With().Timestamp().Logger()
			if verbose {
				logger = logger.Level(zerolog.DebugLevel)
			}
			cmd.SetContext(logTo(logger.WithContext(cmd.Context()), os.Stderr))
		},
	}
	root.PersistentFlags().BoolVarP(&verbose, "verbose", "v", false, "log what the drivers do")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Getting started", demoCommand(), initCommand(), doctorCommand(), simCommand())
	group("Scripts", runCommand(), checkCommand(), fmtCommand(), replCommand(), recordCommand(), libCommand(), lspCommand())
	group("Patterns", snapCommand(), bindCommand(), findCommand(), repairCommand(), importCommand())
	group("After a run", reportCommand(), diffCommand(), verifyCommand())
	group("Generated tests", modelCommand(), monkeyCommand())
	group("A shared lab", serveCommand(), submitCommand(), runsCommand(), nodesCommand(), tokensCommand())
	root.AddCommand(manualCommand())
	acceptOldFlags(root)
	return root
}

// logTo sends the logs of ctx to out, which ends on standard error.
func logTo(ctx context.Context, out io.Writer) context.Context {
	lines := zerolog.ConsoleWriter{Out: redactor.Writer(out), NoColor: !coloured(os.Stderr), TimeFormat: time.TimeOnly}
	return zerolog.Ctx(ctx).Output(lines).WithContext(ctx)
}

// interactive reports whether file is a terminal that can move its cursor.
func interactive(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// coloured reports whether what is written to file may use colour.
func coloured(file *os.File) bool { return interactive(file) && os.Getenv("NO_COLOR") == "" }
