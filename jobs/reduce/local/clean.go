package local

import (
	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

// cleanGraph is the rows that pass the rules for labels and loops under one grouping.
type cleanGraph struct {
	grouping *reduce.Grouping
	groupOf  []uint16
	rows     *edgeRows
	// repeats holds the decision for each cut under this grouping, undecided
	// why there is none, and pairs the scan behind them, if one was needed.
	repeats   []config.Repeats
	undecided []error
	pairs     *pairScan
}

// clean applies the grouping of the cut first, which holds until the cut end.
func (e *Engine) clean(first, end int) *cleanGraph {
	graph := &cleanGraph{grouping: e.read.groupings[first], rows: e.read.rows.take(end < len(e.read.groupings))}
	var faults []reason
	graph.groupOf, faults = e.read.classify(graph.grouping)
	dropLoops := e.plan.Settings.Edges.SelfLoops == config.DropLoops
	if faults != nil || dropLoops {
		graph.rows.filter(func(_ int, edges []kpa.Edge, verdicts []reason) {
			clear(verdicts)
			if faults != nil {
				for i, edge := range edges {
					verdicts[i] = max(faults[edge.Source], faults[edge.Target])
				}
			}
			for i, edge := range edges {
				if dropLoops && edge.Source == edge.Target {
					verdicts[i] = max(verdicts[i], selfLoop)
				}
			}
		})
	}
	graph.decideRepeats(&e.plan.Settings.Edges, e.read.sources[0].Name, end)
	return graph
}

func (g *cleanGraph) decideRepeats(settings *config.Edges, source string, end int) {
	settled := reduce.SettledRepeats(settings)
	if settled == config.AutoRepeats && plainlyUnmirrored(g.rows) {
		settled = config.KeepRepeats
	}
	if settled != config.KeepRepeats {
		g.pairs = scanPairs(g.rows, settings.IsDirected())
	}
	g.repeats, g.undecided = make([]config.Repeats, end), make([]error, end)
	for cut := range end {
		if g.repeats[cut] = settled; settled == config.AutoRepeats {
			counts := g.pairs.cuts[cut]
			g.repeats[cut], g.undecided[cut] = reduce.JudgeRepeats(source, counts.links-counts.unmatched, counts.links)
		}
	}
}

// classify gives each node its group, and the reason for which its edges are
// dropped. faults is nil if no edge can be.
func (r *reading) classify(grouping *reduce.Grouping) (groupOf []uint16, faults []reason) {
	groupOf = bulk.Make[uint16](r.nodes.size)
	if r.nodes.labels == nil {
		return groupOf, nil
	}
	labels := r.nodes.labels.labels
	groups, labelFaults := make([]uint16, len(labels)), make([]reason, len(labels))
	for number, label := range labels {
		switch group := grouping.Of(label); group {
		case reduce.Unlabelled:
			groups[number], labelFaults[number] = kpa.NoGroup, unlabelled
		case reduce.NotKept:
			groups[number], labelFaults[number] = kpa.NoGroup, notKept
		default:
			groups[number] = uint16(group)
		}
	}
	labelFaults[noNodeRow] = unlisted

	faults = bulk.Make[reason](len(groupOf))
	faulty := false
	for node, label := range r.nodes.labelOf {
		groupOf[node], faults[node] = groups[label], labelFaults[label]
		faulty = faulty || faults[node] != kept && uint32(node) >= r.lowestNode
	}
	if !faulty {
		faults = nil
	}
	return groupOf, faults
}
