package kpa

import (
	"math"

	"github.com/kindred/kindred/internal/bulk"
)

// Why θ may be undefined.
const (
	noTimes        = "the edges have no times"
	noEdgesToScore = "there are no edges to score"
	onlyOneGroup   = "only one group has edges, so none can cross between groups"
)

// likelihood is the log-likelihood of θ on a set of edges,
//
//	ℓ(θ) = C·log θ + Σ log(1 − θ + ω) + constant,
//
// where C counts the cross-group edges, the sum is over the same-group ones, and
// ω = P/(1 − P) is the odds of the share P of popularity that the edge's group has.
// It is equation 20 of Tian et al. with each cross-group edge counted once.
type likelihood struct {
	cross float64
	same  []oddsCluster
}

// oddsCluster stands for same-group edges whose ω lie close to odds.
type oddsCluster struct {
	odds float64
	// powers[j] is Σ (ω − odds)^j, so powers[0] counts the edges.
	powers [momentOrders]float64
}

// shareLikelihood takes each group's share from its part of a fixed total.
func shareLikelihood(mixing [][]int64, degrees []int64) likelihood {
	var cross int64
	same := make([]int64, len(mixing))
	for k, row := range mixing {
		cross, same[k] = cross+bulk.Sum(row)-row[k], row[k]
	}
	return countLikelihood(cross, same, degrees)
}

// countLikelihood is shareLikelihood, given the edges that cross and each group's that do not.
func countLikelihood(cross int64, same, degrees []int64) likelihood {
	l, total := likelihood{cross: float64(cross)}, bulk.Sum(degrees)
	for k, edges := range same {
		l.addSame(float64(edges), float64(degrees[k]), float64(total))
	}
	return l
}

// addSame adds edges inside a group that holds some of the total popularity.
func (l *likelihood) addSame(edges, held, total float64) {
	// A group that holds everything links inside itself whatever θ is.
	if edges > 0 && held < total {
		l.same = append(l.same, oddsCluster{held / (total - held), [momentOrders]float64{edges}})
	}
}

// weights returns Σw and Σw² over the same-group edges, for w = 1/(1 − θ + ω).
func (l likelihood) weights(theta float64) (sum, squares float64) {
	for i := range l.same {
		w, m := 1/(1-theta+l.same[i].odds), &l.same[i].powers
		sum += w * (m[0] - w*(m[1]-w*(m[2]-w*(m[3]-w*(m[4]-w*m[5])))))
		squares += w * w * (m[0] - w*(2*m[1]-w*(3*m[2]-w*(4*m[3]-w*(5*m[4]-w*6*m[5])))))
	}
	return sum, squares
}

// slope returns the score ℓ′(θ) and the information −ℓ″(θ), for θ > 0.
func (l likelihood) slope(theta float64) (score, information float64) {
	sum, squares := l.weights(theta)
	return l.cross/theta - sum, l.cross/(theta*theta) + squares
}

// gain is ℓ(θ) − ℓ(base). Taking the difference term by term keeps its digits
// when ℓ is in the millions.
func (l likelihood) gain(theta, base float64) (gain float64) {
	if theta == base {
		return 0
	}
	if l.cross > 0 {
		gain = l.cross * logRatio(theta, base, theta-base)
	}
	for i := range l.same {
		cluster := &l.same[i]
		at, atBase := 1-theta+cluster.odds, 1-base+cluster.odds
		gain += cluster.powers[0]*logRatio(at, atBase, base-theta) + (cluster.spread(1/at) - cluster.spread(1/atBase))
	}
	return gain
}

// spread is Σ log(1 + w·(ω − odds)), by its Taylor series.
func (c *oddsCluster) spread(w float64) float64 {
	m := &c.powers
	return w * (m[1] - w*(m[2]/2-w*(m[3]*(1.0/3)-w*(m[4]/4-w*m[5]*0.2))))
}

// logRatio is log(x/y), given x − y.
func logRatio(x, y, difference float64) float64 {
	if math.Abs(difference) < y/2 {
		return math.Log1p(difference / y)
	}
	return math.Log(x / y)
}

// maximum returns the θ in [0, 1] that maximises ℓ.
func (l likelihood) maximum() float64 {
	theta, _ := l.solve()
	return theta
}

// solve is Newton's method on 1/Σw − θ/C, which is concave, falling and nearly
// straight, so the steps from θ = 1 never overshoot.
func (l likelihood) solve() (theta float64, converged bool) {
	if l.cross == 0 {
		return 0, true
	}
	theta = 1
	sum, squares := l.weights(theta)
	if sum <= l.cross*(1+1e-11) { // a score of 0 may round either way
		return 1, true
	}
	for range solverSteps {
		next := l.cross * (sum + theta*squares) / (l.cross*squares + sum*sum)
		if theta-next <= 1e-14*theta {
			return min(next, theta), true
		}
		theta = next
		sum, squares = l.weights(theta)
	}
	return theta, false
}

// estimate fits θ. With the dispersion δ, the interval is where
// 2(ℓ(θ̂) − ℓ(θ))/δ stays under the square of Student's quantile.
func (l likelihood) estimate(spread dispersion) Estimate {
	theta, converged := l.solve()
	estimate := Estimate{Value: &theta, Status: AtBound}
	var robust float64
	switch theta {
	case 0:
		estimate.Reason, spread = "no edge joins two groups", noDispersion
	case 1:
		estimate.Reason = "groups link to each other at least as often as their sizes predict"
	default:
		_, information := l.slope(theta)
		robust = math.Sqrt(spread.factor / information)
		estimate.Status, estimate.StdError, estimate.RobustStdError = OK, new(1/math.Sqrt(information)), &robust
	}
	drop := spread.factor * spread.quantile * spread.quantile / 2
	low, foundLow := l.intervalEnd(drop, theta, 0, theta-spread.quantile*robust)
	high, foundHigh := l.intervalEnd(drop, theta, 1, theta+spread.quantile*robust)
	if !converged || !foundLow || !foundHigh {
		return undefined(notConverged)
	}
	estimate.Low, estimate.High = &low, &high
	return estimate
}

// intervalEnd returns the θ between best and limit at which ℓ is drop below its
// maximum, or limit if it never falls so far. The search is in ±log θ, which
// grows towards the limit and keeps the digits of a tiny θ.
func (l likelihood) intervalEnd(drop, best, limit, guess float64) (end float64, converged bool) {
	if l.gain(limit, best) >= -drop {
		return limit, true
	}
	if (guess-best)*(limit-guess) <= 0 {
		guess = (best + limit) / 2
	}
	const tiniest = 1e-300
	sign := math.Copysign(1, limit-best)
	scaled := func(theta float64) float64 { return sign * math.Log(max(theta, tiniest)) }
	excess := func(x float64) (value, fall float64) {
		theta := math.Exp(sign * x)
		score, _ := l.slope(theta)
		return l.gain(theta, best) + drop, -sign * theta * score
	}
	x, converged := findRoot(excess, scaled(best), scaled(limit), scaled(guess))
	return math.Exp(sign * x), converged
}

// homophilyPValue tests θ = 1 by referring the root of 2(ℓ(θ̂) − ℓ(1))/δ to one
// tail of Student's t. It is nil if θ has no value.
func (l likelihood) homophilyPValue(theta Estimate, spread dispersion) *float64 {
	switch {
	case theta.Value == nil:
		return nil
	case *theta.Value == 1:
		return new(1.0)
	}
	return new(spread.tail(math.Sqrt(max(0, 2*l.gain(*theta.Value, 1)/spread.factor))))
}
