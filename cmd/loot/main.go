// Loot tests computers from outside, through their video, keyboard and mouse.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/mattn/go-colorable"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/version"
	"github.com/lootrig/lootrig/lab/worker/job"
)

// redactor masks the secrets of this process in its logs and errors.
var redactor redact.Redactor

// errReported ends a command that has already told the user what went wrong.
var errReported = errors.New("already reported")

// exitWith ends a command that has shown its results.
func exitWith(code status.Code) error {
	if code == status.OK {
		return nil
	}
	return code.Mark(errReported)
}

// flagsAtOdds is how cobra words a clash of flags.
var flagsAtOdds = regexp.MustCompile(`^if any flags in the group .* \[(\S+) ([^] ]+).*\] were all set$`)

func main() {
	job.Main()
	cobra.EnableCommandSorting = false
	colorable.EnableColorsStdout(nil) // a Windows console takes escape codes only when asked to
	abortOnCrash()
	root := rootCommand()
	cmd, err := root, retireResults(root, os.Args[1:])
	if err == nil {
		cmd, err = root.ExecuteContextC(context.Background())
	}
	if err != nil && !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, redactor.Text(flagsAtOdds.ReplaceAllString(err.Error(), "--$1 and --$2 cannot be used together")))
		if !cmd.SilenceUsage {
			fmt.Fprintf(os.Stderr, "usage: %s\n%s --help has examples.\n", cmd.UseLine(), cmd.CommandPath())
		}
	}
	os.Exit(int(status.Of(err)))
}

func rootCommand() *cobra.Command {
	var verbose bool
	root := &cobra.Command{
		Use:   "loot",
		Short: "Test computers from outside, through their video, keyboard and mouse",
		Long: "Test computers from outside, through their video, keyboard and mouse.\n" +
			"Results go to standard output, and progress to standard error. Colour needs a terminal, and no NO_COLOR.\n" +
			"Exit status: 0 passed or found, 1 failed or not found, 2 a wrong script, file or flag, 3 the rig failed, 130 interrupted.",
		Example:       "  loot demo\n  loot init my-tests && cd my-tests && loot run .",
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			cmd.SilenceUsage = true // the command line has been understood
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
	group("Scripts", runCommand(), replCommand(), recordCommand(),
		onlyReadsText(checkCommand()), onlyReadsText(fmtCommand()), onlyReadsText(libCommand()), onlyReadsText(lspCommand()))
	group("Patterns", snapCommand(), bindCommand(), findCommand(), onlyReadsText(seeCommand()), repairCommand(), likenCommand(), importCommand())
	group("After a run", reportCommand(), diffCommand(), verifyCommand())
	group("From other programs", sessionCommand(), mcpCommand())
	group("Generated tests", exploreCommand(), onlyReadsText(modelCommand()), monkeyCommand())
	group("A shared lab", serveCommand(), submitCommand(), runsCommand(), nodesCommand(), tokensCommand())
	root.AddCommand(manualCommand())
	refuseRepeats(root)
	return root
}

// refuseRepeats makes it an error to give two values to a flag that takes one text, as the first would be dropped unseen.
func refuseRepeats(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" {
			flag.Value = single{flag.Value, flag}
		}
	})
	for _, child := range cmd.Commands() {
		refuseRepeats(child)
	}
}

type single struct {
	pflag.Value
	flag *pflag.Flag
}

func (s single) Set(value string) error {
	if s.flag.Changed && value != s.String() {
		return errors.New("it takes one value, and already has another")
	}
	return s.Value.Set(value)
}

// logTo sends the logs of ctx to out, which ends on standard error.
func logTo(ctx context.Context, out io.Writer) context.Context {
	lines := zerolog.ConsoleWriter{Out: redactor.Writer(out), NoColor: !progress.Coloured(os.Stderr), TimeFormat: time.TimeOnly}
	return zerolog.Ctx(ctx).Output(lines).WithContext(ctx)
}
