package kpa

import (
	"cmp"
	"math"
)

// Difference is one independent estimate less another, with the two-sided p-value
// of no difference. Its interval adds in squares how far theirs reach each way
// (Zou and Donner, "Construction of confidence limits about effect measures"), so
// it exists at a bound too.
func Difference(value, baseline Estimate) (difference Estimate, pValue *float64) {
	if value.Value == nil || baseline.Value == nil {
		return undefined(cmp.Or(value.Reason, baseline.Reason)), nil
	}
	gap := *value.Value - *baseline.Value
	difference = Estimate{Value: &gap, Status: OK}
	for _, side := range []Estimate{baseline, value} {
		if side.Low == nil {
			return Estimate{Value: &gap, Status: side.Status, Reason: side.Reason}, nil
		}
		if side.Status != OK {
			difference.Status, difference.Reason = side.Status, "on one side "+side.Reason
		}
	}
	below := math.Hypot(*value.Value-*value.Low, *baseline.High-*baseline.Value)
	above := math.Hypot(*value.High-*value.Value, *baseline.Value-*baseline.Low)
	difference.Low, difference.High = new(gap-below), new(gap+above)
	switch {
	case gap > 0:
		return difference, new(2 * noDispersion.tail(normal975*gap/below))
	case gap < 0:
		return difference, new(2 * noDispersion.tail(-normal975*gap/above))
	}
	return difference, new(1.0)
}
