package kpa

import (
	"math"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// pairTable shrinks each group's weighted links n towards the model's, given each
// group's share B of popularity and the end θ⁺ of θ's interval that is nearest 1:
//
//	model_kl = θ⁺·B_l + (1 − θ⁺)·[k = l]
//	share_kl = (n_kl + m·model_kl) / (n_k + m)
//	multiplier_kl = (share_kl / B_l)^exponent
//
// The pooled group is no community, so its links inside a label stand apart from
// those between its labels.
type pairTable struct {
	// edges counts the links, and the weighted counts below add up to effective.
	edges     int64
	effective float64
	theta     Estimate
	// links is n_kl, without the links inside a pooled label; sent is n_k, with them.
	links   [][]float64
	sent    []float64
	popular []float64

	// pool is the pooled group, or −1. inside sums its labels, and its popular is
	// their mean B, weighted by the links that they send.
	pool   int
	labels []pooledLabel
	inside pooledLabel

	concentration, exponent float64
}

type pooledLabel struct{ sent, inside, popular float64 }

// fit makes the table of the links under some steps, given each group's popularity.
func (t *tuner) fit(steps []network.WeightStep, degrees []int64) *pairTable {
	weighed, directed := t.weigh(steps), t.summary.Directed
	table := &pairTable{pool: -1}
	var weights, squares float64
	for i, links := range weighed.Links {
		if weight := float64(steps[i].Weight); weight > 0 {
			table.edges, weights, squares = table.edges+links, weights+weight*float64(links), squares+weight*weight*float64(links)
		}
	}
	if table.edges == 0 {
		table.theta = undefined(noEdgesToScore)
		return table
	}
	unit, total := weights/squares, float64(bulk.Sum(degrees))
	table.effective = weights * unit
	for k, row := range linksOf(directed, weighed.Mixing) {
		links := make([]float64, len(row))
		for l, weight := range row {
			links[l] = unit * float64(weight)
		}
		table.links, table.sent = append(table.links, links), append(table.sent, unit*float64(bulk.Sum(row)))
		table.popular = append(table.popular, float64(degrees[k])/total)
	}
	if len(weighed.Pooled) > 0 {
		table.splitPool(t.Pool, weighed.Pooled, unit)
	}
	if table.theta = table.fitTheta(directed, t.dispersion); table.theta.Value != nil {
		table.concentration, table.exponent = table.fitConcentration(), *t.Affinity*confidence(table.effective)
	}
	return table
}

// splitPool sets the links inside each pooled label apart.
func (t *pairTable) splitPool(pool int, labels []network.PooledLinks, unit float64) {
	var degree int64
	for _, label := range labels {
		degree += label.Popularity
	}
	t.pool = pool
	for _, label := range labels {
		own := pooledLabel{unit * float64(label.Sent), unit * float64(label.Inside), t.popular[pool] * float64(label.Popularity) / float64(max(degree, 1))}
		t.labels, t.inside.inside = append(t.labels, own), t.inside.inside+own.inside
		if t.sent[pool] > 0 {
			t.inside.popular += own.popular * own.sent / t.sent[pool]
		} else if own.popular > 0 {
			t.inside.popular += own.popular * own.popular / t.popular[pool]
		}
	}
	t.inside.sent, t.links[pool][pool] = t.sent[pool], max(0, t.links[pool][pool]-t.inside.inside)
}

// fitTheta maximises ℓ with P = B, where a link is inside if its ends share a label.
func (t *pairTable) fitTheta(directed bool, spread dispersion) Estimate {
	perLink := 0.5
	if directed {
		perLink = 1
	}
	var l likelihood
	var communities int64
	add := func(community pooledLabel) {
		communities += bulk.OneIf(community.popular > 0 || community.sent > 0)
		l.cross += perLink * (community.sent - community.inside)
		l.addSame(perLink*community.inside, community.popular, 1)
	}
	for k := range t.links {
		if k != t.pool {
			add(pooledLabel{t.sent[k], t.links[k][k], t.popular[k]})
		}
	}
	for _, label := range t.labels {
		add(label)
	}
	if reason := whyNoTheta(t.edges, communities); reason != "" {
		return undefined(reason)
	}
	return l.estimate(spread)
}

// pull is a cell of the table: some links, and the share of popularity that they go to.
type pull struct {
	links, sent, popular float64
	own                  bool
}

func (t *pairTable) cell(k, l int) pull {
	if k == l && k == t.pool {
		return pull{t.links[k][l], t.sent[k], max(0, t.popular[l]-t.inside.popular), false}
	}
	return pull{t.links[k][l], t.sent[k], t.popular[l], k == l}
}

func (label pooledLabel) cell() pull { return pull{label.inside, label.sent, label.popular, true} }

func (p pull) model(theta float64) float64 {
	return theta*p.popular + (1-theta)*float64(bulk.OneIf(p.own))
}

func (t *pairTable) share(p pull) float64 {
	return (p.links + t.concentration*p.model(*t.theta.High)) / (p.sent + t.concentration)
}

func (t *pairTable) multiplier(p pull, limits *bounds) float64 {
	if p.popular == 0 {
		return 1
	}
	return limits.clip(math.Pow(t.share(p)/p.popular, t.exponent))
}

// ofPair measures a pair of groups, with the links inside the pooled labels.
func (t *pairTable) ofPair(k, l int, measure func(pull) float64) float64 {
	if k == l && k == t.pool {
		return measure(t.cell(k, l)) + measure(t.inside.cell())
	}
	return measure(t.cell(k, l))
}

func (t *pairTable) pairs(groups []network.Group, limits *bounds) []TuningPair {
	pairs := make([]TuningPair, 0, len(groups)*len(groups))
	for k := range groups {
		for l := range groups {
			pairs = append(pairs, TuningPair{groups[k].Name, groups[l].Name, t.ofPair(k, l, t.share), t.multiplier(t.cell(k, l), limits)})
		}
	}
	return pairs
}

func (t *pairTable) pooledOwn(limits *bounds) (multipliers []float64) {
	for _, label := range t.labels {
		multipliers = append(multipliers, t.multiplier(label.cell(), limits))
	}
	return multipliers
}
