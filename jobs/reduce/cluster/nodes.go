package cluster

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// activity counts each node's edge ends in each growth step, given the times at
// which the steps after the first start. Every task sums its own ends before the
// shuffle, so a hub sends on one row for each task and step, not for each edge.
func (e *Engine) activity(starts []kpa.Tick) view {
	counts := view{name: "activity", query: fmt.Sprintf(`SELECT node, grp, step, count(*) AS ends, count_if(crosses) AS crossing, sum(incoming) AS incoming, min(t) AS first
FROM (
  SELECT stack(2, src, source_group, 0, dst, target_group, 1) AS (node, grp, incoming), source_group <> target_group AS crosses, step, t
  FROM (SELECT *, %s AS step FROM edges))
GROUP BY node, grp, step`, rank("t", starts, e.times.literal))}
	if len(starts) > 0 {
		counts.keep = cachedOnUse
	}
	return counts
}

// degreesQuery gives each group's histogram of degree, its histogram of
// in-degree, and a row with neither, for its arrivals. The sums are
// exact until the last cast.
func (e *Engine) degreesQuery(firstScored kpa.Tick) string {
	in := "bigint(NULL)"
	if e.plan.Settings.Edges.IsDirected() {
		in = "sum(incoming)"
	}
	return fmt.Sprintf(`SELECT bigint(grp), bigint(grouping_id()), coalesce(degree, in_degree), sum(nodes), sum(arrivals), double(sum(cc)), double(sum(cs)), double(sum(ss)),
  double(sum(cr)), double(sum(sr)), double(sum(rr))
FROM (
  SELECT grp, degree, in_degree, count(*) AS nodes, count_if(first >= %s) AS arrivals, sum(c * c) AS cc, sum(c * s) AS cs, sum(s * s) AS ss,
    sum(c * r) AS cr, sum(s * r) AS sr, sum(r * r) AS rr
  FROM (
    SELECT grp, sum(ends) AS degree, %[2]s AS in_degree, min(first) AS first, cast(coalesce(%[2]s, 0) AS DECIMAL(14)) AS r,
      cast(sum(crossing) AS DECIMAL(14)) AS c, cast(sum(ends - crossing) AS DECIMAL(14)) AS s
    FROM activity GROUP BY node, grp)
  GROUP BY grp, degree, in_degree)
GROUP BY grp, degree, in_degree GROUPING SETS ((grp, degree), (grp, in_degree), (grp))
ORDER BY 3`, e.times.literal(firstScored), in)
}

// The values of grouping_id in degreesQuery: a bit for each column left out.
const (
	byDegree   = 0b01
	byInDegree = 0b10
)

// countNodes fills in all of a Summary that is counted by node.
func (e *Engine) countNodes(ctx context.Context, summary *kpa.Summary, past history) error {
	firstScored, arrivals := schemas.NoTime, make([]int64, len(summary.Groups))
	var ends []int
	var starts []kpa.Tick
	if past.Timeline != nil {
		firstScored, past.Arrivals = past.from(past.FirstScored), arrivals
		if e.plan.Growth {
			ends = past.StepEnds()
		}
		for _, end := range ends[:max(0, len(ends)-1)] {
			starts = append(starts, past.from(end))
		}
	}
	if err := e.define(ctx, e.activity(starts)); err != nil {
		return err
	}
	err := e.query(ctx, e.degreesQuery(firstScored), func(row spark.Row) error {
		group, entry := &summary.Groups[row.Int(0)], kpa.DegreeCount{Degree: row.Int(2), Nodes: row.Int(3)}
		switch row.Int(1) {
		case byDegree:
			group.Degrees = append(group.Degrees, entry)
			group.Products = append(group.Products, network.EndProducts{
				CrossSquares: row.Float(5), CrossSame: row.Float(6), SameSquares: row.Float(7),
				CrossIn: row.Float(8), SameIn: row.Float(9), InSquares: row.Float(10),
			})
		case byInDegree:
			if summary.Directed {
				group.InDegrees = append(group.InDegrees, entry)
			}
		default:
			arrivals[row.Int(0)] = row.Int(4)
		}
		return nil
	})
	if err != nil || len(ends) == 0 {
		return err
	}
	steps, err := e.countGrowth(ctx, len(ends))
	summary.Steps = past.ScoredSteps(steps, ends)
	return err
}
