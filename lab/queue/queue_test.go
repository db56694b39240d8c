package queue

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lootrig/lootrig/lab/queue/leases"
)

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// bench applies events as a host would, and keeps what the history would.
type bench struct {
	*State
	t       fataler
	now     time.Time
	runs    map[int64]Run
	results []Result
}

func newBench(t fataler, nodes ...string) *bench {
	b := &bench{State: NewState(), t: t, now: time.Unix(1e9, 0).UTC(), runs: map[int64]Run{}}
	b.join("host", "first", nodes...)
	return b
}

func (b *bench) try(event Event) (int64, error) {
	var stored Event
	event.Version = Version
	if data, err := json.Marshal(event); err != nil || json.Unmarshal(data, &stored) != nil {
		b.t.Fatalf("%+v cannot be stored", event)
	}
	id, changes, err := b.Apply(b.Seq+1, b.now, stored)
	for _, change := range changes {
		if change.Run != nil {
			b.runs[change.Run.ID] = *change.Run
		}
		if change.Result != nil {
			b.results = append(b.results, *change.Result)
		}
	}
	return id, err
}

func (b *bench) must(event Event) int64 {
	b.t.Helper()
	id, err := b.try(event)
	if err != nil {
		b.t.Fatalf("refused: %v", err)
	}
	return id
}

func joining(host, session string, nodes ...string) Event {
	join := &Join{Host: leases.Host{ID: host, Name: host, Session: session}}
	for _, name := range nodes {
		join.Machines = append(join.Machines, leases.Machine{Name: name})
	}
	return Event{Join: join}
}

func (b *bench) join(host, session string, nodes ...string) { b.must(joining(host, session, nodes...)) }

func job(tests, nodes int) *Job {
	return &Job{File: "a.loot", Tests: tests, Needs: make([]leases.Need, nodes)}
}

func (b *bench) submit(spec Spec, jobs ...*Job) int64 {
	spec.Limit = 3600
	return b.must(Event{By: "ci", Submit: &Submit{Run: Run{Spec: spec, Jobs: jobs}}})
}

func (b *bench) claim() int64 {
	b.t.Helper()
	plan := b.Plan()
	if len(plan) == 0 {
		b.t.Fatalf("nothing is planned")
	}
	return b.must(Event{Claim: &plan[0]})
}

func (b *bench) test(attempt int64, test int, verdict Verdict) {
	b.t.Helper()
	b.must(Event{Start: &Start{Attempt: attempt, Test: test}})
	b.must(Event{Finish: &Finish{Attempt: attempt, Test: test, Outcome: Outcome{Verdict: verdict}}})
}

func (b *bench) expect(id int64, verdict Verdict, tally string) {
	b.t.Helper()
	if run := b.runs[id]; run.Stage != Done || run.Verdict != verdict || run.Tally() != tally {
		b.t.Fatalf("the run is %s, %s (%s); want %s (%s)", run.Stage, run.Verdict, run.Tally(), verdict, tally)
	}
}

func TestATestCutOffByACrashRunsAgainOnlyIfRepeatable(t *testing.T) {
	for _, repeatable := range []bool{false, true} {
		b := newBench(t, "a")
		run := b.submit(Spec{Retries: 3}, job(2, 1))
		old := b.claim()
		b.must(Event{Start: &Start{Attempt: old, Repeatable: repeatable}})
		b.join("host", "second", "a")
		if _, err := b.try(Event{Finish: &Finish{Attempt: old, Outcome: Outcome{Verdict: Passed}}}); !errors.Is(err, leases.ErrEnded) {
			t.Fatalf("the old holder's verdict: %v", err)
		}
		attempt := b.claim()
		if repeatable {
			b.test(attempt, 0, Passed)
		} else if _, err := b.try(Event{Start: &Start{Attempt: attempt}}); err == nil {
			t.Fatal("it started twice")
		}
		b.test(attempt, 1, Passed)
		b.must(Event{End: &End{Attempt: attempt}})
		if repeatable {
			b.expect(run, Passed, "2 passed")
		} else {
			b.expect(run, Interrupted, "1 passed, 1 interrupted")
		}
	}
}

func TestARetryNeverGivesAPlainPass(t *testing.T) {
	for second, want := range map[Verdict]Verdict{Passed: Flaky, Failed: Failed, Skipped: Failed} {
		b := newBench(t, "a")
		run := b.submit(Spec{Retries: 1}, job(1, 1))
		attempt := b.claim()
		b.test(attempt, 0, Failed)
		b.test(attempt, 0, second)
		b.must(Event{End: &End{Attempt: attempt}})
		b.expect(run, want, "1 "+string(want))
	}
}

