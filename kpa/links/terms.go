package links

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kindred/kindred/kpa"
)

// fitFixable fits the terms that the data can fix, and says why each other was
// left out. The logit is nil if there is none.
func fitFixable(choices []*choice, names []string, ridge float64) (fit *logit, whyNot []string) {
	whyNot = make([]string, len(names))
	var terms []int
	for term := range names {
		if higher, lower := passedOver(choices, term); higher || lower {
			terms = append(terms, term)
		} else {
			whyNot[term] = "it never differs between a source's candidates"
		}
	}
	for len(terms) > 0 {
		if fit = fitLogit(choices, terms, ridge); fit == nil {
			break
		}
		if terms = fit.fixable(names, whyNot); len(terms) == len(fit.terms) {
			return fit, whyNot
		}
	}
	for _, term := range terms {
		whyNot[term] = "the fit did not converge"
	}
	return nil, whyNot
}

// passedOver reports whether a candidate with more of a feature, and one with less, ever lost.
func passedOver(choices []*choice, term int) (higher, lower bool) {
	for i := 0; i < len(choices) && (!higher || !lower); i++ {
		features := choices[i].column(term)
		for _, feature := range features {
			higher, lower = higher || feature > features[0], lower || feature < features[0]
		}
	}
	return higher, lower
}

// leastInformation is that of the unit ridge, which would otherwise say more than the data.
const leastInformation = 1

// fixable goes through the terms in order, and keeps each that has enough
// information beyond that of the ones kept before it.
func (l *logit) fixable(names, whyNot []string) (kept []int) {
	own := mat.NewSymDense(len(l.terms), nil)
	own.CopySym(l.top.information)
	for j := range l.terms {
		own.SetSym(j, j, own.At(j, j)-l.ridge)
	}
	left := mat.DenseCopyOf(own)
	for j, term := range l.terms {
		switch information := left.At(j, j); {
		case information >= leastInformation:
			kept = append(kept, term)
			shared := mat.VecDenseCopyOf(left.ColView(j))
			left.RankOne(left, -1/information, shared, shared)
		case own.At(j, j) < leastInformation:
			whyNot[term] = "too few choices turn on it"
		default:
			likeness := func(other int) float64 {
				k := slices.Index(l.terms, other)
				return math.Abs(own.At(j, k)) / math.Sqrt(own.At(k, k))
			}
			nearest := slices.MaxFunc(kept, func(a, b int) int { return cmp.Compare(likeness(a), likeness(b)) })
			whyNot[term] = fmt.Sprintf("it cannot be told apart from %s, which carries the effect of both", names[nearest])
		}
	}
	return kept
}

// coefficients has an estimate for each term of the fit. One that the likelihood
// would take to infinity keeps the value that the ridge leaves it.
func (l *logit) coefficients(directed bool) []kpa.Estimate {
	estimates := l.estimates(directed)
	for j, term := range l.terms {
		if higher, lower := passedOver(l.choices, term); !higher || !lower {
			side := "most"
			if higher {
				side = "least"
			}
			estimates[j] = kpa.Estimate{
				Value: estimates[j].Value, Status: kpa.AtBound,
				Reason: fmt.Sprintf("every link went to a candidate with the %s of it, so the effect may be any amount stronger", side),
			}
		}
	}
	return estimates
}
