package local

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
)

// countSlices describes the view's edges, whose timeline is nil without times, by each slice.
func (r *reducer) countSlices(timeline *network.Timeline) []*network.Slice {
	v, counted := r.view, make([]*network.Slice, len(r.view.Table.Slices))
	firstScored := 0
	if timeline != nil {
		firstScored, _ = slices.BinarySearch(v.Graph.Times[:v.Rows], v.ScoredFrom)
	}
	bulk.Each(len(counted), bulk.Workers(v.Rows), func(_, i int) {
		slice := &network.Slice{Values: v.Table.Slices[i].Values[1:], Timeline: timeline}
		codeOf := func(row int) uint8 { return v.Table.SliceCode(i, row) }
		sources := count.SortSources(v.Graph, v.All, firstScored, v.Rows, len(slice.Values), codeOf)
		slice.Baseline = reduce.Baseline(&r.plan.Settings.Slices[i], slice.Values, sources.Edges)
		slice.Sources, counted[i] = sources.Sums(slice.Baseline), slice
		if timeline == nil {
			return
		}
		slice.Codes = make([]uint8, 0, len(timeline.Times))
		for row := range v.Rows {
			if v.All.Has(row) {
				slice.Codes = append(slice.Codes, codeOf(row))
			}
		}
	})
	return counted
}
