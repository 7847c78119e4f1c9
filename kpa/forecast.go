package kpa

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// ForecastOptions say what recommender a forecast assumes.
type ForecastOptions struct {
	Directed bool
	// RecommenderShare is the part of new links that it causes, from 0 to 1.
	RecommenderShare float64
	Affinity         float64
	Days             int
	// Applied says that the tables already shaped the links that they were fitted to.
	Applied bool
}

// Outlook describes the new links of a forecast's last day.
type Outlook struct {
	Affinity float64 `json:"affinity"`
	// CrossShare is the part of them that join two groups.
	CrossShare float64        `json:"cross_share"`
	Theta      float64        `json:"theta"`
	Groups     []GroupOutlook `json:"groups"`
	// Path is CrossShare on each day, from the first.
	Path []float64 `json:"-"`
}

// GroupOutlook is a group's share of the links received.
type GroupOutlook struct {
	Name      string  `json:"group_name"`
	LinkShare float64 `json:"link_share"`
}

// Forecast follows the groups' popularity B day by day, for tables that have a
// Basis. A source in k picks l in proportion to B_l·taste_kl, and for the
// recommender's share of links in proportion to that times multiplier_kl. Tastes
// are fixed, and the multipliers are refitted each night.
func (t *Tuning) Forecast(options ForecastOptions) Outlook {
	f, outlook := newForecast(t, options), Outlook{Affinity: options.Affinity}
	for day := range options.Days {
		since := float64(day) * f.DailyLinks
		f.link(f.weightOfLast(since, since))
		f.remember(since + f.DailyLinks)
		outlook.CrossShare = f.crossShare()
		outlook.Path = append(outlook.Path, outlook.CrossShare)
	}
	l := likelihood{cross: outlook.CrossShare}
	for k, row := range f.today {
		outlook.Groups = append(outlook.Groups, GroupOutlook{t.Pairs[k].TargetGroup, f.received[k]})
		l.addSame(row[k]+row[f.groups], f.popular[k], 1)
	}
	outlook.Theta = l.maximum()
	return outlook
}

func (f *forecast) crossShare() (share float64) {
	for k, row := range f.today {
		share += floats.Sum(row) - (row[k] + row[f.groups])
	}
	return max(0, share)
}

// forecast holds matrices with a row for each group. A row has a column for each
// group, and then one for the sender's own label, which only the pooled group uses.
type forecast struct {
	*ForecastBasis
	ForecastOptions
	groups   int
	exponent float64
	// past holds the run's links, recent those since, and today the last day's,
	// each as parts of 1.
	taste, past, recent, today [][]float64
	degrees, popular, received []float64
}

func newForecast(t *Tuning, options ForecastOptions) *forecast {
	f := &forecast{ForecastBasis: t.Basis, ForecastOptions: options, groups: len(t.Basis.Groups)}
	f.exponent = options.Affinity * confidence(t.EffectiveEdges)
	newRow := func() []float64 { return make([]float64, f.groups+1) }
	f.received = make([]float64, f.groups)
	for _, group := range f.Groups {
		f.degrees = append(f.degrees, float64(group.Popularity))
	}
	f.popular = floats.ScaleTo(make([]float64, f.groups), 1/floats.Sum(f.degrees), f.degrees)
	outward := t.outwardOdds()
	for k, group := range f.Groups {
		shares, taste := newRow(), newRow()
		for l, pair := range t.Pairs[k*f.groups:][:f.groups] {
			shares[l] = pair.Share
		}
		shares[k], shares[f.groups] = max(0, shares[k]-group.LabelShare), group.LabelShare
		floats.ScaleTo(taste, outward, shares)
		taste[k], taste[f.groups] = shares[k], shares[f.groups]
		floats.Scale(1/floats.Sum(taste), taste)
		reach := f.reach(k, newRow())
		if options.Applied && !f.Organic {
			f.takeOut(taste, f.multipliers(shares, reach, t.Affinity*confidence(t.EffectiveEdges), newRow()))
		}
		for l, popular := range reach {
			if taste[l] /= popular; popular == 0 {
				taste[l] = 0
			}
		}
		floats.Scale(group.Sends, shares)
		f.taste, f.past, f.recent, f.today = append(f.taste, taste), append(f.past, shares), append(f.recent, newRow()), append(f.today, newRow())
	}
	return f
}

