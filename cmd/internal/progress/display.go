// Package progress shows work as it goes: a run's results as they come and, on a
// terminal, a live line for each node that is at work or for a slow task.
package progress

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/lootrig/lootrig/trace"
)

// Options say where and how to show a run.
type Options struct {
	// Results takes verdicts and printed lines; Status, progress and logs.
	Results io.Writer
	Status  *os.File
	Colour  bool
	// Live redraws lines in place on Status.
	Live bool
	// JSON makes each result a line of JSON, and moves printed lines to Status.
	JSON bool
	// Steps lists every step on Status.
	Steps bool
	// Dir is the run's folder, and Total the number of its cases.
	Dir   string
	Total int
}

// Display is safe for concurrent use.
type Display struct {
	Options
	stop func()

	mu    sync.Mutex
	busy  []activity
	done  int
	drawn int
}

// activity is what one node is doing.
type activity struct {
	node, test, step string
	since            time.Time
}

// New starts a display.
func New(options Options) *Display {
	d := &Display{Options: options, stop: func() {}}
	if d.Live {
		d.stop = everyTick(func() { d.update(func() {}) })
	}
	return d
}

// Begin notes that a case has started on nodes.
func (d *Display) Begin(nodes []string, name string) {
	if len(nodes) == 0 {
		nodes = []string{""}
	}
	d.update(func() {
		if d.Steps {
			fmt.Fprintf(d.Status, "\n%s\n", Printable(name))
		}
		for _, node := range nodes {
			d.busy = append(d.busy, activity{node: node, test: name, since: time.Now()})
		}
	})
}

// Step notes what a node does now. It leaves the drawing to the next tick, as it is on the path of a key.
func (d *Display) Step(node string, at trace.Place, text string) {
	step := fmt.Sprintf("%s:%d  %s", filepath.Base(at.File), at.Line, text)
	d.mu.Lock()
	if i := slices.IndexFunc(d.busy, func(a activity) bool { return a.node == node }); i >= 0 {
		d.busy[i].step, d.busy[i].since = step, time.Now()
	}
	d.mu.Unlock()
	if d.Steps {
		d.update(func() { fmt.Fprintf(d.Status, "  %-6s %s\n", node, Printable(step)) })
	}
}

// Print shows a line that a script printed.
func (d *Display) Print(line string) {
	out := d.Results
	if d.JSON {
		out = d.Status
	}
	d.update(func() { fmt.Fprintln(out, line) })
}

// Write shows log lines without tearing the live ones.
func (d *Display) Write(lines []byte) (n int, err error) {
	d.update(func() { n, err = d.Status.Write(lines) })
	return n, err
}

var labels = map[trace.Verdict]struct{ word, colour string }{
	trace.Passed:      {"PASS", "32"},
	trace.Skipped:     {"SKIP", "33"},
	trace.Failed:      {"FAIL", "1;31"},
	trace.Wrong:       {"ERROR", "1;31"},
	trace.Broken:      {"BROKEN", "1;35"},
	trace.Interrupted: {"STOPPED", "33"},
}

// resultLine gives a result's time as the API does, where a trace has nanoseconds.
type resultLine struct {
	trace.Result
	Duration struct{} `json:"duration,omitzero"`
	Seconds  float64  `json:"seconds"`
}

// Result shows a verdict.
func (d *Display) Result(result trace.Result) {
	d.update(func() {
		d.done++
		d.busy = slices.DeleteFunc(d.busy, func(a activity) bool { return a.node == "" || slices.Contains(result.Nodes, a.node) })
		if d.JSON {
			_ = json.NewEncoder(d.Results).Encode(resultLine{Result: result, Seconds: result.Duration.Seconds()}) // a closed pipe must not stop the run
			return
		}
		label := labels[result.Verdict]
		if result.Flaky {
			label.word, label.colour = "FLAKY", "33"
		} else if result.Known != "" {
			label.word = "KNOWN"
		}
		if d.Colour {
			label.word = "\x1b[" + label.colour + "m" + label.word + "\x1b[0m"
		}
		fmt.Fprintf(d.Results, "%s  %s  %v\n", label.word, Printable(result.Title()), trace.Brief(result.Duration))
		// A wrong script and a broken rig are errors of the command, not results of the machine.
		details := d.Results
		if result.Verdict == trace.Wrong || result.Verdict == trace.Broken {
			details = d.Status
		}
		for _, line := range result.Details(d.Dir) {
			fmt.Fprintf(details, "      %s\n", Printable(line))
		}
	})
}

// Close ends the live lines, and shows the totals if any case ran.
func (d *Display) Close(results []trace.Result) {
	d.stop()
	d.update(func() {
		if d.Live = false; d.JSON || len(results) == 0 {
			return
		}
		totals := trace.Totals(results)
		if left := d.Total - len(results); left > 0 {
			totals += fmt.Sprintf(", %d not run", left)
		}
		fmt.Fprintln(d.Results, totals)
	})
}

// update wipes the live lines, makes a change, and draws them again.
func (d *Display) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.drawn > 0 {
		fmt.Fprintf(d.Status, "\x1b[%dF\x1b[J", d.drawn)
	}
	d.drawn = 0
	if change(); !d.Live {
		return
	}
	width, height, err := term.GetSize(int(d.Status.Fd()))
	if err != nil || width == 0 {
		width, height = 80, 24
	}
	var lines strings.Builder
	for _, a := range d.busy[:min(len(d.busy), height/2)] {
		line := []rune(Printable(fmt.Sprintf("[%d/%d] %s %4.1fs  %s  %s", min(d.done+1, d.Total), d.Total, a.node, time.Since(a.since).Seconds(), a.step, "("+a.test+")")))
		fmt.Fprintf(&lines, "%s\n", string(line[:min(len(line), width-1)]))
		d.drawn++
	}
	fmt.Fprint(d.Status, wrapOff+lines.String()+wrapOn)
}
