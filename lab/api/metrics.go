package api

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/queue"
)

func metricsOf(h *host.Host) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(h, out) }),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// collect reports every series each time, also at zero, so that alerts have something to compare.
func collect(h *host.Host, out chan<- prometheus.Metric) {
	put := func(kind prometheus.ValueType, name, help string, value int64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("loot_"+name, help, nil, labels), kind, float64(value))
	}
	standings := map[string]int64{"offline": 0, "running": 0, "reserved": 0, "aside": 0, "faulty": 0, "free": 0}
	for _, node := range nodesOf(h) {
		standings[node.Standing]++
	}
	for standing, count := range standings {
		put(prometheus.GaugeValue, "nodes", "The lab's nodes.", count, prometheus.Labels{"standing": standing})
	}
	used, quota := h.Evidence.Usage()
	put(prometheus.GaugeValue, "evidence_bytes", "This host's evidence.", used, nil)
	put(prometheus.GaugeValue, "evidence_quota_bytes", "The most evidence that this host keeps.", quota, nil)
	h.Replica.Read(func(s *queue.State) {
		put(prometheus.GaugeValue, "hosts", "The hosts that are online.", int64(len(s.Lab.Hosts)), nil)
		jobs := map[queue.Stage]int64{}
		for _, run := range s.Runs {
			for _, job := range run.Jobs {
				jobs[job.Stage]++
			}
		}
		for _, stage := range []queue.Stage{queue.Queued, queue.Running} {
			put(prometheus.GaugeValue, "jobs", "The scripts of the lab's live runs.", jobs[stage], prometheus.Labels{"stage": string(stage)})
		}
		for _, verdict := range queue.Verdicts {
			labels := prometheus.Labels{"verdict": string(verdict)}
			put(prometheus.CounterValue, "runs_total", "The lab's finished runs.", s.RunTotals[verdict], labels)
			put(prometheus.CounterValue, "results_total", "The lab's results, retries included.", s.ResultTotals[verdict], labels)
		}
	})
}
