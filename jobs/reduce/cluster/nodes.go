package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// readNodes makes the view nodes from the table of them.
func (e *Engine) readNodes(ctx context.Context) error {
	exclude := spelledColumn{"exclude", e.columns.Exclude}
	selected := []string{e.id(e.nodes, schemas.ID), "0 AS since"}
	if exclude.role != reduce.NotRead {
		selected = append(selected, exclude.selected(e.nodes))
	}
	var lookups []lookup
	for _, labels := range e.labels {
		selected, lookups = append(selected, labels.selected(e.nodes)), append(lookups, labels.lookup())
	}
	for _, slice := range e.slicesOf(e.nodes) {
		selected, lookups = append(selected, slice.selected(e.nodes)), append(lookups, slice.lookup())
	}
	if err := e.define(ctx, view{"$node_rows", e.nodes.scan(e.nonce, selected), cachedOnUse}); err != nil {
		return err
	}
	if err := e.checkIDs(ctx, e.nodes, "$node_rows", schemas.ID); err != nil {
		return err
	}
	excluded, err := e.isExcluded(ctx, exclude)
	if err != nil {
		return err
	}
	members := "$node_rows WHERE NOT " + excluded
	for _, labels := range e.labels {
		if err := e.codeLabels(ctx, e.nodes, labels, members); err != nil {
			return err
		}
	}
	if err := e.readSlices(ctx, e.nodes, members); err != nil {
		return err
	}
	// Spark splits a hub's rows only in a join that shuffles both sides, so the
	// nodes must not stay partitioned by id alone.
	nodes := view{"$nodes", nodesQuery("/*+ REBALANCE(id, excluded) */ ", excluded, lookups, ""), cachedOnUse}
	return e.groupNodes(ctx, e.nodes, nodes)
}

// isExcluded returns SQL for whether a row of the nodes leaves its node out.
func (e *Engine) isExcluded(ctx context.Context, exclude spelledColumn) (string, error) {
	if exclude.role == reduce.NotRead {
		return "false", nil
	}
	spellings, err := e.fetchSpellings(ctx, e.nodes, exclude.role, exclude.distinct("$node_rows"))
	var excluding []string
	for _, known := range spellings {
		if excludes, err := reduce.Excludes(known.text); err != nil {
			return "", rowFault{err}
		} else if excludes {
			excluding = append(excluding, known.stored)
		}
	}
	return fmt.Sprintf("array_contains(cast(%s AS ARRAY<STRING>), %s)", array(excluding, spark.String), exclude.cells()), err
}

// readLabelsOnEdges makes the view nodes from the labels on the edge rows, each
// with the first cut that holds it.
func (e *Engine) readLabelsOnEdges(ctx context.Context) error {
	labels, since := e.labels[0], "0"
	labels.role = schemas.SourceGroup
	if window := e.times.window; window != nil {
		since = rank("t", window.Ends[:len(window.Ends)-1], e.times.literal)
	}
	err := e.define(ctx, view{name: "$node_rows", query: fmt.Sprintf(`SELECT stack(2, src, source_spelling, dst, target_spelling) AS (id, %s), since
FROM (SELECT *, %s AS since FROM $timed_edges WHERE %s)`, labels.cells(), since, e.inAnyCut())})
	if err != nil {
		return err
	}
	if err := e.codeLabels(ctx, e.edges, labels, "$node_rows"); err != nil {
		return err
	}
	// An edge row without a label says nothing of its node.
	return e.groupNodes(ctx, e.edges, view{name: "$nodes", query: nodesQuery("", "false", []lookup{labels.lookup()}, fmt.Sprintf(" WHERE %s <> %d", labels.name, noLabel))})
}

// nodesQuery has one row for each node. Where a code and its _other differ, its rows conflict.
func nodesQuery(hint, excluded string, lookups []lookup, where string) string {
	selected := []string{"id", "min(since) AS since", "bool_and(" + excluded + ") AS excluded", "bool_or(" + excluded + ") AS excluded_other"}
	for _, l := range lookups {
		selected = append(selected, fmt.Sprintf("min(%[1]s) AS %[1]s, max(%[1]s) AS %[1]s_other", l.code))
	}
	return fmt.Sprintf("SELECT %s%s\nFROM %s%s\nGROUP BY id", hint, strings.Join(selected, ",\n  "), withCodes("$node_rows", lookups), where)
}

// groupNodes defines the view nodes, refuses its conflicts, and groups its labels.
func (e *Engine) groupNodes(ctx context.Context, from *table, nodes view) error {
	if err := e.define(ctx, nodes); err != nil {
		return err
	}
	if e.columns.Exclude != reduce.NotRead {
		if _, err := e.countCodes(ctx, from, "excluded", nil); err != nil {
			return err
		}
	}
	for _, labels := range e.labels {
		counts, err := e.countCodes(ctx, from, labels.name, func(code int64) string { return string(labels.labels[code]) })
		if err == nil {
			err = labels.group(len(e.plan.Cuts), counts)
		}
		if err != nil {
			return err
		}
	}
	for _, slice := range e.slicesOf(e.nodes) {
		if _, err := e.countCodes(ctx, from, slice.name, slice.value); err != nil {
			return err
		}
	}
	return nil
}

// countCodes counts the nodes by their code in a column, unless one has two codes.
// meaning is nil for the column excluded.
func (e *Engine) countCodes(ctx context.Context, from *table, column string, meaning func(code int64) string) (counts []labelCount, err error) {
	var conflicts int64
	query := fmt.Sprintf("SELECT bigint(%[1]s), bigint(since), count(*), count_if(%[1]s <> %[1]s_other) FROM $nodes WHERE NOT excluded GROUP BY %[1]s, since", column)
	err = e.query(ctx, query, func(row spark.Row) error {
		counts, conflicts = append(counts, labelCount{int(row.Int(0)), int(row.Int(1)), row.Int(2)}), conflicts+row.Int(3)
		return nil
	})
	if err != nil || conflicts == 0 {
		return counts, err
	}
	query = fmt.Sprintf("SELECT string(id), bigint(%[1]s), bigint(%[1]s_other) FROM $nodes WHERE NOT excluded AND %[1]s <> %[1]s_other ORDER BY id LIMIT 1", column)
	return nil, e.query(ctx, query, func(row spark.Row) error {
		if meaning == nil {
			return reduce.ExclusionConflict(from.Report.Name, row.Text(0))
		}
		return reduce.Conflict(from.Report.Name, row.Text(0), meaning(row.Int(1)), meaning(row.Int(2)))
	})
}
