//go:build e2e

package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lootrig/lootrig/e2e/harness"
)

type args = map[string]any

// connectAgent also returns a function that calls a tool, and gives the last group of what its answer must match.
func connectAgent(t *testing.T, cmd *exec.Cmd) (*mcp.ClientSession, func(tool string, given args, fails bool, want string) string) {
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: harness.Patience}, nil)
	harness.Must(t, err)
	t.Cleanup(func() { agent.Close() })
	return agent, func(tool string, given args, fails bool, want string) string {
		t.Helper()
		result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: given})
		harness.Must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		found := regexp.MustCompile(want).FindStringSubmatch(text)
		if result.IsError != fails || found == nil || strings.Contains(strings.ToLower(text), "walrus") {
			t.Fatalf("%s %v gave, with isError %v:\n%s", tool, given, result.IsError, text)
		}
		return found[len(found)-1]
	}
}

func TestAnAgentWorksADaemonsNodeAndItsTestIsSavedHere(t *testing.T) {
	t.Parallel()
	dir, far, address := t.TempDir(), t.TempDir(), harness.FreeAddress(t)
	harness.Write(t, filepath.Join(far, "lab.yaml"), `{secrets: {PW: {file: pw}}, nodes: {a: {link: "sim://agenda?size=640x480&clock=off&repeat=off&state=state.json", labels: [pc]}}}`)
	harness.Write(t, filepath.Join(far, "pw"), "walrus-tango")
	harness.Write(t, filepath.Join(dir, "lib.loot"), `procedure Search() { Keyboard.Press("Ctrl+F") }`)
	daemon := harness.StartLoot(t, far, "serve", "--data", "data", "--listen", address)
	daemon.AwaitOutput("serving")
	server := []string{"--server", address, "--token-file", filepath.Join(far, "data", "token")}
	agent, call := connectAgent(t, exec.Command(harness.Binary(t, "loot"), append([]string{"mcp", "--on", "pc", "--dir", dir, "--timeout", "2m"}, server...)...))

	call("run", args{"loot": `import "lib"`}, false, "")
	call("run", args{"loot": "Search()"}, false, "")
	call("wait", args{"text": "Surname"}, false, "")
	call("type", args{"secret": "PW"}, false, "")
	call("save", args{"path": "tests/find.loot"}, false, "Saved tests/find.loot")
	call("save", args{"path": "lib.loot"}, true, "there already")
	call("save", args{"path": "../out.loot"}, true, "within the project")
	if saved := harness.Read(filepath.Join(dir, "tests", "find.loot")); !strings.Contains(saved, `import "../lib`) || !strings.Contains(saved, `Secret("PW")`) {
		t.Errorf("saved %s", saved)
	}
	_ = agent.Close()
	harness.Eventually(t, "the end of the reservation", func() bool {
		return strings.Contains(harness.Loot(t, dir, append([]string{"nodes"}, server...)...).Stdout, "free")
	})
	daemon.Stop()
	if state := harness.Read(filepath.Join(far, "state.json")); !strings.Contains(state, "walrus-tango") {
		t.Errorf("the secret was not typed: %s", state)
	}
}

func TestAnAgentsStepsReplayAndItLearnsNoSecret(t *testing.T) {
	t.Parallel()
	const machine, password = "pc=sim://agenda?clock=off&repeat=off&state=state.json", "walrus-tango"
	dir := t.TempDir()
	cmd := exec.Command(harness.Binary(t, "loot"), "mcp", "--node", machine, "--secret", "PW", "--timeout", "2m")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PW="+password)
	agent, call := connectAgent(t, cmd)

	call("look", args{}, false, "Agenda")
	call("wait", args{"text": "Surname", "seconds": 0.1}, true, "^Failed: ")
	call("run", args{"loot": "Power.Reset()"}, true, "--allow power")
	call("type", args{"secret": "PATH"}, true, "no secret PATH")
	call("click", args{"locator": `Text("a")); Fail(`}, true, "not a locator")
	call("run", args{"loot": "if true then return endif"}, true, "end the saved test")
	call("run", args{"loot": "function Integer Twice(n: Integer) { return 2 * n }"}, false, "")
	call("run", args{"loot": "n := 1\nFail()\nn += 1"}, true, "Step 1: n := 1\n")
	call("run", args{"loot": "n := 2; Expect(n == 2); Twice(n)"}, false, "Value: 4")
	call("press", args{"keys": "Ctrl+F"}, false, "")
	call("wait", args{"text": "Surname"}, false, "")
	surname := call("look", args{"find": "surname"}, false, `(?m)^ ?(TextBox\(.*\))`)
	call("type", args{"into": surname, "text": "Rossi"}, false, "Rossi")
	call("save", args{"path": "find.loot"}, false, `n_2 := 2(?s:.*)Write\("Rossi"\)`)
	harness.Write(t, filepath.Join(dir, "mine.loot"), "// mine")
	call("save", args{"path": "mine.loot"}, true, "there already")

	call("type", args{"into": surname, "secret": "PW"}, false, "")
	call("look", args{"picture": true}, false, "Surname")
	call("run", args{"loot": "Screen.Read().Upper()"}, false, "SURNAME")
	call("click", args{"locator": call("look", args{}, false, `PushButton\(Text\("Cancel"\)\)`)}, false, "")
	page, err := agent.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "loot://docs/language.md"})
	harness.Must(t, err)
	if !strings.HasPrefix(page.Contents[0].Text, "# The LOOT language") {
		t.Errorf("got %.50s", page.Contents[0].Text)
	}
	_ = agent.Close()
	if state := harness.Read(filepath.Join(dir, "state.json")); !strings.Contains(state, password) {
		t.Errorf("the secret was not typed: %s", state)
	}

	harness.Loot(t, dir, "run", "--node", machine, "--timeout", "2m", "find.loot").Expect(t, 0)
	if state := harness.Read(filepath.Join(dir, "state.json")); !strings.Contains(state, `"Rossi"`) || strings.Contains(state, password) {
		t.Errorf("the replay left %s", state)
	}
}
