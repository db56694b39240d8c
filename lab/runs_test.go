package lab

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/schedule"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/trace"
)

const holdsShift = `Teardown do Print("tidied") endteardown
Test "hangs" do
    Keyboard.Down("Shift")
    Time.Sleep(60m)
endtest
Test "never starts" do Keyboard.Type("x") endtest`

func (l *testLab) awaitShift(node string) {
	l.eventually("the key", func() bool { return l.node(node).Test != "" && !l.state(node).Released() })
}

func TestAPassOnRetryIsFlakyEverywhere(t *testing.T) {
	l := newLab(t, twoNodes+`commands: {second-time: [sh, -c, "test -e tried || { touch tried; false; }"]}`).start()
	id := l.submit(queue.Spec{Retries: 2}, `Test "steady" do Metric("boot", 2s) endtest
Test "shaky" do Exec("second-time") endtest`)
	results, _ := l.expect(id, queue.Flaky, "1 passed, 1 flaky")
	if len(results) != 3 || results[0].Metrics[0] != (trace.Metric{Name: "boot", Value: 2, Unit: "s"}) || results[1].Stack[0].File != "t.loot" {
		t.Errorf("results %+v", results)
	}
	var junit strings.Builder
	if err := l.Download(t.Context(), fmt.Sprintf("/api/runs/%d/junit.xml", id), &junit); err != nil || strings.Count(junit.String(), `<flakyFailure message="the command second-time`) != 1 {
		t.Errorf("%v\n%s", err, &junit)
	}
	if flaky := must(client.Get[[]history.Test](t.Context(), l.Client, "/api/tests?flaky=true")); len(flaky) != 1 || flaky[0].Name != "shaky" {
		t.Errorf("flaky tests: %+v", flaky)
	}
	var page strings.Builder
	if err := l.Download(t.Context(), fmt.Sprintf("/api/attempts/%d/evidence/report.html", results[0].Attempt), &page); err != nil || !strings.Contains(page.String(), "<script") {
		t.Errorf("the report: %v", err)
	}
	out := t.TempDir()
	must(l.FetchEvidence(t.Context(), id, out))
	log := must(trace.Load(out))
	if len(log.Tests) != 3 || !log.Tests[2].Flaky || log.Tests[2].Start < log.Tests[1].End || log.Sources["t.loot"] == "" {
		t.Errorf("the merged trace has %+v", log.Tests)
	}
}

func TestCancellingReleasesKeysAndRunsTeardown(t *testing.T) {
	l := newLab(t, twoNodes).start()
	id := l.submit(queue.Spec{On: "a"}, holdsShift)
	l.awaitShift("a")
	l.do(http.MethodPost, fmt.Sprintf("/api/runs/%d/cancel", id), nil)
	if _, lines := l.expect(id, queue.Cancelled, "1 cancelled, 1 not run"); !slices.Equal(lines, []string{"tidied"}) {
		t.Errorf("printed %q", lines)
	}
	if state := l.state("a"); !state.Released() || state.Typed != "" || l.node("a").Standing != "free" {
		t.Errorf("%+v is %s", state, l.node("a").Standing)
	}
	if final := must(l.Results(t.Context(), id)); len(final) != 2 || trace.Status(final[1:]) == 0 {
		t.Errorf("JUnit would hide the test that did not run: %+v", final)
	}
}

func TestARunThatCannotGetItsNodeEndsAtItsLimitAndSaysWhy(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.reserve("a")
	id := l.submit(queue.Spec{On: "a", Limit: 0.2}, holdsShift)
	l.expect(id, queue.TimedOut, "2 not run")
	if run := must(l.History.Run(t.Context(), id)); !strings.Contains(run.Message, "a is reserved by admin") || run.Status() != 3 {
		t.Errorf("status %d: %s", run.Status(), run.Message)
	}
}

func TestStoppingInterruptsATestAndTheRestRunsAfterTheRestart(t *testing.T) {
	l := newLab(t, twoNodes).start()
	id := l.submit(queue.Spec{On: "a"}, holdsShift)
	l.awaitShift("a")
	l.stop()
	if !l.state("a").Released() {
		t.Error("a key is still down")
	}
	l.start().expect(id, queue.Interrupted, "1 passed, 1 interrupted")
}

