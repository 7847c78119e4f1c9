package kpa

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"
)

// The searches stop here, far beyond any real graph and short of overflow.
const (
	maxAlpha  = 20
	maxOffset = 1e6
)

// formFit is one parametric form of f at its maximum likelihood.
type formFit struct {
	form          AttachmentForm
	estimate      Estimate
	f             Preference
	logLikelihood float64
}

// fitForms fits both forms of f to a snapshot's degrees, by maximising
//
//	Σ_k N_>k·log f(k) − (Σ_k N_>k)·log Σ_j N_j·f(j)
//
// over every k from the lowest degree present. A node of degree j adds
// f(lowest)·…·f(j − 1) to the first sum, which for both forms is a ratio of
// gamma functions, so the cost does not grow with the top degree.
func (a *Attachment) fitForms(degrees []DegreeCount, shift float64, isTree bool) {
	if len(degrees) < 2 || degrees[len(degrees)-1].Degree < degrees[0].Degree+2 {
		reason := "the degrees hardly differ: a fit needs a node at least 2 above the lowest degree"
		if len(degrees) == 0 {
			reason = "the graph has no edges"
		}
		a.Alpha, a.Offset = undefined(reason), undefined(reason)
		return
	}
	power, affine := fitPowerForm(degrees, shift), fitAffineForm(degrees)
	better := power
	if affine.logLikelihood > power.logLikelihood {
		better = affine
	}
	a.Alpha, a.Offset, a.BetterFit = power.estimate, affine.estimate, better.form
	if isTree {
		compared := comparedNodes(doublingBins(degrees))
		a.Alpha, a.Offset = doubtFewNodes(a.Alpha, compared), doubtFewNodes(a.Offset, compared)
		a.Limit = predictLimit(degrees, better.f)
		return
	}
	const reason = "the graph is not a tree, and nodes that arrive with several edges bias a fit to the degrees alone"
	if a.Alpha.Value != nil {
		a.Alpha = Estimate{Value: a.Alpha.Value, Status: OutsideModel, Reason: reason}
	}
	if a.Offset.Status == OK {
		a.Offset = Estimate{Value: a.Offset.Value, Status: OutsideModel, Reason: reason}
	}
}

// climbs returns the number of nodes, and Σ_k N_>k: how far above the lowest
// degree they have climbed in all.
func climbs(degrees []DegreeCount) (nodes, climbed float64) {
	for _, entry := range degrees {
		nodes += float64(entry.Nodes)
		climbed += float64(entry.Nodes * (entry.Degree - degrees[0].Degree))
	}
	return nodes, climbed
}

// sumClimbs is Σ_j N_j·(g(x + j − lowest) − g(x)). With g = log Γ, that is
// Σ_k N_>k·log(x + k − lowest), and g's derivatives give the derivatives in x.
func sumClimbs(degrees []DegreeCount, x float64, g func(float64) float64) (sum float64) {
	start := g(x)
	for _, entry := range degrees[1:] {
		sum += float64(entry.Nodes) * (g(x+float64(entry.Degree-degrees[0].Degree)) - start)
	}
	return sum
}

func lnGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

func trigamma(x float64) float64 { return mathext.Zeta(2, x) }

func fitPowerForm(degrees []DegreeCount, shift float64) formFit {
	lowest := float64(degrees[0].Degree) + shift
	_, climbed := climbs(degrees)
	choice := choiceSet{gained: climbed, gainedLog: sumClimbs(degrees, lowest, lnGamma) - climbed*math.Log(lowest)}
	for _, entry := range degrees {
		choice.classes = append(choice.classes, degreeClass{float64(entry.Nodes), math.Log((float64(entry.Degree) + shift) / lowest)})
	}
	estimate := fitAlpha([]choiceSet{choice})
	if estimate.Value == nil {
		return formFit{form: Power, estimate: estimate, logLikelihood: math.Inf(-1)}
	}
	alpha := *estimate.Value
	logLikelihood, _, _ := choice.at(alpha)
	return formFit{Power, estimate, PowerPreference(alpha, shift), logLikelihood}
}

