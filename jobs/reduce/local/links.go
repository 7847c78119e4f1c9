package local

import (
	"cmp"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/events"
	"github.com/kindred/kindred/kpa/links"
)

// LinkRows returns the timed rows behind a grouping's latest Reduction, with every
// grouping's labels. It needs the plan's NodeKeys.
func (e *Engine) LinkRows(cut, grouping int) links.Rows {
	v := e.reducers[grouping].view
	nodes := &v.Table.Nodes
	rows := links.Rows{
		Directed: v.Graph.Directed, Nodes: nodes.Size, Keys: nodes.Keys,
		Edges: v.Graph.Edges[:v.Rows], Times: v.Graph.Times[:v.Rows], Kinds: bulk.Make[links.Kind](v.Rows),
	}
	// Undated rows come first, and are nobody's choice.
	rows.FirstScored, _ = slices.BinarySearch(rows.Times, max(v.ScoredFrom, network.NoTime+1))
	if v.Graph.Weights != nil {
		rows.Weights = v.Graph.Weights[:v.Rows]
	}
	first, organic := v.First(), organicLinks(v, e.plan.Settings)
	bulk.Split(v.Rows, bulk.Workers(v.Rows), func(_, from, to int) {
		for row := from; row < to; row++ {
			// Each mask lies within the one before, as the kinds are ordered.
			rows.Kinds[row] = links.LeftOut - links.Kind(bulk.OneIf(v.All.Has(row))+bulk.OneIf(first.Has(row))+bulk.OneIf(organic.Has(row)))
		}
	})
	for g := range nodes.Labels {
		name := cmp.Or(e.plan.Groupings()[g].Name, "group")
		rows.Groupings = append(rows.Groupings, links.Grouping{Name: name, Labels: labelCodes(&nodes.Labels[g], cut)})
	}
	return rows
}

// labelCodes gives two nodes one code if they are in one group, unless they were only pooled into it.
func labelCodes(labels *events.Labels, cut int) []uint32 {
	grouping, codes := labels.Groupings[cut], make([]uint32, len(labels.Names))
	for i, label := range labels.Names {
		if pooled, isPooled := grouping.PooledAs(label); isPooled {
			codes[i] = uint32(1 + len(grouping.Names) + pooled)
		} else if group := grouping.Of(label); group >= 0 {
			codes[i] = uint32(1 + group)
		}
	}
	byNode := bulk.Make[uint32](len(labels.Of))
	for node, label := range labels.Of {
		byNode[node] = codes[label]
	}
	return byNode
}

// FirstLinksBefore reduces the first grouping's first links as they stood before a
// time, and gives each node's group, or [network.NoGroup]. It must not overlap Reduce.
func (e *Engine) FirstLinksBefore(cut int, end network.Tick) (reduction *reduce.Reduction, groupOf []uint16, err error) {
	v, err := e.reducers[0].series.At(cut)
	if err != nil {
		return nil, nil, err
	}
	v.Rows, _ = slices.BinarySearch(v.Graph.Times[:v.Rows], end)
	// The tables' degree weights need growth, which the run's other steps may not.
	plan := *e.plan
	plan.Growth = true
	r := &reducer{plan: &plan, view: v, latest: &latestRows{}}
	first := r.countFirst(-1)
	return &reduce.Reduction{Summary: first, First: first, Grouping: v.Grouping, WeighLinks: r.weighLinks(first)}, v.Graph.GroupOf, nil
}
