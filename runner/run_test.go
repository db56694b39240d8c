package runner_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/examples/demo"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/replay"
)

// lab is a project with the demo's patterns, and simulated machines whose true state the tests read.
type lab struct {
	t       testing.TB
	dir     string
	options runner.Options
	drivers runner.Drivers
	each    string

	mu       sync.Mutex
	machines map[string]*agenda.Machine
	printed  []string
}

// newLab has a node for each NAME=URL.
func newLab(t testing.TB, nodes ...string) *lab {
	l := &lab{t: t, dir: t.TempDir(), machines: map[string]*agenda.Machine{}}
	l.must(os.CopyFS(l.dir, demo.Files))
	world := runner.World{Lab: &configs.Lab{Dir: l.dir}, Redactor: new(redact.Redactor)}
	for _, flag := range nodes {
		node, err := configs.ParseNode(flag)
		l.must(err)
		node.Labels = []string{"sim"}
		world.Lab.Nodes = append(world.Lab.Nodes, node)
	}
	l.options = runner.Options{World: world, Timeout: 3 * time.Second, Dir: filepath.Join(l.dir, "out"), Print: func(line string) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.printed = append(l.printed, line)
	}}
	var network agenda.Network
	l.drivers = runner.Drivers{"sim": func(_ context.Context, address *url.URL, node configs.Node) (runner.Rig, error) {
		machine, err := agenda.New(node.Name, address.RawQuery)
		if err != nil {
			return runner.Rig{}, err
		}
		network.Join(machine)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.machines[node.Name] = machine
		return runner.Rig{Devices: kernel.Devices{Video: machine, Input: machine, Power: machine, Lag: machine.Lag}, Closer: machine}, nil
	}}
	return l
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) write(name, text string) string {
	path := filepath.Join(l.dir, name)
	l.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (l *lab) run(ctx context.Context, sources ...string) []trace.Result {
	l.t.Helper()
	var paths []string
	for i, source := range sources {
		paths = append(paths, l.write(fmt.Sprintf("test%d.loot", i), source))
	}
	scripts, err := runner.Load("", paths...)
	l.must(err)
	plan, err := runner.NewPlan(scripts, l.drivers, l.options.World, "", l.each)
	l.must(err)
	run := runner.Start(l.options)
	l.must(run.Execute(ctx, plan, l.drivers))
	results, lost := run.Finish()
	if l.options.Create == nil {
		l.must(lost)
	}
	return results
}

func (l *lab) want(results []trace.Result, verdicts ...trace.Verdict) {
	l.t.Helper()
	if !slices.EqualFunc(results, verdicts, func(r trace.Result, v trace.Verdict) bool { return r.Verdict == v }) {
		for _, result := range results {
			l.t.Log(result.Verdict, result.Title(), result.Details(""))
		}
		l.t.Fatalf("want %v", verdicts)
	}
}

func TestNoKeyStaysDownHoweverATestEnds(t *testing.T) {
	for ending, verdict := range map[string]trace.Verdict{
		``:                                       trace.Passed,
		`Fail("no")`:                             trace.Failed,
		`Screen.Wait(Pattern("logo"))`:           trace.Failed,
		`Skip("not today")`:                      trace.Skipped,
		`Keyboard.Type("snow" + "☃")`:            trace.Wrong,
		`Time.Sleep(1m)`:                         trace.Interrupted,
		`While true do Time.Sleep(1ms) endwhile`: trace.Interrupted,
	} {
		t.Run(ending, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := newLab(t, "pc=sim://agenda")
				ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
				defer cancel()
				var heldInTeardown bool
				l.options.Print = func(string) { heldInTeardown = !l.machines["pc"].State().Released() }
				l.want(l.run(ctx, "Teardown do Print(1); Keyboard.Down(\"Alt\") endteardown\nTest \"t\" do\nKeyboard.Down(\"Shift+x\")\n"+ending+"\nendtest"), verdict)
				if state := l.machines["pc"].State(); heldInTeardown || !state.Released() || !strings.HasPrefix(state.Typed, "X") {
					t.Errorf("held in Teardown: %v; at the end: %+v", heldInTeardown, state)
				}
			})
		})
	}
}

