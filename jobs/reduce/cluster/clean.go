package cluster

import (
	"context"
	"fmt"
	"strconv"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// A row's verdict is the first of these that applies. Those for labels also stand
// in for an end's group, so that the lesser of two groups is the verdict.
const (
	undated = iota - 8
	afterWindow
	zeroWeight
	excludedNode
	unlisted
	unlabelled
	notKept
	selfLoop
	kept
)

// codedGroups is a grouping at one cut, in terms of the codes of its labels.
type codedGroups struct {
	*reduce.Grouping
	// labels is nil if everyone is in one group.
	labels     *labelColumn
	wholeGraph bool
}

func (e *Engine) groupsAt(cut, grouping int) codedGroups {
	if grouping == reduce.WholeGraph || !e.labelled() {
		return codedGroups{Grouping: reduce.Ungrouped(), wholeGraph: grouping == reduce.WholeGraph}
	}
	return codedGroups{Grouping: e.labels[grouping].groupings[cut], labels: e.labels[grouping]}
}

// ends is SQL for the labels and groups of an edge's ends.
func (g codedGroups) ends() string {
	if g.labels == nil {
		return "0 AS source_label, 0 AS target_label, 0 AS source_group, 0 AS target_group"
	}
	groups := make([]int, len(g.labels.labels))
	for code, label := range g.labels.labels {
		switch groups[code] = g.Of(label); groups[code] {
		case reduce.Unlabelled:
			groups[code] = unlabelled
		case reduce.NotKept:
			groups[code] = notKept
		}
	}
	groups[noNodeRow] = unlisted
	return fmt.Sprintf("source_%[1]s AS source_label, target_%[1]s AS target_label,\n  get(%[2]s, source_%[1]s) AS source_group,\n  get(%[2]s, target_%[1]s) AS target_group",
		g.labels.name, array(groups, strconv.Itoa))
}

// judgedEdges gives every row its ends' groups and its verdict at one cut.
func (e *Engine) judgedEdges(cut int, groups codedGroups) view {
	return view{name: "$judged_edges", query: fmt.Sprintf(`SELECT src, dst, t, ended, weight%s, %s,
  CASE WHEN %s THEN %d WHEN t >= %s THEN %d WHEN weight = 0 THEN %d WHEN excluded THEN %d
    WHEN least(source_group, target_group) < 0 THEN least(source_group, target_group)
    WHEN %t AND src = dst THEN %d ELSE %d END AS verdict
FROM $events`,
		e.sliceCodes(), groups.ends(), e.dropsUndated(), undated, e.times.literal(e.times.end(cut)), afterWindow, zeroWeight, excludedNode,
		e.plan.Settings.Edges.SelfLoops == config.DropLoops, selfLoop, kept)}
}

// sliceCodes continues a list of columns with each slice's.
func (e *Engine) sliceCodes() (list string) {
	for _, slice := range e.slices {
		list += ", " + slice.name
	}
	return list
}

// clean makes the view edges, for one cut and grouping. It notes in input what was
// dropped before the repeats, and returns the number of rows left by then.
func (e *Engine) clean(ctx context.Context, cut int, groups codedGroups, input *schemas.Input) (rows int64, err error) {
	if err := e.define(ctx, e.judgedEdges(cut, groups)); err != nil {
		return 0, err
	}
	dropped := &input.Dropped
	counts := map[int64]*int64{
		undated: &dropped.MissingTime, afterWindow: &dropped.AfterWindow, zeroWeight: &dropped.ZeroWeight, excludedNode: &dropped.Excluded,
		unlisted: &dropped.NoNodeRow, unlabelled: &dropped.NoLabel, notKept: &dropped.NotKept, selfLoop: &dropped.SelfLoop, kept: &rows,
	}
	err = e.query(ctx, "SELECT bigint(verdict), sum(greatest(weight, 1)) FROM $judged_edges GROUP BY verdict", func(row spark.Row) error {
		*counts[row.Int(0)] = row.Int(1)
		return nil
	})
	keptRows := fmt.Sprintf("$judged_edges WHERE verdict = %d", kept)
	repeats := reduce.SettledRepeats(&e.plan.Settings.Edges)
	if err == nil && repeats == config.AutoRepeats {
		repeats, err = e.judgeRepeats(ctx, keptRows)
	}
	if err != nil {
		return 0, err
	}
	if input.Repeats = string(repeats); repeats == config.CollapseRepeats {
		return rows, e.define(ctx, e.firstOfEachPair("$edges", keptRows))
	}
	return rows, e.define(ctx, view{name: "$edges", query: "SELECT * FROM " + keptRows})
}
