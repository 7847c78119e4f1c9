package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kindred/kindred/kpa"
)

// slopes is a log-likelihood at one point, with its gradient and its negated Hessian.
type slopes struct {
	value       float64
	gradient    []float64
	information *mat.SymDense
}

func newSlopes(size int) *slopes {
	return &slopes{gradient: make([]float64, size), information: mat.NewSymDense(size, nil)}
}

const (
	newtonSteps = 100
	// negligibleStep is the squared length, in standard errors, of a step that is the last.
	negligibleStep = 1e-4
)

// maximise climbs from x by Newton's method, and returns the slopes that it took
// last; nil if it found no maximum. It leaves the maximum in x. A step that moves no
// parameter by lastStep is the last too: it ends about lastStep² from the maximum.
func maximise(at func(x []float64) *slopes, x []float64, lastStep float64) *slopes {
	here := at(x)
	for range newtonSteps {
		step, concave := here.newtonStep()
		if step == nil {
			return nil
		}
		longest := floats.Norm(step, math.Inf(1))
		if concave && (longest < lastStep || floats.Dot(step, here.gradient) < negligibleStep) {
			floats.Add(x, step)
			return here
		}
		// Far from the maximum the curvature says little, so long steps are cut short.
		scale, from, height := min(1, 2/longest), slices.Clone(x), here.value
		for here = at(floats.AddScaledTo(x, from, scale, step)); !(here.value >= height); here = at(floats.AddScaledTo(x, from, scale, step)) {
			if scale /= 2; scale < 1e-12 {
				return nil
			}
		}
	}
	return nil
}

// newtonStep adds curvature where the likelihood is not concave, so that the step still climbs.
func (s *slopes) newtonStep() (step []float64, concave bool) {
	size := len(s.gradient)
	damped, solution := mat.NewSymDense(size, nil), mat.NewVecDense(size, nil)
	damped.CopySym(s.information)
	for damping := 0.0; damping < 1e12; damping = max(1e-3, 4*damping) {
		for i := range size {
			damped.SetSym(i, i, s.information.At(i, i)+damping*math.Abs(s.information.At(i, i)))
		}
		var factors mat.Cholesky
		if factors.Factorize(damped) && factors.SolveVecTo(solution, mat.NewVecDense(size, s.gradient)) == nil {
			return solution.RawVector().Data, damping == 0
		}
	}
	return nil, false
}

// covariance inverts the information at a maximum, where [maximise] has solved it already.
func (s *slopes) covariance() *mat.SymDense {
	var factors mat.Cholesky
	var inverse mat.SymDense
	factors.Factorize(s.information)
	_ = factors.InverseTo(&inverse)
	return &inverse
}

func undefined(reason string) kpa.Estimate {
	return kpa.Estimate{Status: kpa.Undefined, Reason: reason}
}

// withInterval is value ± quantile·(the larger error).
func withInterval(value, variance, robustVariance, quantile float64) kpa.Estimate {
	robust := math.Sqrt(max(variance, robustVariance))
	return kpa.Estimate{
		Value: &value, StdError: new(math.Sqrt(variance)), RobustStdError: &robust,
		Low: new(value - quantile*robust), High: new(value + quantile*robust), Status: kpa.OK,
	}
}
