package links

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/kpa"
)

const (
	fewestGainers, fewestGains = 30, 200
	// leastVariance keeps the gamma's shape, 1/variance, within what lnΓ can resolve.
	leastVariance = 1e-4
	// headStartRidge holds γ at 0 where all nodes start alike.
	headStartRidge = 0.1
)

// The places of the parameters. A node's appeal is exp(γ·u)·η, where u is its head start and
// γ is x[headStartAt]. The variance of η is exp(x[varianceAt]) + leastVariance, which needs no bound.
const (
	alphaAt = iota
	varianceAt
	headStartAt
	logRatesAt
)

// FitFitness fits α and the spread to every first link, those before the window
// too: a node's popularity at any later start would already betray its appeal.
func (h *History) FitFitness() kpa.Fitness {
	fail := func(reason string) kpa.Fitness {
		return kpa.Fitness{Alpha: undefined(reason), Spread: undefined(reason)}
	}
	fit, x := newFitnessFit(h)
	var gainers, gains int
	for _, c := range fit.careers {
		gainers, gains = gainers+min(1, int(c.gains)), gains+int(c.gains)
	}
	if gainers < fewestGainers || gains < fewestGains {
		return fail(fmt.Sprintf("too little history: %d nodes were seen to arrive and then gained %d links, and fitness needs %d and %d",
			gainers, gains, fewestGainers, fewestGains))
	}
	top := maximise(fit.at, x, 0)
	if top == nil || top.covariance().At(alphaAt, alphaAt) > 1/leastInformation {
		return fail("the history does not tell popularity from appeal")
	}
	covariance := top.covariance()
	var influences mat.Dense
	influences.Mul(fit.scores, mat.DenseCopyOf(covariance).Slice(0, len(x), 0, logRatesAt))
	// estimate takes a function of the first parameters, by its value and its gradient.
	estimate := func(value float64, gradient ...float64) kpa.Estimate {
		slopes := mat.NewVecDense(logRatesAt, gradient)
		var influence mat.VecDense
		influence.MulVec(&influences, slopes)
		return withInterval(value, mat.Inner(slopes, covariance.SliceSym(0, logRatesAt), slopes), mat.Dot(&influence, &influence), distuv.UnitNormal.Quantile(0.975))
	}
	// The variance of exp(γ·u) is about γ²·mean(u²).
	var headStarts float64
	for _, c := range fit.careers {
		headStarts += c.headStart * c.headStart / float64(len(fit.careers))
	}
	excess, gamma := math.Exp(x[varianceAt]), x[headStartAt]
	shown, hidden := 1+gamma*gamma*headStarts, 1+excess+leastVariance
	fitness := kpa.Fitness{Alpha: estimate(x[alphaAt], 1, 0, 0), Spread: spreadOf(estimate(shown*hidden-1, 0, shown*excess, 2*gamma*headStarts*hidden))}
	if !h.keepsGrowing() {
		const reason = "few nodes first link late, so all may have been there from the start, and then appeal reads as popularity"
		fitness.Alpha = kpa.Estimate{Value: fitness.Alpha.Value, Status: kpa.OutsideModel, Reason: reason}
		fitness.Spread = kpa.Estimate{Value: fitness.Spread.Value, Status: kpa.OutsideModel, Reason: reason}
	}
	return fitness
}

// keepsGrowing reports whether the first half of the links leaves as many nodes to come as
// growth would, in which links rise at most as the square of the nodes. Only newcomers tell
// appeal from popularity: among nodes of one age, the two give the same histories.
func (h *History) keepsGrowing() bool {
	early := h.endOfTime(len(h.links) / 2)
	arrived := h.arrivedBy(h.links[early-1].clock)
	return float64(arrived) <= float64(len(h.arrivals))*math.Sqrt(float64(early)/float64(len(h.links)))
}

// spreadOf takes the root of the estimate of appeal's variance.
func spreadOf(variance kpa.Estimate) kpa.Estimate {
	if *variance.Value < 2*leastVariance {
		return kpa.Estimate{Value: new(0.0), Status: kpa.AtBound, Reason: "nodes of equal popularity differ in their gains no more than by chance"}
	}
	spread := math.Sqrt(*variance.Value)
	return kpa.Estimate{
		Value: &spread, StdError: new(*variance.StdError / (2 * spread)), RobustStdError: new(*variance.RobustStdError / (2 * spread)),
		Low: new(math.Sqrt(max(0, *variance.Low))), High: new(math.Sqrt(*variance.High)), Status: kpa.OK,
	}
}

type fitnessFit struct {
	careers []career
	// scores has each node's part in the latest gradient.
	scores *mat.Dense
}

// newFitnessFit also returns a point to start from. It leaves out the stretches
// in which nothing was gained, whose rate is 0, and numbers the others afresh.
func newFitnessFit(h *History) (fit *fitnessFit, x []float64) {
	const startingAlpha, startingLogVariance = 0.7, -1.5
	ends := h.stretchEnds()
	fit = &fitnessFit{careers: h.careers(ends)}
	gains, chances, places := make([]float64, len(ends)), make([]float64, len(ends)), make([]int32, len(ends))
	for _, c := range fit.careers {
		for _, s := range c.spells {
			gains[s.stretch] += float64(s.gains)
			chances[s.stretch] += s.length * math.Exp(startingAlpha*s.logPopularity)
		}
	}
	x = []float64{startingAlpha, startingLogVariance, 0}
	for stretch := range ends {
		if gains[stretch] > 0 {
			places[stretch], x = int32(len(x)-logRatesAt), append(x, math.Log(gains[stretch]/chances[stretch]))
		}
	}
	for i := range fit.careers {
		c := &fit.careers[i]
		c.spells = slices.DeleteFunc(c.spells, func(s spell) bool { return gains[s.stretch] == 0 })
		for j := range c.spells {
			c.spells[j].stretch = places[c.spells[j].stretch]
		}
	}
	fit.careers = slices.DeleteFunc(fit.careers, func(c career) bool { return len(c.spells) == 0 })
	fit.scores = mat.NewDense(max(1, len(fit.careers)), len(x), nil)
	return fit, x
}

