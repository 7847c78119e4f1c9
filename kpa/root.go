package kpa

import "math"

// solverSteps is far more steps than any solver here needs.
const solverSteps = 200

// notConverged is the reason for an estimate whose solver ran out of steps.
const notConverged = "the fit did not converge"

// findRoot finds where a function crosses zero from above in (low, high),
// starting at x, by Newton steps that fall back on bisection. at gives the
// function's value and how fast it falls.
func findRoot(at func(x float64) (value, fall float64), low, high, x float64) (root float64, converged bool) {
	for range solverSteps {
		value, fall := at(x)
		if value > 0 {
			low = x
		} else {
			high = x
		}
		next := x + value/fall
		if !(next >= low && next <= high) {
			next = (low + high) / 2
		}
		if math.Abs(next-x) < 1e-11 || high-low < 1e-11 {
			return next, true
		}
		x = next
	}
	return x, false
}
