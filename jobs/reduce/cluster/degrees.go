package cluster

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

// activity counts each node's edge ends in each growth step, given the times at
// which the steps after the first start. Every task sums its own ends before the
// shuffle, so a hub sends on one row for each task and step, not for each edge.
func (e *Engine) activity(edges string, starts []kpa.Tick) view {
	counts := view{name: "$activity", query: fmt.Sprintf(`SELECT node, grp, step, sum(weight) AS ends, sum(if(crosses, weight, 0)) AS crossing, sum(incoming) AS incoming, min(t) AS first
FROM (
  SELECT stack(2, src, source_group, 0L, dst, target_group, if(%t, weight, 0L)) AS (node, grp, incoming), source_group <> target_group AS crosses, weight, step, t
  FROM (SELECT *, %s AS step FROM %s))
GROUP BY node, grp, step`, e.directed(), rank("t", starts, e.times.literal), edges)}
	if len(starts) > 0 {
		counts.keep = cachedOnUse
	}
	return counts
}

// degreesQuery gives each group's histograms of degree and of in-degree.
func (e *Engine) degreesQuery(firstScored kpa.Tick) string {
	return fmt.Sprintf(`SELECT bigint(grp), degree, in_degree, count(*), count_if(first >= %s),
  %s
FROM (
  SELECT grp, sum(ends) AS degree, min(first) AS first, sum(crossing) AS c, sum(ends - crossing) AS s, sum(incoming) AS r, r AS in_degree
  FROM $activity GROUP BY node, grp)
GROUP BY GROUPING SETS ((grp, degree), (grp, in_degree)) ORDER BY 2, 3`,
		e.times.literal(firstScored), productSums("c c", "c s", "s s", "c r", "s r", "r r"))
}

// countNodes fills in all of a Summary that is counted by node.
func (e *Engine) countNodes(ctx context.Context, set *edgeSet, withGrowth bool) error {
	summary, arrivals := set.summary, make([]int64, len(set.summary.Groups))
	if set.Timeline != nil {
		set.Arrivals = arrivals
	}
	var ends []int
	var starts []kpa.Tick
	if withGrowth {
		ends = set.StepEnds()
	}
	for _, end := range ends[:max(0, len(ends)-1)] {
		starts = append(starts, set.from(end))
	}
	before := len(e.views)
	if err := e.define(ctx, e.activity(set.view, starts)); err != nil {
		return err
	}
	err := e.query(ctx, e.degreesQuery(set.firstScored()), func(row spark.Row) error {
		switch group := &summary.Groups[row.Int(0)]; {
		case !row.IsNull(1):
			arrivals[row.Int(0)] += row.Int(4)
			group.Degrees = append(group.Degrees, kpa.DegreeCount{Degree: row.Int(1), Nodes: row.Int(3)})
			group.Products = append(group.Products, network.EndProducts{
				CrossSquares: row.Float(5), CrossSame: row.Float(6), SameSquares: row.Float(7),
				CrossIn: row.Float(8), SameIn: row.Float(9), InSquares: row.Float(10),
			})
		case summary.Directed:
			group.InDegrees = append(group.InDegrees, kpa.DegreeCount{Degree: row.Int(2), Nodes: row.Int(3)})
		}
		return nil
	})
	if err == nil && withGrowth {
		var steps []network.GrowthStep
		if steps, err = e.countGrowth(ctx, len(ends)); len(ends) > 0 {
			summary.Steps = set.ScoredSteps(steps, ends)
		}
	}
	if err != nil {
		return err
	}
	return e.release(ctx, before)
}
