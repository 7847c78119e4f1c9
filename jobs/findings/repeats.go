package findings

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/kpa"
)

// edgeNoun calls an edge a link, unless pairs often repeat or were not counted.
func (g Grouping) edgeNoun() string {
	if g.oftenRepeats() {
		return "row"
	} else if g.mayHideRepeats() {
		return "edge"
	}
	return "link"
}

func (g Grouping) oftenRepeats() bool { return 10*g.distinctPairs() < 9*g.Result.Input.Edges }

// mayHideRepeats is true of a run that kept repeated pairs and did not count the
// distinct ones, as under schema 2.
func (g Grouping) mayHideRepeats() bool {
	return g.Result.Input.Repeats == "keep" && g.Result.Exposure == nil
}

// isTunedOnRows is true of tables stored under schema 2, which were not fitted to first links.
func (g Grouping) isTunedOnRows() bool {
	labels := g.Result.Tuning.Groups
	return g.Result.Input.Repeats == "keep" && len(labels) > 0 && labels[0].OwnMultiplier == nil
}

// mayBeFewPairs is true of a thin segment stored under schema 2, whose changes were not tested against busy pairs.
func (g Grouping) mayBeFewPairs(segment kpa.Segment) bool {
	return segment.CrossEdges == nil && !g.isEnough(float64(segment.Edges))
}

// rowsPerLink discounts rows that may hide repeats by δ, which busy pairs raise.
func (g Grouping) rowsPerLink() float64 {
	if snapshot := g.Result.Snapshot; snapshot != nil && g.mayHideRepeats() {
		return max(1, snapshot.Dispersion)
	}
	return 1
}

func (g Grouping) isEnough(links float64) bool { return links >= fewestLinks*g.rowsPerLink() }

func (g Grouping) distinctPairs() int64 {
	if pairs := g.Result.DistinctPairs; pairs != nil {
		return pairs.Edges
	}
	return g.Result.Input.Edges
}

func (g Grouping) pairsBehindRows() string {
	if !g.oftenRepeats() {
		return ""
	}
	return fmt.Sprintf("All %s come from %s of members.", Counted(g.Result.Input.Edges, "row"), Counted(g.distinctPairs(), "distinct pair"))
}

// firstLinks says when θ over first links disagrees with θ over all rows: by 0.05
// or more, and with each outside the other's interval.
func (g Grouping) firstLinks() string {
	const leastGap = 0.05
	result := g.Result
	if result.Historical == nil || result.Historical.FirstLinks == nil {
		return ""
	}
	all, first := result.Historical.Theta, result.Historical.FirstLinks.Theta
	if all.Value == nil || first.Value == nil || math.Abs(*all.Value-*first.Value) < leastGap || covers(all, *first.Value) || covers(first, *all.Value) {
		return ""
	}
	look := "more"
	if *all.Value > *first.Value {
		look = "less"
	}
	return g.sentence("repeats make the graph look %s divided than new links are: θ is %s over each pair's first link, and %s over all rows.",
		look, Decimal(first.Value), Decimal(all.Value))
}

func covers(estimate kpa.Estimate, value float64) bool {
	return *estimate.Low <= value && value <= *estimate.High
}
