package record_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lootrig/lootrig/capture/capturetest"
	"github.com/lootrig/lootrig/trace"
)

func TestTheChecksOfARecordingHoldInAnyLookAndFailInAnyLook(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const row = `Text("Jonas Berg").Caption().Nth(1)`
	for program, want := range map[string]trace.Verdict{
		"ClickToSelect(" + row + ")": trace.Passed,
		// A second click selects nothing.
		"ClickToSelect(" + row + ")\nClickToSelect(" + row + ")":                           trace.Failed,
		"redrawn := NextLook(" + row + ")\nMouse.Click(" + row + ")\nScreen.Wait(redrawn)": trace.Passed,
		"redrawn := NextLook(" + row + ")\nKeyboard.Press(\"Home\")\nScreen.Wait(redrawn)": trace.Failed,
		`WaitPage(Text("Address Book"), Text("Tools"))`:                                    trace.Passed,
		`WaitPage(Text("Preferences"), Text("Tools"))`:                                     trace.Failed,
	} {
		var r recording
		r.Path = filepath.Join(t.TempDir(), "checks.loot")
		capturetest.Must(t, os.WriteFile(r.Path, []byte("program\n"+program), 0o600))
		for _, look := range []string{"hover=on", "hover=on&theme=dark&scale=1.25"} {
			if result, _ := r.replay(t, look); result.Verdict != want {
				t.Errorf("%s\n%s in %s: %s", program, result.Verdict, look, result.Message)
			}
		}
	}
}
