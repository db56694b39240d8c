//go:build e2e

package lab

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

// Run these with -benchtime 1x; each repeats what it needs to.

func rack(count int) string {
	var names []string
	for i := range count {
		names = append(names, fmt.Sprint("pc", i))
	}
	return nodes(names...)
}

// BenchmarkSuiteOnSixteenNodes times loot submit as a whole process, up to its report.
func BenchmarkSuiteOnSixteenNodes(b *testing.B) {
	d := newDaemon(b, rack(16)).start()
	d.withPatterns("suite")
	for i := range 16 {
		d.write(fmt.Sprintf("suite/%d.loot", i), `program
    Keyboard.Press("Ctrl+F")
    Screen.Wait(Pattern("search/title"))
    Expect(not Screen.Has(Pattern("warning"), 5s), "no warning comes")`)
	}
	seconds := func(on string) float64 {
		began := time.Now()
		d.loot("submit", "--on", on, "suite").Wait().Expect(b, 0)
		return time.Since(began).Seconds()
	}
	sixteen, one := seconds("pc"), seconds("pc0")
	b.ReportMetric(one, "s/one")
	b.ReportMetric(sixteen, "s/sixteen")
	b.ReportMetric(one/sixteen, "times")
}

// watch opens a node's screen. A viewer that does not read is as slow as a browser can be.
func (d *daemon) watch(node string, width int, reads bool) {
	socket, _, err := websocket.Dial(d.t.Context(), fmt.Sprintf("%s/api/nodes/%s/watch?width=%d", d.URL, node, width), //nolint:bodyclose // the socket owns it
		&websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + d.token}}})
	harness.Must(d.t, err)
	socket.SetReadLimit(-1)
	d.t.Cleanup(func() { _ = socket.CloseNow() })
	go func() {
		for reads {
			_, _, err := socket.Read(d.t.Context())
			reads = err == nil && socket.Write(d.t.Context(), websocket.MessageText, nil) == nil
		}
	}()
}

func (d *daemon) metric(name string) (value float64) {
	var metrics strings.Builder
	harness.Must(d.t, d.Download(d.t.Context(), "/metrics", &metrics))
	_, rest, _ := strings.Cut(metrics.String(), "\n"+name+" ")
	_, err := fmt.Sscan(rest, &value)
	harness.Must(d.t, err)
	return value
}

// share is the percentage of a core that the daemon takes, once it has settled.
func (d *daemon) share() float64 {
	const while, spent = 15 * time.Second, "process_cpu_seconds_total"
	time.Sleep(3 * time.Second)
	before := d.metric(spent)
	time.Sleep(while)
	return 100 * (d.metric(spent) - before) / while.Seconds()
}

func BenchmarkIdleWithSixteenScreens(b *testing.B) {
	d := newDaemon(b, strings.ReplaceAll(rack(16), still, still+"&size=1920x1080")).start()
	b.ReportMetric(d.share(), "%core/unwatched")
	for i := range 16 {
		d.watch(fmt.Sprint("pc", i), 480, true)
	}
	b.ReportMetric(d.share(), "%core/watched")
}

func BenchmarkRunWithStalledViewers(b *testing.B) {
	d := newDaemon(b, strings.ReplaceAll(rack(1), still, still+"&size=1920x1080")).start()
	d.withPatterns("suite")
	d.write("suite/t.loot", `Test "opens and closes" 40 times do
    Keyboard.Press("Ctrl+F")
    Screen.Wait(Pattern("search/title"))
    Keyboard.Press("Esc")
    Screen.WaitGone(Pattern("search/title"))
endtest`)
	median := func() float64 {
		var times []float64
		for _, result := range get[[]history.Result](d, "/api/runs/%d/results?verdict=passed", d.await(d.submit("suite", queue.Spec{})).ID) {
			times = append(times, 1000*float64(result.Duration))
		}
		slices.Sort(times)
		return times[len(times)/2]
	}
	b.ReportMetric(median(), "ms/alone")
	for range 20 {
		d.watch("pc0", 0, false)
	}
	b.ReportMetric(median(), "ms/20-stalled")
}

func BenchmarkTwoHundredViewers(b *testing.B) {
	d := newDaemon(b, strings.ReplaceAll(rack(1), still, still+"&size=1920x1080")).start()
	d.write("suite/t.loot", `Test "opens and closes" 1000 times do
    Keyboard.Press("Ctrl+F"); Time.Sleep(250ms); Keyboard.Press("Esc"); Time.Sleep(250ms)
endtest`)
	d.submit("suite", queue.Spec{})
	b.ReportMetric(d.share(), "%core/unwatched")
	for range 200 {
		d.watch("pc0", 0, true)
	}
	b.ReportMetric(d.share(), "%core/watched")
	b.ReportMetric(d.metric("process_resident_memory_bytes")/1e6, "MB")
}
