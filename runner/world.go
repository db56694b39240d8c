package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/child"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// World is all that scripts may reach besides their nodes.
type World struct {
	// Lab names the secrets, images and commands.
	Lab *configs.Lab
	// Local lets a secret that the lab file lacks come from the environment.
	Local  bool
	Params map[string]string
	// Redactor is told of every secret that is read.
	Redactor *redact.Redactor
	// ReadSecret and Exec, if set, read the lab's secrets and run its commands in place of this process.
	ReadSecret func(name string) (string, error)
	Exec       func(ctx context.Context, name string, args []string) (string, error)
	// Pattern, if set, finds each picture in place of the program's files, some of which may then be missing.
	Pattern func(files *project.Files, name, script string, labels []string) (*patterns.Pattern, error)
	// Retry is that of builtin.Host.
	Retry func(ctx context.Context, err error) bool
}

// Host is the world as the interpreter takes it, with no output yet.
func (w World) Host() builtin.Host {
	return builtin.Host{
		Param:  func(name string) (string, bool) { value, ok := w.Params[name]; return value, ok },
		Secret: w.secret,
		Retry:  w.Retry,
		Redact: w.Redactor.Text,
		Exec:   w.exec,
		Image:  func(name string) (string, error) { return named("image", w.Lab.Images, name) },
	}
}

// Verify finds what a script would lack on these nodes, before anything is touched.
func (w World) Verify(script *Script, cast Cast) error {
	program, host := script.Program, w.Host()
	var errs []error
	if w.Pattern == nil {
		for _, picture := range program.Missing(cast.labels()) {
			errs = append(errs, fmt.Errorf("%s: the pattern %q has no picture: %w; cut one with loot snap or loot bind", picture.Pos, picture.Name, project.NoFile(picture.Home)))
		}
	}
	for _, kind := range []struct {
		builtin.Kind
		lookUp func(name string) error
	}{
		{builtin.Words, text.Available},
		{builtin.SecretName, func(name string) error { _, err := host.Secret(name); return err }},
		{builtin.ImageName, func(name string) error { _, err := host.Image(name); return err }},
		{builtin.CommandName, func(name string) error { _, err := named("command", w.Lab.Commands, name); return err }},
		{builtin.ParamName, func(name string) error {
			if _, ok := w.Params[name]; !ok {
				return fmt.Errorf("the parameter %q has no value; give it with --param %s=VALUE", name, name)
			}
			return nil
		}},
	} {
		for _, mention := range program.Named(kind.Kind) {
			if err := kind.lookUp(mention.Name); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", mention.Pos, err))
			}
		}
	}
	return status.Wrong.Mark(errors.Join(errs...))
}

func (w World) secret(name string) (value string, err error) {
	if w.ReadSecret != nil {
		value, err = w.ReadSecret(name)
	} else {
		value, err = w.Lab.Secret(name, w.Local)
	}
	w.Redactor.Add(value)
	return value, err
}

func named[T any](kind string, known map[string]T, name string) (T, error) {
	value, ok := known[name]
	if !ok {
		return value, status.Wrong.Errorf("the lab file has no %s %q under %ss%s", kind, name, kind, suggest.Hint(name, slices.Sorted(maps.Keys(known))))
	}
	return value, nil
}

// outputLimit bounds what Exec returns.
const outputLimit = 16 << 20

// exec runs a command of the lab file with no shell. One that exits with an error fails the test.
func (w World) exec(ctx context.Context, name string, args []string) (string, error) {
	if w.Exec != nil {
		return w.Exec(ctx, name, args)
	}
	words, err := named("command", w.Lab.Commands, name)
	if err != nil {
		return "", err
	}
	var output limitedOutput
	var complaints child.Tail
	cmd := child.Command(ctx, slices.Concat(words, args), w.Lab.Dir, time.Second)
	cmd.Stdout, cmd.Stderr = &output, &complaints
	err = cmd.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case output.over:
		return "", status.Failed.Errorf("the command %s wrote more than %d MiB", name, outputLimit>>20)
	case exited:
		return "", status.Failed.Errorf("the command %s ended with %w%s", name, err, strings.TrimSuffix(": "+strings.TrimSpace(string(complaints)), ": "))
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", status.Broken.Errorf("the command %s: %w", name, err)
	}
	return output.text.String(), nil
}

type limitedOutput struct {
	text bytes.Buffer
	over bool
}

func (o *limitedOutput) Write(p []byte) (int, error) {
	if o.over = o.text.Len()+len(p) > outputLimit; o.over {
		return 0, errors.New("too much output")
	}
	return o.text.Write(p)
}
