package kpa

import "math"

// Status says how far an [Estimate] can be trusted.
type Status string

// The statuses.
const (
	OK           Status = "ok"
	AtBound      Status = "at_bound"      // the maximum lies on a limit of the parameter
	OutsideModel Status = "outside_model" // the data contradict the estimator's assumptions
	Undefined    Status = "undefined"     // the data cannot give a value
)

// Estimate is a value with its doubts. A nil field has no meaningful number;
// none is ever NaN or infinite.
type Estimate struct {
	Value *float64 `json:"value"`
	// StdError assumes that all members of a group behave alike.
	StdError *float64 `json:"std_error"`
	// RobustStdError does not.
	RobustStdError *float64 `json:"robust_std_error"`
	// Low and High are the 95% interval.
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	Status Status   `json:"status"`
	// Reason explains any status but OK.
	Reason string `json:"reason,omitempty"`
}

func undefined(reason string) Estimate {
	return Estimate{Status: Undefined, Reason: reason}
}

// normal975 is the normal quantile behind a 95% interval.
const normal975 = 1.959963984540054

// proportion estimates hits/trials with the binomial error. It needs trials > 0.
func proportion(hits, trials int64, atZero, atOne string) Estimate {
	share, n := float64(hits)/float64(trials), float64(trials)
	low, high := wilson(share, n)
	estimate := Estimate{Value: &share, Low: &low, High: &high, Status: AtBound}
	switch hits {
	case 0:
		estimate.Reason = atZero
	case trials:
		estimate.Reason = atOne
	default:
		estimate.Status, estimate.StdError = OK, new(math.Sqrt(share*(1-share)/n))
	}
	return estimate
}

// wilson is the 95% score interval of a share seen in n trials.
func wilson(share, n float64) (low, high float64) {
	pull := normal975 * normal975 / n
	center := (share + pull/2) / (1 + pull)
	radius := math.Sqrt(pull*share*(1-share)+pull*pull/4) / (1 + pull)
	return min(max(center-radius, 0), share), max(min(center+radius, 1), share)
}

// arrivalRate estimates q, the new nodes per edge.
func arrivalRate(nodes, edges int64) Estimate {
	switch {
	case edges == 0:
		return undefined(noEdgesToScore)
	case nodes > edges:
		return Estimate{
			Value: new(float64(nodes) / float64(edges)), Status: OutsideModel,
			Reason: "there are more new nodes than edges, but in the model an edge brings at most one",
		}
	}
	return proportion(nodes, edges, "no edge brings a new node", "there are as many new nodes as edges")
}

// arrivalShare estimates p_k, a group's share of the new nodes.
func arrivalShare(members, nodes int64) Estimate {
	if nodes == 0 {
		return undefined("no node arrived")
	}
	return proportion(members, nodes, "no node of this group arrived", "every node that arrived is in this group")
}
