package links

import (
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kindred/kindred/internal/bulk"
)

// logit is a conditional logit over some of the features' columns. With x_j a
// candidate's features less the chosen one's, and π_j its chance to be in the sample,
//
//	ℓ(β) = −Σ_choices log Σ_j exp(β·x_j)/π_j − ridge·|β|²/2
//
// up to a constant. Dividing by π keeps β consistent however the sample leans.
type logit struct {
	choices []*choice
	terms   []int
	ridge   float64
	beta    []float64
	// top is the slopes at the maximum, and scores each choice's part in their gradient.
	top    *slopes
	scores *mat.Dense
}

// roughChoices are enough to find the neighbourhood of the maximum.
const roughChoices = 200

// fitLogit returns nil if it does not converge.
func fitLogit(choices []*choice, terms []int, ridge float64) *logit {
	l := &logit{choices: choices, terms: terms, ridge: ridge, beta: make([]float64, len(terms)), scores: mat.NewDense(len(choices), len(terms), nil)}
	if len(choices) > 4*roughChoices {
		if rough := fitLogit(thinned(choices, len(choices)/5), terms, 1); rough != nil {
			l.beta = rough.beta
		}
	}
	// The ridge moves β by about ridge/choices, so it is no use to come nearer than that.
	if l.top = maximise(l.at, l.beta, math.Sqrt(ridge/float64(len(choices)))); l.top == nil {
		return nil
	}
	return l
}

// at adds up blocks of a fixed size in a fixed order, so that rounding does not depend on the cores.
func (l *logit) at(beta []float64) *slopes {
	const block = 128
	parts := make([]*slopes, (len(l.choices)+block-1)/block)
	bulk.Each(len(parts), runtime.GOMAXPROCS(0), func(_, part int) {
		parts[part] = newSlopes(len(beta))
		var room []float64
		for i := part * block; i < min((part+1)*block, len(l.choices)); i++ {
			room = slices.Grow(room, (len(beta)+2)*len(l.choices[i].standsFor))
			l.addChoice(parts[part], i, beta, room[:cap(room)])
		}
	})
	sum := newSlopes(len(beta))
	for j, coefficient := range beta {
		sum.value -= l.ridge * coefficient * coefficient / 2
		sum.gradient[j] = -l.ridge * coefficient
		sum.information.SetSym(j, j, l.ridge)
	}
	for _, part := range parts {
		sum.value += part.value
		floats.Add(sum.gradient, part.gradient)
		sum.information.AddSym(sum.information, part.information)
	}
	return sum
}

func (l *logit) addChoice(sum *slopes, index int, beta, room []float64) {
	c := l.choices[index]
	size := len(c.standsFor)
	column := func(j int) []float64 { return room[j*size:][:size] }
	odds, weighted := column(len(beta)), column(len(beta)+1)
	clear(odds)
	for j, term := range l.terms {
		features, widened := c.column(term)[:size], column(j)
		chosen := float64(features[0])
		for i := range widened {
			widened[i] = float64(features[i]) - chosen
		}
		floats.AddScaled(odds, beta[j], widened)
	}
	var total float64
	for i, standsFor := range c.standsFor {
		if math.Abs(odds[i]) > largestExponent {
			odds[i] = math.Copysign(largestExponent, odds[i])
		}
		odds[i] = float64(standsFor) * exp(odds[i])
		total += odds[i]
	}
	sum.value -= math.Log(total)
	floats.Scale(1/total, odds)
	score, information := l.scores.RawRowView(index), sum.information.RawSymmetric()
	for j := range beta {
		score[j] = -floats.Dot(odds, column(j))
		sum.gradient[j] += score[j]
		floats.MulTo(weighted, odds, column(j))
		for k := range j + 1 {
			information.Data[k*information.Stride+j] += floats.Dot(weighted, column(k)) - score[j]*score[k]
		}
	}
}
