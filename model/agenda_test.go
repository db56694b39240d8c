package model_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
	"github.com/lootrig/lootrig/model/monkey"
	"github.com/lootrig/lootrig/model/order"
	"github.com/lootrig/lootrig/model/repair"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/model/source"
	hardware "github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

var strategy = flag.String("bugs", "", "plant each of the simulator's bugs under the suite of this strategy, which takes minutes")

// rig is a copy of the example, whose scripts run on simulators on a fake clock.
type rig struct {
	*testing.T
	space *explore.Space
	dir   string
}

func newRig(t *testing.T) rig {
	dir := t.TempDir()
	modeltest.Must(t, os.CopyFS(dir, os.DirFS("../examples/models")))
	return rig{t, modeltest.Open(t, filepath.Join(dir, "agenda.yaml")), dir}
}

func (r rig) path() string { return filepath.Join(r.dir, "suite.loot") }
func (r rig) out() string  { return filepath.Join(r.dir, "out") }

func (r rig) load(text string) *runner.Script {
	r.Helper()
	modeltest.Must(r, script.Save(r.path(), text))
	scripts, err := runner.Load("", r.path())
	modeltest.Must(r, err)
	return scripts[0]
}

func (r rig) suite(space *explore.Space, cases []model.Case) *runner.Script {
	r.Helper()
	written, err := script.Write(space, cases, script.Options{Path: r.path()})
	modeltest.Must(r, err)
	return r.load(written.Source)
}

// run runs cases on one new simulator, and returns its true state too.
func (r rig) run(options string, tests *runner.Script, cases ...runner.Case) (results []trace.Result, state agenda.State, notes int) {
	synctest.Test(r.T, func(t *testing.T) {
		machine, err := agenda.New("pc", "clock=off&blink=off&"+options)
		modeltest.Must(t, err)
		drivers := hardware.Drivers{"sim": func(context.Context, *url.URL, configs.Node) (hardware.Devices, error) {
			return machine.Devices(), nil
		}}
		cast := runner.Cast{"pc": {Name: "pc", Link: configs.Address{URL: "sim://agenda"}}}
		run := runner.Start(runner.Options{
			World: runner.World{Lab: &configs.Lab{}, Redactor: new(redact.Redactor)}, Timeout: 3 * time.Second, Dir: r.out(), NoReport: true,
			Step: func(_ string, _ trace.Place, text string) { notes += strings.Count(text, "Note(") },
		})
		modeltest.Must(t, run.Execute(t.Context(), runner.Plan{{{Script: tests, Cases: cases, Cast: cast}}}, drivers))
		results, _ = run.Finish()
		state = machine.State()
	})
	return results, state, notes
}

func (r rig) mustPass(options string, tests *runner.Script) agenda.State {
	r.Helper()
	results, state, _ := r.run(options, tests, tests.Cases...)
	for _, result := range results {
		if result.Verdict != trace.Passed {
			r.Fatal(result.Title(), result.Details(""))
		}
	}
	return state
}

func (r rig) tour(strategy string) []model.Case {
	return modeltest.Generate(r, r.space, strategy, generate.Options{MaxLength: 12})
}

func TestAGeneratedSuitePassesAndItsRunCoversTheModel(t *testing.T) {
	r := newRig(t)
	state := r.mustPass("", r.suite(r.space, r.tour("edges")))
	for _, window := range strings.Fields("open new edit confirm search found not-found send inbox sign-in options about error") {
		if !slices.Contains(state.Events, "open "+window) {
			t.Errorf("the simulator never opened %s", window)
		}
	}
	executed, err := source.Cases(r.space.Model, r.out())
	modeltest.Must(t, err)
	if fmt.Sprint(executed) != fmt.Sprint(r.tour("edges")) || len(coverage.Measure(r.space.Model, executed).Missed) > 0 {
		t.Errorf("the trace holds %v", executed)
	}
}

func TestAModelFromARunDoesTheSameAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads screens")
	}
	r := newRig(t)
	const typed = `Keyboard.Type("f(x) at Point(1, 2)")`
	before := r.mustPass("delay=300ms", r.load(`Test "searches" do
		Screen.Wait(Pattern("title/main"))
		Keyboard.Press("Ctrl+F")
		Screen.WaitAny(Pattern("title/error"), Pattern("title/search"))
		`+typed+`
		Keyboard.Press("Esc")
		Screen.WaitGone(Pattern("title/search"))
		Keyboard.Press("F1")
		Mouse.Click(Screen.Wait(Pattern("title/about")))
		Keyboard.Press("Esc")
		Screen.Wait(Pattern("title/main"))
	endtest`))
	space := modeltest.Open(t, r.out())
	space.Path = r.path()
	if do := space.Transitions[min(1, len(space.Transitions)-1)].Do; len(space.States) != 3 || space.Start.Name != "Address Book" || !strings.Contains(do, typed) {
		t.Errorf("got %v, starting with:\n%s", space.Transitions, do)
	}
	if executed, err := source.Cases(space.Model, r.out()); err != nil || len(coverage.Measure(space.Model, executed).Missed) > 0 {
		t.Errorf("the run does not cover its own model: %v, %v", executed, err)
	}
	modeltest.Must(t, os.Remove(r.path()))
	after := r.mustPass("delay=300ms", r.suite(space, modeltest.Generate(t, space, "edges", generate.Options{})))
	if !slices.Contains(after.Events, "open about") || !slices.Equal(after.Events, before.Events) {
		t.Errorf("the simulator saw %q, and then %q", before.Events, after.Events)
	}
}

