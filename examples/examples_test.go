package examples_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a project on its own lab and a fake clock, with more options for every
// machine. It returns what was printed, and each machine's true state.
func run(t *testing.T, dir, options string) (results []trace.Result, printed []string, states map[string]agenda.State) {
	lab, err := configs.Load(filepath.Join(dir, configs.DefaultFile))
	must(t, err)
	scripts, err := runner.Load("", dir)
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var network agenda.Network
		machines := map[string]*agenda.Machine{}
		drivers := rig.Drivers{"sim": func(_ context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
			m, err := agenda.New(node.Name, address.RawQuery+"&"+options)
			if err != nil {
				return rig.Devices{}, err
			}
			mu.Lock()
			defer mu.Unlock()
			network.Join(m)
			machines[node.Name] = m
			return m.Devices(), nil
		}}
		world := runner.World{Lab: lab, Redactor: new(redact.Redactor)}
		plan, err := runner.NewPlan(scripts, drivers, world, "", "")
		must(t, err)
		run := runner.Start(runner.Options{World: world, Dir: t.TempDir(), Print: func(line string) {
			mu.Lock()
			defer mu.Unlock()
			printed = append(printed, line)
		}})
		must(t, run.Execute(t.Context(), plan, drivers))
		results, err = run.Finish()
		must(t, err)
		states = map[string]agenda.State{}
		for name, m := range machines {
			states[name] = m.State()
		}
	})
	return results, printed, states
}

func failures(results []trace.Result) (messages []string) {
	for _, result := range results {
		if result.Verdict != trace.Passed {
			messages = append(messages, result.Name+": "+result.Message)
		}
	}
	return messages
}

func TestTheDemoDoesWhatItSays(t *testing.T) {
	results, _, states := run(t, "demo", "")
	if failed := failures(results); failed != nil {
		t.Fatal(failed)
	}
	for name, state := range states {
		if !slices.Contains(state.Events, "screen setup") || !slices.Contains(state.Events, "close found") || state.Popups == 0 {
			t.Errorf("%s: %v", name, state.Events)
		}
	}
	if got := fmt.Sprint(states["right"].Inbox); got != "[{left Lunch at noon?}]" {
		t.Error(got)
	}
}

func TestTheExamplesFindPlantedBugs(t *testing.T) {
	for _, c := range []struct{ dir, bug, test string }{
		{"demo", "message-late", "a message reaches"},
		{"starter", "search-hang", "says so when"},
	} {
		results, _, _ := run(t, c.dir, "bug="+c.bug)
		if failed := failures(results); len(failed) != 1 || !strings.HasPrefix(failed[0], c.test) {
			t.Errorf("%s with %s: %q", c.dir, c.bug, failed)
		}
	}
}

func TestTheClassesDriveTheAddressBook(t *testing.T) {
	results, printed, states := run(t, "agenda", "")
	if failed := failures(results); failed != nil {
		t.Fatal(strings.Join(failed, "\n"))
	}
	if got := strings.Join(printed, "|"); got != "Mark Smith|555-0115|time is up" {
		t.Errorf("printed %q", got)
	}
	if !slices.Contains(states["n2"].Contacts, agenda.Contact{Name: "Ada", Surname: "Lovelace", Age: "36"}) {
		t.Errorf("contacts: %v", states["n2"].Contacts)
	}
	if last := states["n4"]; !slices.Contains(last.Inbox, agenda.Message{From: "n3", Text: "say yes to n3"}) || last.Values["agenda/list"] != "Bruno Keller" {
		t.Errorf("n4 has %v, and %q selected", last.Inbox, last.Values["agenda/list"])
	}
}

func TestTheScriptInTheREADMEFindsTheContact(t *testing.T) {
	page, err := os.ReadFile("../README.md")
	must(t, err)
	_, script, _ := strings.Cut(string(page), "```loot\n")
	script, _, _ = strings.Cut(script, "```")
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "readme.loot"), []byte(script), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, configs.DefaultFile), []byte("nodes: {pc: {link: sim://agenda}}"), 0o644))
	results, _, states := run(t, dir, "")
	if failed := failures(results); failed != nil || !slices.Contains(states["pc"].Events, "open found") {
		t.Error(failed, states["pc"].Events)
	}
}
