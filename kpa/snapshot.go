package kpa

import "github.com/kindred/kindred/internal/bulk"

// Snapshot holds the estimates that need only the graph as it stands.
type Snapshot struct {
	Theta Estimate `json:"theta"`
	Q     Estimate `json:"q"`
	// Assortativity is Newman's r; nil where θ is undefined.
	Assortativity *float64 `json:"assortativity"`
	// Dispersion is δ, the factor by which differences between members widen
	// the variance of θ.
	Dispersion float64 `json:"dispersion"`
	// HomophilyPValue tests θ = 1.
	HomophilyPValue *float64        `json:"homophily_p_value"`
	Groups          []SnapshotGroup `json:"groups"`
	ModelCheck      ModelCheck      `json:"model_check"`
}

// SnapshotGroup holds one group's share of nodes and its own θ.
type SnapshotGroup struct {
	Name  string   `json:"name"`
	P     Estimate `json:"p"`
	Theta Estimate `json:"theta"`
}

// FitSnapshot estimates θ, q and p from the graph as it stands, with each group
// at its final share of degree (section 4.2 of Tian et al.), or of in-degree if
// the graph is directed.
func FitSnapshot(s *Summary) Snapshot {
	ends, edges, nodes := endsByGroup(s.Mixing), s.Edges(), s.Nodes()
	fit, spread := Snapshot{Q: arrivalRate(nodes, edges), Groups: make([]SnapshotGroup, len(s.Groups))}, snapshotDispersion(s)
	fit.Dispersion = spread.factor
	if reason := whyNoTheta(edges, countPositive(ends)); reason != "" {
		fit.Theta = undefined(reason)
	} else {
		l := shareLikelihood(s.Mixing, popularity(s.Directed, s.Mixing))
		fit.Theta = l.estimate(spread)
		fit.HomophilyPValue = l.homophilyPValue(fit.Theta, spread)
		fit.Assortativity = new(assortativity(s, l.cross/float64(edges)))
	}
	for k := range s.Groups {
		fit.Groups[k] = SnapshotGroup{
			Name:  s.Groups[k].Name,
			P:     arrivalShare(s.Groups[k].Nodes(), nodes),
			Theta: newGroupEdges(s, k, edges).theta(spread),
		}
	}
	fit.ModelCheck = checkModel(s, ends, &fit)
	return fit
}

// whyNoTheta says why θ is undefined, or is empty if it is not.
func whyNoTheta(edges, activeGroups int64) string {
	switch {
	case edges == 0:
		return noEdgesToScore
	case activeGroups < 2:
		return onlyOneGroup
	}
	return ""
}

func countPositive(counts []int64) (positive int64) {
	for _, count := range counts {
		positive += bulk.OneIf(count > 0)
	}
	return positive
}

// assortativity is Newman's r = 1 − crossShare/(1 − ΣA_k·B_k), where A and B are
// the groups' shares of the links sent and received.
func assortativity(s *Summary, crossShare float64) float64 {
	ends, received := endsByGroup(s.Mixing), popularity(s.Directed, s.Mixing)
	total := bulk.Sum(received)
	var byChance float64
	for k, sent := range ends {
		if s.Directed {
			sent -= received[k]
		}
		byChance += float64(sent) * float64(total-received[k])
	}
	return 1 - crossShare*float64(total)*float64(total)/byChance
}
