package cluster

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
)

// settledAge is how many steps after its first a node starts to count.
const settledAge = 2

// growthQuery sums up the nodes that each step touches, by their age and by
// their degree bins before and after it. A node has one row for each step at
// most, so no hub makes a long window.
func (e *Engine) growthQuery() string {
	gained := "ends"
	if e.directed() {
		gained = "incoming"
	}
	return fmt.Sprintf(`SELECT bigint(step), bigint(age), count(*), sum(degree - gained), sum(degree)
FROM (
  SELECT step, %[1]s AS gained, sum(%[1]s) OVER so_far AS degree, least(step - min(step) OVER so_far, %[2]d) AS age
  FROM $activity
  WINDOW so_far AS (PARTITION BY node ORDER BY step ROWS UNBOUNDED PRECEDING))
GROUP BY step, age, length(ltrim('0', bin(degree - gained))), length(ltrim('0', bin(degree)))`, gained, settledAge)
}

// stepBins has a bin for every degree that an int64 can hold.
type stepBins [64]network.GrowthBin

// add counts nodes that share a bin, which is therefore that of their mean degree.
func (b *stepBins) add(sign, nodes, degree int64) {
	bin := &b[network.DegreeBin(degree/nodes)]
	bin.Nodes += sign * nodes
	bin.Degree += sign * degree
}

// countGrowth returns every step. A node's bin changes only when a step touches
// it, so each step's bins are a running sum of those changes.
func (e *Engine) countGrowth(ctx context.Context, count int) ([]network.GrowthStep, error) {
	changes := make([]stepBins, count+settledAge)
	err := e.query(ctx, e.growthQuery(), func(row spark.Row) error {
		step, age, nodes, before, after := row.Int(0), row.Int(1), row.Int(2), row.Int(3), row.Int(4)
		if age == settledAge {
			changes[step][network.DegreeBin(before/nodes)].Gained += after - before
		}
		// The change shows at the next step in which the node counts.
		shown := &changes[step+max(1, settledAge-age)]
		shown.add(1, nodes, after)
		if age > 0 {
			shown.add(-1, nodes, before)
		}
		return nil
	})
	steps := make([]network.GrowthStep, count)
	var bins stepBins
	for step := range steps {
		used := 0
		for b, change := range changes[step] {
			bins[b] = network.GrowthBin{Nodes: bins[b].Nodes + change.Nodes, Degree: bins[b].Degree + change.Degree, Gained: change.Gained}
			if bins[b].Nodes > 0 {
				used = b + 1
			}
		}
		steps[step].Bins = append([]network.GrowthBin{}, bins[:used]...)
	}
	return steps, err
}
