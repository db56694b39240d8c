package repair_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
	"github.com/lootrig/lootrig/model/repair"
)

func TestCasesAreSortedAndRepaired(t *testing.T) {
	window := func(controls string) string {
		return modeltest.Write(t, "gui.xml", `<gui><control name="w" type="window">`+controls+`</control></gui>`)
	}
	old := modeltest.Open(t, window(`
		<control name="File" type="menu"><control name="Save" type="item"/><control name="Find" type="item"/><control name="Fax" type="item"/></control>`))
	next := modeltest.Open(t, window(`
		<control name="File" type="menu"><control name="Save" type="item"/></control>
		<control name="Edit" type="menu"><control name="More" type="menu"><control name="Find" type="item"/></control><control name="Undo" type="item"/></control>`))
	outcomes, err := repair.Suite(old.Model, modeltest.Generate(t, old, "all-paths", generate.Options{}), next, false)
	want := `repairable  case 2: w -[Edit]-> w/Edit -[More]-> w/Edit/More -[Find]-> w/Edit/More/Find
unusable    case 3: w -[File]-> w/File -[Fax]-> w/File/Fax
              lost: w/File -[Fax]-> w/File/Fax
new         w -[Edit]-> w/Edit -[Undo]-> w/Edit/Undo
1 reusable, 1 repairable, 1 unusable, 1 new
`
	if err != nil || outcomes.String() != want || len(outcomes.Cases()) != 3 {
		t.Errorf("got %v:\n%v", err, outcomes)
	}
}

func TestALostEventIsNotTakenForAnotherOfItsName(t *testing.T) {
	const shared = `
transitions:
  - {from: main, event: open, to: a}
  - {from: main, event: other, to: b}
  - {from: [a, b], event: OK, to: main}
  - {from: b, event: Cancel, to: main}`
	old := modeltest.YAML(t, shared+"\n  - {from: a, event: Cancel, to: main}")
	outcomes, err := repair.Suite(old.Model, modeltest.Cases(t, old, `{"events": ["open", "Cancel", "other", "OK"]}`), modeltest.YAML(t, shared), false)
	if first := outcomes[0]; err != nil || len(first.Lost) != 1 || first.Case.String() != "main -[open]-> a -[OK]-> main -[other]-> b -[OK]-> main" {
		t.Errorf("got %v:\n%v", err, outcomes)
	}
}

func TestAnEventOfManyWindowsDoesNotMoveToAnother(t *testing.T) {
	const both = `
states: {main: {window: main}, find: {window: find}, print: {window: print}, ask: {window: ask}}
transitions:
  - {from: find, event: Esc, to: main}
`
	old, next := modeltest.YAML(t, both+"  - {from: print, event: Esc, to: main}"), modeltest.YAML(t, both+"  - {from: ask, event: Esc, to: main}")
	if got := strings.Join(repair.Compare(old.Model, next.Model).Lines, "; "); got != "removed  print -[Esc]-> main; added    ask -[Esc]-> main" {
		t.Error(got)
	}
}

func TestAnEventOfAnotherNameIsOnlyAGuess(t *testing.T) {
	const shared = "transitions:\n  - {from: main, event: open, to: form}\n  - {from: form, event: type}\n"
	old, next := modeltest.YAML(t, shared+"  - {from: form, event: Save, to: main}"), modeltest.YAML(t, shared+"  - {from: form, event: DeleteAll, to: main}")
	for _, guess := range []bool{false, true} {
		outcomes, err := repair.Suite(old.Model, modeltest.Cases(t, old, `{"events": ["open", "type", "Save"]}`), next, guess)
		if first := outcomes[0]; err != nil || strings.Contains(first.Case.String(), "DeleteAll") != guess || !strings.Contains(outcomes.String(), "guess: form -[Save]-> main") {
			t.Errorf("with guess %v, got %v:\n%v", guess, err, outcomes)
		}
	}
}

func TestChangesAreListedAndMetByCases(t *testing.T) {
	const before = `
states: {main: {shows: Text("Main")}, file: {}, edit: {}, old: {}, help: {}}
transitions:
  - {from: main, event: File, to: file, do: Keyboard.Press("F")}
  - {from: main, event: Edit, to: edit}
  - {from: main, event: Help, to: help}
  - {from: file, event: Find, to: main}
  - {from: edit, event: Undo, to: main, expect: Print("one")}
  - {from: file, event: Fax, to: old}`
	old := modeltest.YAML(t, before)
	next := modeltest.YAML(t, strings.NewReplacer("old", "fresh", "Fax", "Mail", `"one"`, `"two"`, "file, event: Find", "edit, event: Find").Replace(before))
	changes := repair.Compare(old.Model, next.Model)
	const want = `added    state fresh
removed  state old
moved    file -[Find]-> main, now edit -[Find]-> main
changed  edit -[Undo]-> main: expect
removed  file -[Fax]-> old
added    file -[Mail]-> fresh`
	if got := strings.Join(changes.Lines, "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
	cases, err := changes.Cases(next)
	for event, wanted := range map[string]bool{"Find": true, "Undo": true, "Mail": true, "Help": false} {
		if err != nil || strings.Contains(fmt.Sprint(cases), event) != wanted {
			t.Errorf("%s: got %v, %v", event, cases, err)
		}
	}
	if cases, err := repair.Compare(old.Model, old.Model).Cases(old); err != nil || cases != nil {
		t.Errorf("with no change: %v, %v", cases, err)
	}
}
