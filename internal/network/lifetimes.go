package network

import "math"

// Lifetimes counts the scored edges that have a time by their age when last seen:
// at their ending or, for those that last, at the cut. Without a cut, they are
// seen until the latest time at which any edge began or ended. Ages are in days
// on the [Instants] scale, and otherwise in the times' own unit.
type Lifetimes struct {
	// Same and Cross hold the bands that have an edge, ascending.
	Same, Cross []AgeBand
}

// AgeBand is the edges whose age when last seen is in (Limit/2, Limit].
type AgeBand struct {
	// Limit is the [AgeLimit] of those ages.
	Limit float64
	// Edges counts them all, and Ended those that ended.
	Edges, Ended int64
	// TotalAge is the sum of their ages.
	TotalAge float64
}

// AgeLimit is the least power of two that is not below an age, and 0 for 0.
func AgeLimit(age float64) float64 {
	fraction, exponent := math.Frexp(age)
	if fraction <= 0.5 {
		return age
	}
	return math.Ldexp(1, exponent)
}
