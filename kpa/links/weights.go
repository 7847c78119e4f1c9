package links

import "strings"

// setWeights sets the weights of the terms that a fit has. Links that a ranker made
// show its weights on top of the members' tastes, so only half of a coefficient
// settles at the taste itself; all of it does if the fit saw organic links alone.
//
// Popularity, unlike a label, grows with every link that it wins, and the popular
// have the most mutual neighbours too, so any net push towards them compounds.
// With I the information, weights w move the mean log popularity of the chosen by
// about Σ_j I_0j·w_j. Popularity's weight is lowered until that is at most 0.
func (l *logit) setWeights(terms []Term, options *Options) {
	var push float64
	for j, term := range l.terms {
		share := 0.5
		switch {
		case strings.HasPrefix(terms[term].Name, SamePrefix):
			share = options.Affinity
		case options.Organic:
			share = 1
		}
		terms[term].Weight = share * l.beta[j]
		push += l.top.information.At(0, j) * terms[term].Weight
	}
	if first := &terms[l.terms[0]]; first.Name == Popularity && push > 0 {
		first.Weight -= push / l.top.information.At(0, 0)
	}
}