func TestAGentleStopLetsTheTestUnderWayEnd(t *testing.T) {
	l := newLab(t, twoNodes+`commands: {gate: [sh, -c, "until test -e open; do sleep 0.02; done"]}`).start()
	id := l.submit(queue.Spec{On: "a"}, `Test "flashes" do Exec("gate") endtest
Test "later" do Keyboard.Type("x") endtest`)
	l.eventually("the test", func() bool { return l.node("a").Test != "" })
	daemon, stopped := l.Daemon, make(chan struct{})
	go func() { daemon.Close(nil); close(stopped) }()
	l.eventually("the pause", func() bool { return daemon.Health() != nil })
	l.write("open", "")
	<-stopped
	if l.state("a").Typed != "" {
		t.Error("a test started while the daemon was stopping")
	}
	l.start().expect(id, queue.Passed, "2 passed")
}

func TestANodeWhoseRigFailsIsSetAsideAndAnotherTakesOver(t *testing.T) {
	l := newLab(t, strings.Replace(twoNodes, "sim://a", "sim://unplugged", 1)).start()
	results, _ := l.expect(l.submit(queue.Spec{On: "pc"}, `program Keyboard.Type("x")`), queue.Passed, "1 passed")
	if a := l.node("a"); a.Standing != "aside" || !strings.Contains(a.Aside, "does not exist") || results[0].Nodes[0] != "b" {
		t.Errorf("%+v; ran on %v", a, results[0].Nodes)
	}
	l.do(http.MethodDelete, "/api/nodes/a/aside", nil)
	l.expect(l.submit(queue.Spec{On: "a"}, `program Keyboard.Type("x")`), queue.Broken, "1 not run")
}

func TestARigThatBreaksIsSetAsideIfItStaysBrokenOrBreaksAgain(t *testing.T) {
	l := newLab(t, twoNodes).start()
	expectAfterBreak := func(node, standing string) {
		t.Helper()
		id := l.submit(queue.Spec{On: node}, `program Keyboard.Down("Shift"); Screen.WaitStill(60m, 61m)`)
		l.awaitShift(node)
		if standing == "unplugged" {
			l.write("unplugged", "")
			standing = "aside"
		}
		l.machine(node).Close()
		if l.expect(id, queue.Broken, "1 broken"); l.node(node).Standing != standing {
			t.Errorf("%+v, want %s", l.node(node), standing)
		}
	}
	expectAfterBreak("a", "free")
	l.expect(l.submit(queue.Spec{On: "a"}, `program Keyboard.Type("x")`), queue.Passed, "1 passed")
	expectAfterBreak("a", "free")
	expectAfterBreak("a", "aside")
	expectAfterBreak("b", "unplugged")
}

func TestAFailedTeardownCostsOneNodeOnly(t *testing.T) {
	l := newLab(t, twoNodes).start()
	id := l.submit(queue.Spec{On: "pc", Retries: 1}, `Teardown do Fail("still logged in") endteardown
Test "round" 5 times do Keyboard.Type("x") endtest`)
	l.expect(id, queue.Broken, "1 failed, 4 not run")
	if a, b := l.node("a"), l.node("b"); !strings.Contains(a.Aside, "still logged in") || b.Standing != "free" {
		t.Errorf("%+v, %+v", a, b)
	}
}

func TestEachNodeHasItsOwnVerdictAndOnlyFailuresRunAgain(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.write("project/sub/good.loot", `program Keyboard.Type("x")`)
	id := l.submit(queue.Spec{Each: "pc"}, `program _ = Screen.Size(); Expect(Node.Name == "a", "it is a")`)
	l.expect(id, queue.Failed, "3 passed, 1 failed")
	again := must(l.Rerun(t.Context(), "admin", id, true))
	results, _ := l.expect(again, queue.Failed, "1 failed")
	failed := results[0]
	if failed.Each != "b" || failed.Standing != history.NewFailure {
		t.Errorf("%+v", failed)
	}
	if err := l.Download(t.Context(), fmt.Sprintf("/api/attempts/%d/evidence/%s", failed.Attempt, failed.Pictures[0]), io.Discard); err != nil {
		t.Error(err)
	}
}

