package cluster

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// noValue is the code of an edge that is in no part of a slice.
const noValue = 0

// sliceColumn holds one slice's values, whose codes count from 1.
type sliceColumn struct {
	spelledColumn
	settings *config.Slice
	values   []string
}

func newSliceColumns(settings []config.Slice, roles []schemas.Role) (columns []*sliceColumn) {
	for i, role := range roles {
		columns = append(columns, &sliceColumn{spelledColumn: spelledColumn{"slice_" + strconv.Itoa(i), role}, settings: &settings[i]})
	}
	return columns
}

func (c *sliceColumn) lookup() lookup {
	return lookup{c.name, c.cells(), c.name, strconv.Itoa(noValue)}
}

func (c *sliceColumn) value(code int64) string {
	return append([]string{noValue: ""}, c.values...)[code]
}

// code returns noValue for a value that no row has.
func (c *sliceColumn) code(value string) int { return slices.Index(c.values, value) + 1 }

// slicesOf lists the slices whose columns are in a table.
func (e *Engine) slicesOf(t *table) []*sliceColumn {
	return slices.DeleteFunc(slices.Clone(e.slices), func(c *sliceColumn) bool { return (c.settings.Node == "") != (t == e.edges) })
}

func (e *Engine) readSlices(ctx context.Context, t *table, rows string) error {
	for _, c := range e.slicesOf(t) {
		spellings, err := e.fetchSpellings(ctx, t, c.role, c.distinct(rows))
		if err != nil {
			return err
		}
		for i := range spellings {
			if spellings[i].text, err = reduce.SliceValue(spellings[i].text); err != nil {
				return rowFault{err}
			} else if spellings[i].text != "" {
				c.values = append(c.values, spellings[i].text)
			}
		}
		if c.values = slices.Compact(slices.Sorted(slices.Values(c.values))); len(c.values) > reduce.MaxSliceValues {
			return rowFault{reduce.TooManySliceValues(c.settings.Name)}
		}
		for i := range spellings {
			spellings[i].code = c.code(spellings[i].text)
		}
		if err := e.define(ctx, c.codes(spellings)); err != nil {
			return err
		}
	}
	return nil
}

// countSlice sums a slice's scored edges by source, and then by what sources share.
func (e *Engine) countSlice(ctx context.Context, c *sliceColumn, all *edgeSet) (*network.Slice, error) {
	scored := fmt.Sprintf("FROM %s WHERE t >= %s AND %s <> %d", all.view, e.times.literal(all.firstScored()), c.name, noValue)
	edges := make([]int64, len(c.values))
	err := e.query(ctx, fmt.Sprintf("SELECT bigint(%[1]s - 1), sum(weight) %s GROUP BY %[1]s", c.name, scored), func(row spark.Row) error {
		edges[row.Int(0)] = row.Int(1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slice := &network.Slice{Values: c.values, Baseline: reduce.Baseline(c.settings, c.values, edges)}
	query := fmt.Sprintf(`SELECT bigint(value), bigint(source_group), edges, baseline_edges, count(*), sum(c), sum(b), %s
FROM (
  SELECT *, sum(if(value = %[2]d, edges, 0)) OVER source AS baseline_edges, sum(if(value = %[2]d, c, 0)) OVER source AS b
  FROM (
    SELECT src, source_group, %[3]s - 1 AS value, sum(weight) AS edges, sum(if(source_group <> target_group, weight, 0)) AS c
    %[4]s GROUP BY src, source_group, %[3]s)
  WINDOW source AS (PARTITION BY src))
GROUP BY value, source_group, edges, baseline_edges ORDER BY 1, 2, 3, 4`, productSums("c c", "c b"), slice.Baseline, c.name, scored)
	err = e.query(ctx, query, func(row spark.Row) error {
		slice.Sources = append(slice.Sources, network.SourceSums{
			SourceKey: network.SourceKey{Value: int(row.Int(0)), Group: int(row.Int(1)), Edges: row.Int(2), BaselineEdges: row.Int(3)},
			Sources:   row.Int(4), Cross: row.Int(5), BaselineCross: row.Int(6), CrossSquares: row.Float(7), CrossBoth: row.Float(8),
		})
		return nil
	})
	if err != nil || !e.timed() {
		return slice, err
	}
	past, err := e.fetchTimeline(ctx, all, c.name, int64(len(c.values)+1))
	slice.Timeline, slice.Codes = past.Timeline, past.codes
	return slice, err
}
