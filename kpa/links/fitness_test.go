package links_test

import (
	"fmt"
	"testing"

	"github.com/kindred/kindred/kpa/links"
)

func TestFitnessRecoversTheTruth(t *testing.T) {
	for _, process := range []links.FitnessProcess{
		{Alpha: 0, Spread: 0.7}, {Alpha: 0.5, Spread: 0.7, Directed: true}, {Alpha: 0.5, Spread: 0}, {Alpha: 1, Spread: 0, Directed: true},
	} {
		t.Run(fmt.Sprint(process), func(t *testing.T) {
			process.Edges, process.LinksPerNode = 30_000, 10
			rows, err := process.Simulate(1)
			if err != nil {
				t.Fatal(err)
			}
			fit := history(t, rows).FitFitness()
			wantNear(t, "α", fit.Alpha, process.Alpha, 0.05)
			wantNear(t, "the spread", fit.Spread, process.Spread, 0.1)
		})
	}
}
