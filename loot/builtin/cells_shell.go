package builtin

import (
	"errors"
	"image"
	"time"

	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/cells/shell"
)

// TypedCommand is a command that is followed on a screen of character cells.
type TypedCommand struct {
	*shell.Command
	line string
}

func (t *TypedCommand) String() string { return "TypedCommand(" + Source(t.line) + ")" }

func init() {
	Types["TypedCommand"] = Type{Doc: "A command that is followed on a console of character cells. ScrollTextual is built on it."}
	following := func(signature, doc string, see func(*shell.Command, shell.Screen) bool) Func {
		return Func{Signature: signature, Doc: doc, Run: onCells(func(c Call, grid *cells.Grid, picture *image.YCbCr) (Value, error) {
			command, given := c.Args[1].(*TypedCommand)
			if !given {
				return nil, errors.New("the command is nil")
			}
			colours := func(row int) []cells.Colours { return grid.Colours(picture, row) }
			return see(command.Command, shell.Screen{Grid: grid, Colours: colours}), nil
		})}
	}
	declare(
		Func{Signature: "TypedCommand TypedCommand(line: String)", Doc: "Begins to follow a line. It types nothing.", Vet: vetName(shell.New),
			Run: func(c Call) (Value, error) {
				command, err := shell.New(c.Args[0].(string))
				return &TypedCommand{command, c.Args[0].(string)}, err
			}},
		following("Boolean Screen.Echoes(font: Font, command: TypedCommand)", "Whether the screen ends with what has been typed of a command.", (*shell.Command).Echoed),
		following("Boolean Screen.Ends(font: Font, command: TypedCommand)", "Adds what shows now to a command's output, and says whether a prompt has come back.", (*shell.Command).Ended),

		Func{Signature: "String TypedCommand.NextKeys()", Doc: `The next piece of the line to type, or "" once there is no more.`,
			Run: func(c Call) (Value, error) { return c.Self.(*TypedCommand).NextKeys(), nil }},
		property("Boolean TypedCommand.Refused()", "Whether the shell waits for the rest of the line, or for a correction.", (*TypedCommand).Refused),
		property("String TypedCommand.Prompt()", "The latest prompt.", (*TypedCommand).Prompt),
		property("String TypedCommand.CodeQuery()", "The line that makes this shell print the last exit code.", (*TypedCommand).CodeQuery),
		property("Boolean TypedCommand.HasMessages()", "Whether the kernel may have printed some of the output's lines.", (*TypedCommand).HasMessages),
		Func{Signature: "TypedCommand.DropMessages(uptime: String, since: Duration)",
			Doc: "Takes out the lines that the kernel logged meanwhile, given /proc/uptime as it was some time after the command's start.",
			Run: func(c Call) (Value, error) {
				c.Self.(*TypedCommand).DropMessages(c.Args[0].(string), c.Args[1].(time.Duration))
				return nil, nil
			}},
		Func{Signature: "String TypedCommand.Output()", Doc: "What it printed. It fails, and says why, if that cannot be told.",
			Run: func(c Call) (Value, error) {
				command := c.Self.(*TypedCommand)
				output, err := command.Output()
				if err != nil {
					return nil, c.Node.CannotTell("the output of %s is not known: %v", Source(command.line), err)
				}
				return output, nil
			}},
		Func{Signature: "TypedCommand.SetCode(printed: String)", Doc: "Keeps what the shell printed for CodeQuery as the exit code.",
			Run: func(c Call) (Value, error) {
				return nil, failing(c, c.Self.(*TypedCommand).SetCode(c.Args[0].(string)))
			}},
		Func{Signature: "Integer TypedCommand.Code()", Doc: "Its exit code.",
			Run: func(c Call) (Value, error) {
				code, err := c.Self.(*TypedCommand).Code()
				return code, failing(c, err)
			}},
	)
}
