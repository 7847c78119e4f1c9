package findings

import (
	"fmt"
	"math"
)

// endings says how much faster cross-group links ended than same-group ones.
func (g Grouping) endings() string {
	if g.Result.Endings == nil {
		return ""
	}
	ratio := g.Result.Endings.Ratio
	if ratio.Value == nil {
		return g.sentence("whether links between groups end sooner cannot be told: %s.", ratio.Reason)
	}
	verdict := "were not clearly more or less lasting"
	switch {
	case ratio.StdError != nil && math.Abs(math.Log(*ratio.Value)) < normal975**ratio.StdError / *ratio.Value * math.Sqrt(g.closingFactor()):
		// A few closed accounts could explain it.
	case *ratio.Low > 1:
		verdict = "ended sooner"
	case *ratio.High < 1:
		verdict = "lasted longer"
	}
	var ended string
	if input := g.Result.Input; input.LiveEdges != nil {
		ended = fmt.Sprintf(" (%s of %s have ended)", Count(input.Edges-*input.LiveEdges), Counted(input.Edges, "link"))
	}
	return g.sentence("links between groups %s: they ended %s times as fast as links of like age inside a group%s.", verdict, factor(*ratio.Value), ended)
}

// closingFactor is how much the variance of the ratio of endings grows if links end only as
// accounts close, all of a member's together: 1 + (Σd²/Σd − 1)·ρ. ρ is the part of the
// variance in whether a link crosses that is due to its member's group.
func (g Grouping) closingFactor() float64 {
	var ends, squares, inside, insideSquares float64
	for _, group := range g.Result.Groups {
		share := Share(2*group.SameEdges, group.Degree)
		ends, inside, insideSquares = ends+float64(group.Degree), inside+share*float64(group.Degree), insideSquares+share*share*float64(group.Degree)
		for _, entry := range group.Degrees {
			squares += float64(entry.Nodes) * float64(entry.Degree) * float64(entry.Degree)
		}
	}
	mean := inside / ends
	return 1 + (squares/ends-1)*(insideSquares/ends-mean*mean)/(mean*(1-mean))
}
