package schemas

import (
	"slices"
	"strings"
)

// Set is the runs of one config for one date, which are checked, published and
// pruned together: the run on the whole graph, then one for each grouping.
// Without groupings it is one run.
type Set []*Record

// Runs returns the records' runs.
func (s Set) Runs() (runs []*Run) {
	for _, record := range s {
		runs = append(runs, &record.Run)
	}
	return runs
}

// ConfigGraph is the graph that the run's config names, which is that of the
// first run of its set.
func (r *Run) ConfigGraph() string {
	if r.Grouping == "" {
		return r.Graph
	}
	return strings.TrimSuffix(r.Graph, "_"+r.Grouping)
}

// LacksLabels reports whether a run with results put every node in one group: it
// read edges alone, or is the run of a set on the whole graph.
func (r *Record) LacksLabels() bool {
	if r.Run.SetID != "" {
		return r.Run.Grouping == ""
	}
	sources := r.Result.Input.Sources
	isLabel := func(use ColumnUse) bool { return use.Setting == SourceGroup.String() }
	return len(sources) == 1 && !slices.ContainsFunc(sources[0].Columns, isLabel)
}
