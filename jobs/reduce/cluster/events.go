package cluster

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// read makes the view events from the opened sources.
func (e *Engine) read(ctx context.Context) error {
	tables := e.tables()
	e.plan.TextLabels = tables[len(tables)-1].Untyped
	rules, err := reduce.NewGroupingRules(e.plan)
	if err != nil {
		return err
	}
	if e.slices = newSliceColumns(e.plan.Settings.Slices, e.columns.Slices); e.labelled() {
		e.labels = newLabelColumns(rules, e.columns.Groupings)
	} else if err := rules[0].CheckUnlabelled(); err != nil {
		return err
	}
	for _, t := range tables {
		if err := e.checkFiles(ctx, t); err != nil {
			return t.explain(err)
		}
	}
	// Faults in the labels show before the long read of the edges.
	if e.nodes != nil {
		if err := e.readNodes(ctx); err != nil {
			return e.nodes.explain(err)
		}
	}
	if err := e.readEdges(ctx); err != nil {
		return e.edges.explain(err)
	}
	err = e.define(ctx, e.events())
	if e.readViews = len(e.views); err != nil || e.nodes == nil {
		return err
	}
	// The join is done, so its inputs need no room.
	return e.run(ctx, "UNCACHE TABLE $edge_rows", "UNCACHE TABLE $nodes", "UNCACHE TABLE $node_rows")
}

// readEdges scans the edges, and settles what their cells mean.
func (e *Engine) readEdges(ctx context.Context) error {
	if err := e.define(ctx, e.edgeRows()); err != nil {
		return err
	}
	if err := e.surveyTimes(ctx); err != nil {
		return err
	}
	if err := e.define(ctx, e.timedEdges()); err != nil {
		return err
	}
	for _, check := range []func(context.Context) error{e.checkTimeSpread, e.checkEdges, e.checkMarks, e.checkWatchedColumns} {
		if err := check(ctx); err != nil {
			return err
		}
	}
	if err := e.checkIDs(ctx, e.edges, "$timed_edges WHERE "+e.inAnyCut(), schemas.Source, schemas.Target); err != nil {
		return err
	}
	if err := e.readSlices(ctx, e.edges, "$timed_edges WHERE "+e.inAnyCut()); err != nil || e.nodes != nil || !e.labelled() {
		return err
	}
	return e.readLabelsOnEdges(ctx)
}

// edgeRows is the one scan of the edges.
func (e *Engine) edgeRows() view {
	selected := []string{e.id(e.edges, schemas.Source), e.id(e.edges, schemas.Target)}
	if e.edges.Layout.Has(schemas.SourceGroup) {
		selected = append(selected, e.edges.spelling(schemas.SourceGroup)+" AS source_spelling", e.edges.spelling(schemas.TargetGroup)+" AS target_spelling")
	}
	for _, slice := range e.slicesOf(e.edges) {
		selected = append(selected, slice.selected(e.edges))
	}
	for _, column := range e.watchedColumns() {
		selected = append(selected, column.selected(e.edges))
	}
	for _, column := range e.timeColumns() {
		selected = append(selected, column.selected()...)
	}
	selected = append(selected, e.weight())
	return view{"$edge_rows", e.edges.scan(e.nonce, selected), cachedOnUse}
}

// weight selects a row's weight or, as bad_weight, the cell that holds none.
func (e *Engine) weight() string {
	role := e.columns.Weight
	if role == reduce.NotRead {
		return "1L AS weight, string(NULL) AS bad_weight"
	}
	number := e.edges.ref(role)
	if !e.edges.column(role).isInteger() {
		cell := e.edges.spelling(role)
		number = fmt.Sprintf("CASE WHEN array_contains(%[2]s, lower(trim(%[1]s))) THEN 1 WHEN array_contains(%[3]s, lower(trim(%[1]s))) THEN 0 ELSE %[4]s END",
			cell, array(reduce.TrueWords, spark.String), array(reduce.FalseWords, spark.String), decimal(cell))
	}
	return fmt.Sprintf("if(%[1]s %% 1 = 0 AND %[1]s BETWEEN 0 AND %[2]d, bigint(%[1]s), NULL) AS weight,\n  if(weight IS NULL, %[3]s, NULL) AS bad_weight",
		number, reduce.MaxEvents, e.edges.spelling(role))
}

// events has every row with its weight, times and codes: source_label_N and
// target_label_N for each grouping, and slice_N for each slice.
func (e *Engine) events() view {
	selected, keep := []string{"src", "dst", "t", "ended", "weight"}, uncached
	var lookups []lookup
	for _, slice := range e.slicesOf(e.edges) {
		lookups = append(lookups, slice.lookup())
	}
	joins := ""
	if e.nodes == nil {
		selected = append(selected, "false AS excluded")
		for _, labels := range e.labels {
			for _, end := range []string{"source", "target"} {
				lookups = append(lookups, lookup{labels.name, end + "_spelling", end + "_" + labels.name, strconv.Itoa(noLabel)})
			}
		}
	} else {
		joins, keep = " LEFT JOIN $nodes a ON a.id = src LEFT JOIN $nodes b ON b.id = dst", cachedAtOnce
		selected = append(selected, "coalesce(a.excluded OR b.excluded, false) AS excluded")
		for _, labels := range e.labels {
			selected = append(selected, fmt.Sprintf("coalesce(a.%[1]s, %[2]d) AS source_%[1]s, coalesce(b.%[1]s, %[2]d) AS target_%[1]s", labels.name, noNodeRow))
		}
		for _, slice := range e.slicesOf(e.nodes) {
			selected = append(selected, fmt.Sprintf("coalesce(a.%[1]s, %[2]d) AS %[1]s", slice.name, noValue))
		}
	}
	for _, l := range lookups {
		selected = append(selected, l.code)
	}
	return view{"$events", fmt.Sprintf("SELECT %s\nFROM %s%s", strings.Join(selected, ",\n  "), withCodes("$timed_edges", lookups), joins), keep}
}
