package cluster

import (
	"context"
	"fmt"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

// countEndings fills in a Reduction's Live, and its Summary's Lifetimes.
func (e *Engine) countEndings(ctx context.Context, cut int, r *reduce.Reduction, all *edgeSet) (err error) {
	if e.columns.Ended == reduce.NotRead {
		return nil
	}
	end := e.times.end(cut)
	if e.timed() && e.plan.History {
		if r.Summary.Lifetimes, err = e.countLifetimes(ctx, all, end); err != nil {
			return err
		}
	}
	if !e.plan.Live {
		return nil
	}
	if err := e.define(ctx, view{name: "$live_links", query: fmt.Sprintf("SELECT * FROM %s WHERE ended >= %s", all.view, e.times.literal(end))}); err != nil {
		return err
	}
	live, err := e.countMixing(ctx, "$live_links", r.Grouping)
	if err != nil || live.edges == all.edges {
		return err
	}
	r.Live, err = live.summary, e.summarize(ctx, live, false)
	r.Grouping.CountIsolated(r.Live)
	return err
}

// countLifetimes sums the scored edges by the power of two that their age is under.
// Within a band, age/limit × 2^53 is a whole number, so its sum is exact in any order.
func (e *Engine) countLifetimes(ctx context.Context, all *edgeSet, end kpa.Tick) (*network.Lifetimes, error) {
	cut := e.times.literal(end)
	seenUntil := cut
	if end == reduce.Open {
		seenUntil = fmt.Sprintf("(SELECT max(if(ended = %s, t, greatest(t, ended))) FROM %s)", cut, all.view)
	}
	age := "least(ended, " + seenUntil + ") - t"
	switch e.times.scale {
	case kpa.Instants:
		age = fmt.Sprintf("double(%s) / %s", age, double(float64(config.Day)))
	case kpa.WholeNumbers, kpa.Fractions:
		age = "double(" + age + ")"
	}
	query := fmt.Sprintf(`SELECT bigint(crosses), band, sum(weight), sum(if(ended < %s, weight, 0)), %s
FROM (
  SELECT *, if(age = 0, 0, bigint(age / band * pow(2, 53)) - shiftleft(1L, 52)) AS above
  FROM (
    SELECT source_group <> target_group AS crosses, weight, ended, %s AS age,
      if(age = 0, 0D, pow(2, round(log2(age)))) AS nearest, if(age > nearest, 2 * nearest, nearest) AS band
    FROM %s WHERE t >= %s AND %s IS NOT NULL))
GROUP BY crosses, band ORDER BY band`, cut, productSums("above weight"), age, all.view, e.times.literal(all.firstScored()), e.dated())
	lifetimes := &network.Lifetimes{}
	return lifetimes, e.query(ctx, query, func(row spark.Row) error {
		band := network.AgeBand{Limit: row.Float(1), Edges: row.Int(2), Ended: row.Int(3)}
		band.TotalAge = band.Limit / 2 * (float64(band.Edges) + row.Float(4)/(1<<52))
		bands := []*[]network.AgeBand{&lifetimes.Same, &lifetimes.Cross}[row.Int(0)]
		*bands = append(*bands, band)
		return nil
	})
}
