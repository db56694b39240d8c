package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

func init() {
	declare(
		Func{Signature: "Print(values: Any...)", Doc: "Writes a line of the values, joined by spaces.", Effect: Reports, Run: func(c Call) (Value, error) {
			line, err := joinItems(c.Args[0], " ")
			if err == nil && c.Host.Print != nil {
				c.Host.Print(c.Node.Name, line)
			}
			return nil, err
		}},
		Func{Signature: `Expect(condition: Boolean, message: String = "")`, Asserts: true,
			Doc: "Fails the test unless the condition holds, and shows the values that decided. The message says what was expected."},
		Func{Signature: "Eventually(condition: Boolean, timeout: Duration = nil)", Asserts: true, Retries: true,
			Doc: "Like Expect, but evaluates the condition again and again until it holds or the time runs out."},
		Func{Signature: "Eventually(condition: Boolean, message: String, timeout: Duration = nil)", Asserts: true, Retries: true},
		Func{Signature: "Fail(message: Any...)", Doc: "Fails the test.", Stops: true, Run: func(c Call) (Value, error) {
			message, _ := joinItems(c.Args[0], " ") // the test fails either way
			return nil, c.Node.Fail(nil, "%s", cmp.Or(message, "Fail was called"))
		}},
		Func{Signature: "CannotTell(message: Any...)", Doc: "Fails the test because the screen gives no answer. That never counts as a known failure.", Stops: true,
			Run: func(c Call) (Value, error) {
				message, _ := joinItems(c.Args[0], " ") // the test fails either way
				return nil, c.Node.CannotTell("%s", cmp.Or(message, "CannotTell was called"))
			}},
		Func{Signature: `Skip(reason: String = "")`, Doc: "Ends the test as neither passed nor failed.", Stops: true, Run: func(c Call) (Value, error) {
			if c.Args[0] == "" {
				return nil, ErrSkip
			}
			return nil, fmt.Errorf("%w: %s", ErrSkip, c.Args[0])
		}},
		Func{Signature: "Integer Round()", Doc: "Which round or row of its test is running, from 1.",
			Run: func(c Call) (Value, error) { return int64(c.Strand.Round()), nil }},
		Func{Signature: "String Verdict()", Doc: `In Teardown, how the test has ended: "passed", "skipped", "known", "failed", "wrong" or "interrupted".`,
			Run: func(c Call) (Value, error) {
				return unless[Value](c.Strand.Verdict(), c.Strand.Verdict() == "", errors.New("a test has a Verdict only in Teardown"))
			}},
		Func{Signature: "Note(text: String)", Effect: Reports, Blocks: true, Doc: "Adds a step that does nothing to the trace and the report, to mark how far a test has come.",
			Run: func(Call) (Value, error) { return nil, nil }},
		Func{Signature: "Sync(name: String)", Names: BarrierName,
			Doc: "Waits until every node of the OnNode group whose code names this barrier has reached it.",
			Vet: func(args []Value) error {
				if args[0] == nil {
					return errors.New("write the barrier's name out, since the nodes that wait for one another are those whose code names it")
				}
				return nil
			},
			Run: func(c Call) (Value, error) { return nil, c.Strand.Sync(c.Ctx, c.Args[0].(string)) }},

		Func{Signature: "String Param(name: String)", Names: ParamName, Doc: "A value given to the run. Without a default, the run does not start unless it is given.", Run: param},
		Func{Signature: "String Param(name: String, default: String)", Run: param},
		Func{Signature: "Metric(name: String, value: Duration)", Doc: "Keeps a figure in the report and the history.",
			Run: func(c Call) (Value, error) { return metric(c, c.Args[1].(time.Duration).Seconds(), "s") }},
		Func{Signature: "Metric(name: String, value: Real)",
			Run: func(c Call) (Value, error) { return metric(c, c.Args[1].(float64), "") }},
		Func{Signature: "Attach(name: String, text: String)", Effect: Reports, Doc: "Keeps a text with the test's evidence, in a file whose name ends in name. Secrets are masked.",
			Run: func(c Call) (Value, error) {
				if c.Host.Attach == nil {
					return nil, nil
				}
				return nil, c.Host.Attach(c.Args[0].(string), c.Args[1].(string))
			}},
		Func{Signature: "AttachFiles(command: String, args: Any...)", Names: CommandName, Blocks: true, Run: attachFiles,
			Doc: "Runs a command as Exec does, with an empty folder as its last argument, and keeps the files that it leaves there with the test's evidence."},
		Func{Signature: "String Exec(command: String, args: Any...)", Names: CommandName, Effect: Acts, Blocks: true,
			Run: func(c Call) (Value, error) { return execute(c, c.Host.Exec) },
			Doc: "Runs a command that the lab file names, with no shell, and returns its output without the last line end."},

		Func{Signature: "Secret Secret(name: String)", Names: SecretName, Doc: "A secret of the lab file or, in a local run, of the environment.", Run: func(c Call) (Value, error) {
			if c.Host.Secret == nil {
				return nil, fmt.Errorf("there is no secret called %s", c.Args[0])
			}
			text, err := c.Host.Secret(c.Args[0].(string))
			return Secret{text, true}, err
		}},
		conversion("String", "Secret", func(text string) Secret { return Secret{text: text} }),
		fallible("+", func(a, b Secret) (Secret, error) {
			text, err := join(a.text, b.text)
			return Secret{text, a.hidden || b.hidden}, err
		}),
	)
}

func param(c Call) (Value, error) {
	name := c.Args[0].(string)
	if c.Host.Param != nil {
		if value, ok := c.Host.Param(name); ok {
			return value, nil
		}
	}
	if len(c.Args) > 1 {
		return c.Args[1], nil
	}
	return nil, fmt.Errorf("the run was given no parameter called %s", name)
}

func metric(c Call, value float64, unit string) (Value, error) {
	if c.Host.Metric != nil {
		c.Host.Metric(c.Node.Name, c.Args[0].(string), value, unit)
	}
	return nil, nil
}

func attachFiles(c Call) (Value, error) {
	if c.Host.AttachFiles == nil {
		return nil, nil
	}
	_, err := execute(c, func(ctx context.Context, name string, args []string) (string, error) {
		return "", c.Host.AttachFiles(ctx, name, args)
	})
	return nil, err
}

func execute(c Call, run func(ctx context.Context, name string, args []string) (string, error)) (Value, error) {
	name := c.Args[0].(string)
	if run == nil {
		return nil, fmt.Errorf("the lab file names no command %s", name)
	}
	var args []string
	for _, arg := range c.Args[1].(*List).Items {
		args = append(args, Str(arg))
	}
	// The command runs aside, so that the node's handlers go on.
	ctx, cancel := context.WithCancel(c.Ctx)
	done := make(chan struct{})
	var output string
	var err error
	go func() {
		defer close(done)
		defer status.Recover(&err)
		output, err = run(ctx, name, args)
	}()
	interrupted := c.Node.Block(ctx, done)
	cancel()
	<-done
	return strings.TrimRight(output, "\r\n"), cmp.Or(interrupted, err)
}
