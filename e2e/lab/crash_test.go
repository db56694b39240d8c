//go:build e2e

package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/store/history"
)

// Each test marks its node's own file three times, through a host command. The
// files are the witness: they owe nothing to the daemon's records.
const marking = `procedure Work(test: String) {
    who := Param("key") + "/" + test
    Exec("mark", Node.Name, "begin " + who)
    Keyboard.Type("ab")
    Exec("mark", Node.Name, "middle " + who)
    Time.Sleep(50ms)
    Exec("mark", Node.Name, "end " + who)
}
`

func crashLab(t *testing.T) *daemon {
	labFile := "commands: {mark: [sh, -c, 'echo \"$1\" >> \"$0.marks\"']}\nnodes:\n"
	for _, name := range []string{"a", "b", "c"} {
		labFile += fmt.Sprintf("  %s: {link: %q, labels: [pc], power: {on: [sh, -c, 'echo \"person -\" >> %s.marks']}}\n", name, still+"&size=640x480", name)
	}
	d := newDaemon(t, labFile)
	d.write("suite/work.loot", marking)
	d.write("suite/one.loot", `import "work.loot"
Test "once" do Work("once") endtest
Test "again" repeatable do Work("again") endtest
Test "fails" do Work("fails"); Fail("as planned") endtest`)
	d.write("suite/pair.loot", `import "work.loot"
nodes x, y: "pc"
Test "pair" do
    OnNode x { Work("pair") }
    OnNode y { Work("pair-y") }
endtest`)
	return d
}

// witness is what clients were told between the kills.
type witness struct {
	mu       sync.Mutex
	accepted []int64
	told     map[int64]history.Result
}

func (w *witness) submitAndWatch(ctx context.Context, d *daemon, packed []byte) {
	for key := 0; ctx.Err() == nil; key++ {
		run, err := d.Submit(ctx, queue.Spec{Suite: "suite", Params: map[string]string{"key": fmt.Sprint(key, "-", rand.Int())}}, packed)
		if err != nil {
			time.Sleep(20 * time.Millisecond)
			continue
		}
		w.mu.Lock()
		w.accepted = append(w.accepted, run.ID)
		w.mu.Unlock()
		_, _ = d.Follow(ctx, run.ID, func(feed api.Feed) {
			w.mu.Lock()
			defer w.mu.Unlock()
			for _, item := range feed.Items {
				if item.Result != nil {
					w.told[item.Result.ID] = *item.Result
				}
			}
		})
	}
}

// meddle keeps trying to work a node, under its newest lease and long after that has ended.
func meddle(ctx context.Context, d *daemon) {
	var lease leases.Lease
	for round := 0; ctx.Err() == nil; round++ {
		if round%20 == 0 {
			_ = d.Call(ctx, http.MethodPost, "/api/leases", api.Reservation{Nodes: []string{"c"}, For: 1}, &lease)
		}
		_ = d.Call(ctx, http.MethodPost, fmt.Sprintf("/api/nodes/c/power?lease=%d", lease.ID), map[string]string{"action": "on"}, nil)
		time.Sleep(100 * time.Millisecond)
	}
}

func TestKillingTheDaemonLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	d := crashLab(t).start()
	w, packed := &witness{told: map[int64]history.Result{}}, d.pack("suite")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var clients sync.WaitGroup
	for range 3 {
		clients.Go(func() { w.submitAndWatch(ctx, d, packed) })
	}
	clients.Go(func() { meddle(ctx, d) })
	harness.Eventually(t, "a verdict", func() bool { w.mu.Lock(); defer w.mu.Unlock(); return len(w.told) > 0 })
	moments := rand.New(rand.NewPCG(1, 2))
	kills := 5 * harness.Rounds(t)
	for kill := range kills {
		// Every fifth kill may come while the daemon is still recovering from the last.
		if kill%5 == 4 {
			time.Sleep(time.Duration(moments.IntN(200)) * time.Millisecond)
		} else {
			d.process.AwaitOutput("serving")
			time.Sleep(time.Duration(moments.IntN(1500)) * time.Millisecond)
		}
		// No request may still be on its way when the accounts are made up.
		if d.kill(); kill == kills-1 {
			stop()
			clients.Wait()
		}
		d.launch()
	}
	d.process.AwaitOutput("serving")

	starts, stored, verdicts := map[string]int{}, map[int64]history.Result{}, map[queue.Verdict]int{}
	runs := get[[]queue.Run](d, "/api/runs?limit=1000")
	for _, run := range runs {
		if run = d.await(run.ID); strings.Contains(run.Tally(), "not run") {
			t.Errorf("run %d: %s: %s", run.ID, run.Tally(), run.Message)
		}
		for _, result := range get[[]history.Result](d, "/api/runs/%d/results", run.ID) {
			stored[result.ID] = result
			starts[run.Spec.Params["key"]+"/"+result.Name]++
			verdicts[result.Verdict]++
			if result.Try > 1 && result.Name != "again" {
				t.Errorf("started twice: %+v", result)
			}
		}
	}
	for _, id := range w.accepted {
		get[queue.Run](d, "/api/runs/%d", id)
	}
	for id, told := range w.told {
		if now := stored[id]; now.Verdict != told.Verdict || now.Run != told.Run || now.Name != told.Name {
			t.Errorf("a client was told %+v, and now it is %+v", told, now)
		}
	}
	marks, person := checkMarks(t, d, starts)
	for _, result := range stored {
		who := runs[len(runs)-int(result.Run)].Spec.Params["key"] + "/" + result.Name
		if result.Verdict != queue.Interrupted && marks["end "+who] == 0 {
			t.Errorf("%s is %s, but never came to its end: %s", who, result.Verdict, result.Message)
		}
	}
	t.Logf("%d kills; %d runs, %d of them acknowledged; results %v, %d of them seen live; %d operations by a person", kills, len(runs), len(w.accepted), verdicts, len(w.told), person)
}

// checkMarks requires that a test's marks on a node come with nobody else's
// between them, and that each beginning was stored first.
func checkMarks(t *testing.T, d *daemon, starts map[string]int) (marks map[string]int, person int) {
	marks = map[string]int{}
	for _, node := range []string{"a", "b", "c"} {
		holder := ""
		for line := range strings.Lines(harness.Read(filepath.Join(d.dir, node+".marks"))) {
			line = strings.TrimSpace(line)
			switch step, who, _ := strings.Cut(line, " "); step {
			case "person":
				holder = who
				person++
			case "begin":
				if holder = who; marks[line] >= starts[strings.TrimSuffix(who, "-y")] {
					t.Errorf("%s began more often than its start was stored", who)
				}
			default:
				if who != holder {
					t.Errorf("on %s, %q came after a mark of %q", node, line, holder)
				}
			}
			marks[line]++
		}
	}
	return marks, person
}

func TestAKilledHoldersNodesGoToTheNextJobAndItsLateInputIsRefused(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a", "b")).start()
	holder := d.loot("nodes", "reserve", "a", "b", "--hold", "--for", "10s")
	holder.AwaitOutput("a, b")
	var lease int64
	_, err := fmt.Sscanf(holder.Stdout(), "lease %d:", &lease)
	harness.Must(t, err)
	d.write("both.loot", `program OnNode a, b { Keyboard.Type("next") }`)
	next := d.loot("submit", "both.loot")
	next.AwaitOutput("a is reserved by admin")
	holder.Signal(os.Kill)
	next.Wait().Expect(t, 0)
	late := d.Call(t.Context(), http.MethodPost, fmt.Sprintf("/api/nodes/a/input?lease=%d", lease), api.Input{Type: "late"}, nil)
	d.process.Stop()
	if a, b := d.lastState("a").Typed, d.lastState("b").Typed; !client.HasCode(late, http.StatusConflict) || a != "next" || b != "next" {
		t.Errorf("late input: %v; typed %q and %q", late, a, b)
	}
}

