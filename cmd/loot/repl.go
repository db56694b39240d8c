package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/repl"
)

type replFlags struct {
	nodeFlags
	scriptFlags
	failFast bool
}

func replCommand() *cobra.Command {
	var flags replFlags
	cmd := &cobra.Command{
		Use:   "repl",
		Short: "Run LOOT on a live node as you type it",
		Long: "Run statements and show the values of expressions, one at a time, on one node.\n" +
			"Patterns and imports are looked for from the current folder, and read again for each input.\n" +
			"Screen.Shot() saves a picture in " + runsFolder + ". Input from a pipe gives the exit status of its worst failure.",
		Example: "  loot repl --node pc=sim://agenda\n  loot repl --on bench1 --timeout 5s\n" +
			"  echo 'Keyboard.Press(\"Ctrl+Alt+Del\")' | loot repl --on bench1",
		Args: cobra.NoArgs,
		RunE: flags.run,
	}
	flags.nodeFlags.add(cmd)
	flags.scriptFlags.add(cmd)
	cmd.Flags().BoolVar(&flags.failFast, "fail-fast", false, "stop at the first failure")
	return cmd
}

func (f *replFlags) run(cmd *cobra.Command, _ []string) error {
	options, err := f.options(&f.nodeFlags)
	if err != nil {
		return err
	}
	out := redactor.Writer(os.Stdout)
	options.Print = func(line string) { fmt.Fprintln(out, line) }
	settings := session.Options{Options: options, Allow: session.Abilities, AtPrompt: true}
	settings.Shot = func(picture *frame.Frame) { fmt.Fprintln(out, saveShot(picture)) }
	if len(options.Lab.Nodes) > 0 || f.on != "" {
		settings.Open = func(ctx context.Context) (runner.Machine, error) { return f.openOne(ctx, options.Lab) }
	}
	live := session.New(cmd.Context(), settings)
	defer live.Close()
	if err := live.Ready(); err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	outliveClosedPipes()
	prompt := repl.Prompt{Session: live, Out: out, Errors: redactor.Writer(os.Stderr), Signals: signals, FailFast: f.failFast}
	worst, err := prompt.Run(cmd.Context(), os.Stdin)
	return cmp.Or(err, exitWith(worst))
}

// saveShot returns the new file's path, or why there is none.
func saveShot(picture *frame.Frame) string {
	_ = os.MkdirAll(runsFolder, 0o755) // CreateTemp reports a folder that could not be made
	file, err := os.CreateTemp(runsFolder, "shot-*.png")
	if err == nil {
		err = errors.Join(png.Encode(file, frame.ToRGBA(picture.Picture, picture.Bounds())), file.Close())
	}
	if err != nil {
		return "the picture was not saved: " + err.Error()
	}
	return file.Name()
}
