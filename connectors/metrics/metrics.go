// Package metrics writes a publishing job's outcome as a Prometheus text file,
// for the node exporter's textfile collector.
package metrics

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"golang.org/x/sys/unix"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Outcome is how a job ended.
type Outcome struct {
	Started time.Time
	// Set is the job's last.
	Set schemas.Set
	// LastPublished lacks a graph if the store does not know, or could not be asked.
	LastPublished map[string]time.Time
}

const lastPublish = "last_publish_timestamp_seconds"

// Check reports why [Write] could not make the file. It writes nothing.
func Check(path string) error {
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return fmt.Errorf("metrics: cannot write in the folder of %s: %w", path, err)
	}
	return nil
}

// Write replaces the file in one step.
func Write(path string, outcome *Outcome) error {
	registry := prometheus.NewRegistry()
	for _, record := range outcome.Set {
		graph := record.Run.Graph
		published := earlierPublish(path, graph)
		if when, known := outcome.LastPublished[graph]; known {
			published = float64(when.Unix())
		}
		gauges := gauges{registry, graph}
		gauges.set(lastPublish, "When a run was last published; 0 if never.", published)
		gauges.set("last_run_timestamp_seconds", "When the last run with --publish ended.", float64(time.Now().Unix()))
		gauges.set("last_run_duration_seconds", "How long it took.", time.Since(outcome.Started).Seconds())
		gauges.setRun(&record.Run)
		if record.Result != nil {
			gauges.setResult(record.Result)
		}
	}
	if err := prometheus.WriteToTextfile(path, registry); err != nil {
		return fmt.Errorf("writing the metrics to %s: %w", path, err)
	}
	return nil
}

// earlierPublish reads the time from the file that is being replaced, so that a
// night on which the store is down does not erase it.
func earlierPublish(path, graph string) float64 {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer func() { _ = file.Close() }()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, _ := parser.TextToMetricFamilies(file)
	for _, metric := range families["kindred_"+lastPublish].GetMetric() {
		if labels := metric.GetLabel(); len(labels) == 1 && labels[0].GetValue() == graph {
			return metric.GetGauge().GetValue()
		}
	}
	return 0
}

type gauges struct {
	registry *prometheus.Registry
	graph    string
}

func (g gauges) options(name, help string) prometheus.GaugeOpts {
	return prometheus.GaugeOpts{Namespace: "kindred", Name: name, Help: help, ConstLabels: prometheus.Labels{"graph": g.graph}}
}

func (g gauges) set(name, help string, value float64) {
	g.registry.MustRegister(prometheus.NewGaugeFunc(g.options(name, help), func() float64 { return value }))
}

func (g gauges) by(label, name, help string) *prometheus.GaugeVec {
	vector := prometheus.NewGaugeVec(g.options(name, help), []string{label})
	g.registry.MustRegister(vector)
	return vector
}

func (g gauges) setRun(run *schemas.Run) {
	g.set("last_run_success", "1 if it was published.", flag(run.Published))
	statuses := g.by("status", "last_run_status", "1 for the status that it ended in.")
	for _, status := range []schemas.RunStatus{schemas.Complete, schemas.Rejected, schemas.Failed, schemas.Interrupted} {
		statuses.WithLabelValues(string(status)).Set(flag(status == run.Status))
	}
	steps := g.by("step", "step_duration_seconds", "How long each of its steps took.")
	for _, timing := range run.Timings {
		steps.WithLabelValues(timing.Step).Set(timing.Seconds)
	}
}

func (g gauges) setResult(result *schemas.Result) {
	input := &result.Input
	g.set("rows", "Rows that it read.", float64(input.Rows))
	g.set("edges", "Edges that it kept.", float64(input.Edges))
	g.set("nodes", "Nodes that have an edge.", float64(input.Nodes))
	dropped := g.by("reason", "dropped_rows", "Rows that it dropped.")
	for _, count := range input.Dropped.Counts() {
		dropped.WithLabelValues(count.Reason).Set(float64(count.Rows))
	}
	thetas := g.by("method", "theta", "Homophily: 1 is none and 0 is segregation.")
	setTheta := func(method string, theta kpa.Estimate) {
		if theta.Value != nil {
			thetas.WithLabelValues(method).Set(*theta.Value)
		}
	}
	if result.Snapshot != nil {
		setTheta("snapshot", result.Snapshot.Theta)
	}
	if result.Historical != nil {
		setTheta("historical", result.Historical.Theta)
	}
	if result.Tuning != nil {
		setTheta("tuning", result.Tuning.Theta)
		setTheta("recent", kpa.Estimate{Value: result.Tuning.RecentTheta})
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
