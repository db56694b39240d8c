//go:build e2e && linux

package lab

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/trace"
)

// jobProcess finds the daemon's process for a run.
func (d *daemon) jobProcess(run int64) (found procfs.Proc) {
	harness.Eventually(d.t, "a job's process", func() bool {
		all, _ := procfs.AllProcs()
		return slices.ContainsFunc(all, func(p procfs.Proc) bool {
			stat, _ := p.Stat() // it may have ended
			words, _ := p.CmdLine()
			found = p
			return stat.PPID == d.process.Pid() && strings.Contains(strings.Join(words, " "), fmt.Sprintf("run %d:", run))
		})
	})
	return found
}

// unruly is a script that holds a key down, and then does harm.
type unruly struct {
	name, body string
	limit      queue.Seconds
	// stop, if set, is what ends it.
	stop    func(d *daemon, run int64)
	verdict queue.Verdict
	message string
}

// spins compares 8 MB a hundred thousand times, in one call of a built-in.
const spins = `long := "a".Repeat(8_000_000)
    same := long + "a"; all: List of String
    for i = 1 to 100_000 do all.Add(same) loop
    Print(all.Contains(long + "b"))`

func signalled(signal syscall.Signal) func(*daemon, int64) {
	return func(d *daemon, run int64) { harness.Must(d.t, syscall.Kill(d.jobProcess(run).PID, signal)) }
}

var unrulyScripts = []unruly{
	{name: "eats", body: `kept: List of String; While true do kept.Add("x".Repeat(1_000_000)) endwhile`, verdict: queue.Wrong, message: "MiB of memory"},
	{name: "recurses", body: "Deeper()", verdict: queue.Wrong, message: "calls"},
	{name: "cancelled", body: spins, verdict: queue.Cancelled, message: "was killed", stop: func(d *daemon, run int64) {
		harness.Must(d.t, d.Call(d.t.Context(), http.MethodPost, fmt.Sprintf("/api/runs/%d/cancel", run), nil, nil))
	}},
	{name: "crashes", body: "Time.Sleep(60m)", stop: signalled(syscall.SIGSEGV), verdict: queue.Broken, message: "SIGSEGV"},
	{name: "killed", body: "Time.Sleep(60m)", stop: signalled(syscall.SIGKILL), verdict: queue.Broken, message: "signal: killed"},
}

// besideInnocents runs scripts one after another on one node, while eight runs work on others.
// It returns how long each took to end, from what was to end it.
func besideInnocents(t testing.TB, scripts []unruly) map[string]time.Duration {
	d := newDaemon(t, small(rack(9))+`commands: {mark: [touch], look: [sh, -c, 'ls "$0" || true']}`, "--job-memory", "400MB").start()
	d.write("innocent/t.loot", `program
    While Exec("look", "over") == "" do Keyboard.Press("Esc"); Time.Sleep(500ms) endwhile`)
	var innocents []int64
	for i := range 8 {
		innocents = append(innocents, d.submit("innocent", queue.Spec{On: fmt.Sprint("pc", i)}))
	}
	took := map[string]time.Duration{}
	for _, s := range scripts {
		d.write(s.name+"/t.loot", fmt.Sprintf("procedure Deeper() { Deeper() }\nprogram Keyboard.Down(\"Shift\"); Exec(\"mark\", \"%s.began\")\n%s", s.name, s.body))
		id := d.submit(s.name, queue.Spec{On: "pc8", Limit: s.limit})
		harness.Eventually(t, "its start", func() bool { _, err := os.Stat(filepath.Join(d.dir, s.name+".began")); return err == nil })
		if s.body == spins {
			awaitComputing(t, d.jobProcess(id))
		}
		from := time.Now()
		if s.stop != nil {
			s.stop(d, id)
		}
		run := d.await(id)
		if s.limit > 0 {
			from = run.Started.Add(s.limit.Duration())
		}
		took[s.name] = run.Ended.Sub(from)

		results := get[[]history.Result](d, "/api/runs/%d/results", id)
		if run.Verdict != s.verdict || len(results) != 1 || !strings.Contains(results[0].Message, s.message) {
			t.Fatalf("%s: %s, %+v", s.name, run.Verdict, results)
		}
		log, err := trace.Load(filepath.Join(d.data, "evidence", fmt.Sprint(results[0].Attempt)))
		harness.Must(t, err)
		if !strings.Contains(log.Tests[0].Message, s.message) {
			t.Errorf("%s: its report says %q", s.name, log.Tests[0].Message)
		}
	}
	d.write("over", "")
	for _, id := range innocents {
		if run := d.await(id); run.Verdict != queue.Passed {
			t.Errorf("an innocent run: %+v", run)
		}
	}
	return took
}

// awaitComputing waits until a process has used more time than anything but a long built-in could explain.
func awaitComputing(t testing.TB, process procfs.Proc) {
	before, err := process.Stat()
	harness.Must(t, err)
	harness.Eventually(t, "the built-in", func() bool { now, _ := process.Stat(); return now.CPUTime() > before.CPUTime()+0.3 })
}

func TestAnUnrulyScriptHarmsNobodyElse(t *testing.T) {
	t.Parallel()
	besideInnocents(t, unrulyScripts)
}

// BenchmarkEndingAnUnrulyScript gives the time from a cancel, a signal or the time limit to the end of the run.
// For the script that eats memory and the one that recurses, it counts from their start.
func BenchmarkEndingAnUnrulyScript(b *testing.B) {
	late := unruly{name: "late", body: spins, limit: 5, verdict: queue.TimedOut, message: "was killed"}
	for name, took := range besideInnocents(b, append(slices.Clip(unrulyScripts), late)) {
		b.ReportMetric(took.Seconds(), "s/"+name)
	}
}

func TestAKilledDaemonLeavesNoJobBehind(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a", "b")).start()
	var processes []procfs.Proc
	for name, body := range map[string]string{"sleeps": "Time.Sleep(60m)", "spins": spins} {
		d.write(name+"/t.loot", `program Keyboard.Down("Shift"); `+body)
		processes = append(processes, d.jobProcess(d.submit(name, queue.Spec{})))
		if body == spins {
			awaitComputing(t, processes[len(processes)-1])
		}
	}
	d.kill()
	for _, process := range processes {
		harness.Eventually(t, "the end of a job's process", func() bool { stat, err := process.Stat(); return err != nil || stat.State == "Z" })
	}
}

// BenchmarkJobStart gives the time from the lease of a job's node to the start of its first test, and from the submission.
func BenchmarkJobStart(b *testing.B) {
	const jobs = 100
	d := newDaemon(b, nodes("a")).start()
	d.withPatterns("suite")
	d.write("suite/t.loot", `program Keyboard.Press("Ctrl+F"); Screen.Wait(Pattern("search/title"))`)
	times := map[string][]time.Duration{}
	for range jobs {
		sent := time.Now()
		run := d.await(d.submit("suite", queue.Spec{}))
		began := get[[]history.Result](d, "/api/runs/%d/results", run.ID)[0].Started
		times["lease"], times["submission"] = append(times["lease"], began.Sub(run.Started)), append(times["submission"], began.Sub(sent))
	}
	for from, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[jobs/2].Seconds()*1000, "median-ms/"+from)
		b.ReportMetric(all[jobs*99/100-1].Seconds()*1000, "p99-ms/"+from)
	}
}
