package kpa

import (
	"context"
	"math"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// pairTable shrinks each group's weighted links n towards the model's, given each
// group's share B of popularity and the end θ⁺ of θ's interval that is nearest 1:
//
//	share_kk = (n_kk + m′·(θ⁺·B_k + 1 − θ⁺)) / (n_k + m′)
//	share_kl = (1 − share_kk)·(n_kl + m·B_l) / (n_k − n_kk + m·(1 − B_k))
//	multiplier_kl = (share_kl / B_l)^exponent
//
// How many links stay inside and where the rest go have a concentration each. With
// one, groups that are more or less closed than θ says would make every stray link
// to a small group count as a taste for it.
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
	labels []community
	inside community

	concentration, ownConcentration, exponent float64
	// lastPower is lastLift^exponent. The groups that a group sent no link to share
	// their lift, and with many groups those are most pairs.
	lastLift, lastPower float64
}

// community is a group, or a label of the pooled group.
type community struct{ sent, inside, popular float64 }

// fit makes the table of the links under some steps, given each group's popularity.
func (t *tuner) fit(ctx context.Context, steps []network.WeightStep, degrees []int64) (*pairTable, error) {
	weighed, err := t.weigh(ctx, steps)
	if err != nil {
		return nil, err
	}
	table, directed := &pairTable{pool: -1}, t.summary.Directed
	var weights, squares float64
	for i, links := range weighed.Links {
		if weight := float64(steps[i].Weight); weight > 0 {
			table.edges, weights, squares = table.edges+links, weights+weight*float64(links), squares+weight*weight*float64(links)
		}
	}
	if table.edges == 0 {
		table.theta = undefined(noEdgesToScore)
		return table, nil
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
		table.concentration, table.ownConcentration = table.fitConcentration(), table.fitOwnConcentration()
		table.exponent, table.lastLift = *t.Affinity*confidence(table.effective), math.NaN()
	}
	return table, nil
}

// splitPool sets the links inside each pooled label apart.
func (t *pairTable) splitPool(pool int, labels []network.PooledLinks, unit float64) {
	var degree int64
	for _, label := range labels {
		degree += label.Popularity
	}
	t.pool = pool
	for _, label := range labels {
		own := community{unit * float64(label.Sent), unit * float64(label.Inside), t.popular[pool] * float64(label.Popularity) / float64(max(degree, 1))}
		t.labels, t.inside.inside = append(t.labels, own), t.inside.inside+own.inside
		if t.sent[pool] > 0 {
			t.inside.popular += own.popular * own.sent / t.sent[pool]
		} else if own.popular > 0 {
			t.inside.popular += own.popular * own.popular / t.popular[pool]
		}
	}
	t.inside.sent, t.links[pool][pool] = t.sent[pool], max(0, t.links[pool][pool]-t.inside.inside)
}

func (t *pairTable) communities() []community {
	all := slices.Clone(t.labels)
	for k := range t.links {
		if k != t.pool {
			all = append(all, t.own(k))
		}
	}
	return all
}

// fitTheta maximises ℓ with P = B, where a link is inside if its ends share a label.
func (t *pairTable) fitTheta(directed bool, spread dispersion) Estimate {
	perLink := 0.5
	if directed {
		perLink = 1
	}
	var l likelihood
	var active int64
	for _, c := range t.communities() {
		active += bulk.OneIf(c.popular > 0 || c.sent > 0)
		l.cross += perLink * (c.sent - c.inside)
		l.addSame(perLink*c.inside, c.popular, 1)
	}
	if reason := whyNoTheta(t.edges, active); reason != "" {
		return undefined(reason)
	}
	return l.estimate(spread)
}

// own returns a group's links inside itself or, for the pooled group, inside its labels.
func (t *pairTable) own(k int) community {
	if k == t.pool {
		return t.inside
	}
	return community{t.sent[k], t.links[k][k], t.popular[k]}
}

func (c community) model(theta float64) float64 { return theta*c.popular + 1 - theta }

// pull is a share of some links, beside the share of popularity that they go to. lift is their ratio.
type pull struct {
	share, popular, lift float64
	inward               bool
}

func (t *pairTable) inward(c community) pull {
	share := (c.inside + t.ownConcentration*c.model(*t.theta.High)) / (c.sent + t.ownConcentration)
	return pull{share, c.popular, share / c.popular, true}
}

// elsewhere is the popularity of a group that a link from k can leave for.
func (t *pairTable) elsewhere(k, l int) float64 {
	if k == l {
		return max(0, t.popular[l]-t.own(k).popular)
	}
	return t.popular[l]
}

// cell is the pull of a pair of groups; for the pooled one, that between its labels.
func (t *pairTable) cell(k, l int) pull {
	own, popular := t.own(k), t.elsewhere(k, l)
	switch {
	case k == l && k != t.pool:
		return t.inward(own)
	case popular == 0:
		return pull{}
	}
	lift := (1 - t.inward(own).share) * (t.links[k][l]/popular + t.concentration) / (own.sent - own.inside + t.concentration*(1-own.popular))
	return pull{share: lift * popular, popular: popular, lift: lift}
}

func (t *pairTable) multiplier(p pull, limits *bounds) float64 {
	if p.popular == 0 {
		return 1
	}
	if p.lift != t.lastLift {
		t.lastLift, t.lastPower = p.lift, math.Pow(p.lift, t.exponent)
	}
	return limits.clip(t.lastPower)
}

// ofPair measures a pair of groups, with the links inside the pooled labels.
func (t *pairTable) ofPair(k, l int, measure func(pull) float64) float64 {
	if k == t.pool && l == t.pool {
		return measure(t.cell(k, l)) + measure(t.inward(t.inside))
	}
	return measure(t.cell(k, l))
}

func (t *pairTable) pairs(groups []network.Group, limits *bounds) []TuningPair {
	share := func(p pull) float64 { return p.share }
	pairs := make([]TuningPair, 0, len(groups)*len(groups))
	for k := range groups {
		for l := range groups {
			pairs = append(pairs, TuningPair{groups[k].Name, groups[l].Name, t.ofPair(k, l, share), t.multiplier(t.cell(k, l), limits)})
		}
	}
	return pairs
}

func (t *pairTable) multipliers(limits *bounds) []float64 {
	multipliers := make([]float64, 0, len(t.links)*len(t.links))
	for k := range t.links {
		for l := range t.links {
			multipliers = append(multipliers, t.multiplier(t.cell(k, l), limits))
		}
	}
	return multipliers
}

func (t *pairTable) pooledOwn(limits *bounds) (multipliers []float64) {
	for _, label := range t.labels {
		multipliers = append(multipliers, t.multiplier(t.inward(label), limits))
	}
	return multipliers
}