func TestASessionCountsByItsGadgetsAndItsWindowIsOneState(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads screens")
	}
	r := newRig(t)
	r.mustPass("", r.load(`program
		book(Text("Address Book")): Window
		bar := book.AddMenu(TopMenu())
		bar.Select("View", "Find contact")
		search(Text("Search")): Window
		(search.AddGadget(TextBox(Text("Name"))) as TextBox).Write("Mark")
		search.AddGadget(PushButton(Text("Cancel"))).Click()
		Screen.Wait(Text("24 contacts in MyAgenda"))
		Mouse.Click(Text("Anna Rossi"))
		Keyboard.Press("F1")
		Screen.Wait(Text("About this program"))`))
	used, err := source.Sessions(r.space.Model, r.out())
	if want := "main -[View]-> view menu -[Find contact]-> search -[Cancel]-> main"; err != nil || used[0].String() != want {
		t.Errorf("got %v, %v", used, err)
	}
	space := modeltest.Open(t, r.out())
	space.Path = r.path()
	modeltest.Must(t, os.Remove(r.path()))
	state := r.mustPass("seed=3", r.suite(space, modeltest.Generate(t, space, "edges", generate.Options{})))
	if len(space.States) != 4 || !strings.HasSuffix(state.Typed, "Mark") || !slices.Contains(state.Events, "open about") {
		t.Errorf("%v made the simulator do %q, and typed %q", space.Transitions, state.Events, state.Typed)
	}
}

func TestAFailedStepIsNotCovered(t *testing.T) {
	r := newRig(t)
	tests := r.suite(r.space, modeltest.Cases(t, r.space, `{"events": ["Edit", "New contact", "Save", "Delete", "Yes"]}`))
	results, _, _ := r.run("bug=add-error", tests, tests.Cases...)
	executed, err := source.Cases(r.space.Model, r.out())
	if err != nil || results[0].Message != "an error dialog appeared" || len(executed[0]) != 2 {
		t.Errorf("got %q after %v, %v", results[0].Message, executed, err)
	}
	for _, path := range []string{r.out(), r.path()} {
		if planned, err := source.Plan(r.space.Model, path); err != nil || len(planned) != 1 || len(planned[0]) != 5 {
			t.Errorf("the plan of %s is %v, %v", path, planned, err)
		}
	}
	cases := modeltest.Cases(t, r.space, `{"events": ["Help"]} {"events": ["Edit", "New contact", "Save", "Delete", "Yes"]}`)
	if faults, err := source.Faults(r.space.Model, r.out(), cases); err != nil || fmt.Sprint(faults) != "[[1]]" {
		t.Errorf("the faults are %v, %v", faults, err)
	}
}

func TestAWindowThatStaysOpenFailsItsTest(t *testing.T) {
	r := newRig(t)
	tests := r.suite(r.space, modeltest.Cases(t, r.space, `{"events": ["View", "Find contact", "Cancel"]}`))
	if results, state, _ := r.run("bug=search-cancel-dead", tests, tests.Cases...); results[0].Verdict != trace.Failed || state.Active != "search" {
		t.Errorf("%s, with %q in front", results[0].Verdict, state.Active)
	}
}

func TestTheMonkeyBlamesNoResetThatAProcedureMade(t *testing.T) {
	r := newRig(t)
	space := modeltest.YAML(t, `
declarations: procedure Restart() { Power.Off(); Time.Sleep(1s); Power.On() }
transitions: [{from: a, event: restart, do: Restart()}]`)
	if found := r.hunt(monkey.Model{Space: space, Path: r.path()}, "", monkey.Options{Rounds: 1, Steps: 2}); found != nil {
		t.Errorf("got %+v", found)
	}
}

func TestTheMonkeyFindsThatItsWindowHasGone(t *testing.T) {
	r := newRig(t)
	window := monkey.Window{Pattern: `Pattern("title/about")`, Setup: `Keyboard.Press("F1")`}
	if found := r.hunt(window, "", monkey.Options{Seed: 1, Rounds: 2, Steps: 15}); found == nil || !strings.HasPrefix(found.Message, "the window has gone") {
		t.Errorf("got %+v", found)
	}
}

