package kpa

import (
	"context"
	"fmt"
	"math"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Backtest gives the log-loss of predicting a target's group on the last fifth
// of the first links, from a fit to the rest. Lower is better.
type Backtest struct {
	Status     Status   `json:"status"`
	Reason     string   `json:"reason,omitempty"`
	TrainEdges int64    `json:"train_edges"`
	TestEdges  int64    `json:"test_edges"`
	Popularity *float64 `json:"popularity"`
	Model      *float64 `json:"model"`
	Table      *float64 `json:"table"`
}

const (
	fewestBacktestEdges = 200
	// lowestProbability keeps one surprise from making a log-loss infinite.
	lowestProbability = 1e-6
)

// backtestCut returns the first row after the boundary between two times that is
// nearest to 80% of the scored edges, or else why there is no backtest.
func (a *linkAges) backtestCut() (cut int, whyNot string) {
	start, end := a.FirstScored, len(a.Times)
	edges := a.edgesIn(start, end)
	if edges < fewestBacktestEdges {
		return 0, fmt.Sprintf("there are %d first links, and a backtest needs %d", edges, fewestBacktestEdges)
	}
	row := a.rowAt(4 * edges / 5)
	earlier, later := network.FirstOfTie(a.Times, row), network.EndOfTie(a.Times, row)
	switch {
	case earlier == start && later == end:
		return 0, "all first links have the same time"
	case earlier == start || later != end && 5*a.edgesIn(start, later)-4*edges < 4*edges-5*a.edgesIn(start, earlier):
		return later, ""
	}
	return earlier, ""
}

// backtest fits a table to what was known at the cut, and scores it on the rest.
func (t *tuner) backtest(ctx context.Context) (Backtest, error) {
	s := t.summary
	cut, whyNot := t.ages.backtestCut()
	if whyNot != "" {
		return Backtest{Status: Undefined, Reason: whyNot}, nil
	}
	later := []network.WeightStep{{From: s.Timeline.Times[cut], Weight: 1}}
	degrees, test := popularity(s.Directed, s.Mixing), weighTimeline(s.Timeline, len(s.Groups), later)
	for k, gained := range popularity(s.Directed, test.Mixing) {
		degrees[k] -= gained
	}
	table, err := t.fit(ctx, t.ages.decay(cut), degrees)
	if err == nil && t.Weigh != nil {
		test, err = t.Weigh(ctx, later)
	}
	if err != nil {
		return Backtest{}, err
	}
	if table.theta.Value == nil || test.Links[0] == 0 {
		return Backtest{Status: Undefined, Reason: "one side of the 80% mark has no links to compare groups by"}, nil
	}

	limits := t.bounds
	ranked := func(p pull) float64 { return p.popular * table.multiplier(p, &limits) }
	modelled := func(p pull) float64 {
		return *table.theta.Value*p.popular + (1-*table.theta.Value)*float64(bulk.OneIf(p.inward))
	}
	var links, byPopularity, byModel, byTable float64
	scores := make([]float64, len(s.Groups))
	for k, row := range linksOf(s.Directed, test.Mixing) {
		var scale float64
		for l := range scores {
			scores[l] = table.ofPair(k, l, ranked)
			scale += scores[l]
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
			byModel += loss(table.ofPair(k, l, modelled))
			byTable += loss(scores[l] / scale)
		}
	}
	return Backtest{
		Status: OK, TrainEdges: table.edges, TestEdges: bulk.Sum(test.Links),
		Popularity: new(byPopularity / links), Model: new(byModel / links), Table: new(byTable / links),
	}, nil
}
