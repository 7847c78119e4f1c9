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
	undated = iota - 6
	afterWindow
	unlisted
	unlabelled
	notKept
	selfLoop
	kept
)

// judgedEdges gives every row its ends' groups and its verdict at one cut.
func (e *Engine) judgedEdges(cut int) view {
	groups := make([]int, len(e.labels))
	if e.labelled() {
		for number, label := range e.labels {
			switch groups[number] = e.groupings[cut].Of(label); groups[number] {
			case reduce.Unlabelled:
				groups[number] = unlabelled
			case reduce.NotKept:
				groups[number] = notKept
			}
		}
		groups[noNodeRow] = unlisted
	}
	return view{name: "judged_edges", query: fmt.Sprintf(`SELECT src, dst, t,
  get(%[1]s, source_label) AS source_group,
  get(%[1]s, target_label) AS target_group,
  CASE WHEN %s THEN %d WHEN t >= %s THEN %d
    WHEN least(source_group, target_group) < 0 THEN least(source_group, target_group)
    WHEN %t AND src = dst THEN %d ELSE %d END AS verdict
FROM labelled_edges`,
		array(groups, strconv.Itoa), e.dropsUndated(), undated, e.times.literal(e.times.end(cut)), afterWindow,
		e.plan.Settings.Edges.SelfLoops == config.DropLoops, selfLoop, kept)}
}

const verdictsQuery = "SELECT bigint(verdict), count(*) FROM judged_edges GROUP BY verdict"

// mirroredQuery counts the rows that pair off with an opposite row, and all that
// are no loops.
var mirroredQuery = fmt.Sprintf(`SELECT sum(links - abs(net)), sum(links)
FROM (
  SELECT count(*) AS links, sum(if(src < dst, 1, -1)) AS net
  FROM judged_edges WHERE verdict = %d AND src <> dst
  GROUP BY least(src, dst), greatest(src, dst))`, kept)

// finalEdges has one row for each edge.
func (e *Engine) finalEdges(repeats config.Repeats) view {
	rows := fmt.Sprintf("FROM judged_edges WHERE verdict = %d", kept)
	if repeats == config.KeepRepeats {
		return view{name: "edges", query: "SELECT src, dst, source_group, target_group, t " + rows}
	}
	pair := "src, dst, source_group, target_group"
	if !e.plan.Settings.Edges.IsDirected() {
		pair = `least(src, dst) AS src, greatest(src, dst) AS dst,
    if(e.src < e.dst, source_group, target_group) AS source_group, if(e.src < e.dst, e.target_group, e.source_group) AS target_group`
	}
	return view{"edges", fmt.Sprintf(`SELECT src, dst, source_group, target_group, min(t) AS t
FROM (
  SELECT %s, t
  FROM (SELECT * %s) AS e)
GROUP BY src, dst, source_group, target_group`, pair, rows), cachedOnUse}
}

// clean makes the view of a cut's edges. It notes in input what was dropped
// before the repeats, and returns the number of rows left by then.
func (e *Engine) clean(ctx context.Context, cut int, input *schemas.Input) (rows int64, err error) {
	if err := e.define(ctx, e.judgedEdges(cut)); err != nil {
		return 0, err
	}
	dropped := &input.Dropped
	counts := map[int64]*int64{
		undated: &dropped.MissingTime, afterWindow: &dropped.AfterWindow, unlisted: &dropped.NoNodeRow,
		unlabelled: &dropped.NoLabel, notKept: &dropped.NotKept, selfLoop: &dropped.SelfLoop, kept: &rows,
	}
	err = e.query(ctx, verdictsQuery, func(row spark.Row) error {
		*counts[row.Int(0)] = row.Int(1)
		return nil
	})
	repeats := reduce.SettledRepeats(&e.plan.Settings.Edges)
	if err == nil && repeats == config.AutoRepeats {
		err = e.query(ctx, mirroredQuery, func(row spark.Row) (err error) {
			repeats, err = reduce.JudgeRepeats(e.edges.Report.Name, row.Int(0), row.Int(1))
			return err
		})
	}
	if err != nil {
		return 0, err
	}
	input.Repeats = string(repeats)
	return rows, e.define(ctx, e.finalEdges(repeats))
}