func TestARepairedSuitePassesOnReorganisedMenus(t *testing.T) {
	r := newRig(t)
	cases := r.tour("edges")
	stale := r.suite(r.space, cases)
	if results, _, _ := r.run("menu=reorganised", stale, stale.Cases[0]); results[0].Verdict != trace.Failed {
		t.Fatal("the old suite does not notice the change")
	}
	next := filepath.Join(r.dir, "next.yaml")
	modeltest.Must(t, os.WriteFile(next, []byte(strings.NewReplacer(
		"edit menu, event: New contact", "file menu, event: New contact",
		"tools menu, event: Sign in", "file menu, event: Sign in",
		"view menu, event: Find contact", "edit menu, event: Find contact",
		"tools menu, event: Options", "edit menu, event: Options",
		"tools menu, event: Write", "messages menu, event: Write",
		"tools menu, event: Read", "messages menu, event: Read",
		`shows: Pattern("menu/new")}`, `shows: Pattern("menu/find")}`,
		`shows: Pattern("menu/options")}`, "shows: Pattern(\"menu/messages\")}\n  messages menu: {window: book, shows: Pattern(\"menu/send\")}",
		"\ntransitions:", "\ntransitions:\n  - {from: tools menu, event: Messages, to: messages menu, class: menu-open, do: Choose(\"messages\")}",
	).Replace(modeltest.Read(t, r.space.Path))), 0o600))
	space := modeltest.Open(t, next)
	outcomes, err := repair.Suite(r.space.Model, cases, space, false)
	modeltest.Must(t, err)
	if slices.ContainsFunc(outcomes, func(o repair.Outcome) bool { return o.Lost != nil }) || len(coverage.Measure(space.Model, outcomes.Cases()).Missed) > 0 {
		t.Errorf("got\n%v", outcomes)
	}
	t.Log(outcomes)
	r.mustPass("menu=reorganised", r.suite(space, outcomes.Cases()))
}

func (r rig) hunt(subject monkey.Subject, options string, hunt monkey.Options) *monkey.Finding {
	r.Helper()
	hunt.Tell = func(string, int, int) {}
	found, err := monkey.Hunt(r.Context(), subject, func(_ context.Context, text string) (trace.Result, int, error) {
		tests := r.load(text)
		results, _, notes := r.run(options, tests, tests.Cases...)
		return results[0], notes, nil
	}, hunt)
	modeltest.Must(r, err)
	return found
}

func TestTheMonkeyNamesAndShrinksWhatGoesWrong(t *testing.T) {
	r := newRig(t)
	subject := monkey.Model{Space: r.space, Path: r.path()}
	for bug, want := range map[string]struct {
		message string
		steps   int
	}{
		"quit-hang":               {"the machine hangs", 2},
		"add-error":               {"an error dialog", 3},
		"edit-after-search-crash": {"the machine restarted", 6},
	} {
		found := r.hunt(subject, "bug="+bug, monkey.Options{Seed: 1, Rounds: 10, Steps: 60, Tries: 40})
		if found == nil || !strings.HasPrefix(found.Message, want.message) || found.Steps > want.steps {
			t.Errorf("%s: got %+v", bug, found)
		}
	}
}

func TestTheMonkeyUsesAWindowWithNoModel(t *testing.T) {
	r := newRig(t)
	window := monkey.Window{Pattern: `Pattern("title/open")`, Setup: `Keyboard.Press("Ctrl+O")`, Errors: []string{`Pattern("title/error")`}, MayClose: true}
	found := r.hunt(window, "", monkey.Options{Seed: 1, Rounds: 5, Steps: 15, Tries: 10})
	if found == nil || found.Message != "an error dialog appeared" || found.Steps > 2 {
		t.Errorf("got %+v", found)
	}
}

// Each case runs on a machine of its own, so that one failure cannot cause the next.
func TestHowManyBugsASuiteFindsAndHowSoon(t *testing.T) {
	if *strategy == "" {
		t.Skip("run it with -bugs edges or -bugs pairs")
	}
	r := newRig(t)
	cases := r.tour(*strategy)
	tests := r.suite(r.space, cases)
	r.mustPass("", tests)
	var faults [][]int
	for _, bug := range slices.Sorted(maps.Keys(agenda.Bugs())) {
		var revealing []int
		for i, c := range tests.Cases {
			if results, state, _ := r.run("bug="+bug, tests, c); results[0].Verdict != trace.Passed {
				if revealing = append(revealing, i); len(state.Struck) == 0 {
					t.Errorf("%s fails although %s did not strike: %s", c.Name, bug, results[0].Message)
				}
			}
		}
		if t.Log(bug, revealing); revealing != nil {
			faults = append(faults, revealing)
		}
	}
	t.Logf("%d cases of %d steps find %d of %d bugs", len(cases), len(slices.Concat(cases...)), len(faults), len(agenda.Bugs()))
	for _, ranking := range order.Rankings {
		for _, weights := range order.Weights {
			const seeds = 1000
			mean := 0.0
			for seed := range uint64(seeds) {
				ranked, _ := order.Rank(order.Of(cases), order.Options{Ranking: ranking, Weights: weights, Seed: seed})
				mean += order.APFD(ranked, faults) / seeds
			}
			t.Logf("APFD %.3f: %s, %s weights", mean, ranking, weights)
		}
	}
}
