package links_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

const randomNodes = 600

// randomGraph links random nodes, but lets pick name the target of most links.
func randomGraph(rowsPerTime int, pick func(earlier []kpa.Edge, source, random uint32) uint32) links.Rows {
	random, rows := rand.New(rand.NewPCG(1, 2)), links.Rows{Directed: true, Nodes: randomNodes}
	for row := range 2400 {
		edge := kpa.Edge{Source: random.Uint32N(randomNodes), Target: random.Uint32N(randomNodes)}
		if row > 100 && row%3 > 0 {
			edge.Target = pick(rows.Edges, edge.Source, edge.Target)
		}
		rows.Edges, rows.Times = append(rows.Edges, edge), append(rows.Times, kpa.Tick(row/rowsPerTime))
	}
	return rows
}

// Few draws sample these graphs as thinly as the default does a large one, where the likely targets could go unseen.
func TestAThinSampleDoesNotFlatterTheModel(t *testing.T) {
	towns := randomGraph(1, func(_ []kpa.Edge, source, random uint32) uint32 { return source/20*20 + random%20 })
	towns.Groupings = []links.Grouping{{Name: "town"}}
	for node := range uint32(randomNodes) {
		towns.Groupings[0].Labels = append(towns.Groupings[0].Labels, 1+node/20)
	}
	bursts := randomGraph(10, func(earlier []kpa.Edge, _, random uint32) uint32 {
		return earlier[len(earlier)-1-int(random%40)].Source
	})
	for name, rows := range map[string]links.Rows{"links stay in small towns": towns, "links go to the lately active": bursts} {
		h := history(t, rows)
		mrr := func(draws int) float64 { return h.FitModel(links.Options{Choices: 600, Draws: draws}).Backtest[2].MRR }
		if got, want := mrr(12), mrr(links.AllCandidates); math.Abs(got-want) > 0.04 {
			t.Errorf("%s: the MRR is %v in the sample, and %v among all candidates", name, got, want)
		}
	}
}