// outwardOdds is the factor by which every group's odds of linking outside must
// grow for the pairs to give the links since the last change.
func (t *Tuning) outwardOdds() float64 {
	groups, wanted, factor := t.Basis.Groups, t.Basis.CrossShare, 1.0
	for step := 0; step < 100 && wanted > 0; step++ {
		var cross float64
		for k, group := range groups {
			inside := t.Pairs[k*len(groups)+k].Share
			cross += group.Sends * factor * (1 - inside) / (factor*(1-inside) + inside)
		}
		if !(cross > 0 && cross < 1) {
			break
		}
		factor = min(max(factor*wanted/(1-wanted)*(1-cross)/cross, 1e-6), 1e6)
	}
	return factor
}

// reach fills in the share of popularity behind each column of a group's row.
func (f *forecast) reach(k int, row []float64) []float64 {
	copy(row, f.popular)
	row[f.groups] = f.Groups[k].LabelPart * row[k]
	row[k] -= row[f.groups]
	return row
}

// multipliers fills in the row of the table that some links would give.
func (f *forecast) multipliers(links, reach []float64, exponent float64, row []float64) []float64 {
	sent := floats.Sum(links)
	for l, popular := range reach {
		if row[l] = 1; popular > 0 && sent > 0 {
			row[l] = min(max(math.Pow(links[l]/sent/popular, exponent), f.Low), f.High)
		}
	}
	return row
}

// takeOut turns the shares s that were seen under some multipliers m into the p that
// members would choose unaided, by solving s = (1 − R)·p + R·p·m/Z for Z = Σ p·m.
func (f *forecast) takeOut(shares, multipliers []float64) {
	unaided := func(l int, z float64) float64 {
		return shares[l] / (1 - f.RecommenderShare + f.RecommenderShare*multipliers[l]/z)
	}
	low, high := floats.Min(multipliers), floats.Max(multipliers)
	for high > low*(1+1e-12) {
		z, total := math.Sqrt(low*high), 0.0
		for l := range shares {
			total += unaided(l, z)
		}
		if total < 1 {
			low = z
		} else {
			high = z
		}
	}
	for l := range shares {
		shares[l] = unaided(l, low)
	}
}

// link makes one day's links, under tables that give the links since the run this
// part of their weight.
func (f *forecast) link(fresh float64) {
	floats.ScaleTo(f.popular, 1/floats.Sum(f.degrees), f.degrees)
	reach, unaided, fitted := make([]float64, f.groups+1), make([]float64, f.groups+1), make([]float64, f.groups+1)
	for k, today := range f.today {
		floats.MulTo(unaided, f.reach(k, reach), f.taste[k])
		if clear(today); floats.Sum(unaided) == 0 {
			continue
		}
		if copy(fitted, unaided); !f.Organic {
			floats.AddScaled(floats.ScaleTo(fitted, 1-fresh, f.past[k]), fresh, f.recent[k])
		}
		floats.Mul(f.multipliers(fitted, reach, f.exponent, today), unaided)
		floats.Scale(f.Groups[k].Sends*f.RecommenderShare/floats.Sum(today), today)
		floats.AddScaled(today, f.Groups[k].Sends*(1-f.RecommenderShare)/floats.Sum(unaided), unaided)
	}
	clear(f.received)
	for k, row := range f.today {
		for l := k + 1; l < f.groups && !f.Directed; l++ {
			row[l] = (row[l] + f.today[l][k]) / 2
			f.today[l][k] = row[l]
		}
		floats.Add(f.received, row[:f.groups])
		f.received[k] += row[f.groups]
	}
	ends := 2.0
	if f.Directed {
		ends = 1
	}
	floats.AddScaled(f.degrees, ends*f.DailyLinks, f.received)
}

// remember adds today's links to the recent ones, which now number links.
func (f *forecast) remember(links float64) {
	part := f.weightOfLast(f.DailyLinks, links) / f.weightOfLast(links, links)
	for k, recent := range f.recent {
		floats.Scale(1-part, recent)
		floats.AddScaled(recent, part, f.today[k])
	}
}

// weightOfLast is the part of the tables' weight in the last few links, once the
// run has been followed by some more.
func (f *forecast) weightOfLast(few, more float64) float64 {
	window := float64(f.ScoredLinks)
	if !f.Rolling {
		window += more
	}
	halfLife := f.HalfLifeDays * f.DailyLinks
	if halfLife == 0 {
		halfLife = window / defaultHalfLives
	}
	return math.Expm1(-math.Ln2*min(few, window)/halfLife) / math.Expm1(-math.Ln2*window/halfLife)
}