func TestTeardownNeverHidesAFailureAndHasItsOwnLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t)
		results := l.run(t.Context(), `
			Teardown do Time.Sleep(1h) endteardown
			Test "fails" do Fail("the first cause") endtest
			Test "passes" do Print("ran") endtest`)
		l.want(results, trace.Failed, trace.Failed)
		if results[0].Message != "the first cause" || !strings.Contains(results[0].Teardown, "did not end in 2m") || !strings.HasPrefix(results[1].Message, "in Teardown") {
			t.Errorf("%+v", results)
		}
	})
}

func TestRoundsGoOnAfterFailuresAndStopWhenInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t)
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		results := l.run(ctx, `
			instantiation
				n: Integer
			Teardown do Print("down") endteardown
			Test "boot" 500 times do n = n + 1; Time.Sleep(1s); Expect(n != 1, "the first") endtest`)
		l.want(results, trace.Failed, trace.Passed, trace.Interrupted)
		if results[2].Name != "boot (round 3)" || len(l.printed) != 3 {
			t.Errorf("%+v, printed %v", results, l.printed)
		}
	})
}

// dying is a video source that is lost after a second.
type dying struct{ frame.Source }

func (d dying) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = d.Source.Stream(ctx, deliver)
	return errors.New("the cable is out")
}

func TestALostLinkIsABrokenRigAndSkipsTeardown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "pc=sim://agenda")
		open := l.drivers["sim"]
		l.drivers["sim"] = func(ctx context.Context, address *url.URL, node configs.Node) (runner.Rig, error) {
			rig, err := open(ctx, address, node)
			rig.Video = dying{rig.Video}
			return rig, err
		}
		results := l.run(t.Context(), `
			Teardown do Print("down") endteardown
			Test "a" do try Screen.Wait(Pattern("logo")) catch e Print("caught") endtry endtest
			Test "b" do Print("b") endtest`)
		l.want(results, trace.Broken)
		if results[0].Node != "pc" || len(l.printed) > 0 || trace.Status(results) != status.Broken {
			t.Errorf("%+v, printed %v", results, l.printed)
		}
	})
}

func TestEachNodeGetsItsOwnVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "light=sim://agenda", "dark=sim://agenda?theme=dark")
		l.each = "sim"
		results := l.run(t.Context(), `program Screen.Wait(Pattern("agenda/title"))`)
		l.want(results, trace.Passed, trace.Failed)
		failed := results[1]
		if failed.Node != "dark" || failed.Miss.Nearest.Min != l.machines["dark"].Locate("agenda/title").Min || len(failed.Pictures) != 2 {
			t.Errorf("%+v, nearest %+v", failed, failed.Miss)
		}
	})
}

func TestLabelsAreSharedOutSoThatEveryNameGetsANode(t *testing.T) {
	l := newLab(t, "both=sim://agenda", "plain=sim://agenda")
	l.options.Lab.Nodes[0].Labels = []string{"sim", "fast"}
	scripts, err := runner.Load("", l.write("a.loot", "nodes any: \"sim\"\nnodes quick: \"fast\"\nprogram Print(1)"))
	l.must(err)
	cast, err := runner.Choose(scripts[0], l.options.Lab.Nodes, "")
	if err != nil || cast["any"].Name != "plain" || cast["quick"].Name != "both" {
		t.Errorf("%v, %v", cast, err)
	}
	if _, err := runner.Choose(scripts[0], l.options.Lab.Nodes[:1], ""); status.Of(err) != status.Wrong {
		t.Errorf("one node stood for two: %v", err)
	}
}

func TestAFullDiskLosesNoVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "pc=sim://agenda")
		l.options.Create = func(string) (io.WriteCloser, error) { return nil, errors.New("no space left on device") }
		results := l.run(t.Context(), `Test "a" do Screen.Wait(Pattern("logo")) endtest; Test "b" do Keyboard.Press("F1") endtest`)
		l.want(results, trace.Failed, trace.Passed)
	})
}

func TestTwoRunsCannotShareADevice(t *testing.T) {
	l := newLab(t, "pc=cable://"+filepath.ToSlash(t.TempDir()))
	l.drivers["cable"] = l.drivers["sim"]
	open := func() (runner.Rig, error) {
		return l.drivers.Open(t.Context(), l.options.Lab.Nodes[0], l.options.Redactor)
	}
	first, err := open()
	l.must(err)
	if _, err := open(); status.Of(err) != status.Broken || !strings.Contains(err.Error(), "in use") {
		t.Errorf("the second open gave %v", err)
	}
	l.must(first.Close())
	again, err := open()
	l.must(err)
	l.must(again.Close())
}

