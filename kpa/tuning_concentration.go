package kpa

import "math"

// dirichletTerm stands for some cells that have one prior share and about the same
// links. A row's total is −1 cell.
type dirichletTerm struct{ prior, links, cells float64 }

type dirichletTerms []dirichletTerm

func (d *dirichletTerms) add(prior, links, cells float64) {
	if prior > 0 && links > 0 {
		*d = append(*d, dirichletTerm{prior, links, cells})
	}
}

// concentration returns the m in [1, 10⁶] that maximises the Dirichlet-multinomial
// likelihood, with R(x, n) = log Γ(x + n) − log Γ(x):
//
//	Σ over cells of R(m·prior, n) − Σ over rows of R(m·Σprior, Σn).
func (d dirichletTerms) concentration() float64 {
	return maximizeOnLogScale(1, 1e6, func(m float64) (fit float64) {
		var prior, base float64
		for _, term := range d {
			if term.prior != prior {
				prior, base = term.prior, lnGamma(m*term.prior)
			}
			fit += term.cells * (lnGamma(m*prior+term.links) - base)
		}
		return fit
	})
}

// fitOwnConcentration fits m′ to how many of each community's links stay inside.
func (t *pairTable) fitOwnConcentration() float64 {
	var terms dirichletTerms
	for _, c := range t.communities() {
		inside := c.model(*t.theta.High)
		terms.add(inside, c.inside, 1)
		terms.add(1-inside, c.sent-c.inside, 1)
		terms.add(1, c.sent, -1)
	}
	return terms.concentration()
}

// fitConcentration fits m to where the links go that leave.
func (t *pairTable) fitConcentration() float64 {
	if len(t.links) <= 2 && t.pool < 0 {
		// They have one place to go, so every m fits alike.
		return 1e6
	}
	var terms dirichletTerms
	for l := range t.links {
		// With many groups most cells hold a link or two, and those of a column that
		// are within a tenth of each other share a term.
		const binsPerDoubling, fewLinks = 8, 32
		var small [(mostHalfLives + 5) * binsPerDoubling]dirichletTerm
		for k := range t.links {
			switch links := t.links[k][l]; {
			case links == 0:
			case k == l || links >= fewLinks:
				terms.add(t.elsewhere(k, l), links, 1)
			default:
				bin := &small[min(int(binsPerDoubling*math.Log2(fewLinks/links)), len(small)-1)]
				bin.links, bin.cells = bin.links+links, bin.cells+1
			}
		}
		for _, bin := range small {
			terms.add(t.popular[l], bin.links/max(bin.cells, 1), bin.cells)
		}
		own := t.own(l)
		terms.add(1-own.popular, own.sent-own.inside, -1)
	}
	return terms.concentration()
}