func TestReloadingTakesAGoodLabFileOnly(t *testing.T) {
	l := newLab(t, twoNodes).start()
	lease := l.reserve("b")
	for labFile, want := range map[string]string{`nodes: {a: {link: "smi://a"}}`: "did you mean sim", `nodes: {a: {link: "sim://a"}}`: "b is reserved"} {
		l.write("lab.yaml", labFile)
		if err := l.Call(t.Context(), http.MethodPost, "/api/reload", nil, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	l.write("lab.yaml", `nodes: {b: {link: "sim://b"}, c: {link: "sim://c", vars: {key: F1}}}`)
	l.do(http.MethodPost, "/api/reload", nil)
	if nodes := must(client.Get[[]api.Node](t.Context(), l.Client, "/api/nodes")); len(nodes) != 2 || nodes[0].Lease.ID != lease.ID {
		t.Errorf("%+v", nodes)
	}
	if _, lines := l.expect(l.submit(queue.Spec{}, `program Print(Node.Var("key"))`), queue.Passed, "1 passed"); !slices.Equal(lines, []string{"F1"}) {
		t.Errorf("printed %q", lines)
	}
}

func TestAScheduleTellsItsWebhookWhatChangedAndWhenItCannotStart(t *testing.T) {
	reports := make(chan schedule.Report, 10)
	var calls atomic.Int32
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report schedule.Report
		if calls.Add(1) == 1 || json.NewDecoder(r.Body).Decode(&report) != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		reports <- report
	}))
	t.Cleanup(hook.Close)
	l := newLab(t, twoNodes+fmt.Sprintf(`schedules: {nightly: {cron: "0 0 29 2 *", zone: UTC, folder: night, webhook: %q}}`, hook.URL)).start()
	for i, night := range []struct{ script, want string }{
		{`Test "<!here>" do Fail("no") endtest`, "nightly: run 1 failed (1 failed)\nNew failure: t.loot: &lt;!here&gt;\nhttp://127.0.0.1"},
		{`Test "<!here>" do return endtest`, "Fixed: t.loot"},
		{`program Mouse.Clik(1, 1)`, "wrong (no tests)\nt.loot:1:"},
	} {
		l.write("night/t.loot", night.script)
		l.do(http.MethodPost, "/api/schedules/nightly/run", nil)
		if i == 0 {
			// The first call fails, and the daemon must remember it.
			l.eventually("a call", func() bool { return calls.Load() > 0 })
			l.stop()
			l.start()
		}
		report := <-reports
		for report.Run.ID <= int64(i) {
			report = <-reports // a report may come twice
		}
		if !strings.Contains(report.Text, night.want) {
			t.Errorf("got %q, want %q", report.Text, night.want)
		}
	}
}

func TestAWebhookThatHangsDelaysNoOtherAndIsCalledAgainAfterAStop(t *testing.T) {
	var hung, answered, givenUp atomic.Int32
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.URL.Path == "/answers" {
			answered.Add(1)
		} else if hung.Add(1) == 1 {
			<-r.Context().Done()
			givenUp.Add(1)
		}
	}))
	t.Cleanup(hook.Close)
	l := newLab(t, twoNodes+fmt.Sprintf(`schedules:
  slow: {cron: "0 0 29 2 *", folder: night, webhook: "%[1]s/hangs"}
  quick: {cron: "0 0 29 2 *", folder: night, webhook: "%[1]s/answers"}`, hook.URL)).start()
	l.write("night/t.loot", `program Print("night")`)
	l.do(http.MethodPost, "/api/schedules/slow/run", nil)
	l.eventually("the call that hangs", func() bool { return hung.Load() == 1 })
	l.do(http.MethodPost, "/api/schedules/quick/run", nil)
	l.eventually("the other call", func() bool { return answered.Load() == 1 })
	if givenUp.Load() > 0 {
		t.Error("the other call waited for the one that hung")
	}
	l.stop()
	l.start().eventually("a second call", func() bool { return hung.Load() > 1 })
}