func TestAStartCommandThatLostItsPortOpensNoOtherMachine(t *testing.T) {
	if _, err := exec.LookPath("false"); err != nil {
		t.Skip("needs the command false")
	}
	other, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	l := newLab(t, "pc=sim://"+other.Addr().String())
	node := l.options.Lab.Nodes[0]
	node.Start = []string{"false"}
	if _, err := l.drivers.Open(t.Context(), node, l.options.Redactor); status.Of(err) != status.Broken || len(l.machines) > 0 {
		t.Errorf("opened %v, with %v", l.machines, err)
	}
}

func TestTheDemoPassesOnManySeeds(t *testing.T) {
	source, err := demo.Files.ReadFile("demo.loot")
	if err != nil {
		t.Fatal(err)
	}
	for _, query := range []string{"seed=1", "seed=2&lag=80ms", "seed=3&lag=200ms", "seed=4&logo=16ms&lag=5ms"} {
		t.Run(query, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := newLab(t, "left=sim://agenda?popups=0.5&"+query, "right=sim://agenda?popups=0.5&"+strings.Replace(query, "=", "=1", 1))
				l.options.Timeout = 30 * time.Second
				l.want(l.run(t.Context(), string(source)), trace.Passed, trace.Passed, trace.Passed)
				if inbox := l.machines["right"].State().Inbox; len(inbox) != 1 || inbox[0].Text != "Lunch at noon?" {
					t.Errorf("the inbox holds %v", inbox)
				}
			})
		})
	}
}

const search = `
	Keyboard.Press("Ctrl+F")
	Screen.Wait(Pattern("search/title"))
	Keyboard.Type("Mark")
	Keyboard.Type("\t" + Secret("SURNAME") + "\t")
	Mouse.Click(Pattern("search/find"))
	Screen.Wait(Pattern("ok"))
`

func (l *lab) withSecret(value string) *lab {
	l.options.Lab.Secrets = map[string]configs.Secret{"SURNAME": {File: l.write("secret", value)}}
	return l
}

func TestAChosenTestsRecordingStopsAtTheNextTestsInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const opens = `Keyboard.Press("Ctrl+F"); Screen.Wait(Pattern("search/title"))`
		recorded := newLab(t, "pc=sim://agenda")
		recorded.want(recorded.run(t.Context(), `Test "idles" do Keyboard.Press("a"); Time.Sleep(1s) endtest
			Test "opens" do `+opens+`; Time.Sleep(1s) endtest
			Test "closes" do Keyboard.Press("Esc"); Screen.WaitGone(Pattern("search/title")) endtest`), trace.Passed, trace.Passed, trace.Passed)
		l := newLab(t, "pc=sim://agenda")
		l.drivers["sim"] = func(context.Context, *url.URL, configs.Node) (runner.Rig, error) {
			machine, err := new(replay.Shelf).Machine(recorded.options.Dir, "opens", "", "pc")
			return runner.Rig{Devices: kernel.Devices{Video: machine, Input: machine}, Closer: machine}, err
		}
		l.want(l.run(t.Context(), `Test "a" do `+opens+` endtest
			Test "b" do Screen.WaitGone(Pattern("search/title")) endtest`), trace.Passed, trace.Failed)
	})
}

func TestARecordingStandsInForItsMachine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recorded := newLab(t, "pc=sim://agenda?lag=30ms").withSecret("Smith")
		recorded.want(recorded.run(t.Context(), "program"+search), trace.Passed)
		var shelf replay.Shelf
		for script, complaint := range map[string]string{
			search:                                  "",
			search + `Screen.Wait(Pattern("logo"))`: "did not appear",
			strings.Replace(search, "Mark", "Mary", 1):                "does Y, but the recording has K next",
			strings.Replace(search, "search/find", "search/title", 1): "but the recording has button down",
		} {
			l := newLab(t, "pc=sim://agenda").withSecret("another length")
			l.drivers["sim"] = func(context.Context, *url.URL, configs.Node) (runner.Rig, error) {
				machine, err := shelf.Machine(recorded.options.Dir, "", "", "pc")
				return runner.Rig{Devices: kernel.Devices{Video: machine, Input: machine}, Closer: machine}, err
			}
			result := l.run(t.Context(), "program"+script)[0]
			if (result.Verdict == trace.Passed) != (complaint == "") || !strings.Contains(result.Message, complaint) {
				t.Errorf("want %q, got %+v", complaint, result)
			}
		}
	})
}

