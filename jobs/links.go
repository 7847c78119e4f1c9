package jobs

import (
	"cmp"
	"context"
	"sort"
	"sync"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/local"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func askForLinks(plan *reduce.Plan) { plan.NodeKeys = true }

// linkInput is what the steps links and fitness share. Whichever starts first makes it.
type linkInput struct {
	once    sync.Once
	rows    links.Rows
	history *links.History
	err     error
}

func (a *analysis) linkHistory(ctx context.Context) (*links.History, error) {
	shared := &a.links
	shared.once.Do(func() {
		shared.rows = a.input.engine.(*local.Engine).LinkRows(a.cut, a.grouping)
		shared.history, shared.err = links.NewHistory(shared.rows)
	})
	return shared.history, cmp.Or(shared.err, ctx.Err())
}

func (a *analysis) fitFitness(ctx context.Context) error {
	history, err := a.linkHistory(ctx)
	if err != nil {
		return err
	}
	a.result.Attachment.Fitness = new(history.FitFitness())
	return nil
}

func (a *analysis) fitLinks(ctx context.Context) error {
	history, err := a.linkHistory(ctx)
	if err != nil {
		return err
	}
	options := links.Options{Affinity: a.settings.Tuning.Affinity, Organic: a.settings.Tuning.Organic.Slice != ""}
	mark, hasMark := history.Mark()
	if !hasMark {
		a.result.Links = new(history.FitModel(options))
		return nil
	}
	// The tables are fitted beside the model, whose backtest is the first to need them.
	tables := sync.OnceValues(func() (links.Scorer, error) { return a.tablesBefore(ctx, mark) })
	go func() { _, _ = tables() }()
	options.Tables = func(source, candidate uint32, popularity int64) float64 {
		if score, _ := tables(); score != nil {
			return score(source, candidate, popularity)
		}
		return 0
	}
	a.result.Links = new(history.FitModel(options))
	_, err = tables()
	return cmp.Or(err, ctx.Err())
}

// tablesBefore fits the first grouping's tuning tables to the links before a time,
// and applies them to popularity as the documented SQL applies them to a score.
func (a *analysis) tablesBefore(ctx context.Context, mark kpa.Tick) (links.Scorer, error) {
	reduction, groupOf, err := a.input.engine.(*local.Engine).FirstLinksBefore(a.cut, mark)
	if err != nil {
		return nil, err
	}
	earlier := &analysis{settings: a.settings, reduction: reduction}
	earlier.result.Attachment = new(kpa.FitAttachment(reduction.Summary))
	tuning, err := earlier.fitTables(ctx, true)
	if err != nil {
		return nil, err
	}
	groups := len(reduction.Grouping.Names)
	multiplier := func(source, candidate uint32) float64 {
		k, l := groupOf[source], groupOf[candidate]
		if tuning.Multipliers == nil || k == network.NoGroup || l == network.NoGroup {
			return 1
		}
		labels := a.links.rows.Groupings[0].Labels
		if pooled := int(labels[source]) - 1 - groups; pooled >= 0 && labels[source] == labels[candidate] {
			return tuning.PooledOwn[pooled]
		}
		return tuning.Multipliers[int(k)*groups+int(l)]
	}
	var shift int64
	if reduction.Summary.Directed {
		shift = 1
	}
	return func(source, candidate uint32, popularity int64) float64 {
		score := float64(popularity) * multiplier(source, candidate)
		if above := sort.Search(len(tuning.Degrees), func(i int) bool { return tuning.Degrees[i].DegreeFrom > popularity-shift }); above > 0 {
			score *= tuning.Degrees[above-1].Weight
		}
		return score
	}, nil
}
