package findings

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// FirstLinks says when θ over first links disagrees with θ over all rows: by 0.05
// or more, and with each outside the other's interval.
func FirstLinks(result *schemas.Result) string {
	const leastGap = 0.05
	if result.Historical == nil || result.Historical.FirstLinks == nil {
		return ""
	}
	all, first := result.Historical.Theta, result.Historical.FirstLinks.Theta
	if all.Value == nil || first.Value == nil || math.Abs(*all.Value-*first.Value) < leastGap ||
		covers(all, *first.Value) || covers(first, *all.Value) {
		return ""
	}
	verdict := "Repeats make homophily look stronger than it is in new links"
	if *all.Value > *first.Value {
		verdict = "Repeats make homophily look weaker than it is in new links"
	}
	return fmt.Sprintf("%s: θ is %.3f over each pair's first link, and %.3f over all rows.", verdict, *first.Value, *all.Value)
}

func covers(estimate kpa.Estimate, value float64) bool {
	return *estimate.Low <= value && value <= *estimate.High
}