func TestASecretIsInNoEvidenceAsTextKeysOrPixels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const secret = "Zq7wxj"
		l := newLab(t, "pc=sim://agenda?lag=40ms").withSecret(secret)
		results := l.run(t.Context(), `program
			Keyboard.Press("Ctrl+F")
			Screen.Wait(Pattern("search/title"))
			Keyboard.Type(Secret("SURNAME"))
			Print("Zq7" + "wxj")
			Fail("Zq7" + "wxj")`, `program Screen.Shot(); Print("a second script sees the same screen")`)
		l.want(results, trace.Failed, trace.Passed)
		machine := l.machines["pc"]
		if state := machine.State(); state.Values["search/name"] != secret {
			t.Fatalf("the machine got %q", state.Typed)
		}
		field, ink := machine.Locate("search/name").Inset(4), 0
		var acts []string
		for entry, err := range trace.Read(l.options.Dir) {
			l.must(err)
			if entry.Kind == trace.KindAct {
				acts = append(acts, entry.Text)
			}
			if text := entry.Text + string(entry.Data); strings.Contains(text, secret) || entry.Result != nil && strings.Contains(entry.Result.Message+entry.Result.Output[0], secret) {
				t.Errorf("leaked in %+v", entry)
			}
			if entry.Frame != nil && len(acts) > 0 && entry.At > 100*time.Millisecond {
				ink = max(ink, darkPixels(entry.Frame, field))
			}
		}
		const caret = 40
		if shown := darkPixels(frame.Of(frame.FromImage(machine.Screenshot()), time.Now()), field); len(acts) != 1 || ink > caret || shown <= 2*caret || l.printed[0] != redact.Mask {
			t.Errorf("acts %v; %d of the screen's %d dark pixels are in the film; printed %v", acts, ink, shown, l.printed)
		}
	})
}

func darkPixels(f *frame.Frame, area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if f.Picture.YCbCrAt(x, y).Y < 90 {
				count++
			}
		}
	}
	return count
}

func TestVerificationCountsWhatWasNotExecuted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "pc=sim://agenda")
		l.run(t.Context(), `
			procedure Tab() { Keyboard.Press("Tab") }
			program
				Tab(); Tab()
				if false then Keyboard.Press("Esc") endif
				Mouse.Click(Pattern("logo"))
				Tab()`)
		log, err := trace.Load(l.options.Dir)
		l.must(err)
		verifications, err := log.Verify()
		l.must(err)
		if v := verifications[0]; v.Set != [2]int{1, 2} || v.Count != [2]int{2, 4} || v.Order != [2]int{2, 4} || v.Missing[0].Line != 6 {
			t.Errorf("%+v", v)
		}
	})
}

func TestEachGivesEveryNodeItsOwnLaneThoughALabelRepeatsAName(t *testing.T) {
	l := newLab(t, "a=sim://agenda", "b=sim://agenda")
	l.options.Lab.Nodes[0].Labels, l.each = []string{"sim", "b"}, "sim"
	var ran []string
	for _, result := range l.run(t.Context(), `Test "t" do Keyboard.Press("a") endtest`) {
		ran = append(ran, result.Nodes...)
	}
	if slices.Sort(ran); !slices.Equal(ran, []string{"a", "b"}) {
		t.Errorf("ran on %v", ran)
	}
}

func TestAScriptThatLeavesItsNodeOpenIsRefusedBeforeAnythingRuns(t *testing.T) {
	l := newLab(t, "a=sim://agenda", "b=sim://agenda")
	scripts, err := runner.Load("", l.write("t.loot", "program\n  Print(1)\n  Keyboard.Press(\"a\")"))
	l.must(err)
	if _, err := runner.NewPlan(scripts, l.drivers, l.options.World, "", ""); status.Of(err) != status.Wrong || !strings.Contains(err.Error(), "t.loot:3:") || !strings.Contains(err.Error(), "--on; the lab has a, b") {
		t.Error(err)
	}
}