func TestTheHistoryIsRebuiltFromTheQueueButNeverMixedWithAnother(t *testing.T) {
	l := newLab(t, twoNodes).start()
	id := l.submit(queue.Spec{}, `program Print("hello")`)
	l.expect(id, queue.Passed, "1 passed")
	l.stop()
	if err := os.Remove(filepath.Join(l.options.Data, "history.db")); err != nil {
		t.Fatal(err)
	}
	if _, lines := l.start().expect(id, queue.Passed, "1 passed"); len(lines) != 1 {
		t.Errorf("printed %q", lines)
	}
	if _, err := Start(t.Context(), l.options); err == nil || !strings.Contains(err.Error(), "in use by another") {
		t.Errorf("a second daemon: %v", err)
	}
	l.stop()
	if err := os.RemoveAll(filepath.Join(l.options.Data, "queue")); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), l.options); err == nil || !strings.Contains(err.Error(), "another queue") {
		t.Errorf("a new queue: %v", err)
	}
}

func TestABudgetKeepsTheScriptThatFailedLastTime(t *testing.T) {
	skipIfShort(t)
	l := newLab(t, twoNodes).start()
	l.write("project/a.loot", `program Keyboard.Type("x"); Time.Sleep(50ms)`)
	const failing = `program Keyboard.Type("x"); Time.Sleep(50ms); Fail("no")`
	results, _ := l.expect(l.submit(queue.Spec{}, failing), queue.Failed, "1 passed, 1 failed")
	budget := max(results[0].Duration, results[1].Duration) + 0.01
	l.expect(l.submit(queue.Spec{Budget: budget}, failing), queue.Failed, "1 failed, scripts left out by the budget: 1")
}

func TestTheOldestRunsMakeRoomAndTheLabKeepsItsState(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.do(http.MethodPut, "/api/nodes/b/aside", api.Aside{Reason: "loose cable"})
	const runs = 6
	for i := range runs {
		l.expect(l.submit(queue.Spec{}, fmt.Sprintf(`Test "only in %d" do Print(%q) endtest`, i+1, strings.Repeat("x", 3000))), queue.Passed, "1 passed")
	}
	l.stop()
	l.options.EventQuota = 16 << 10
	l.start()
	l.eventually("room", func() bool { return must(l.EventLog.Extent(t.Context())).Bytes <= l.options.EventQuota })
	var kept []queue.Run
	for _, how := range []string{"trimmed", "rebuilt"} {
		all := must(l.History.Runs(t.Context(), history.RunFilter{}, history.Page{}))
		tests := must(l.History.Tests(t.Context(), history.TestFilter{Search: "only in"}, history.Page{}))
		if len(all) == 0 || len(all) == runs || len(tests) != len(all) || kept != nil && len(all) != len(kept) || l.node("b").Aside != "loose cable" {
			t.Fatalf("%s: %d runs, tests %+v, %+v", how, len(all), tests, l.node("b"))
		}
		for _, run := range all {
			if results, lines := l.expect(run.ID, queue.Passed, "1 passed"); len(results) != 1 || len(lines) != 1 {
				t.Errorf("%s: run %d has %v and %d lines", how, run.ID, results, len(lines))
			}
		}
		kept, l.options.EventQuota = all, 0
		l.stop()
		if err := os.Remove(filepath.Join(l.options.Data, "history.db")); err != nil {
			t.Fatal(err)
		}
		l.start()
	}
	if id := l.submit(queue.Spec{}, `program Print(1)`); id != runs+1 {
		t.Errorf("the next run is number %d", id)
	}
}

func TestAnOutageLeavesOneRecordOfTheRunsThatItMissed(t *testing.T) {
	l := newLab(t, twoNodes).start()
	must(l.Ask(t.Context(), "schedule hourly", queue.Event{Submit: &queue.Submit{Run: queue.Run{Schedule: "hourly"}, Due: time.Now().AddDate(0, 0, -3)}}))
	l.stop()
	l.write("night/t.loot", `program Print(1)`)
	l.write("lab.yaml", twoNodes+`schedules: {hourly: {cron: "*/30 * * * *", folder: night}}`)
	l.start().eventually("the schedule", func() bool { _, err := l.History.Run(t.Context(), 3); return err == nil })
	if missed := must(l.History.Run(t.Context(), 2)); missed.Verdict != queue.Cancelled || !strings.Contains(missed.Message, "rack was down") {
		t.Errorf("%+v", missed)
	}
	l.expect(3, queue.Passed, "1 passed")
}