// fitAffineForm searches for x = lowest + δ₀ on a log scale. The score changes
// sign at most once, from positive near x = 0.
func fitAffineForm(degrees []DegreeCount) formFit {
	lowest := float64(degrees[0].Degree)
	nodes, climbed := climbs(degrees)
	mean := climbed / nodes
	slopes := func(logX float64) (score, information float64) {
		x := math.Exp(logX)
		score = x * (sumClimbs(degrees, x, mathext.Digamma) - climbed/(x+mean))
		return score, -x*x*(sumClimbs(degrees, x, trigamma)+climbed/((x+mean)*(x+mean))) - score
	}
	// No graph of MaxEdges has its maximum below this.
	const minLogX = -25
	x := lowest + maxOffset
	estimate := Estimate{Value: new(maxOffset), Status: AtBound, Reason: "δ₀ diverges: higher degrees attract no more than low ones"}
	if score, _ := slopes(math.Log(x)); score < 0 {
		logX, converged := findRoot(slopes, minLogX, math.Log(x), 0)
		if _, information := slopes(logX); !converged {
			estimate = undefined(notConverged)
		} else if information > 0 {
			x = math.Exp(logX)
			estimate = logScaleEstimate(logX, 1/math.Sqrt(information), 0, lowest)
		}
	}
	return formFit{
		Affine, estimate, PowerPreference(1, x-lowest),
		sumClimbs(degrees, x, lnGamma) - climbed*math.Log(nodes*x+climbed),
	}
}

// logScaleEstimate reports exp(logValue) − less, from the errors of logValue.
func logScaleEstimate(logValue, stdError, sandwichError, less float64) Estimate {
	value, robust := math.Exp(logValue), max(stdError, sandwichError)
	// A wider interval says no more, and would overflow.
	spread := math.Exp(min(normal975*robust, 100))
	return Estimate{
		Value: new(value - less), StdError: new(value * stdError), RobustStdError: new(value * robust),
		Low: new(value/spread - less), High: new(value*spread - less), Status: OK,
	}
}

// choiceSet is a set of nodes that competed for edge ends under f = k^α.
// Its log degrees may be measured from any one origin.
type choiceSet struct {
	classes []degreeClass
	// gained counts the ends won, and gainedLog sums their winners' log degrees.
	gained, gainedLog float64
}

type degreeClass struct{ nodes, logDegree float64 }

// at gives ℓ = α·gainedLog − gained·log Σ nodes·k^α, with ℓ′ and −ℓ″.
func (c choiceSet) at(alpha float64) (logLikelihood, score, information float64) {
	var total, sum, squares float64
	for _, class := range c.classes {
		weight := class.nodes * math.Exp(alpha*class.logDegree)
		total += weight
		sum += weight * class.logDegree
		squares += weight * class.logDegree * class.logDegree
	}
	mean := sum / total
	return alpha*c.gainedLog - c.gained*math.Log(total), c.gainedLog - c.gained*mean, c.gained * (squares/total - mean*mean)
}

// fitAlpha maximises the choice sets' joint likelihood, which is concave. With U
// a set's score, the robust error is the larger of I^−½ and √(ΣU²)/I.
func fitAlpha(choices []choiceSet) Estimate {
	var scoreSquares float64
	slopes := func(alpha float64) (score, information float64) {
		scoreSquares = 0
		for _, choice := range choices {
			_, u, i := choice.at(alpha)
			score, information, scoreSquares = score+u, information+i, scoreSquares+u*u
		}
		return score, information
	}
	for _, bound := range []float64{-maxAlpha, maxAlpha} {
		if score, _ := slopes(bound); score*bound >= 0 {
			reason := fmt.Sprintf("α reaches %g, where the search stops: the nodes at one end of the degrees gain nearly every edge", bound)
			return Estimate{Value: &bound, Status: AtBound, Reason: reason}
		}
	}
	alpha, converged := findRoot(slopes, -maxAlpha, maxAlpha, 1)
	if !converged {
		return undefined(notConverged)
	}
	_, information := slopes(alpha)
	stdError := 1 / math.Sqrt(information)
	robust := max(stdError, math.Sqrt(scoreSquares)/information)
	return Estimate{
		Value: &alpha, StdError: &stdError, RobustStdError: &robust,
		Low: new(alpha - normal975*robust), High: new(alpha + normal975*robust), Status: OK,
	}
}
