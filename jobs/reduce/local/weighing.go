package local

import (
	"context"
	"slices"
	"sync"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce/view"
)

// weigher sums a view's first links for the tuning tables.
type weigher struct {
	*view.View
	// timeline is that of the first links; nil without times.
	timeline *network.Timeline
	// counted picks the links that count: the organic ones, or else all.
	counted *bulk.Mask
	// labelOf holds each node's pooled label, or −1, and popularity each such label's.
	labelOf    []int32
	popularity []int64
}

// weighLinks gives a [reduce.Reduction] its WeighLinks.
func (r *reducer) weighLinks(first *network.Summary) func(context.Context, []network.WeightStep) (*network.WeighedLinks, error) {
	v, settings := r.view, r.plan.Settings
	if settings.Tuning.Organic.Slice == "" && v.Grouping.Pooled == nil {
		return nil
	}
	ready := sync.OnceValue(func() *weigher {
		w := &weigher{View: v, timeline: first.Timeline, counted: organicLinks(v, settings)}
		if v.Grouping.Pooled != nil {
			w.findPooled(r.grouping)
		}
		return w
	})
	return func(ctx context.Context, steps []network.WeightStep) (*network.WeighedLinks, error) {
		return ready().weigh(steps), ctx.Err()
	}
}

// organicLinks picks the first links that tuning.organic names, or else all of them.
func organicLinks(v *view.View, settings *config.Config) *bulk.Mask {
	organic := settings.Tuning.Organic
	if organic.Slice == "" {
		return v.First()
	}
	return v.Slice(v.First(), slices.IndexFunc(settings.Slices, func(s config.Slice) bool { return s.Name == organic.Slice }), organic.Values...)
}

func (w *weigher) findPooled(grouping int) {
	labels := &w.Table.Nodes.Labels[grouping]
	pooledAs := slices.Repeat([]int32{-1}, len(labels.Names))
	for i, label := range labels.Names {
		if index, isPooled := w.Grouping.PooledAs(label); isPooled {
			pooledAs[i] = int32(index)
		}
	}
	w.labelOf, w.popularity = make([]int32, len(labels.Of)), make([]int64, len(w.Grouping.Pooled))
	for node, label := range labels.Of {
		w.labelOf[node] = pooledAs[label]
	}
	gain := func(node uint32) {
		if label := w.labelOf[node]; label >= 0 {
			w.popularity[label]++
		}
	}
	first := w.First()
	for row, edge := range w.Graph.Edges[:w.Rows] {
		if first.Has(row) {
			if gain(edge.Target); !w.Graph.Directed {
				gain(edge.Source)
			}
		}
	}
}

// rows returns the table's rows [from, to) that a step covers.
func (w *weigher) rows(steps []network.WeightStep, step int) (from, to int) {
	if w.timeline == nil {
		return 0, w.Rows
	}
	if from, to = network.StepRows(w.timeline.Times, steps, step); from == to {
		return 0, 0
	}
	return w.First().Row(from), w.First().Row(to-1) + 1
}

func (w *weigher) weigh(steps []network.WeightStep) *network.WeighedLinks {
	links := network.WeighSteps(len(steps), w.Rows, len(w.Graph.Groups), len(w.popularity), func(i int, sums *network.WeighedLinks) int64 {
		var room [512]network.Edge
		from, to := w.rows(steps, i)
		from, to = w.counted.Before(from), w.counted.Before(to)
		for place := from; place < to && steps[i].Weight > 0; place += len(room) {
			w.add(sums, bulk.Pick(w.counted, w.Graph.Edges, place, min(place+len(room), to), room[:]), steps[i].Weight)
		}
		return int64(to - from)
	})
	for label, popularity := range w.popularity {
		links.Pooled[label].Popularity = popularity
	}
	return links
}

func (w *weigher) add(sums *network.WeighedLinks, edges []network.Edge, weight int64) {
	groupOf := w.Graph.GroupOf
	for _, edge := range edges {
		sums.Mixing[groupOf[edge.Source]][groupOf[edge.Target]] += weight
	}
	if w.labelOf == nil {
		return
	}
	send := func(source, target uint32) {
		if label := w.labelOf[source]; label >= 0 {
			sums.Pooled[label].Sent += weight
			sums.Pooled[label].Inside += weight * bulk.OneIf(w.labelOf[target] == label)
		}
	}
	for _, edge := range edges {
		if send(edge.Source, edge.Target); !w.Graph.Directed {
			send(edge.Target, edge.Source)
		}
	}
}
