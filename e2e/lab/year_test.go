//go:build e2e

package lab

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/cluster/eventlog"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/trace"
)

// year is 500,000 results. Run 1 is as large as a run may be, and run 2 is a usual night's.
var year = []struct {
	suite                string
	runs, scripts, tests int
}{{"largest", 1, queue.MaxJobs, queue.MaxTests / queue.MaxJobs}, {"nightly", 700, 50, 10}, {"desk", 10_000, 1, 5}}

// fillYear stores a year's events for a daemon, as a host would have. A server of its own spares each a sync.
func fillYear(t testing.TB, data string) {
	address := harness.FreeAddress(t)
	ip, port, _ := net.SplitHostPort(address)
	server := harness.Start(t, exec.Command("nats-server", "-js", "-a", ip, "-p", port, "-sd", filepath.Join(data, "queue")))
	server.AwaitOutput("Server is ready")
	defer server.Stop()
	store, err := eventlog.Open(t.Context(), eventlog.Server{URL: "nats://" + address})
	harness.Must(t, err)
	defer store.Close()
	var seq, run int64
	put := func(event queue.Event) int64 {
		event.Version, event.By = queue.Version, "ci"
		data, err := json.Marshal(event)
		harness.Must(t, err)
		if seq++; seq%1000 == 0 || event.Leave != nil {
			harness.Must(t, store.Append(t.Context(), fmt.Sprint(seq), data))
		} else {
			harness.Must(t, store.Conn.Publish(eventlog.Subject, data))
		}
		return seq
	}
	host := leases.Host{ID: "old", Name: "old", Session: "old"}
	put(queue.Event{Join: &queue.Join{Host: host, Machines: []leases.Machine{{Name: "old"}}}})
	for _, kind := range year {
		for range kind.runs {
			run++
			submit := &queue.Submit{Run: queue.Run{Spec: queue.Spec{Suite: kind.suite, Limit: 3600}}}
			for script := range kind.scripts {
				submit.Run.Jobs = append(submit.Run.Jobs, &queue.Job{File: fmt.Sprintf("tests/area%d.loot", script), Tests: kind.tests, Needs: []leases.Need{{}}})
			}
			put(queue.Event{Submit: submit})
			for script := range kind.scripts {
				attempt := put(queue.Event{Claim: &queue.Claim{Run: run, Job: script, Host: host, Nodes: []string{"old"}}})
				for test := range kind.tests {
					outcome := queue.Outcome{Verdict: queue.Passed, Duration: 12, Metrics: []trace.Metric{{Name: "boot", Value: float64(test), Unit: "s"}}}
					if (int(run)+script+test)%37 == 0 {
						outcome.Verdict, outcome.Message = queue.Failed, `Pattern("login/title") did not appear in 30s`
					}
					put(queue.Event{Start: &queue.Start{Attempt: attempt, Test: test, Name: fmt.Sprintf("signs in as customer %d of area %d", test, script)}})
					put(queue.Event{Finish: &queue.Finish{Attempt: attempt, Test: test, Outcome: outcome, Lines: []string{"signed in"}}})
				}
				put(queue.Event{End: &queue.End{Attempt: attempt}})
			}
		}
	}
	put(queue.Event{Leave: &host})
}

const yearsRoutes = `/ /metrics /api/nodes /api/leases /api/hosts /api/schedules /api/audit /api/audit?node=old /api/audit?node=none
	/api/runs /api/runs?limit=1000 /api/runs?from=50 /api/runs?suite=nightly&standing=flaky /api/runs?suite=largest&standing=failed /api/runs?standing=failed
	/api/runs/1 /api/runs/2 /api/runs/1/final /api/runs/2/final /api/runs/1/junit.xml /api/runs/2/junit.xml
	/api/runs/1/results /api/runs/1/results?limit=1000 /api/runs/1/results?from=99000 /api/runs/1/results?verdict=failed
	/api/runs/1/results?verdict=broken /api/runs/1/results?standing=fixed /api/runs/1/feed?limit=1000
	/api/tests /api/tests?limit=1000 /api/tests?suite=nightly&standing=fixed /api/tests?suite=nightly&flaky=true /api/tests?standing=new-failure
	/api/tests?search=customer /api/tests?search=nobody /api/tests?search=customer+3+of+area+0 /api/tests?search=customer&standing=fixed
	/api/tests?search=customer&suite=other /api/tests?search=customer&flaky=true /api/tests?search=area+4999&suite=largest&standing=passing
	/api/tests/1 /api/tests/100501/results`

const yearsPages = `runs runs?standing=failed runs/1 runs/2 runs/1?verdict=failed tests tests?search=customer tests?standing=fixed tests/100501 audit`

// shown is the milliseconds from following a link until the page's table has been painted.
const shown = `(async () => {
	const until = async (holds) => { while (!holds()) await new Promise(requestAnimationFrame); };
	location.hash = "#/drafts";
	await until(() => document.querySelector("h1")?.textContent === "Drafts");
	const began = performance.now();
	location.hash = %q;
	await until(() => document.querySelector("td"));
	await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
	return performance.now() - began;
})()`

// BenchmarkAYearOfResults prints the median of five of each list and page.
func BenchmarkAYearOfResults(b *testing.B) {
	d := newDaemon(b, rack(16))
	fillYear(b, d.data)
	harness.Binary(b, "loot")
	began := time.Now()
	d.start()
	b.ReportMetric(time.Since(began).Seconds(), "s/rebuild")
	if run := get[queue.Run](d, "/api/runs/1"); run.Counts[queue.Passed]+run.Counts[queue.Failed] != queue.MaxTests {
		b.Fatalf("the largest run has %s", run.Tally())
	}
	timeYear(b, d)
	d.kill()
	began = time.Now()
	d.start()
	b.ReportMetric(time.Since(began).Seconds(), "s/restart")
}

func timeYear(t testing.TB, d *daemon) {
	median := func(name string, milliseconds func() float64) {
		times := []float64{milliseconds(), milliseconds(), milliseconds(), milliseconds(), milliseconds()}
		slices.Sort(times)
		fmt.Printf("%8.1f ms  %s\n", times[2], name)
	}
	for path := range strings.FieldsSeq(yearsRoutes) {
		median(path, func() float64 {
			began := time.Now()
			harness.Must(t, d.Download(t.Context(), path, io.Discard))
			return 1000 * time.Since(began).Seconds()
		})
	}
	page := signIn(t, d, access.ControlFile)
	for path := range strings.FieldsSeq(yearsPages) {
		median("#/"+path, func() float64 { return browser.Eval[float64](page, fmt.Sprintf(shown, "#/"+path)) })
	}
}
