package local

import (
	"cmp"
	"context"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/internal/pairs"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/view"
	"github.com/kindred/kindred/schemas"
)

// reducer counts one grouping's views. Its counters last from cut to cut, so a
// backfill counts only each day's new edges.
type reducer struct {
	plan       *reduce.Plan
	grouping   int
	series     *view.Series
	view       *view.View
	all, first *count.Counter
	// tally is of the view's links, and may be shared with other groupings.
	tally  *count.Tally
	latest *latestRows
}

// latestRows are those that any reducer counted last. Groupings often keep the same
// rows, and then what does not depend on groups is done just once.
type latestRows struct {
	all, first *count.Rows
	bySource   *count.BySource
	scored     scoredRows
}

func (r *reducer) newCounter(latest **count.Rows, graph *network.Graph, picked *bulk.Mask, numbers func() *pairs.Numbers) *count.Counter {
	if !(*latest).Match(graph, picked) {
		*latest = nil
	}
	if bulk.Reclaim(r.view.Rows); *latest == nil {
		*latest = count.NewRows(graph, picked, r.plan.Growth)
	}
	return (*latest).Counter(graph, numbers, r.tally)
}

// shareTallies lets groupings count their rows in one pass. The first has the most rows.
func shareTallies(reducers []*reducer) {
	var graphs []*network.Graph
	var picked []*bulk.Mask
	for _, r := range reducers {
		var err error
		if r.view, err = r.series.At(0); err != nil {
			return // The grouping's own turn will report it.
		}
		graphs, picked = append(graphs, r.view.Graph), append(picked, r.view.All)
	}
	for i, tally := range count.NewTallies(graphs, picked) {
		reducers[i].tally = tally
	}
}

func (r *reducer) reduce(ctx context.Context, cut int, sources []schemas.SourceReport) (*reduce.Reduction, error) {
	v, err := r.series.At(cut)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if r.view == nil || r.view.Links != v.Links {
		r.all, r.first, r.tally = nil, nil, nil
	}
	r.view = v

	input := schemas.Input{Dropped: v.Dropped, Repeats: string(config.KeepRepeats), Sources: sources}
	if v.Collapsed {
		input.Repeats = string(config.CollapseRepeats)
	}
	if v.Newest != network.NoTime {
		input.NewestEdge = v.Graph.Clock.Moment(v.Newest)
	}
	reduction := reduce.NewReduction(r.countAll(), v.Grouping, input)
	if r.plan.Live {
		reduction.Live = cmp.Or(r.countLive(), reduction.Summary)
	}
	if r.plan.FirstLinks {
		reduction.First = cmp.Or(r.countFirst(reduction.Input.Edges), reduction.Summary)
	}
	if r.plan.FirstLinks && r.grouping != reduce.WholeGraph {
		reduction.WeighLinks = r.weighLinks(reduction.First)
	}
	if r.plan.Slices && r.grouping != reduce.WholeGraph {
		reduction.Slices = r.countSlices(reduction.Summary.Timeline)
	}
	if cut == len(r.plan.Cuts)-1 {
		r.all, r.first, r.tally = nil, nil, nil
	}
	return reduction, ctx.Err()
}

func (r *reducer) countAll() *network.Summary {
	v := r.view
	if r.all == nil {
		numbers := v.Pairs.Numbers
		if v.Collapsed {
			numbers = nil
		}
		r.all = r.newCounter(&r.latest.all, v.Graph, v.All, numbers)
		r.tally = r.all.Tally
	}
	summary := r.summarize(r.all)
	if r.plan.History && summary.Timeline != nil && v.Table.Ended != nil {
		summary.Lifetimes = count.Lifetimes(summary.Timeline, v.All, v.Table.Times, v.Ended(), v.End)
	}
	return summary
}

// countLive returns nil if no link has ended.
func (r *reducer) countLive() *network.Summary {
	v, live := r.view, r.view.Live()
	if live.Before(v.Rows) == v.All.Before(v.Rows) {
		return nil
	}
	graph := *v.Graph
	graph.Times = nil
	return r.summarize(count.NewRows(&graph, live, false).Counter(&graph, nil, r.tally))
}

// countFirst returns nil if all of the edges are first links.
func (r *reducer) countFirst(edges int64) *network.Summary {
	v, first := r.view, r.view.First()
	if int64(first.Before(v.Rows)) == edges {
		return nil
	}
	if r.first == nil {
		graph := *v.Graph
		graph.Weights = nil
		r.first = r.newCounter(&r.latest.first, &graph, first, nil)
	}
	return r.summarize(r.first)
}

func (r *reducer) summarize(counter *count.Counter) *network.Summary {
	summary := counter.Summary(r.view.Rows, counter.Search(r.view.ScoredFrom))
	r.view.Grouping.CountIsolated(summary)
	return summary
}
