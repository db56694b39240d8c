package explorer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/explorer"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/model/repair"
	"github.com/lootrig/lootrig/model/source"
	"github.com/lootrig/lootrig/scene/view"
)

type trial struct {
	budget  time.Duration
	allow   []string
	values  map[string]string
	earlier *explorer.Graph
}

func (o trial) run(t *testing.T, app *fake) (result *explorer.Result, took time.Duration, err error) {
	if o.budget == 0 {
		o.budget = time.Hour
	}
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		result, err = explorer.Explore(t.Context(), app, o.earlier, explorer.Options{Setup: "Power.Reset()", Allow: o.allow, Values: o.values, Deadline: began.Add(o.budget), Tell: func(line string) { t.Log(line) }})
		took = time.Since(began)
	})
	return result, took, err
}

func (o trial) explore(t *testing.T, app *fake) *explorer.Result {
	result, _, err := o.run(t, app)
	must(t, err)
	return result
}

// save writes an exploration's files, which checks their LOOT.
func save(t *testing.T, result *explorer.Result) (dir string) {
	t.Setenv("PATH", "") // Graphviz is slow to start
	dir = t.TempDir()
	_, err := result.Save(t.Context(), dir)
	must(t, err)
	return dir
}

// transitions lists those of the model that is saved, each after its class.
func transitions(t *testing.T, dir string) (all []string) {
	m, err := source.Load(filepath.Join(dir, explorer.ModelFile))
	must(t, err)
	for _, transition := range m.Transitions {
		all = append(all, fmt.Sprint(transition.Class, ": ", transition))
	}
	return all
}

// has checks a list for each of some items, or for its absence if it starts with "!".
func has(t *testing.T, list []string, wanted ...string) {
	t.Helper()
	for _, item := range wanted {
		if item, unwanted := strings.CutPrefix(item, "!"); slices.ContainsFunc(list, func(got string) bool { return strings.Contains(got, item) }) == unwanted {
			t.Errorf("%q is wrongly there or missing in:\n%s", item, strings.Join(list, "\n"))
		}
	}
}

func texts(notes []explorer.Note) (all []string) {
	for _, note := range notes {
		all = append(all, note.State+": "+note.Event+", "+note.Why)
	}
	return all
}

func TestMenusAndFormsBecomeAModel(t *testing.T) {
	app := notes()
	result := trial{values: map[string]string{"Name": `Secret("PW")`}}.explore(t, app)
	has(t, transitions(t, save(t, result)), "New -[Add with given values]-> Notes", "New -[Cancel with a value typed]-> Notes",
		"menu-open: Notes -[File]-> File menu", "menu-open: Tools menu -[More]-> More menu", "restricted-focus: More menu -[About]-> Version",
		"termination: Version -[OK]-> Notes", "system-interaction: New -[Add with plausible values]-> Notes", "New -[Add with Size -1]-> Notes")
	has(t, app.typed, `Secret("PW")`, `"Ada"`, `"12"`, `"twelve"`, `"<&'`)
	if result.Untried != 0 || result.Kept() != len(result.Steps) || result.Findings != nil {
		t.Errorf("%d untried, %d of %d steps kept, findings %v", result.Untried, result.Kept(), len(result.Steps), result.Findings)
	}
}

func TestHarmIsLeftOutAndListedUnlessAllowed(t *testing.T) {
	app := notes()
	has(t, texts(trial{}.explore(t, app).LeftOut), "File menu: Delete all, reads as destructive", "File menu: Quit, leaves", "Tools menu: Format disk",
		"Question: Go ahead, confirms", "Rename: Apply with plausible values, overwrites")
	has(t, app.used, "Tidy up", "Cancel", "!Save", "!Delete all", "!Quit", "!Format disk", "!Go ahead")

	app = notes()
	result := trial{allow: []string{"delete ALL", "Quit"}}.explore(t, app)
	has(t, app.used, "Delete all", "Quit", "!Format disk")
	if result.Findings != nil {
		t.Errorf("quitting was taken for %v", result.Findings[0])
	}
}

func TestTheSameProgramOnAnotherDocumentIsNotExploredAgain(t *testing.T) {
	app := notes()
	app.screens["more"] = screen{view.Menu, []string{"item:Example>Recipe"}, nil}
	app.screens["Recipe"] = screen{view.Window, app.screens["Notes"].controls, nil}
	has(t, transitions(t, save(t, trial{}.explore(t, app))), "More menu -[Example]-> Recipe", "!Recipe -[")
}

func TestFirmwareIsWalkedAndNothingIsSaved(t *testing.T) {
	app := &fake{start: "Setup", screens: map[string]screen{
		"Setup":        {view.Page, []string{"entry:Devices>Device List", "entry:Boot>Boot Manager", "entry:Continue>crash", "entry:Reset>crash"}, nil},
		"Device List":  {view.Page, []string{"entry:Mode=<AHCI>", "entry:Secure Boot=[X]", "entry:Commit Changes and Exit>back"}, nil},
		"Boot Manager": {view.Page, []string{"entry:Hard disk>crash"}, nil},
	}}
	has(t, transitions(t, save(t, trial{}.explore(t, app))), "Setup -[Devices]-> Device List", "termination: Device List -[Esc]-> Setup", "Setup -[Boot]-> Boot Manager")
	has(t, app.used, "Mode", "!Secure Boot", "!Commit", "!Continue", "!Reset", "!Hard disk")
}

