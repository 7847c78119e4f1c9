package kpa

import (
	"fmt"
	"math"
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
	table := newPairTable(directed, mixingWithout(span, test), degrees, h.newReplay().theta(from, cut))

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
