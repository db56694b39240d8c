package lab

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

func (l *testLab) standings() (all []string) {
	for _, test := range must(l.History.SuiteTests(l.t.Context(), "suite")) {
		all = append(all, fmt.Sprintf("%s: %s", test.Name, test.Standing))
	}
	slices.Sort(all)
	return all
}

func TestARetryDoesNotHideASureFailure(t *testing.T) {
	skipIfShort(t)
	l := newLab(t, twoNodes).start()
	results, _ := l.expect(l.submit(queue.Spec{Retries: 1}, `instantiation
    flashed := false
Test "flash" do flashed = true endtest
Test "boot" do Expect(not flashed) endtest
Test "update" after "flash" do Expect(not flashed) endtest
Test "restart" after "update" do Print(1) endtest`), queue.Failed, "1 passed, 1 skipped, 2 failed")
	var order []string
	for _, result := range results {
		order = append(order, result.Name)
	}
	if got := strings.Join(order, " "); got != "flash boot boot update flash update restart" {
		t.Error(got)
	}
}

func TestATestDoesNotRunApartFromTheOneThatItBuildsOn(t *testing.T) {
	l := newLab(t, twoNodes).start()
	id := l.submit(queue.Spec{On: "a"}, `Test "flash" do Print(1) endtest
Test "hangs" do Keyboard.Down("Shift"); Time.Sleep(60m) endtest
Test "boot" after "flash" do Print(2) endtest`)
	l.awaitShift("a")
	l.stop()
	l.start().expect(id, queue.Interrupted, "1 passed, 2 interrupted")
}

func TestTagsKnownFailuresAndAttachmentsReachTheHistory(t *testing.T) {
	skipIfShort(t)
	l := newLab(t, twoNodes).start()
	l.write("project/other.loot", `Test "quick" tags "quick" do Print(1) endtest`)
	results, _ := l.expect(l.submit(queue.Spec{Tags: []string{"smoke", "quick"}}, `Test "slow" do Fail() endtest
Test "wakes" tags "smoke" known "BUG-17" do Attach("dmesg.txt", "the log"); Fail() endtest`), queue.Passed, "1 passed, 1 known")
	known := results[slices.IndexFunc(results, func(r history.Result) bool { return r.Verdict == queue.Known })]
	var attached strings.Builder
	err := l.Download(t.Context(), fmt.Sprintf("/api/attempts/%d/evidence/%s", known.Attempt, known.Attachments[0]), &attached)
	if test := must(l.History.Test(t.Context(), known.TestID)); err != nil || attached.String() != "the log" || test.Standing != history.Known || test.Tags[0] != "smoke" {
		t.Errorf("%v, %q, %+v", err, &attached, test)
	}
}

func TestFailingFastLeavesOutTheRestUntilARerun(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.write("project/u.loot", `program Print(1)`)
	id := l.submit(queue.Spec{FailFast: true, Retries: 1, On: "a"}, `Test "bad" do Fail() endtest
Test "good" do Print(1) endtest`)
	if results, _ := l.expect(id, queue.Failed, "1 failed, 2 not run"); len(results) != 2 {
		t.Errorf("%+v", results)
	}
	l.expect(must(l.Rerun(t.Context(), "admin", id, true)), queue.Failed, "1 failed, 2 not run")
}

const rows = `Test "row" with row from "t.csv" do Expect(row["Name"] != "Mark") endtest`

func TestARowKeepsItsHistoryAndARemovedOneStopsFailing(t *testing.T) {
	skipIfShort(t)
	l := newLab(t, twoNodes).start()
	for _, step := range [][3]string{
		{"Mark", "1 failed", "[row (Mark): new-failure]"},
		{"Ada\nMark", "1 passed, 1 failed", "[row (Ada): passing row (Mark): failing]"},
		{"Ada", "1 passed", "[row (Ada): passing row (Mark): gone]"},
		{"Mark", "1 failed", "[row (Ada): gone row (Mark): failing]"},
	} {
		l.write("project/t.csv", "Name\n"+step[0])
		verdict := queue.Passed
		if strings.Contains(step[1], "failed") {
			verdict = queue.Failed
		}
		l.expect(l.submit(queue.Spec{}, rows), verdict, step[1])
		if got := fmt.Sprint(l.standings()); got != step[2] {
			t.Errorf("got %s, want %s", got, step[2])
		}
	}
}

func TestAScheduleMissesOnlyTheTimesThatItHad(t *testing.T) {
	const cron = "*/30 * * * *"
	for times, misses := range map[string]bool{cron + " UTC": true, "0 0 1 1 * UTC": false} {
		t.Run(times, func(t *testing.T) {
			l := newLab(t, twoNodes).start()
			long := time.Now().AddDate(0, 0, -3)
			must(l.Ask(t.Context(), "rack", queue.Event{Watch: &queue.Watch{Host: l.ID, Schedules: map[string]queue.Watched{"hourly": {Times: times, Since: long}}}}))
			l.stop()
			l.write("night/t.loot", `program Print(1)`)
			l.write("lab.yaml", twoNodes+`schedules: {hourly: {cron: "`+cron+`", zone: UTC, folder: night}}`)
			l.start().eventually("the schedule", func() (seen bool) {
				l.Replica.Read(func(s *queue.State) {
					seen = misses && s.LastRun >= 2 || !misses && s.Watched[l.ID]["hourly"].Since.After(long)
				})
				return seen
			})
			if first, _ := l.History.Run(t.Context(), 1); strings.Contains(first.Message, "rack was down") != misses {
				t.Errorf("%+v", first)
			}
		})
	}
}
