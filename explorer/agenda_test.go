package explorer_test

import (
	"context"
	"flag"
	"net/url"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/explorer"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/trace"
)

var (
	exploreInto = flag.String("explore", "", "explore the simulator into this folder, with all controls allowed")
	withBudget  = flag.Duration("budget", 10*time.Minute, "the budget of -explore, on the fake clock")
	withOptions = flag.String("options", "", "the options of the simulator that -explore explores")
	plantUnder  = flag.String("bugs", "", "plant each of the simulator's bugs under the suite in this folder")
)

var simulated = configs.Node{Name: "pc", Link: configs.Address{URL: "sim://agenda"}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runOptions(dir string) runner.Options {
	return runner.Options{World: runner.World{Lab: &configs.Lab{}, Redactor: new(redact.Redactor)}, Timeout: 5 * time.Second, Dir: dir}
}

// exploreSimulator runs on a fake clock, so how far it gets does not depend on the host.
func exploreSimulator(t *testing.T, options, dir string, budget time.Duration, allow ...string) (result *explorer.Result) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		node := explorer.NewNode(t.Context(), session.Options{Options: runOptions(t.TempDir()), Allow: session.Abilities, Open: func(context.Context) (runner.Machine, error) {
			machine, err := agenda.New("pc", "clock=off&"+options)
			if err != nil {
				return runner.Machine{}, err
			}
			opened, err := drivers(machine.Devices()).Open(t.Context(), simulated, new(redact.Redactor))
			return runner.Machine{Node: simulated, Rig: opened}, err
		}})
		defer node.Close()
		var err error
		result, err = explorer.Explore(t.Context(), node, nil, explorer.Options{Setup: "Power.Reset()", Allow: allow, Deadline: began.Add(budget), Tell: func(line string) {
			t.Log(time.Since(began).Round(time.Second), line)
		}})
		must(t, err)
	})
	_, err := result.Save(t.Context(), dir)
	must(t, err)
	return result
}

func drivers(devices rig.Devices) rig.Drivers {
	return rig.Drivers{"sim": func(context.Context, *url.URL, configs.Node) (rig.Devices, error) { return devices, nil }}
}

// runSuite runs the tests of a folder in their order on one simulator, until one fails. It returns that one, and the simulator's true state.
func runSuite(t *testing.T, options, dir string) (failed *trace.Result, state agenda.State) {
	scripts, err := runner.Load("", dir)
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		machine, err := agenda.New("pc", "clock=off&"+options)
		must(t, err)
		options := runOptions(t.TempDir())
		options.FailFast, options.NoReport = true, true
		run := runner.Start(options)
		must(t, run.Execute(t.Context(), runner.Plan{{{Script: scripts[0], Cases: scripts[0].Cases, Cast: runner.Cast{"pc": simulated}}}}, drivers(machine.Devices())))
		results, _ := run.Finish()
		if i := slices.IndexFunc(results, func(r trace.Result) bool { return r.Verdict != trace.Passed }); i >= 0 {
			failed = &results[i]
		}
		state = machine.State()
	})
	return failed, state
}

func TestTheSuiteOfAShortExplorationPassesWithAnotherSeed(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads screens")
	}
	dir := t.TempDir()
	result := exploreSimulator(t, "", dir, 20*time.Second)
	failed, state := runSuite(t, "seed=5", dir)
	if failed != nil {
		t.Fatal(failed.Title(), failed.Details(""))
	}
	if !slices.Contains(state.Events, "open open") || result.Findings != nil {
		t.Errorf("the suite made the simulator do %q, and exploring found %v", state.Events, result.Findings)
	}
	if want := (explorer.Note{State: "File menu", Event: "Quit", Why: "leaves the application"}); !slices.Contains(result.LeftOut, want) {
		t.Errorf("it left out %v", result.LeftOut)
	}
}

func TestExploreInFull(t *testing.T) {
	if *exploreInto == "" {
		t.Skip("it takes minutes; give -explore")
	}
	result := exploreSimulator(t, *withOptions, *exploreInto, *withBudget, "all")
	t.Logf("%d transitions in %d tests, %d actions untried; failed: %v; dropped: %v", result.Kept(), len(result.Cases), result.Untried, result.Failed, result.Dropped())
}

func TestHowManyBugsAnExploredSuiteFinds(t *testing.T) {
	if *plantUnder == "" {
		t.Skip("it takes minutes; give -bugs")
	}
	for _, seed := range []string{"seed=1", "seed=2", "seed=3"} {
		if failed, _ := runSuite(t, seed, *plantUnder); failed != nil {
			t.Fatal(seed, failed.Title(), failed.Details(""))
		}
	}
	var missed []string
	for bug := range agenda.Bugs() {
		if failed, state := runSuite(t, "bug="+bug, *plantUnder); failed == nil || len(state.Struck) == 0 {
			missed = append(missed, bug)
		}
	}
	t.Logf("found %d of %d bugs, and missed %v", len(agenda.Bugs())-len(missed), len(agenda.Bugs()), missed)
}
