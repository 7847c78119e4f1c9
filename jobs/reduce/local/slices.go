package local

import (
	"math"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
)

// scoredRows say which rows a [count.BySource] holds.
type scoredRows struct {
	from, to  int
	collapsed bool
}

// countSlices describes the view's edges, whose timeline is nil without times, by each slice.
func (r *reducer) countSlices(timeline *network.Timeline) []*network.Slice {
	v, counted := r.view, make([]*network.Slice, len(r.view.Table.Slices))
	scored, columns := scoredRows{to: v.Rows, collapsed: v.Collapsed}, make([][]uint8, len(counted))
	if timeline != nil {
		scored.from, _ = slices.BinarySearch(v.Graph.Times[:v.Rows], v.ScoredFrom)
	}
	weights := bulk.Picked(v.All, v.Graph.Weights)
	bulk.Each(len(counted), bulk.Workers(v.Rows), func(_, i int) {
		columns[i] = v.Table.Slices[i].Codes
		slice := &network.Slice{Values: v.Table.Slices[i].Values[1:], Timeline: timeline}
		codes := bulk.Picked(v.All, columns[i][:v.Rows])
		edges := edgesByCode(codes, v.All.Before(scored.from), weights)
		slice.Baseline, counted[i] = reduce.Baseline(&r.plan.Settings.Slices[i], slice.Values, edges[1:][:len(slice.Values)]), slice
		if timeline != nil {
			slice.Codes = codes
		}
	})
	if r.latest.bySource == nil || r.latest.scored != scored {
		r.latest.bySource, r.latest.scored = count.NewBySource(v.Graph, v.Ungrouped(), scored.from, scored.to, columns), scored
	}
	if r.latest.bySource.Describe(v.Graph.GroupOf, counted); r.grouping == len(r.plan.Groupings())-1 {
		r.latest.bySource = nil
	}
	return counted
}

func edgesByCode(codes []uint8, from int, weights []int64) (edges [math.MaxUint8 + 1]int64) {
	for place := from; place < len(codes); place++ {
		edges[codes[place]] += network.WeightOf(weights, place)
	}
	return edges
}