// at integrates η out. With c each stretch's rate times exp(γ·u), s the gamma's shape, z a node's
// gains and A = ∫c·k^α over its career,
//
//	ℓ = Σ_gains log(c·k^α) + Σ_nodes [lnΓ(s + z) − lnΓ(s) − z·log s − (s + z)·log(1 + A/s)]
func (f *fitnessFit) at(x []float64) *slopes {
	sum := newSlopes(len(x))
	alpha, excess := x[alphaAt], math.Exp(x[varianceAt])
	shape := 1 / (excess + leastVariance)
	shapeSlope := -excess * shape * shape
	information := sum.information.RawSymmetric()
	row := func(i int) []float64 { return information.Data[i*information.Stride:][:len(x)] }
	gammas, chanceSlopes := map[float64][3]float64{}, make([]float64, len(x))
	var chances []float64
	for i, c := range f.careers {
		var total float64
		chances = chances[:0]
		for _, s := range c.spells {
			logRate := x[logRatesAt+s.stretch] + x[headStartAt]*c.headStart
			chance := s.length * math.Exp(logRate+alpha*s.logPopularity)
			chances, total, sum.value = append(chances, chance), total+chance, sum.value+float64(s.gains)*logRate
		}
		gamma, ok := gammas[c.gains]
		if !ok {
			gamma = gammaTerms(shape, c.gains)
			gammas[c.gains] = gamma
		}
		// appeal is the mean of η, given the node's career.
		appeal, logExcess := (shape+c.gains)/(shape+total), math.Log1p(total/shape)
		sum.value += alpha*c.gainedLog + gamma[0] - (shape+c.gains)*logExcess
		score := f.scores.RawRowView(i)
		clear(score)
		clear(chanceSlopes)
		score[alphaAt] = c.gainedLog
		for j, s := range c.spells {
			at, expected := logRatesAt+int(s.stretch), appeal*chances[j]
			score[at] += float64(s.gains) - expected
			score[alphaAt] -= expected * s.logPopularity
			chanceSlopes[at] += chances[j]
			chanceSlopes[alphaAt] += chances[j] * s.logPopularity
			row(at)[at] += expected
			row(alphaAt)[at] += expected * s.logPopularity
			row(alphaAt)[alphaAt] += expected * s.logPopularity * s.logPopularity
		}
		// The parts of the information that come from the node's appeal being unknown.
		first, shared := logRatesAt+int(c.spells[0].stretch), -appeal/(shape+total)
		for at := first; at < len(x); at++ {
			floats.AddScaled(row(at)[at:], shared*chanceSlopes[at], chanceSlopes[at:])
		}
		floats.AddScaled(row(alphaAt), shared*chanceSlopes[alphaAt], chanceSlopes)
		crossed := shapeSlope * (1 - appeal) / (shape + total)
		row(alphaAt)[varianceAt] += crossed * chanceSlopes[alphaAt]
		floats.AddScaled(row(varianceAt)[first:], crossed, chanceSlopes[first:])
		// A head start acts as a change of all the node's rates would.
		kept := c.headStart * appeal * shape / (shape + total)
		score[headStartAt] = c.headStart * (c.gains - appeal*total)
		row(alphaAt)[headStartAt] += kept * chanceSlopes[alphaAt]
		row(varianceAt)[headStartAt] += crossed * c.headStart * total
		row(headStartAt)[headStartAt] += kept * c.headStart * total
		floats.AddScaled(row(headStartAt)[first:], kept, chanceSlopes[first:])
		inShape := gamma[1] - logExcess + 1 - appeal
		curveInShape := gamma[2] + 1/shape - (2-appeal)/(shape+total)
		score[varianceAt] = inShape * shapeSlope
		row(varianceAt)[varianceAt] -= (curveInShape + 2*inShape/shape) * shapeSlope * shapeSlope
		floats.Add(sum.gradient, score)
	}
	sum.value -= headStartRidge * x[headStartAt] * x[headStartAt] / 2
	sum.gradient[headStartAt] -= headStartRidge * x[headStartAt]
	row(headStartAt)[headStartAt] += headStartRidge
	// The logarithm adds a term that is 0 at the maximum. Taken as positive, it keeps
	// the steps short; halved, it lets a variance that falls to its floor get there sooner.
	slope := &sum.gradient[varianceAt]
	row(varianceAt)[varianceAt] += max(*slope, -*slope/2)
	if excess < leastVariance/10 && *slope < 0 {
		// The variance is held at its floor. Were it still tied to the others, a step might not climb.
		*slope, row(alphaAt)[varianceAt] = 0, 0
		clear(row(varianceAt)[varianceAt+1:])
	}
	return sum
}

// gammaTerms is lnΓ(s + z) − lnΓ(s) − z·log s, and the first two derivatives in s of its lnΓ part.
func gammaTerms(s, z float64) [3]float64 {
	after, _ := math.Lgamma(s + z)
	before, _ := math.Lgamma(s)
	return [3]float64{after - before - z*math.Log(s), mathext.Digamma(s+z) - mathext.Digamma(s), mathext.Zeta(2, s+z) - mathext.Zeta(2, s)}
}
