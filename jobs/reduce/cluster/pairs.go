package cluster

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/internal/pairs"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

// pair is SQL to group rows by their pair of nodes.
func (e *Engine) pair() string {
	if e.directed() {
		return "src, dst"
	}
	return "least(src, dst), greatest(src, dst)"
}

// judgeRepeats counts the rows that pair off with an opposite row, among those that are no loops.
func (e *Engine) judgeRepeats(ctx context.Context, rows string) (repeats config.Repeats, err error) {
	query := fmt.Sprintf(`SELECT sum(forward + backward), sum(2 * least(forward, backward)), count(*), count_if(greatest(forward, backward) > 1)
FROM (
  SELECT sum(if(src < dst, weight, 0)) AS forward, sum(if(src > dst, weight, 0)) AS backward
  FROM %s AND src <> dst GROUP BY %s)`, rows, e.pair())
	err = e.query(ctx, query, func(row spark.Row) (err error) {
		repeats, err = reduce.JudgePairs(e.edges.Report.Name, pairs.Counts{Edges: row.Int(0), Mirrored: row.Int(1), Pairs: row.Int(2), RepeatedOneWay: row.Int(3)})
		return err
	})
	return repeats, err
}

// firstOfEachPair keeps each pair's earliest row, with the weight 1 and the latest
// end of all its rows. Which of two tied rows is first shows only in the slices.
func (e *Engine) firstOfEachPair(name, rows string) view {
	tieBreak := ""
	if len(e.slices) > 0 {
		tieBreak = ", crc32(string(src)) AS checksum" + e.sliceCodes()
	}
	return view{name, fmt.Sprintf(`SELECT link.*, ended, 1L AS weight
FROM (
  SELECT min(struct(t%s, src, dst, source_label, target_label, source_group, target_group)) AS link, max(ended) AS ended
  FROM %s GROUP BY %s)`, tieBreak, rows, e.pair()), cachedOnUse}
}

// countFirstLinks fills in a Reduction's First and WeighLinks.
func (e *Engine) countFirstLinks(ctx context.Context, r *reduce.Reduction, all *edgeSet, groups codedGroups) (err error) {
	first := all
	if e.plan.FirstLinks && r.Input.Repeats != string(config.CollapseRepeats) {
		if err := e.define(ctx, e.firstOfEachPair("$first_links", all.view)); err != nil {
			return err
		}
		if first, err = e.countMixing(ctx, "$first_links", r.Grouping); err != nil {
			return err
		}
	}
	if first.edges == all.edges {
		first = all
	} else {
		first.scoredFrom, r.First = all.scoredFrom, first.summary
		if err := e.summarize(ctx, first, e.timed()); err != nil {
			return err
		}
		r.Grouping.CountIsolated(r.First)
	}
	if e.plan.FirstLinks && !groups.wholeGraph && (len(r.Grouping.Pooled) > 0 || e.plan.Settings.Tuning.Organic.Slice != "") {
		r.WeighLinks = func(ctx context.Context, steps []network.WeightStep) (*network.WeighedLinks, error) {
			return e.weighLinks(ctx, first, groups, steps)
		}
	}
	return nil
}

// countSplitPairs sums over pairs their edges in the times [from, split) and [split, to).
func (e *Engine) countSplitPairs(ctx context.Context, edges string, from, split, to kpa.Tick) (sums network.SplitPairs, err error) {
	query := fmt.Sprintf(`SELECT bigint(crosses), sum(b), sum(a), %s
FROM (
  SELECT bool_or(source_group <> target_group) AS crosses, sum(if(t < %[2]s, weight, 0)) AS b, sum(weight) - b AS a
  FROM %s WHERE t >= %s AND t < %s GROUP BY %s)
GROUP BY crosses`, productSums("b b", "b a", "a a"), e.times.literal(split), edges, e.times.literal(from), e.times.literal(to), e.pair())
	err = e.query(ctx, query, func(row spark.Row) error {
		*[]*network.PairSums{&sums.Same, &sums.Cross}[row.Int(0)] = network.PairSums{
			Before: row.Int(1), After: row.Int(2), BeforeSquares: row.Float(3), BeforeAfter: row.Float(4), AfterSquares: row.Float(5),
		}
		return nil
	})
	return sums, err
}
