package kpa

import (
	"context"
	"time"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// ForecastBasis is what a forecast needs of a run, beside its pairs.
type ForecastBasis struct {
	// ScoredLinks counts the window's first links, organic or not, and DailyLinks
	// is the rate at which the last quarter of them arrived.
	ScoredLinks int64   `json:"scored_links"`
	DailyLinks  float64 `json:"daily_links"`
	// HalfLifeDays is 0 for the default half-life, which is counted in links.
	HalfLifeDays float64 `json:"half_life_days"`
	// Organic says that the pairs are fitted to organic links only, and Rolling that
	// the window moves with the nights. [Tune] knows neither, and leaves them unset.
	Organic bool    `json:"organic"`
	Rolling bool    `json:"rolling"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	// CrossShare is the part of the links since the last accepted change that join two
	// groups; 0 without a change. The pairs take a few half-lives to catch up with it.
	CrossShare float64 `json:"cross_share,omitempty"`
	// Groups are in the order of the pairs.
	Groups []ForecastGroup `json:"groups"`
}

// ForecastGroup is where a group stands when a forecast starts.
type ForecastGroup struct {
	// Popularity is its degree over all first links; in-degree if directed.
	Popularity int64 `json:"popularity"`
	// Sends is its share of the weighted links that are sent.
	Sends float64 `json:"sends"`
	// For the pooled group, LabelShare is the part of its links that stay inside a
	// label, and LabelPart the part of its popularity that the sender's label has.
	LabelShare float64 `json:"label_share,omitempty"`
	LabelPart  float64 `json:"label_part,omitempty"`
}

const day = float64(24 * time.Hour)

func (t *tuner) forecastBasis(table *pairTable) *ForecastBasis {
	a := t.ages
	if a == nil || a.Clock.Scale != network.Instants {
		return nil
	}
	end := len(a.Times)
	scored, newest := a.edgesIn(a.FirstScored, end), a.Times[end-1]
	// The rate counts the links after a time, so that times rounded to days give it too.
	since := min(network.EndOfTie(a.Times, a.rowAt(3*scored/4)), network.FirstOfTie(a.Times, end-1))
	if since <= a.FirstScored {
		return nil
	}
	basis := &ForecastBasis{
		ScoredLinks: scored, DailyLinks: float64(a.edgesIn(since, end)) * day / float64(uint64(newest-a.Times[since-1])),
		HalfLifeDays: t.HalfLife / day, Low: t.Low, High: t.High,
	}
	sent := table.effective * float64(2-bulk.OneIf(t.summary.Directed))
	for k, degree := range popularity(t.summary.Directed, t.summary.Mixing) {
		group := ForecastGroup{Popularity: degree, Sends: table.sent[k] / sent}
		if k == table.pool && degree > 0 {
			group.LabelShare, group.LabelPart = table.inward(table.inside).share, table.inside.popular/table.popular[k]
		}
		basis.Groups = append(basis.Groups, group)
	}
	return basis
}

func (t *tuner) crossShareSinceChange(ctx context.Context) (float64, error) {
	if t.History == nil || t.Changes == nil || len(t.Changes.Changes) == 0 {
		return 0, nil
	}
	links, err := t.weigh(ctx, []network.WeightStep{{From: t.History.timeline.Times[t.History.sinceLastChange(t.Changes).row], Weight: 1}})
	if err != nil {
		return 0, err
	}
	all, cross := links.Links[0], links.Links[0]
	for k, row := range links.Mixing {
		cross -= row[k]
	}
	if all < fewestBacktestEdges {
		return 0, nil
	}
	// Half a link keeps the odds finite.
	return (float64(cross) + 0.5) / float64(all+1), nil
}
