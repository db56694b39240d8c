package record_test

import (
	"bytes"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/lootrig/lootrig/capture/capturetest" //nolint:revive // the tests read as what a person does
	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/simrig"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

// recording is a saved session, and the machine's own account of it.
type recording struct {
	record.Summary
	script string
	state  agenda.State
	took   time.Duration
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("a pod's keyboard and relative mouse are enough for the race detector")
	}
}

func recordOn(t *testing.T, machine string, options record.Options, work func(*Person)) recording {
	skipIfShort(t)
	return recordThrough(t, machine, func(_ *testing.T, m *agenda.Machine) rig.Devices { return Devices(m) }, options, work)
}

// attachment puts something between a machine and its host.
type attachment func(*testing.T, *agenda.Machine) rig.Devices

func recordThrough(t *testing.T, machine string, attach attachment, options record.Options, work func(*Person)) (r recording) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		m, began := Machine(t, machine), time.Now()
		r.Summary = Record(t, dir, m, attach(t, m), options, work)
		r.state, r.took = m.State(), time.Since(began)
	})
	text, err := os.ReadFile(r.Path)
	Must(t, err)
	r.script = string(text)
	t.Log(r.script)
	return r
}

func (r recording) replay(t *testing.T, machine string) (result trace.Result, state agenda.State) {
	synctest.Test(t, func(t *testing.T) {
		m := Machine(t, machine)
		result, _ = Run(t, r.Path, Devices(m), nil)
		state = m.State()
	})
	return result, state
}

// expect judges a replay by the machine's state, which the matcher has no part in.
func (r recording) expect(t *testing.T, result trace.Result, state agenda.State) {
	t.Helper()
	if result.Verdict != trace.Passed {
		t.Fatalf("%s: %v %+v", result.Message, result.Stack, result.Miss)
	}
	for _, pair := range [][2]any{{state.Events, r.state.Events}, {state.Contacts, r.state.Contacts}, {state.Settings, r.state.Settings}, {state.Values, r.state.Values}, {state.User, r.state.User}} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("the replay gave %v, and the session %v", pair[0], pair[1])
		}
	}
}

func (r recording) replays(t *testing.T, machines ...string) {
	for _, machine := range machines {
		t.Run(machine, func(t *testing.T) {
			result, state := r.replay(t, machine)
			r.expect(t, result, state)
		})
	}
}

func (r recording) has(t *testing.T, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if !strings.Contains(r.script, statement) {
			t.Errorf("the script has no %s", statement)
		}
	}
}

// clicksBefore counts the clicks above a line of the script.
func (r recording) clicksBefore(line int) int {
	above := strings.Join(strings.Split(r.script, "\n")[:line-1], "\n")
	return strings.Count(above, ".Click(") + strings.Count(above, "ClickItem(")
}

func TestATourReplaysUnedited(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "hover=on&clock=seconds&lag=40ms", record.Options{}, Tour)
	if r.Steps != 30 || len(r.Warnings) > 0 || strings.Contains(r.script, "Sleep") || strings.Contains(r.script, "Point(") || strings.Contains(r.script, "Secret") {
		t.Errorf("%+v", r.Summary)
	}
	r.has(t, `Keyboard.Type("Mark\tSmith")`, `Keyboard.Type("Nobody\tAtAll\n")`, `Keyboard.Press("Ctrl+F")`)
	r.has(t, `Mouse.Click(Caption("View"))`, `PushButton(Caption("Find")).Click()`, `TextBox(Caption("Message")).Click()`, `OnOffButton(Caption("Show ages")).IsOn()`)
	r.replays(t, "hover=on&seed=2", "seed=3&speed=0.33&delay=300ms&lag=100ms", "theme=dark", "font=medium", "scale=1.25", "scale=2")

	t.Run("in a third of the time", func(t *testing.T) {
		result, state := r.replay(t, "hover=on&clock=seconds&lag=40ms")
		r.expect(t, result, state)
		if t.Logf("recorded in %v, replayed in %v", r.took, result.Duration); 3*result.Duration > r.took {
			t.Error("too slow")
		}
	})
	for bug, click := range map[string]int{
		"search-missing-button": 2, "search-wrong-phone&seed=2": 3, "search-wrong-phone&theme=dark": 3, "add-lost": 7, "add-twice&font=medium": 7,
		"about-dead": 9, "search-extra-button": 2, "search-extra-button&theme=dark&scale=1.25": 2,
		"options-forgotten": 14, "options-forgotten&scale=1.25": 14,
	} {
		t.Run(bug, func(t *testing.T) {
			result, _ := r.replay(t, "bug="+bug)
			if result.Verdict != trace.Failed {
				t.Fatal(result.Verdict)
			}
			if line := result.Stack[len(result.Stack)-1].Line; r.clicksBefore(line) != click || r.clicksBefore(line+1) != click {
				t.Errorf("it failed at %v, want a check after click %d", result.Stack, click)
			}
		})
	}
}