func TestWhatDoesNotHappenAgainIsNotKept(t *testing.T) {
	app := notes()
	app.screens["more"] = screen{view.Menu, []string{"item:About>Version", "item:Tip>Welcome"}, nil}
	app.screens["Welcome"] = screen{view.Window, []string{"button:OK>back"}, nil}
	app.screens["Version"] = screen{view.Window, []string{"button:OK>back"}, []string{"Notes 1.0", "First start"}}
	app.before = func(string) {
		if app.open == nil || app.open[len(app.open)-1] != "Notes" {
			return
		}
		if slices.Contains(app.used, "Tip") {
			app.screens["more"].controls[1] = "item:Tip"
		}
		if slices.Contains(app.used, "About") {
			app.screens["Version"] = screen{view.Window, []string{"button:OK>back"}, []string{"Notes 1.0"}}
		}
	}
	result := trial{}.explore(t, app)
	suite, err := os.ReadFile(filepath.Join(save(t, result), explorer.SuiteFile))
	must(t, err)
	has(t, []string{string(suite)}, `ExpectText(version, "Notes 1.0")`, "!First start", "!Welcome")
	has(t, texts(result.Dropped()), "More menu: Tip")
}

func TestCrashesHangsAndErrorsAreFindings(t *testing.T) {
	app := notes()
	app.screens["more"] = screen{view.Menu, []string{"item:Spell>crash", "item:Count>hang", "item:Sync>Error", "item:About>Version"}, nil}
	app.screens["Error"] = screen{view.Window, []string{"button:OK>back"}, []string{"No such file."}}
	// A form may refuse its values.
	app.screens["New"].controls[2] = "button:Add>Error"
	result := trial{}.explore(t, app)
	var found []string
	for _, f := range result.Findings {
		subject, steps, err := result.Subject(f, filepath.Join(t.TempDir(), "finding.loot"))
		must(t, err)
		script, err := subject.Script(steps)
		must(t, err)
		has(t, []string{script}, map[string]string{"crash": `Select("Spell")`, "hang": `Select("Count")`, "error": `Select("Sync")`}[f.Kind])
		found = append(found, f.Kind+" after "+f.After()+", "+f.Evidence)
	}
	has(t, found, "crash after Spell, trace of: the application has gone", "hang after Count", "error after Sync, trace of: an error dialog appeared: Error: No such file.", "!error after Add")
	has(t, transitions(t, save(t, result)), "-[About]->", "New -[Add]-> Error over New", "!Spell", "!Sync", "!Count")
}

func TestAnApplicationThatIsKilledAtAnyTimeIsAFinding(t *testing.T) {
	for at := 4; at < 400; at += 23 {
		app, count, killed := notes(), 0, false
		app.before = func(statement string) {
			if count++; count == at && statement != "Power.Reset()" {
				app.open, killed = nil, true
			}
		}
		if result, _, err := (trial{}).run(t, app); killed && (result.Findings == nil || result.Findings[0].Kind != "crash") {
			t.Fatalf("killed at statement %d: got %v, %v", at, result.Findings, err)
		}
	}
}

func TestASetupThatDoesNotWorkIsRefused(t *testing.T) {
	app := notes()
	app.start = ""
	if _, _, err := (trial{}).run(t, app); status.Of(err) != status.Wrong || !strings.Contains(err.Error(), "no window") {
		t.Errorf("got %v", err)
	}
}

func TestItKeepsToItsBudgetAndCanGoOn(t *testing.T) {
	whole := transitions(t, save(t, trial{}.explore(t, notes())))
	const budget = time.Minute
	first, took, err := trial{budget: budget}.run(t, notes())
	must(t, err)
	dir := save(t, first)
	if kept := len(transitions(t, dir)); took > budget+2*time.Second || first.Untried == 0 || kept >= len(whole) {
		t.Fatalf("it took %v, kept %d transitions and left %d untried", took, kept, first.Untried)
	}
	earlier, err := explorer.Load(dir)
	must(t, err)
	has(t, transitions(t, save(t, trial{earlier: earlier}.explore(t, notes()))), whole...)
}

func TestTwoExplorationsShowWhatMoved(t *testing.T) {
	app := notes()
	app.screens["file"].controls[0], app.screens["tools"].controls[1] = app.screens["tools"].controls[1], app.screens["file"].controls[0]
	old, err := source.Load(filepath.Join(save(t, trial{}.explore(t, notes())), explorer.ModelFile))
	must(t, err)
	next, err := source.Load(filepath.Join(save(t, trial{}.explore(t, app)), explorer.ModelFile))
	must(t, err)
	if got := repair.Compare(old, next).Lines; !slices.Equal(got[len(got)-1:], []string{"moved    File menu -[New note]-> New, now Tools menu -[New note]-> New"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnExplorationOfVersion1Opens(t *testing.T) {
	graph, err := explorer.Load("testdata/version1")
	must(t, err)
	has(t, transitions(t, save(t, &explorer.Result{Graph: graph})), "menu-open: View menu -[Buttons]-> Buttons menu")
}

func TestADamagedExplorationIsRefused(t *testing.T) {
	sample, err := os.ReadFile("testdata/version1/exploration.json")
	must(t, err)
	for old, wrong := range map[string]string{`"version": 1`: `"version": 2`, `"parent": 0`: `"parent": 1`, `"to": 1`: `"to": 99`, `"evidence"`: `"other"`, `"cases": [`: `"cases": [[99],`} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "exploration.json"), []byte(strings.Replace(string(sample), old, wrong, 1)), 0o600))
		if _, err := explorer.Load(dir); err == nil {
			t.Errorf("%s was accepted", wrong)
		}
	}
}

func TestEditedFilesAreNotReplaced(t *testing.T) {
	dir := save(t, trial{budget: time.Minute}.explore(t, notes()))
	must(t, explorer.Writable(dir))
	must(t, os.WriteFile(filepath.Join(dir, explorer.ModelFile), []byte("name: mine\n"), 0o600))
	if err := explorer.Writable(dir); err == nil || !strings.Contains(err.Error(), "edited") {
		t.Errorf("got %v", err)
	}
}
