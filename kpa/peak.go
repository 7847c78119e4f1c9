package kpa

import "math"

// maximizeOnLogScale returns the x in [low, high] that maximises f, to about six
// digits, and exactly low or high if the maximum is there. A coarse grid picks
// the highest hill, and golden sections climb it.
func maximizeOnLogScale(low, high float64, f func(x float64) float64) float64 {
	const gridSteps, tolerance = 12, 1e-6
	best, bestValue := high, f(high)
	try := func(x float64) float64 {
		value := f(x)
		if value > bestValue {
			best, bestValue = x, value
		}
		return value
	}
	step := math.Log(high/low) / gridSteps
	for i := range gridSteps {
		try(low * math.Exp(float64(i)*step))
	}
	onGrid := best
	from, to := max(math.Log(low), math.Log(best)-step), min(math.Log(high), math.Log(best)+step)
	left, right := to-(to-from)/math.Phi, from+(to-from)/math.Phi
	leftValue, rightValue := try(math.Exp(left)), try(math.Exp(right))
	for to-from > tolerance {
		if leftValue > rightValue {
			to, right, rightValue = right, left, leftValue
			left = to - (to-from)/math.Phi
			leftValue = try(math.Exp(left))
		} else {
			from, left, leftValue = left, right, rightValue
			right = from + (to-from)/math.Phi
			rightValue = try(math.Exp(right))
		}
	}
	// Where f is nearly flat, rounding alone can pull the peak just off a limit.
	if (onGrid == low || onGrid == high) && math.Abs(math.Log(best/onGrid)) < 1e-3 {
		return onGrid
	}
	return best
}
