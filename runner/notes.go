package runner

import (
	"math"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/trace"
)

// Results stay in memory until the run ends, so they keep only so much. The trace has the rest.
const (
	linesKept     = 1000
	outputKept    = 256 << 10
	runOutputKept = 64 << 20
	metricsKept   = 10_000
)

// shown is a script's text as evidence holds it.
func (s *session) shown(text string) string {
	return clip.To(s.options.Redactor.Text(text), trace.LongestText)
}

// note adds to the result under way, and to the trace.
func (s *session) note(entry trace.Entry, change func(*trace.Result)) {
	s.resultMu.Lock()
	defer s.resultMu.Unlock()
	entry.Test = s.number
	s.trace.Add(time.Now(), entry)
	change(&s.result)
}

func (s *session) print(node, line string) {
	line = s.options.Redactor.Text(line)
	kept := clip.To(line, trace.LongestText)
	s.note(trace.Entry{Kind: trace.KindPrint, Node: node, Text: kept}, func(r *trace.Result) {
		if len(r.Output) < linesKept && s.printed < outputKept && s.Run.printed.Add(int64(len(kept))) <= runOutputKept {
			r.Output, s.printed = append(r.Output, kept), s.printed+len(kept)
		}
	})
	if s.options.Print != nil {
		s.options.Print(line)
	}
}

func (s *session) metric(node, name string, value float64, unit string) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return // neither JSON nor a trend can hold it
	}
	name = s.shown(name)
	s.note(trace.Entry{Kind: trace.KindMetric, Node: node, Text: name, Value: value}, func(r *trace.Result) {
		if len(r.Metrics) < metricsKept {
			r.Metrics = append(r.Metrics, trace.Metric{Name: name, Value: value, Unit: unit})
		} else {
			r.MetricsLeftOut++
		}
	})
}
