package kpa

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// pairTable shrinks each group's observed links n towards the model's, given
// each group's share B of popularity:
//
//	model_kl = θ·B_l + (1 − θ)·[k = l]
//	share_kl = (n_kl + m·model_kl) / (n_k + m)
type pairTable struct {
	// links is n_kl and sent is n_k.
	links [][]int64
	sent  []int64
	// popular is B.
	popular       []float64
	theta         Estimate
	concentration float64
}

// newPairTable fits a table to the edges in mixing, at least one.
func newPairTable(directed bool, mixing [][]int64, degrees []int64, theta Estimate) *pairTable {
	t := &pairTable{links: linksOf(directed, mixing), theta: theta}
	total := float64(bulk.Sum(degrees))
	for k, row := range t.links {
		t.sent, t.popular = append(t.sent, bulk.Sum(row)), append(t.popular, float64(degrees[k])/total)
	}
	t.concentration = t.fitConcentration()
	return t
}

func (t *pairTable) model(k, l int) float64 {
	theta := *t.theta.Value
	return theta*t.popular[l] + (1-theta)*float64(bulk.OneIf(k == l))
}

func (t *pairTable) share(k, l int) float64 {
	return (float64(t.links[k][l]) + t.concentration*t.model(k, l)) / (float64(t.sent[k]) + t.concentration)
}

func (t *pairTable) multiplier(k, l int, options *TuningOptions) float64 {
	if t.popular[l] == 0 {
		return 1
	}
	return options.clip(t.share(k, l) / t.popular[l])
}

func (t *pairTable) pairs(groups []network.Group, options *TuningOptions) []TuningPair {
	pairs := make([]TuningPair, 0, len(groups)*len(groups))
	for k := range groups {
		for l := range groups {
			pairs = append(pairs, TuningPair{groups[k].Name, groups[l].Name, t.share(k, l), t.multiplier(k, l, options)})
		}
	}
	return pairs
}

// fitConcentration returns the m in [1, 10⁶] that maximises the
// Dirichlet-multinomial likelihood, with R(x, n) = log Γ(x + n) − log Γ(x):
//
//	Σ_kl R(m·model_kl, n_kl) − Σ_k R(m, n_k).
func (t *pairTable) fitConcentration() float64 {
	// Off its diagonal a column has one model value, so equal counts share a term.
	type cells struct {
		model, sign float64
		counts      []DegreeCount
	}
	var terms []cells
	for l := range t.links {
		var column []int64
		for k, row := range t.links {
			if k != l && row[l] > 0 {
				column = append(column, row[l])
			}
		}
		if model := *t.theta.Value * t.popular[l]; model > 0 {
			terms = append(terms, cells{model, 1, histogramOf(column)})
		}
		if model := t.model(l, l); model > 0 {
			terms = append(terms, cells{model, 1, []DegreeCount{{Degree: t.links[l][l], Nodes: 1}}})
		}
	}
	terms = append(terms, cells{1, -1, histogramOf(t.sent)})
	return maximizeOnLogScale(1, 1e6, func(m float64) (fit float64) {
		for _, term := range terms {
			prior := m * term.model
			base := lnGamma(prior)
			for _, count := range term.counts {
				fit += term.sign * float64(count.Nodes) * (lnGamma(prior+float64(count.Degree)) - base)
			}
		}
		return fit
	})
}