func TestAFailedTestIsNotTriedAgainInAnotherAttempt(t *testing.T) {
	b := newBench(t, "a")
	run := b.submit(Spec{Retries: 1}, job(1, 1))
	b.test(b.claim(), 0, Failed)
	b.join("host", "second", "a")
	b.expect(run, Failed, "1 failed")
}

func TestABrokenNodeIsSetAsideAndTheRestMovesOn(t *testing.T) {
	b := newBench(t, "a", "b")
	run := b.submit(Spec{}, job(3, 1))
	for test, name := range []string{"a", "b"} {
		attempt := b.claim()
		b.test(attempt, test, Broken)
		b.must(Event{End: &End{Attempt: attempt, Fault: Broken, Message: "link lost", Aside: map[string]string{name: "link lost"}}})
	}
	b.expect(run, Broken, "2 broken, 1 not run")
	waiting := b.submit(Spec{}, job(1, 1))
	if why := b.Waiting(b.Run(waiting)); len(b.Plan()) != 0 || !strings.Contains(why, "a is set aside (link lost)") {
		t.Fatalf("plan %v, waiting for %q", b.Plan(), why)
	}
	b.must(Event{Aside: &Aside{Node: "b"}})
	if plan := b.Plan(); len(plan) != 1 || plan[0].Nodes[0] != "b" {
		t.Fatalf("plan %v", plan)
	}
}

func TestAJobThatNeedsManyNodesIsNotStarved(t *testing.T) {
	b := newBench(t, "a", "b")
	b.submit(Spec{}, job(1, 1))
	first := b.claim()
	wide := b.submit(Spec{}, job(1, 2))
	b.submit(Spec{}, job(1, 1))
	if plan := b.Plan(); len(plan) != 0 {
		t.Fatalf("a later job took the free node: %v", plan)
	}
	b.test(first, 0, Passed)
	b.must(Event{End: &End{Attempt: first}})
	if plan := b.Plan(); len(plan) != 1 || plan[0].Run != wide {
		t.Fatalf("plan %v", plan)
	}
}

func TestAReservedNodeDoesNotIdleTheOthers(t *testing.T) {
	b := newBench(t, "a", "b")
	b.must(Event{By: "kim", Reserve: &Reserve{Needs: []leases.Need{{Name: "a"}}, For: 60}})
	b.submit(Spec{}, job(1, 2))
	narrow := b.submit(Spec{}, job(1, 1))
	if plan := b.Plan(); len(plan) != 1 || plan[0].Run != narrow {
		t.Fatalf("plan %v", plan)
	}
}

func TestAShortRunSharesTheLabWithALongOne(t *testing.T) {
	b := newBench(t, "a", "b")
	long := b.submit(Spec{}, job(1, 1), job(1, 1), job(1, 1))
	short := b.submit(Spec{}, job(1, 1))
	if plan := b.Plan(); len(plan) != 2 || plan[0].Run != long || plan[1].Run != short {
		t.Fatalf("plan %v", plan)
	}
}

func TestARunStopsAtItsLimitAndNoSooner(t *testing.T) {
	b := newBench(t, "a")
	run := b.submit(Spec{}, job(2, 1), job(1, 1))
	b.now = b.now.Add(50 * time.Minute)
	attempt := b.claim()
	b.test(attempt, 0, Passed)
	b.now = b.now.Add(50 * time.Minute)
	if _, err := b.try(Event{Stop: &Stop{Run: run, Overdue: true}}); err == nil {
		t.Fatal("the wait in the queue counted against the run")
	}
	b.now = b.now.Add(10 * time.Minute)
	b.must(Event{Stop: &Stop{Run: run, Overdue: true}})
	if _, err := b.try(Event{Start: &Start{Attempt: attempt, Test: 1}}); !errors.Is(err, ErrStopping) {
		t.Fatalf("start after the limit: %v", err)
	}
	b.must(Event{End: &End{Attempt: attempt}})
	b.expect(run, TimedOut, "1 passed, 2 not run")
}

