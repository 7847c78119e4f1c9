package cluster

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// edgeSet is a view of cleaned edges, and what counting them has shown.
type edgeSet struct {
	view    string
	summary *kpa.Summary
	// edges sums the weights, and cells counts the pairs of groups that an edge joins.
	edges, cells int64
	// oldest and newest are NoTime if no edge has a time.
	oldest, newest kpa.Tick
	// scoredFrom is the start of the window, before rounding.
	scoredFrom kpa.Tick
	history
}

// Reduce implements [reduce.Engine].
func (e *Engine) Reduce(ctx context.Context, cut, grouping int) (*reduce.Reduction, error) {
	if err := e.release(ctx, e.readViews); err != nil {
		return nil, err
	}
	groups := e.groupsAt(cut, grouping)
	input := schemas.Input{Sources: e.reports()}
	rows, err := e.clean(ctx, cut, groups, &input)
	if err != nil {
		return nil, err
	}
	all, err := e.countMixing(ctx, "$edges", groups.Grouping)
	if err != nil {
		return nil, err
	}
	input.Dropped.Repeat = rows - all.edges
	if e.timed() {
		if all.scoredFrom = e.times.window.FirstScored(cut, all.newest); all.newest != schemas.NoTime {
			input.NewestEdge = e.times.window.Clock.Moment(all.newest)
		}
	}
	if err := e.summarize(ctx, all, e.timed()); err != nil {
		return nil, err
	}
	r := reduce.NewReduction(all.summary, groups.Grouping, input)
	if e.nodes != nil {
		r.Examples = reduce.Examples{Edge: e.edges.example, Node: e.nodes.example}
	}
	if err := e.countEndings(ctx, cut, r, all); err != nil {
		return nil, err
	}
	if err := e.countFirstLinks(ctx, r, all, groups); err != nil || !e.plan.Slices || groups.wholeGraph {
		return r, err
	}
	for _, column := range e.slices {
		slice, err := e.countSlice(ctx, column, all)
		if err != nil {
			return nil, err
		}
		r.Slices = append(r.Slices, slice)
	}
	return r, nil
}

// cell is SQL for an edge's place in the mixing matrix.
func (e *Engine) cell() string {
	if e.directed() {
		return "bigint(source_group), bigint(target_group)"
	}
	return "bigint(least(source_group, target_group)), bigint(greatest(source_group, target_group))"
}

// countMixing starts the Summary of a view.
func (e *Engine) countMixing(ctx context.Context, view string, grouping *reduce.Grouping) (*edgeSet, error) {
	summary := &kpa.Summary{Directed: e.directed(), Mixing: network.NewMixing(len(grouping.Names))}
	for _, name := range grouping.Names {
		summary.Groups = append(summary.Groups, network.Group{Name: name})
	}
	set := &edgeSet{view: view, summary: summary, oldest: schemas.NoTime, newest: schemas.NoTime}
	query := fmt.Sprintf("SELECT %[1]s, sum(weight), min(%[2]s), max(t)\nFROM %[3]s GROUP BY %[1]s", e.cell(), e.dated(), view)
	return set, e.query(ctx, query, func(row spark.Row) error {
		summary.Mixing[row.Int(0)][row.Int(1)] = row.Int(2)
		set.edges, set.cells, set.newest = set.edges+row.Int(2), set.cells+1, max(set.newest, e.times.tickIn(row, 4))
		if oldest := e.times.tickIn(row, 3); oldest != schemas.NoTime && (set.oldest == schemas.NoTime || oldest < set.oldest) {
			set.oldest = oldest
		}
		return nil
	})
}

// summarize completes a Summary that [Engine.countMixing] started.
func (e *Engine) summarize(ctx context.Context, set *edgeSet, withTimeline bool) (err error) {
	if withTimeline {
		if set.history, err = e.fetchTimeline(ctx, set, "0", 1); err != nil {
			return err
		}
		set.summary.Timeline = set.Timeline
		set.CountPairs = func(ctx context.Context, from, split, to int) (network.SplitPairs, error) {
			return e.countSplitPairs(ctx, set.view, set.from(from), set.from(split), set.from(to))
		}
	}
	return e.countNodes(ctx, set, withTimeline && e.plan.Growth)
}
