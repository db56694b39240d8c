package library_test

import (
	"errors"
	"fmt"
	"image"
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
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// outcome is how a program ended, and the machine's true state then.
type outcome struct {
	agenda.State
	places  map[string]image.Rectangle
	printed string
	result  trace.Result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project makes a folder with the classes of testdata, and patterns named after
// their places on a machine with these options.
func project(t *testing.T, options string) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	m, err := agenda.New("pc", options+"&blink=off")
	must(t, err)
	u := agenda.User{Machine: m}
	save := func(places ...string) {
		for _, place := range places {
			picture := u.Cut(place)
			must(t, errors.Join(u.Err, patterns.Save(filepath.Join(dir, "patterns", place+".png"), picture, patterns.Options{})))
		}
	}
	save("icon/agenda", "agenda/list/down/back", "agenda/list/down/forward", "agenda/list/across/back", "agenda/list/across/forward")
	u.Press("Ctrl+F")
	u.Await("search")
	save("search/title", "search")
	must(t, m.Close())
	return dir
}

// run runs a program on a fake clock. The machine has the project's options and more.
func run(t *testing.T, options, more, program string) (o outcome) {
	t.Helper()
	path := filepath.Join(project(t, options), "test.loot")
	must(t, os.WriteFile(path, []byte("import \"agenda.loot\"\nprogram\n"+program), 0o600))
	scripts, err := runner.Load("", path)
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		m, err := agenda.New("pc", options+"&"+more)
		must(t, err)
		defer m.Close()
		run := runner.Start(runner.Options{
			World: runner.World{Lab: &configs.Lab{}, Redactor: new(redact.Redactor)}, Dir: t.TempDir(), Timeout: 5 * time.Second, NoReport: true,
			Print: func(line string) { o.printed += line + "\n" },
		})
		rig := m.Devices()
		results, err := run.Script(t.Context(), scripts[0], scripts[0].Cases, map[string]runner.Machine{"pc": {Node: configs.Node{Name: "pc"}, Rig: rig}})
		_, finishErr := run.Finish()
		must(t, errors.Join(err, finishErr))
		o.State, o.places, o.result = m.State(), m.Places(), results[0]
	})
	return o
}

