package main

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func kind(directed bool) string {
	if directed {
		return "directed"
	}
	return "undirected"
}

// studyHubs judges the intervals of θ where members differ, and what they cost
// where members are alike.
func studyHubs(l *lab, trials int) (table, []target) {
	const theta, spread = 0.5, 0.4
	t := table{
		title: "Hubs and direction",
		note: fmt.Sprintf("10,000 edges with θ = 0.5, and each member's own θ uniform within the spread of it. "+
			"The last two columns are about the plain interval, θ̂ ± 1.96 `std_error`. %d trials a row.", trials),
		header: []string{"Edges", "Spread", "q", "Mean historical θ", "Cover, historical", "Cover, snapshot", "Plain cover", "Median width over plain"},
	}
	var covers, widths findings
	for _, directed := range []bool{false, true} {
		for _, within := range []float64{spread, 0} {
			for _, q := range []float64{0.9, 0.5, 0.1} {
				model := kpa.KPA{Edges: paperSteps, Theta: theta, Q: q, P: unequal, Directed: directed, Spread: within}
				where := fmt.Sprintf("%s, spread %g, q = %g", kind(directed), within, q)
				results := runTrials(l, where, trials, model, "snapshot", "historical")
				historical := mapped(results, func(r *schemas.Result) reading { return read(r.Historical.Theta) })
				snapshot := mapped(results, func(r *schemas.Result) reading { return read(r.Snapshot.Theta) })
				width := sampleOf(historical, func(r reading) float64 { return (r.high - r.low) / (2 * 1.96 * r.stdError) }).median()
				if within > 0 {
					covers.add(where+", historical", cover(historical, theta))
					covers.add(where+", snapshot", cover(snapshot, theta))
				} else {
					widths.add(where, width)
				}
				t.add(kind(directed), plain(within), plain(q), fmt.Sprintf("%.3f", values(historical).mean()),
					percent(cover(historical, theta)), percent(cover(snapshot, theta)),
					percent(shareOf(historical, func(r reading) bool { return math.Abs(r.value-theta) < 1.96*r.stdError })), fmt.Sprintf("%.2f", width))
			}
		}
	}
	return t, []target{
		covers.judge("With members' θ spread ±0.4, 95% intervals of θ cover at least 93%", trials, 0.93, 1, percent),
		widths.judge("Where members are alike, the median interval is at most 1.1 times the plain one", trials, 0, 1.1, plain),
	}
}
