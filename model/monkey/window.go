package monkey

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/generate"
)

// Window is a subject whose steps are clicks and keys in one window. All its fields are LOOT.
type Window struct {
	// Pattern is in the window, and stays in sight under its dialogs.
	Pattern string
	// Setup brings the window up. Errors are the patterns of dialogs that must not appear.
	Setup  string
	Errors []string
	// MayClose means that it is no finding if the window goes. From outside, a crash looks the same.
	MayClose bool
}

var (
	keys  = []string{"Tab", "Tab", "Shift+Tab", "Enter", "Enter", "Space", "Down", "Down", "Up", "Left", "Right", "Home", "End", "Backspace"}
	texts = []string{"a", "test", "0", "-1", "99999999999", " ", `<&'"%>`, strings.Repeat("long ", 12)}
)

// Invent implements Subject.
func (Window) Invent(options Options) ([][]Step, error) {
	random, rounds := generate.Seeded(options.Seed), make([][]Step, options.Rounds)
	for i := range rounds {
		for range options.Steps {
			rounds[i] = append(rounds[i], input(random))
		}
	}
	return rounds, nil
}

func input(random *rand.Rand) string {
	// Menus and tool bars are near the top.
	across, down := random.IntN(100), min(random.IntN(100), random.IntN(100))
	switch kind := random.IntN(10); {
	case kind < 4:
		return fmt.Sprintf("Mouse.Click(Spot(%d, %d))", across, down)
	case kind < 5:
		return fmt.Sprintf("Mouse.DoubleClick(Spot(%d, %d))", across, down)
	case kind < 9:
		return "Keyboard.Press(" + format.Quote(keys[random.IntN(len(keys))]) + ")"
	}
	return "Keyboard.Type(" + format.Quote(texts[random.IntN(len(texts))]) + ")"
}

// Mend implements Subject.
func (Window) Mend(steps []Step) []Step { return steps }

const windowScript = model.SuiteHeader + `random use of a window.

instantiation
window: Pattern = %s
area: Region

// A point of the window below its title bar, in hundredths of its size.
function Point Spot(across: Integer, down: Integer) {
return area.Position + Point(4 + (area.Width - 8) * across / 100, 34 + (area.Height - 38) * down / 100)
}

// Ends a step, and the test if the window has gone, so that no input goes elsewhere.
procedure Settle() {
Time.Sleep(150ms)
if not Screen.Has(window, 3s) then %s("the window has gone, so its program has crashed or was closed") endif
Note("a step")
}

%s

Setup do
%s
endsetup

Test "random use" do
area = Screen.Only(window.Window())
%s
Note("at the start")
%s
ExpectAnAnswer()
endtest
`

// Script implements Subject.
func (w Window) Script(steps []Step) (string, error) {
	handlers := []string{watchRestart}
	for _, pattern := range w.Errors {
		handlers = append(handlers, "When Screen.Appear("+pattern+`) do Fail("an error dialog appeared") endwhen`)
	}
	gone := "Fail"
	if w.MayClose {
		gone = "Skip"
	}
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.(string) + "; Settle()"
	}
	return format.Source("--window, --setup or --error", fmt.Sprintf(windowScript, w.Pattern, gone, Probe, w.Setup, strings.Join(handlers, "\n"), strings.Join(lines, "\n")))
}