func TestAReservationExpiresUnlessItsHolderRenewsIt(t *testing.T) {
	b := newBench(t, "a")
	reserve := &Reserve{Needs: []leases.Need{{}}, For: 60}
	lease := b.must(Event{By: "kim", Reserve: reserve})
	b.now = b.now.Add(50 * time.Second)
	b.must(Event{By: "kim", Renew: &Renew{Lease: lease, For: 60}})
	b.now = b.now.Add(50 * time.Second)
	for want, event := range map[string]Event{
		"still has time":       {Release: &Release{Lease: lease, Expired: true}},
		"belongs to kim":       {By: "lee", Renew: &Renew{Lease: lease, For: 60}},
		"a is reserved by kim": {By: "lee", Reserve: reserve},
	} {
		if _, err := b.try(event); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	b.now = b.now.Add(10 * time.Second)
	b.must(Event{Release: &Release{Lease: lease, Expired: true}})
	b.must(Event{By: "lee", Reserve: reserve})
}

func TestAScheduleFiresOnceHoweverManyHostsAsk(t *testing.T) {
	b := newBench(t, "a")
	fire := Event{Submit: &Submit{Run: Run{Schedule: "nightly", Jobs: []*Job{job(1, 1)}}, Due: b.now}}
	b.must(fire)
	if _, err := b.try(fire); !errors.Is(err, ErrFired) {
		t.Fatalf("second firing: %v", err)
	}
}

func TestTwoHostsCannotHaveTheSameNode(t *testing.T) {
	b := newBench(t, "a")
	if _, err := b.try(joining("other", "first", "a")); err == nil {
		t.Fatal("accepted")
	}
	b.must(Event{Leave: new(b.Lab.Hosts[0])})
	b.join("other", "first", "a")
}

// Stale, repeated and conflicting events are what a lab of crashing hosts produces.
func TestNoOrderOfEventsBreaksTheLabsPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := newBench(t, "a", "b")
		b.join("far", "first", "c")
		var past []Event
		started := map[string]int{}
		for step := range 80 {
			event := randomEvent(t, b, past, step)
			past = append(past, event)
			before := snapshot(b)
			if _, err := b.try(event); err != nil && snapshot(b) != before {
				t.Fatalf("refused (%v), yet it changed the state", err)
			} else if err == nil && event.Start != nil {
				run, job, _ := b.Attempt(event.Start.Attempt)
				key := fmt.Sprint(run.ID, job.Index, event.Start.Test)
				if started[key]++; started[key] > 1 && !job.Marks[event.Start.Test].Repeatable {
					t.Fatalf("test %s started twice", key)
				}
			}
			var held []string
			for _, lease := range b.Lab.Leases {
				held = append(held, lease.Nodes...)
			}
			if slices.Sort(held); len(slices.Compact(slices.Clone(held))) != len(held) {
				t.Fatalf("a node has two holders: %v", held)
			}
			// A host may go on from a snapshot at any point.
			restored := NewState()
			if data, _ := json.Marshal(b.State); json.Unmarshal(data, restored) != nil {
				t.Fatal("the snapshot does not load")
			}
			b.State = restored
		}
		b.join("host", "last", "a", "b")
		b.join("far", "last", "c")
		for _, run := range slices.Clone(b.Runs) {
			b.must(Event{Stop: &Stop{Run: run.ID}})
		}
		starts := 0
		for _, count := range started {
			starts += count
		}
		if len(b.Runs) != 0 || len(b.results) != starts {
			t.Fatalf("%d runs are left; %d starts have %d results", len(b.Runs), starts, len(b.results))
		}
		for _, run := range b.runs {
			if run.Verdict == Passed && run.Counts[Passed] != run.Tests {
				t.Fatalf("a false pass: %+v", run)
			}
		}
	})
}

func snapshot(b *bench) string {
	state := *b.State
	state.Seq = 0
	data, _ := json.Marshal(state)
	return string(data)
}

func randomEvent(t *rapid.T, b *bench, past []Event, step int) Event {
	pick := func(most int) int { return rapid.IntRange(0, most).Draw(t, "pick") }
	var lease int64
	if len(b.Lab.Leases) > 0 {
		lease = b.Lab.Leases[pick(len(b.Lab.Leases)-1)].ID
	}
	switch kind, plan := pick(14), b.Plan(); {
	case kind < 3 && len(plan) > 0:
		return Event{Claim: &plan[pick(len(plan)-1)]}
	case kind < 6 && lease != 0:
		return Event{Start: &Start{Attempt: lease, Test: pick(1), Repeatable: pick(1) == 1}}
	case kind < 8 && lease != 0:
		return Event{Finish: &Finish{Attempt: lease, Test: pick(1), Outcome: Outcome{Verdict: []Verdict{Passed, Failed, Broken}[pick(2)]}}}
	case kind == 8:
		return Event{End: &End{Attempt: lease, Fault: []Verdict{"", Broken, Interrupted}[pick(2)]}}
	case kind == 9:
		return joining("host", fmt.Sprint(step*pick(1)), []string{"a", "b"}[:1+pick(1)]...)
	case kind == 10 && len(b.Lab.Hosts) > 0:
		return Event{Leave: new(b.Lab.Hosts[0])}
	case kind == 11:
		return []Event{{Reserve: &Reserve{Needs: []leases.Need{{}}, For: 1}}, {Release: &Release{Lease: lease}}, {Stop: &Stop{Run: b.LastRun}}}[pick(2)]
	case kind == 12 && len(past) > 0:
		return past[pick(len(past)-1)]
	}
	return Event{Submit: &Submit{Run: Run{Jobs: []*Job{job(1+pick(1), pick(2))}}}}
}
