package kpa

import (
	"errors"
	"fmt"
	"math"

	"github.com/kindred/kindred/internal/network"
)

// Preference is an attachment function f: a node attracts edges in proportion
// to f of its degree, which is at least 1.
type Preference func(degree int64) float64

// PowerPreference is f(k) = (k + offset)^alpha.
func PowerPreference(alpha, offset float64) Preference {
	return func(degree int64) float64 { return math.Pow(float64(degree)+offset, alpha) }
}

// at is f(degree), which must be finite and above 0.
func (f Preference) at(degree int64) (float64, error) {
	value := f(degree)
	if !(value > 0) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("the attachment function must be finite and above 0, but f(%d) is %v", degree, value)
	}
	return value, nil
}

// ErrSuperlinear says that f has no limiting degree law: in the end one node
// takes nearly every edge.
var ErrSuperlinear = errors.New("the attachment function grows faster than linearly, so the degrees have no limiting law")

// DegreeLaw is the law that the degrees of a tree grown under f tend to.
type DegreeLaw struct {
	// Lambda is the Malthusian parameter λ*. The ratios tend to f(k)/λ*.
	Lambda float64
	f      Preference
}

// lawTerms is how many degrees are taken one by one. Beyond them f must be smooth.
const lawTerms = 4096

// NewDegreeLaw finds the λ* that solves
//
//	Σ_{l≥1} Π_{k≤l} f(k)/(λ + f(k)) = 1
//
// A nearly linear f makes the sum converge very slowly, so its tail is closed by
// taking f to go on in a straight line: with slope s, the terms after the l-th
// add up to that term times f(l + 1)/(λ − s).
func NewDegreeLaw(f Preference) (DegreeLaw, error) {
	slopeAt := func(k int64) float64 { return (f(2*k) - f(k)) / float64(k) }
	if far := slopeAt(1 << 50); math.IsInf(f(1<<51), 1) || far > 0 && far > slopeAt(1<<40)*(1+1e-6) {
		return DegreeLaw{}, ErrSuperlinear
	}
	values := make([]float64, lawTerms+1)
	var ceiling float64
	for i := range values {
		var err error
		if values[i], err = f.at(int64(i + 1)); err != nil {
			return DegreeLaw{}, err
		}
		ceiling = max(ceiling, values[i]/float64(i+1))
	}
	next := values[lawTerms]
	slope := max(0, next-values[lawTerms-1])
	// excess is the sum less 1, and how fast it falls, at λ = slope + e^x.
	excess := func(x float64) (value, fall float64) {
		gap := math.Exp(x)
		term, logFall := 1.0, 0.0
		for _, preference := range values[:lawTerms] {
			term *= preference / (slope + gap + preference)
			logFall += 1 / (slope + gap + preference)
			value, fall = value+term, fall+term*logFall
		}
		tail := term * next / gap
		return value + tail - 1, gap*(fall+tail*logFall) + tail
	}
	// f(k) ≤ c·k keeps λ* under 2c, the λ* of c·k.
	high := math.Log(4 * ceiling)
	x, converged := findRoot(excess, high-100, high, high-1)
	if !converged {
		return DegreeLaw{}, errors.New("the search for λ* did not converge")
	}
	return DegreeLaw{slope + math.Exp(x), f}, nil
}

// Share is the limiting share of nodes with a degree in [from, to), from ≥ 1:
// the sum of p_k = λ*/(λ* + f(k)) · Π_{j<k} f(j)/(λ* + f(j)).
func (l DegreeLaw) Share(from, to int64) float64 {
	return l.passing(1, from) * (1 - l.passing(from, to))
}

// passing is the chance that a node which reaches one degree goes on to another.
// High degrees are taken in strides, over which f hardly bends.
func (l DegreeLaw) passing(from, to int64) float64 {
	var logChance float64
	for k := from; k < to; {
		stride := min(to-k, 1+2*(k/lawTerms))
		logChance -= float64(stride) * math.Log1p(l.Lambda/l.f(k+stride/2))
		k += stride
	}
	return math.Exp(logChance)
}

// predictLimit sets the limiting law of f beside a tree's degrees, whose lowest
// is a leaf's. It returns nil if f has no such law.
func predictLimit(degrees []DegreeCount, f Preference) *LimitLaw {
	toTreeDegree, leaf := 1-degrees[0].Degree, f(degrees[0].Degree)
	law, err := NewDegreeLaw(func(degree int64) float64 { return f(degree-toTreeDegree) / leaf })
	if err != nil {
		return nil
	}
	limit := &LimitLaw{Lambda: law.Lambda}
	reaching, _ := climbs(degrees)
	observed := doublingBins(degrees)
	for b := network.DegreeBin(degrees[0].Degree); b < len(observed); b++ {
		from, to := network.DegreeBinRange(b)
		passing := reaching * law.passing(from+toTreeDegree, to+toTreeDegree)
		check := DegreeCheck{DegreeFrom: from, DegreeTo: to, Predicted: new(reaching - passing), Observed: observed[b].Nodes}
		limit.Degrees, reaching = append(limit.Degrees, check), passing
	}
	return limit
}