func TestSubmitOutlastsARestartAndReportsTheInterruptedTest(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")).start()
	d.write("t.loot", `Test "flashes" do Keyboard.Type("x"); Print("flashing"); Time.Sleep(60m) endtest
Test "goes on" do Keyboard.Type("y") endtest`)
	submit := d.loot("submit", "--junit", "junit.xml", "--out", "out", "t.loot")
	submit.AwaitOutput("flashing")
	d.kill()
	d.start()
	result, junit := submit.Wait().Expect(t, 3), harness.Read(filepath.Join(d.dir, "junit.xml"))
	if !strings.Contains(result.Stdout, "1 passed, 1 interrupted") || !strings.Contains(junit, `type="interrupted"`) || harness.Read(filepath.Join(d.dir, "out", "report.html")) == "" {
		t.Errorf("%s\n%s", result.Stdout, junit)
	}
}

// onSmallDisk is a daemon whose command "fill" takes all the room that its disk has.
func onSmallDisk(t *testing.T) *daemon {
	t.Parallel()
	d := newDaemon(t, nodes("a")+"commands: {fill: [sh, -c, 'test -e enough || cat /dev/zero >> data/other || true']}")
	harness.Must(t, os.Mkdir(d.data, 0o700))
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", d.data).CombinedOutput(); err != nil {
		t.Skipf("needs the right to mount a small disk: %s", output)
	}
	t.Cleanup(func() { harness.Must(t, exec.Command("umount", d.data).Run()) })
	return d
}

func TestADiskThatIsKeptFullOnlyPausesTheDaemon(t *testing.T) {
	d := onSmallDisk(t)
	d.write("suite/a.loot", `Test "fills" do
    for i = 1 to 300 do Exec("fill"); Print("x".Repeat(1000)) loop
endtest
Test "follows" do Print(1) endtest`)
	id := d.start().submit("suite", queue.Spec{})
	other := filepath.Join(d.data, "other")
	harness.Eventually(t, "a bad health check", func() bool {
		return client.HasCode(d.Call(t.Context(), http.MethodGet, "/healthz", nil, nil), http.StatusServiceUnavailable)
	})
	d.write("enough", "")
	harness.Eventually(t, "the verdicts", func() bool {
		_ = os.Remove(other) // a command that has begun may make it again
		return get[queue.Run](d, "/api/runs/%d", id).Stage == queue.Done
	})
	harness.Eventually(t, "a good health check", func() bool { return d.Call(t.Context(), http.MethodGet, "/healthz", nil, nil) == nil })
	for _, run := range []int64{id, d.submit("suite", queue.Spec{Test: "follows"})} {
		if run := d.await(run); run.Verdict != queue.Passed {
			t.Errorf("%+v", run)
		}
	}
}

func TestAFullDiskLosesNoVerdict(t *testing.T) {
	d := onSmallDisk(t)
	d.write("suite/a.loot", `program Keyboard.Type("x"); Exec("fill"); Keyboard.Press("Ctrl+F"); Fail("the verdict")`)
	id := d.start().submit("suite", queue.Spec{})
	if run := d.await(id); run.Verdict != queue.Failed {
		t.Fatalf("%+v", run)
	}
	harness.Eventually(t, "a bad health check", func() bool {
		return client.HasCode(d.Call(t.Context(), http.MethodGet, "/healthz", nil, nil), http.StatusServiceUnavailable)
	})
	d.kill()
	if results := get[[]history.Result](d.start(), "/api/runs/%d/results", id); len(results) != 1 || results[0].Message != "the verdict" {
		t.Fatalf("after a restart: %+v", results)
	}
	harness.Must(t, os.Remove(filepath.Join(d.data, "other")))
	harness.Eventually(t, "a good health check", func() bool { return d.Call(t.Context(), http.MethodGet, "/healthz", nil, nil) == nil })
}
