package kpa

import "math"

// likeCells stands for cells that have one model share and about the same links.
type likeCells struct{ model, links, cells float64 }

// fitConcentration returns the m in [1, 10⁶] that maximises the
// Dirichlet-multinomial likelihood, with R(x, n) = log Γ(x + n) − log Γ(x):
//
//	Σ_kl R(m·model_kl, n_kl) − Σ_k R(m, n_k).
func (t *pairTable) fitConcentration() float64 {
	theta := *t.theta.High
	var terms []likeCells
	add := func(model, links, cells float64) {
		if model > 0 && links > 0 {
			terms = append(terms, likeCells{model, links, cells})
		}
	}
	for l := range t.links {
		// Off its diagonal a column has one model share. With many groups most cells
		// hold a link or two, and those within a tenth of each other share a term.
		const binsPerDoubling, fewLinks = 8, 32
		var small [(mostHalfLives + 5) * binsPerDoubling]likeCells
		for k := range t.links {
			switch cell := t.cell(k, l); {
			case cell.links == 0:
			case k == l || cell.links >= fewLinks:
				add(cell.model(theta), cell.links, 1)
			default:
				bin := &small[min(int(binsPerDoubling*math.Log2(fewLinks/cell.links)), len(small)-1)]
				bin.links, bin.cells = bin.links+cell.links, bin.cells+1
			}
		}
		for _, bin := range small {
			add(theta*t.popular[l], bin.links/max(bin.cells, 1), bin.cells)
		}
		add(1, t.sent[l], -1)
	}
	add(t.inside.cell().model(theta), t.inside.inside, 1)
	return maximizeOnLogScale(1, 1e6, func(m float64) (fit float64) {
		var model, base float64
		for _, term := range terms {
			if term.model != model {
				model, base = term.model, lnGamma(m*term.model)
			}
			fit += term.cells * (lnGamma(m*model+term.links) - base)
		}
		return fit
	})
}