// passes is run for a program that must pass and print these lines.
func passes(t *testing.T, options, more, program string, printed ...string) outcome {
	t.Helper()
	o := run(t, options, more, program)
	if want := strings.Join(append(printed, ""), "\n"); o.result.Verdict != trace.Passed || o.printed != want {
		t.Errorf("%s&%s: %v: %s\nprinted:\n%swant:\n%s", options, more, o.result.Verdict, o.result.Message, o.printed, want)
	}
	return o
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// The classes take turns on two machines.
const plain, awkward = "seed=1", "seed=2&theme=dark&lag=100ms&hover=on"

func region(r image.Rectangle) string {
	return fmt.Sprintf("Region(%d, %d, %d, %d)", r.Min.X, r.Min.Y, r.Dx(), r.Dy())
}

func TestTextBoxesAreWrittenAndReadWhereverTheyStand(t *testing.T) {
	t.Parallel()
	o := passes(t, awkward, "dialogs=rearranged", `
		book.Bar.Select("View", "Find contact")
		search.Name.Write("wrong")
		search.Surname.Write("Smi")
		search.Name.Write("Mark")
		search.Surname.Append("th")
		Print(search.Name.Read(), search.Surname.Read())
		search.Find.Click()
		Print(found.Phone.Value())`, "Mark Smith", "555-0115")
	equal(t, "contact", o.Values["found/name"], "Mark Smith")
}

func TestTogglesReportAndTakeTheirState(t *testing.T) {
	t.Parallel()
	o := passes(t, awkward, "", `
		book.Bar.WhoIs("Tools").WhoIs("Options").SetOpens(options)
		options.Open()
		Print(options.ByName.IsOn(), options.BySurname.IsOn(), options.Ages.IsOn())
		options.BySurname.Select()
		options.Confirm.Set(true)
		options.Ages.Toggle()
		Print(options.ByName.IsOn(), options.BySurname.IsOn(), options.Ages.IsOn())
		options.Accept()`, "true false true", "false true false")
	equal(t, "settings", o.Settings, agenda.Settings{SortBySurname: true, ConfirmDelete: true})
}

func TestAListScrollsToItsItems(t *testing.T) {
	t.Parallel()
	o := passes(t, plain, "", `
		book.Contacts.Select("Wendy Chen")
		Print(book.Contacts.IsSelected("Wendy Chen"), book.Contacts.IsSelected("Victor Novak"), Screen.Has(book.Contacts.Item("Wendy Chan")))
		book.Contacts.ScrollTo("Anna Rossi")
		Print(book.Contacts.Items()[1].StartsWith("Anna Rossi 555-0102"))
		book.Context.OpenAt(book.Contacts.Item("Anna Rossi"))
		book.Context.Select("Modify contact")`, "true false false", "true")
	equal(t, "edited", o.Values["edit/surname"], "Rossi")
}

func TestScrollBarsStepAndDrag(t *testing.T) {
	t.Parallel()
	o := passes(t, awkward, "", `
		Print(book.Down.Value())
		book.Down.SetValue(100)
		Print(book.Down.Value())
		book.Down.Step(-3)
		book.Across.Step(2)`, "0", "100")
	equal(t, "scrolled", o.Scrolled, image.Pt(40, 10))
}

func TestMenusLeadToSubItems(t *testing.T) {
	t.Parallel()
	o := passes(t, plain, "", `
		view := book.Bar.WhoIs("View")
		Print(view.WhoIs("Find contact").HasSubItem(), view.WhoIs("Sort by").HasSubItem(), view.Has("Quit"))
		view.WhoIs("Sort by").Close()
		book.Bar.Select("View", "Sort by", "Last name")`, "false true false")
	equal(t, "sorted by surname", o.Settings.SortBySurname, true)
}

func TestAWindowOpensMovesSizesAndCloses(t *testing.T) {
	t.Parallel()
	o := passes(t, awkward, "start=desktop", `
		book.SetOpener(Icon(Pattern("icon/agenda")))
		book.Open()
		book.Close()
		book.Open()
		book.Move(130, 90)
		book.Size(700, 500)
		Print(book.Localize())`, "Region(130, 90, 700, 500)")
	equal(t, "extent", o.places["agenda"], image.Rect(130, 90, 830, 590))
	equal(t, "closed once", slices.Contains(o.Events, "close agenda"), true)
}

func TestEachDialogsOKIsItsOwn(t *testing.T) {
	t.Parallel()
	// About stands over the corner of Inbox, with its OK inside Inbox's extent.
	o := passes(t, plain, "", `
		Keyboard.Press("Ctrl+I")
		inbox.Move(590, 480)
		book.Move(20, 40)
		Keyboard.Press("F1")
		about.Move(660, 380)
		Print(Len(Screen.FindAll(Text("OK").In(inbox.Localize()))), inbox.OK.Localize())
		about.OK.Click()`, "2 Region(900, 690, 92, 30)")
	equal(t, "windows", strings.Join(o.Windows, " "), "inbox agenda")
}

func TestADialogInsideAWindowKeepsItsButtons(t *testing.T) {
	t.Parallel()
	passes(t, "seed=1", "", `
		book.Move(200, 100)
		Keyboard.Press("F1")
		about.Move(300, 250)
		ok := book.AddGadget(PushButton(Text("OK")))
		Print(ok.IsShown(), about.OK.IsShown())`, "false true")
}

func TestVerifyTellsARearrangedDialogFromAChangedOne(t *testing.T) {
	t.Parallel()
	const program = `
		Keyboard.Press("Ctrl+F")
		search.SetLook(Pattern("search"))
		search.Name.Write("anything")
		search.Move(333, 444)
		search.Verify()`
	passes(t, awkward, "", program)
	passes(t, awkward, "dialogs=rearranged", program)
	for bug, want := range map[string]string{
		"search-extra-button":   "something is left over at Region(37",
		"search-missing-button": "search.Cancel is missing, or there twice; it was at " + region(image.Rect(583, 578, 675, 608)),
	} {
		if o := run(t, awkward, "bug="+bug, program); o.result.Verdict != trace.Failed || !strings.Contains(o.result.Message, want) || strings.Count(o.result.Message, "Region") != 1 {
			t.Errorf("%s: %v: %s", bug, o.result.Verdict, o.result.Message)
		}
	}
}

func TestATextScreenIsWalkedThroughALearnedFont(t *testing.T) {
	t.Parallel()
	o := passes(t, "seed=1", "start=boot", `
		Keyboard.TapUntil("F2", Text("Main menu"), 100ms)
		font := Screen.Learn(Font(), Region(36, 160, 99, 16), "Secure boot")
		font = Screen.Learn(font, Region(360, 160, 90, 16), "[Disabled]")
		setup: ScreenTextual
		setup.SetFont(font)
		Print(setup.Value("Secure boot"), setup.Has("Secure boots"))
		setup.Select("Secure boot")
		Keyboard.Press("F10")`, "[Disabled] false")
	equal(t, "secure boot", o.Firmware.SecureBoot, true)
}

func TestAGadgetIsItsWholeCaptionAndAFailureSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	for program, want := range map[string]string{
		`search.Find.Click()`: `the window Pattern("search/title") is not on the screen`,
		`Keyboard.Press("Ctrl+P"); options.Ages.SetId(Text("ages")); options.Ages.Set()`:               "is only part of a longer caption",
		`Keyboard.Press("Ctrl+P"); options.AddGadget(PushButton(Text("Apply"))).Click()`:               `the caption "Apply" is missing`,
		`Keyboard.Press("Ctrl+F"); (search.AddGadget(OnOffButton(Text("Name"))) as OnOffButton).Set()`: "has no tick box, circle or switch",
	} {
		if o := run(t, plain, "", program); o.result.Verdict != trace.Failed || !strings.Contains(o.result.Message, want) {
			t.Errorf("%s: %v: %s", program, o.result.Verdict, o.result.Message)
		}
	}
}

func TestInsideMeansAllOfAWindowAndAScriptMayHaveItsOwnTable(t *testing.T) {
	t.Parallel()
	passes(t, plain, "", `
		Keyboard.Press("Ctrl+P")
		Screen.Wait(options)
		Print(Screen.Has(Text("Show ages").Inside(options)), Screen.Has(Text("Address Book").OrGreyed().Inside(options)), Table().Legs())`, "true false 4")
}
