package cluster

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// The values of grouping_id in weighLinks: a bit for each column left out.
const (
	byStep   = 0b011111
	byCell   = 0b100111
	bySource = 0b111001
	byTarget = 0b111100
)

// weighLinks sums the first links for the tuning tables, in one pass.
func (e *Engine) weighLinks(ctx context.Context, first *edgeSet, groups codedGroups, steps []network.WeightStep) (*network.WeighedLinks, error) {
	starts, weights := make([]kpa.Tick, len(steps)), make([]int64, len(steps)+1)
	for i, step := range steps {
		if starts[i], weights[i+1] = schemas.NoTime, step.Weight; first.Timeline != nil {
			starts[i] = first.from(first.Search(step.From))
		}
	}
	// Of the pairs of pooled labels, an undirected graph needs each end, and any graph the diagonal.
	query := fmt.Sprintf(`SELECT bigint(grouping_id()), bigint(step), bigint(source_group), bigint(target_group), bigint(source_pooled), bigint(inside), bigint(target_pooled),
  count(*), sum(step_weight)
FROM (
  SELECT if(%s, %s, 0) AS step, get(%s, step) AS step_weight, source_group, target_group,
    get(%[4]s, source_label) AS source_pooled, get(%[4]s, target_label) AS target_pooled, source_pooled = target_pooled AS inside
  FROM %s)
GROUP BY step, source_group, target_group, source_pooled, inside, target_pooled
GROUPING SETS ((step), (source_group, target_group), (source_pooled, inside), (target_pooled, inside))`,
		e.isOrganic(), rank("t", starts, e.times.literal), array(weights, bigint), array(groups.pooledByCode(), strconv.Itoa), first.view)
	sums := &network.WeighedLinks{Links: make([]int64, len(steps)), Mixing: network.NewMixing(len(groups.Names)), Pooled: make([]network.PooledLinks, len(groups.Pooled))}
	addEnd := func(pooled int64, row spark.Row, sends, receives bool) {
		if pooled >= 0 && sends {
			sums.Pooled[pooled].Sent += row.Int(8)
			sums.Pooled[pooled].Inside += row.Int(5) * row.Int(8)
		}
		if pooled >= 0 && receives {
			sums.Pooled[pooled].Popularity += row.Int(7)
		}
	}
	return sums, e.query(ctx, query, func(row spark.Row) error {
		switch row.Int(0) {
		case byStep:
			if step := row.Int(1); step > 0 {
				sums.Links[step-1] = row.Int(7)
			}
		case byCell:
			sums.Mixing[row.Int(2)][row.Int(3)] = row.Int(8)
		case bySource:
			addEnd(row.Int(4), row, true, !e.directed())
		case byTarget:
			addEnd(row.Int(6), row, !e.directed(), true)
		}
		return nil
	})
}

// pooledByCode gives each label's index among the pooled ones, or -1.
func (g codedGroups) pooledByCode() []int {
	if g.labels == nil {
		return []int{-1}
	}
	indexes := slices.Repeat([]int{-1}, len(g.labels.labels))
	for code, label := range g.labels.labels {
		if index, isPooled := g.PooledAs(label); isPooled {
			indexes[code] = index
		}
	}
	return indexes
}

// isOrganic is SQL for whether a link may shape the tuning tables.
func (e *Engine) isOrganic() string {
	organic := e.plan.Settings.Tuning.Organic
	for _, slice := range e.slices {
		if slice.settings.Name == organic.Slice {
			return fmt.Sprintf("%[1]s <> %d AND array_contains(%s, %[1]s)", slice.name, noValue,
				array(organic.Values, func(value string) string { return strconv.Itoa(slice.code(value)) }))
		}
	}
	return "true"
}
