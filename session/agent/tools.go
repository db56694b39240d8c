package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/session"
)

func (s *server) addTools(to *mcp.Server) {
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true}
	addTool(s, to, &mcp.Tool{Name: "look", Annotations: reads, Description: "Lists the screen's windows, gadgets and text. " +
		"Each line is a locator, and then what that thing holds. Words in quotes alone have no sure locator; ? marks a doubtful reading."}, s.look)
	addTool(s, to, &mcp.Tool{Name: "click", Description: "Clicks a thing, once it is in exactly one place and still."}, s.click)
	addTool(s, to, &mcp.Tool{Name: "type", Description: "Types text or a secret, into a box or wherever the focus is."}, s.typeText)
	addTool(s, to, &mcp.Tool{Name: "press", Description: "Presses keys."}, s.press)
	addTool(s, to, &mcp.Tool{Name: "wait", Annotations: reads, Description: "Waits until a thing shows, or has gone. It becomes a check in the saved test."}, s.wait)
	addTool(s, to, &mcp.Tool{Name: "run", Description: "Runs LOOT statements, and gives the value of a final expression. For example: " +
		`OnOffButton(Text("Wrap")).Set(true); DropDown(Text("Size")).Select("A4"); Mouse.Scroll(-5); Screen.Read(). ` +
		"Variables last. Imports, classes and routines go in a call of their own. The resource loot://docs/builtins.md lists all operations."}, s.run)
	addTool(s, to, &mcp.Tool{Name: "save", Description: "Writes the steps that worked, with checks of their effects, as a test for loot run."}, s.save)
}

type runInput struct {
	Loot string `json:"loot" jsonschema:"statements, one to a line"`
}

func (s *server) run(ctx context.Context, in runInput, a *answer) error {
	return s.step(ctx, in.Loot, a)
}

// locator checks that some text is one expression, and returns it with its class, if it has one.
func (s *server) locator(text string) (string, *code.Class, error) {
	block, file, err := syntax.ParseInput("locator", text)
	if err == nil && len(block.Stmts) == 1 && len(file.Parts) == 0 {
		if _, isExpression := block.Stmts[0].(*syntax.Eval); isExpression {
			// As an argument, it cannot hide what follows it in a comment.
			if _, err = s.Check("Mouse.Move(" + text + ")"); err == nil {
				program, _ := s.Check(text) // it has just passed
				return strings.TrimSpace(text), program.Echo.Type.Class, nil
			}
		}
	}
	why := ""
	if err != nil {
		why = ": " + session.Bare(err)
	}
	return "", nil, fmt.Errorf(`%q is not a locator, such as look gives, or Text("words")%s`, clip.To(text, 200), why)
}

type clickInput struct {
	Locator string `json:"locator" jsonschema:"from look; or Point(x, y), which will not replay on another screen"`
	How     string `json:"how,omitempty" jsonschema:"left (the default), right, middle, double, triple or hover"`
}

var clicks = map[string]struct{ ofMouse, ofGadget string }{
	"": {"Click", "Click"}, "left": {"Click", "Click"}, "right": {"ClickRight", "ClickRight"}, "middle": {"ClickMiddle", ""},
	"double": {"DoubleClick", "DoubleClick"}, "triple": {"TripleClick", ""}, "hover": {"Move", "Hover"},
}

func (s *server) click(ctx context.Context, in clickInput, a *answer) error {
	locator, class, err := s.locator(in.Locator)
	way, known := clicks[in.How]
	switch {
	case err != nil:
		return err
	case !known:
		return errors.New("how must be left, right, middle, double, triple or hover")
	// A caption that stands before its tick box takes no click. These find the box, and see it change.
	case way.ofGadget == "Click" && class.Overloads("Toggle") != nil:
		return s.step(ctx, locator+".Toggle()", a)
	case way.ofGadget == "Click" && class.Overloads("IsOn") != nil && class.Overloads("Select") != nil:
		return s.step(ctx, locator+".Select()", a)
	case class.Overloads(way.ofGadget) != nil:
		return s.step(ctx, locator+"."+way.ofGadget+"()", a)
	}
	return s.step(ctx, "Mouse."+way.ofMouse+"("+locator+")", a)
}

type typeInput struct {
	Text   string `json:"text,omitempty" jsonschema:"a line end is Enter, and a tab is Tab"`
	Secret string `json:"secret,omitempty" jsonschema:"the name of a secret, which is typed before any text"`
	Into   string `json:"into,omitempty" jsonschema:"the locator of a box, whose text is replaced"`
}

func (s *server) typeText(ctx context.Context, in typeInput, a *answer) error {
	var parts []string
	if in.Secret != "" {
		parts = append(parts, "Secret("+format.Quote(in.Secret)+")")
	}
	if in.Text != "" || in.Secret == "" {
		parts = append(parts, format.Quote(in.Text))
	}
	typed := "(" + strings.Join(parts, " + ") + ")"
	if in.Into == "" && in.Text == "" && in.Secret == "" {
		return errors.New("give some text, or the name of a secret")
	}
	if in.Into == "" {
		return s.step(ctx, "Keyboard.Type"+typed, a)
	}
	box, class, err := s.locator(in.Into)
	switch {
	case err != nil:
		return err
	case class.Overloads("Write") == nil:
		return fmt.Errorf("%s is not a TextBox; click it, press Ctrl+A to replace what it holds, and type without into", box)
	}
	return s.step(ctx, box+".Write"+typed, a)
}

type pressInput struct {
	Keys  string `json:"keys" jsonschema:"one key or chord, such as Enter, F2, Down or Ctrl+Shift+S"`
	Times int    `json:"times,omitempty"`
}

func (s *server) press(ctx context.Context, in pressInput, a *answer) error {
	const mostTimes = 1000
	source := "Keyboard.Press(" + format.Quote(in.Keys) + ")"
	if in.Times < 0 || in.Times > mostTimes {
		return fmt.Errorf("times must be from 1 to %d", mostTimes)
	}
	if in.Times > 1 {
		source = fmt.Sprintf("for press = 1 to %d do %s loop", in.Times, source)
	}
	return s.step(ctx, source, a)
}

type waitInput struct {
	Locator string  `json:"locator,omitempty"`
	Text    string  `json:"text,omitempty" jsonschema:"whole words on one line, in place of a locator"`
	Gone    bool    `json:"gone,omitempty"`
	Seconds float64 `json:"seconds,omitempty" jsonschema:"the longest to wait"`
}

func (s *server) wait(ctx context.Context, in waitInput, a *answer) (err error) {
	if (in.Locator == "") == (in.Text == "") || in.Seconds < 0 {
		return errors.New("give either a locator or some text, and seconds above 0 if any")
	}
	wanted := "Text(" + format.Quote(in.Text) + ")"
	if in.Locator != "" {
		if wanted, _, err = s.locator(in.Locator); err != nil {
			return err
		}
	}
	if in.Seconds > 0 {
		wanted += fmt.Sprintf(", %v", session.Seconds(in.Seconds).Round(1e6))
	}
	if in.Gone {
		return s.step(ctx, "Screen.WaitGone("+wanted+")", a)
	}
	return s.step(ctx, "Screen.Wait("+wanted+")", a)
}
