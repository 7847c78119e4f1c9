package schemas

import "strings"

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
