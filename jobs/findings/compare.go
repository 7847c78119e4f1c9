package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// ThetaShift is how θ differs between two runs.
type ThetaShift struct {
	// Method is historical, which follows the window, unless a run lacks that.
	Method string  `json:"method"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Difference takes the runs as independent, so it errs on the wide side where they share edges.
	Difference kpa.Estimate `json:"difference"`
	PValue     *float64     `json:"p_value"`
}

// CompareTheta returns nil unless both runs have a θ by the same method.
func CompareTheta(before, after *schemas.Result) *ThetaShift {
	shift := func(method string, was, is kpa.Estimate) *ThetaShift {
		if was.Value == nil || is.Value == nil {
			return nil
		}
		difference, pValue := kpa.Difference(is, was)
		return &ThetaShift{method, *was.Value, *is.Value, difference, pValue}
	}
	switch {
	case before.Historical != nil && after.Historical != nil:
		return shift("historical", before.Historical.Theta, after.Historical.Theta)
	case before.Snapshot != nil && after.Snapshot != nil:
		return shift("snapshot", before.Snapshot.Theta, after.Snapshot.Theta)
	}
	return nil
}

func (s *ThetaShift) String() string {
	gap := s.Difference
	sentence := fmt.Sprintf("The %s θ went from %.3f to %.3f: %+.3f", s.Method, s.Before, s.After, *gap.Value)
	if gap.Low == nil {
		return sentence + "."
	}
	verdict := "which could be chance"
	if *gap.Low > 0 {
		verdict = "so links cross groups more"
	} else if *gap.High < 0 {
		verdict = "so links cross groups less"
	}
	return fmt.Sprintf("%s (95%% interval %+.3f to %+.3f, or narrower if the runs share edges), %s.", sentence, *gap.Low, *gap.High, verdict)
}
