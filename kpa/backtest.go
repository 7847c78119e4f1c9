package kpa

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/kpa/bulk"
)

const (
	fewestBacktestEdges = 200
	// lowestProbability keeps one surprise from making a log-loss infinite.
	lowestProbability = 1e-6
)

// backtestCut returns the boundary inside the span that is nearest to 80% of it,
// or else the end and the reason that there is no backtest.
func (h *History) backtestCut(from boundary) (cut boundary, whyNot string) {
	edges := h.end().edges - from.edges
	if edges < fewestBacktestEdges {
		return h.end(), fmt.Sprintf("the span has %d edges, and a backtest needs %d", edges, fewestBacktestEdges)
	}
	fifths := 5*from.edges + 4*edges
	earlier, later := h.atMost(fifths/5), h.atLeast(fifths/5+1)
	switch {
	case earlier == from && later == h.end():
		return h.end(), "all edges of the span have the same time"
	case earlier == from || later != h.end() && 5*later.edges-fifths < fifths-5*earlier.edges:
		return later, ""
	}
	return earlier, ""
}

// backtest fits a table to what was known at the cut, and scores it on the rest.
func (h *History) backtest(from, cut boundary, span, test [][]int64, options *TuningOptions) Backtest {
	directed := h.summary.Directed
	degrees := popularity(directed, h.summary.Mixing)
	for k, later := range popularity(directed, test) {
		degrees[k] -= later
	}
	table := newPairTable(directed, mixingWithout(span, test), degrees, h.newReplay().theta(from, cut), h.dispersion)

	var links, byPopularity, byModel, byTable float64
	for k, row := range linksOf(directed, test) {
		var scale float64
		for l, share := range table.popular {
			scale += share * table.multiplier(k, l, options)
		}
		for l, count := range row {
			if count == 0 {
				continue
			}
			loss := func(probability float64) float64 {
				return -float64(count) * math.Log(min(max(probability, lowestProbability), 1))
			}
			links += float64(count)
			byPopularity += loss(table.popular[l])
			byModel += loss(table.model(k, l))
			byTable += loss(table.popular[l] * table.multiplier(k, l, options) / scale)
		}
	}
	return Backtest{
		Status: OK, TrainEdges: cut.edges - from.edges, TestEdges: h.end().edges - cut.edges,
		Popularity: new(byPopularity / links), Model: new(byModel / links), Table: new(byTable / links),
	}
}

// mixingFrom counts the edges from a row on by their groups, reading those rows or
// the others, whichever are fewer. If the graph is undirected, only the sum of
// the cells [k][l] and [l][k] has a meaning.
func (h *History) mixingFrom(row int) [][]int64 {
	if rows := len(h.timeline.Times); row >= rows/2 {
		return h.countMixing(row, rows)
	}
	return mixingWithout(h.summary.Mixing, h.countMixing(0, row))
}

func (h *History) countMixing(from, to int) [][]int64 {
	tl, groups, rows := h.timeline, len(h.summary.Groups), to-from
	// A worker's own matrix must be small beside the rows that it counts.
	parts := make([][][]int64, min(bulk.Workers(rows), 1+rows/(8*groups*groups)))
	bulk.Split(rows, len(parts), func(part, first, end int) {
		first, end = from+first, from+end
		mixing, targets := newMixing(groups), tl.Target[first:end]
		for i, source := range tl.Source[first:end] {
			mixing[source][targets[i]] += tl.edgesOf(first + i)
		}
		parts[part] = mixing
	})
	for _, part := range parts[1:] {
		addMixing(parts[0], part, 1)
	}
	return parts[0]
}

func newMixing(groups int) [][]int64 {
	mixing, cells := make([][]int64, groups), make([]int64, groups*groups+cacheLine)
	for k := range mixing {
		mixing[k] = cells[k*groups:][:groups]
	}
	return mixing
}

func mixingWithout(whole, part [][]int64) [][]int64 {
	rest := newMixing(len(whole))
	addMixing(rest, whole, 1)
	addMixing(rest, part, -1)
	return rest
}

func addMixing(sum, more [][]int64, sign int64) {
	for k, row := range more {
		for l, edges := range row {
			sum[k][l] += sign * edges
		}
	}
}
