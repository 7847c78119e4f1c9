package kpa

import "math"

// groupEdges counts a graph's edges by how they touch one group.
type groupEdges struct {
	// An undirected edge between the group and another is outgoing.
	inside, outgoing, incoming, elsewhere float64
	// ends is how many links an edge stands for: 1 if directed, or else 2.
	ends float64
}

func newGroupEdges(s *Summary, k int, edges int64) groupEdges {
	g := groupEdges{inside: float64(s.Mixing[k][k]), ends: 1}
	for l, row := range s.Mixing {
		if l != k {
			g.outgoing, g.incoming = g.outgoing+float64(s.Mixing[k][l]), g.incoming+float64(row[k])
		}
	}
	if !s.Directed {
		g.outgoing, g.incoming, g.ends = g.outgoing+g.incoming, 0, 2
	}
	g.elsewhere = float64(edges) - g.inside - g.outgoing - g.incoming
	return g
}

// theta is θ_k = (share of the group's links that lead out)/(1 − P_k), which lies
// in [0, 1/(1 − P_k)]. Its variance is the delta method's over the four kinds of
// edge. Its interval is Wilson's for the share, at the sample size which that
// variance implies.
func (g groupEdges) theta(spread dispersion) Estimate {
	all := g.inside + g.outgoing + g.incoming + g.elsewhere
	// own counts the group's links, and others the popularity of all other groups.
	own, others := g.ends*g.inside+g.outgoing, g.outgoing+g.ends*g.elsewhere
	switch {
	case g.elsewhere == all:
		return undefined("the group has no edges")
	case g.inside == all:
		return undefined(onlyOneGroup)
	case own == 0:
		return undefined("no member of the group links to anyone")
	case others == 0:
		return undefined("no link goes to another group, whoever makes it")
	}
	share, ceiling := g.outgoing/own, g.ends*all/others
	theta := share * ceiling
	estimate := Estimate{Value: &theta, Status: AtBound}
	trials := g.outgoing + g.inside
	switch {
	case g.outgoing == 0:
		estimate.Reason = "no edge leaves the group"
	case g.inside == 0:
		estimate.Reason = "every edge of the group leaves it"
	case own == g.ends*all:
		return Estimate{Value: &theta, Status: OutsideModel, Reason: "the group makes every link, so its own choices are what is popular"}
	default:
		// What one more edge of each kind does to log θ_k.
		byInside, byOutgoing := 1/all-g.ends/own, 1/all+1/g.outgoing-1/own-1/others
		byIncoming, byElsewhere := 1/all, 1/all-g.ends/others
		relative := g.inside*byInside*byInside + g.outgoing*byOutgoing*byOutgoing +
			g.incoming*byIncoming*byIncoming + g.elsewhere*byElsewhere*byElsewhere
		if g.ends == 1 {
			// The links followed in-degrees as they were, and not the final ones, so
			// the errors of the share and of P_k do not cancel as the delta method has it.
			relative = max(relative, (1-share)/g.outgoing)
		}
		trials = (1 - share) / (share * relative)
		estimate.Status = OK
		estimate.StdError, estimate.RobustStdError = new(theta*math.Sqrt(relative)), new(theta*math.Sqrt(relative*spread.factor))
	}
	low, high := wilson(share, trials/spread.normalFactor())
	estimate.Low, estimate.High = new(low*ceiling), new(high*ceiling)
	return estimate
}
