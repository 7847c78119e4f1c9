package links

import (
	"fmt"
	"math"
	"runtime"

	"gonum.org/v1/gonum/mathext"

	"github.com/kindred/kindred/internal/bulk"
)

// Ranking is how one ranker did on the held-out links. Tied candidates share their places.
type Ranking struct {
	Ranker Ranker `json:"ranker"`
	// MRR is the mean of 1 over the target's place among all the candidates.
	MRR float64 `json:"mrr"`
	// HitsAt10 is the share of targets in the first ten places.
	HitsAt10 float64 `json:"hits_at_10"`
	// TopShare is the share of those places that went to the 1% of nodes that were most popular at the mark.
	TopShare float64 `json:"top_share"`
}

// Ranker names a way to order candidates.
type Ranker string

// The rankers.
const (
	ByPopularity Ranker = "popularity"
	ByTables     Ranker = "tables"
	ByAdamicAdar Ranker = "adamic_adar" // Σ 1/log(links) over the mutual neighbours
	ByModel      Ranker = "model"
)

// Scorer scores a candidate for a source, both numbered as in the [Rows]. The
// candidate's popularity is its neighbours, or its in-neighbours + 1 if directed.
type Scorer func(source, candidate uint32, popularity int64) float64

const (
	fewestHeldOut = 30
	topPlaces     = 10
)

// ranker writes the scores of a choice's candidates.
type ranker struct {
	name  Ranker
	score func(c *choice, scores []float64)
}

func (h *History) backtest(trained, heldOut []*choice, top []bool, ridge float64, tables Scorer) (rankings []Ranking, whyNot string) {
	if len(trained) < fewestChoices || len(heldOut) < fewestHeldOut {
		return []Ranking{}, fmt.Sprintf("there are %d choices to fit before the last fifth of the rows and %d to rank in it, and a backtest needs %d and %d",
			len(trained), len(heldOut), fewestChoices, fewestHeldOut)
	}
	fit, _ := fitFixable(trained, h.termNames(), ridge)
	if fit == nil {
		return []Ranking{}, "the links before the last fifth of the rows fix none of the terms"
	}
	for _, ranker := range h.rankers(fit, tables) {
		outcomes := make([]outcome, len(heldOut))
		bulk.Split(len(heldOut), runtime.GOMAXPROCS(0), func(_, from, to int) {
			var scores []float64
			for i, c := range heldOut[from:to] {
				scores = append(scores[:0], make([]float64, len(c.ranked))...)
				ranker.score(c, scores)
				outcomes[from+i].reciprocalRank, outcomes[from+i].hit = placeOfTarget(scores, c.standsFor)
				outcomes[from+i].places, outcomes[from+i].topPlaces = fillPlaces(c, scores, top)
			}
		})
		var sum outcome
		for _, o := range outcomes {
			sum = outcome{sum.reciprocalRank + o.reciprocalRank, sum.hit + o.hit, sum.places + o.places, sum.topPlaces + o.topPlaces}
		}
		count := float64(len(heldOut))
		rankings = append(rankings, Ranking{ranker.name, sum.reciprocalRank / count, sum.hit / count, sum.topPlaces / sum.places})
	}
	return rankings, ""
}

type outcome struct{ reciprocalRank, hit, places, topPlaces float64 }

func (h *History) rankers(fit *logit, tables Scorer) []ranker {
	each := func(score func(source uint32, node *rankedNode) float64) func(*choice, []float64) {
		return func(c *choice, scores []float64) {
			for i := range c.ranked {
				scores[i] = score(c.source, &c.ranked[i])
			}
		}
	}
	rankers := []ranker{{ByPopularity, each(func(_ uint32, node *rankedNode) float64 { return float64(node.popularity) })}}
	if tables != nil {
		rankers = append(rankers, ranker{ByTables, each(func(source uint32, node *rankedNode) float64 {
			return tables(h.numbers[source], h.numbers[node.rank], int64(node.popularity))
		})})
	}
	return append(rankers,
		ranker{ByAdamicAdar, each(func(_ uint32, node *rankedNode) float64 { return float64(node.adamicAdar) })},
		ranker{ByModel, func(c *choice, scores []float64) {
			for j, term := range fit.terms {
				for i, feature := range c.column(term) {
					scores[i] += fit.beta[j] * float64(feature)
				}
			}
		}},
	)
}

// placeOfTarget averages over the places that the first candidate shares. With a
// candidates ahead and t level, itself included, the reciprocal rank is (ψ(a + t + 1) − ψ(a + 1))/t.
// The target too stands for as many as its kind do in the sample. Counted as one, a target of
// a kind that is seldom drawn would often seem to come first.
func placeOfTarget(scores []float64, standsFor []float32) (reciprocalRank, hit float64) {
	ahead, level := 0.0, float64(standsFor[0])
	for i := 1; i < len(scores); i++ {
		ahead += float64(standsFor[i]) * float64(bulk.OneIf(scores[i] > scores[0]))
		level += float64(standsFor[i]) * float64(bulk.OneIf(scores[i] == scores[0]))
	}
	return (mathext.Digamma(ahead+level+1) - mathext.Digamma(ahead+1)) / level, min(max(topPlaces-ahead, 0)/level, 1)
}

// fillPlaces hands out the first ten places, and counts those that go to top nodes.
func fillPlaces(c *choice, scores []float64, top []bool) (places, toTop float64) {
	// Every candidate fills a place at least, so only the ten best scores matter.
	type level struct{ score, nodes, topNodes float64 }
	var best [topPlaces]level
	for i := range best {
		best[i].score = math.Inf(-1)
	}
	for i, score := range scores {
		if !(score >= best[topPlaces-1].score) {
			continue
		}
		at := 0
		for best[at].score > score {
			at++
		}
		if best[at].score < score {
			copy(best[at+1:], best[at:])
			best[at] = level{score: score}
		}
		nodes := float64(c.standsFor[i])
		if i == 0 {
			// The target is in the sample for certain.
			nodes = 1
		}
		if best[at].nodes += nodes; top[c.ranked[i].rank] {
			best[at].topNodes += nodes
		}
	}
	for _, level := range best {
		if filled := min(level.nodes, topPlaces-places); filled > 0 {
			places, toTop = places+filled, toTop+filled*level.topNodes/level.nodes
		}
	}
	return places, toTop
}