// TestEveryBugThatATourMeetsInEveryLook plants each of the simulator's bugs in turn, which takes some minutes.
func TestEveryBugThatATourMeetsInEveryLook(t *testing.T) {
	if os.Getenv("LOOT_ROUNDS") == "" {
		t.Skip("set LOOT_ROUNDS to run it")
	}
	r := recordOn(t, "hover=on", record.Options{}, Tour)
	for bug := range agenda.Bugs() {
		t.Run(bug, func(t *testing.T) {
			own, state := r.replay(t, "bug="+bug)
			if len(state.Struck) == 0 {
				r.expect(t, own, state)
				return
			}
			if own.Verdict != trace.Failed {
				t.Fatal(own.Verdict)
			}
			line := own.Stack[len(own.Stack)-1].Line
			for _, look := range []string{"theme=dark", "font=medium", "scale=1.25", "scale=2"} {
				if other, _ := r.replay(t, "bug="+bug+"&"+look); other.Verdict != trace.Failed || other.Stack[len(other.Stack)-1].Line != line {
					t.Errorf("it is caught in line %d, but with %s the run is %s at %v", line, look, other.Verdict, other.Stack)
				}
			}
		})
	}
}

func search(p *Person) {
	p.Click("agenda/menu/view", "item/find", "search/surname")
	p.Type("Smiht\b\bth")
	p.Click("search/name")
	p.Type("Mark")
	p.Click("search/find", "found/ok")
}

func TestAHastySessionIsStillChecked(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "lag=30ms", record.Options{}, func(p *Person) {
		p.Hasty, p.Look = true, 350*time.Millisecond
		search(p)
		p.Press("F1")
		p.Press("Esc")
	})
	r.has(t, `Type("Smith")`, `Type("Mark")`)
	r.replays(t, "seed=2&speed=0.33")
	for _, bug := range []string{"about-dead", "search-wrong-phone"} {
		if result, _ := r.replay(t, "bug="+bug); result.Verdict != trace.Failed {
			t.Errorf("%s passed", bug)
		}
	}
}

func TestADongleRecordsAndReplays(t *testing.T) {
	t.Parallel()
	behindDongle := func(t *testing.T, options string) (*agenda.Machine, *simrig.Rig) {
		m := Machine(t, options)
		parts, err := simrig.Attach(t.Context(), Devices(m), simrig.Parts{Dongle: dongle.Options{FPS: 10}})
		Must(t, err)
		t.Cleanup(func() { parts.Close() })
		return m, parts
	}
	clean, noisy := recordOn(t, "size=800x600", record.Options{}, search), recording{}
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		m, parts := behindDongle(t, "size=800x600&seed=2")
		result, _ := Run(t, clean.Path, parts.Devices, nil)
		clean.expect(t, result, m.State())

		m, parts = behindDongle(t, "size=800x600")
		noisy.Summary, noisy.state = Record(t, dir, m, parts.Devices, record.Options{}, search), m.State()
	})
	text, _ := os.ReadFile(noisy.Path)
	t.Log(string(text))
	// At this size the scroll bar cuts off the end of "years".
	if strings.Contains(string(text), "year") {
		t.Error("it quotes a word that is cut off")
	}
	noisy.replays(t, "size=800x600&seed=3")
}

func TestADialogIsCheckedWholeOnADenseScreen(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "scale=2", record.Options{}, search)
	if result, _ := r.replay(t, "scale=2&bug=search-wrong-phone"); result.Verdict != trace.Failed || r.clicksBefore(result.Stack[0].Line) != 5 {
		t.Errorf("%s at %v", result.Verdict, result.Stack)
	}
}

func TestAPressedButtonIsNotTakenForItsResult(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "delay=1500ms", record.Options{}, func(p *Person) {
		p.Look = 2500 * time.Millisecond
		p.Press("F1")
		p.Click("about/ok")
		p.Press("Ctrl+F")
	})
	if strings.Count(r.script, ".Click(") != 1 {
		t.Error("not one click")
	}
	synctest.Test(t, func(t *testing.T) {
		m := Machine(t, "delay=3s&seed=2")
		result, _ := Run(t, r.Path, Devices(m), nil)
		r.expect(t, result, m.State())
		inputs := m.Inputs()
		click := slices.IndexFunc(inputs, func(in agenda.Input) bool { return in.Report.Buttons != 0 })
		find := slices.IndexFunc(inputs, func(in agenda.Input) bool { return in.Report.Keys[0] == hid.KeyF })
		if gap := inputs[find].At.Sub(inputs[click].At); gap < 3*time.Second {
			t.Errorf("the next key came %v after the click, with the dialog still open", gap)
		}
	})
}

func everyGesture(p *Person) {
	p.Drag("agenda/title", image.Pt(40, -30))
	p.ScrollDown("agenda/list/4", 2)
	p.ClickWith(hid.RightButton, 1, "agenda/list/Jonas Berg")
	p.Press("Esc")
	p.Press("Up", "Up", "Up")
	p.ClickWith(hid.LeftButton, 2, "agenda/list/Irene Costa")
	p.Press("Esc")
	p.Click("agenda/menu/view")
	p.Hover("item/sort")
	time.Sleep(time.Second)
	p.Click("item/by-surname")
	p.Hover("agenda/status/text")
	p.Press(record.CheckChord)
}

func TestEveryKindOfGesture(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "hover=on", record.Options{}, everyGesture)
	r.has(t, "Mouse.Drag(", "ScrollUntil(", ", -2, ", "Mouse.ClickRight(", `for i = 1 to 3 do Keyboard.Press("Up") loop`, "Mouse.DoubleClick(", "Mouse.Move(", "a check added")
	r.replays(t, "hover=on&seed=4", "theme=dark&scale=1.25")
	if result, _ := r.replay(t, "bug=sort-reversed"); result.Verdict != trace.Failed {
		t.Error("a list in the wrong order passed")
	}
}

func TestAKeyHammeredThroughABootIsTappedUntilItsResult(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "start=boot&logo=2s", record.Options{}, func(p *Person) {
		p.Press("F2", "F2", "F2", "F2")
		p.Press("Down")
	})
	r.has(t, `Keyboard.TapUntil("F2"`)
	r.replays(t, "start=boot&logo=300ms")
}

func TestPatternsOfTheLibraryAreUsedAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		var summaries []record.Summary
		for _, options := range []string{"", "seed=2"} {
			m := Machine(t, options)
			summaries = append(summaries, Record(t, dir, m, Devices(m), record.Options{Exact: true}, func(p *Person) { p.Click("agenda/menu/help", "item/about") }))
		}
		if first, second := summaries[0], summaries[1]; first.Patterns == 0 || second.Patterns > 0 || first.Path == second.Path {
			t.Errorf("%+v", summaries)
		}
	})
}

func TestHiddenAndMarkedTypingIsWrittenNowhere(t *testing.T) {
	const user = "Quentin"
	t.Setenv("PASSWORD", user)
	t.Setenv("PASSWORD_2", agenda.Password)
	var typed *image.RGBA
	r := recordOn(t, "", record.Options{}, func(p *Person) {
		p.Press("Ctrl+L", record.SecretChord)
		p.Type(user)
		field := p.Locate("sign-in/user")
		typed = frame.ToRGBA(frame.FromImage(p.Screenshot()), image.Rect(0, 3, 30, field.Dy()-3).Add(field.Min).Add(image.Pt(4, 0)))
		p.Type("\topen sesamx\be")
		p.Click("sign-in/ok")
	})
	r.has(t, `Keyboard.Type(Secret("PASSWORD"))`, `Keyboard.Type(Secret("PASSWORD_2"))`)
	r.replays(t, "seed=2")
	shown, err := patterns.New("the user's name", typed)
	Must(t, err)
	Must(t, filepath.WalkDir(filepath.Dir(r.Path), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		for _, secret := range []string{"quentin", "sesam"} {
			if bytes.Contains(bytes.ToLower(append(data, path...)), []byte(secret)) {
				t.Errorf("%s has %s", path, secret)
			}
		}
		if picture, err := frame.Load(path); err == nil && len(patterns.Find(shown, frame.Of(picture, time.Time{}))) > 0 {
			t.Errorf("%s shows the marked secret", path)
		}
		return err
	}))
}

func TestTypingThatShowsNothingIsASecret(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "start=desktop&clock=seconds", record.Options{}, func(p *Person) { p.Type("hunter2\n") })
	if r.has(t, `Secret("PASSWORD")`, `Keyboard.Press("Enter")`); strings.Contains(r.script, "hunter") {
		t.Error("it was written down")
	}
}

func TestTypingThatCanBeReadIsNoSecret(t *testing.T) {
	t.Parallel()
	r := recordOn(t, "", record.Options{}, func(p *Person) {
		p.Click("agenda/menu/edit", "item/new")
		p.Type("Anna\tmmm\t5555555")
	})
	if r.has(t, "Anna", "mmm", "5555555"); len(r.Secrets) > 0 {
		t.Errorf("it has the secrets %v", r.Secrets)
	}
}

func TestAClickAfterAScrollTakesTheRowThatCameUnderThePointer(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]record.Options{"in words": {}, "in pictures": {Exact: true}} {
		t.Run(name, func(t *testing.T) {
			r := recordOn(t, "", options, func(p *Person) {
				p.ScrollDown("agenda/list/4", 2)
				p.ClickHere()
				p.Press("Delete")
				p.Press("Enter")
			})
			if len(r.Warnings) > 0 {
				t.Error(r.Warnings)
			}
			r.replays(t, "seed=2")
			if !options.Exact {
				r.replays(t, "font=medium&scale=1.25")
			}
		})
	}
}
