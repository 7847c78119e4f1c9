package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/kindred/kindred/bench/closedloop"
	"github.com/kindred/kindred/jobs/forecast"
	"github.com/kindred/kindred/schemas"
)

// taste is how many times as readily members accept one of their own.
const taste = 3

// loop is a recommender that is switched on after some organic history.
type loop struct {
	share             float64
	organic, directed bool
	// strict shows the highest scores as they are, and not drawn.
	strict bool
	// affinity is empty for the default.
	affinity                           string
	history, nights, members, dayLinks int
}

// settled is what became of a [loop].
type settled struct {
	// These are shares of new links that cross groups. The last two are of the last tenth of the nights.
	before, forecast, reached float64
	// ratio is the last night's mean of a group's own multiplier over its others,
	// and highest the most that any group's was on any night.
	ratio, highest float64
	rejected       int
}

func (l loop) run(ctx context.Context, folder string) (outcome settled, err error) {
	network := closedloop.NewNetwork(1, l.directed, closedloop.Grouping{Name: "group", Labels: closedloop.Labels(l.members, 4, 3, 3), Taste: taste})
	grouping := &network.Groupings[0]
	var settings []string
	if l.organic {
		settings = []string{"slices=[{name: origin, edge: origin}]", "tuning.organic={slice: origin, values: [search]}"}
	}
	if l.affinity != "" {
		settings = append(settings, "tuning.affinity="+l.affinity)
	}
	nightly, err := closedloop.NewNightly(network, folder, settings...)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, nightly.Store.Close()) }()
	for range l.history {
		network.Live(l.dayLinks, 0, nil)
	}
	outcome.before = grouping.CrossShare(network.Links)
	lastNights := l.nights / 10
	for night := range l.nights {
		set, err := nightly.Publish(ctx)
		if err != nil {
			return outcome, err
		}
		if result := set[0].Result; night == 0 {
			projected, err := forecast.Of(result, forecast.Scenario{RecommenderShare: l.share, Days: l.nights - lastNights/2, Affinities: []float64{result.Tuning.Affinity}})
			if err != nil {
				return outcome, err
			}
			outcome.forecast = projected.Policies[0].CrossShare
		}
		if set[0].Run.Status == schemas.Rejected {
			outcome.rejected++
			if err := nightly.Accept(ctx, set[0].Run.ID); err != nil {
				return outcome, err
			}
		}
		tables, err := closedloop.ReadTables(ctx, nightly.Store, closedloop.Graph)
		if err != nil {
			return outcome, err
		}
		outcome.ratio = 0
		for _, label := range []string{"g0", "g1", "g2"} {
			outcome.ratio, outcome.highest = outcome.ratio+tables.OwnRatio(label)/3, max(outcome.highest, tables.OwnRatio(label))
		}
		score := tables.Score(network, grouping)
		if !l.strict {
			score = network.Drawn(score)
		}
		network.Live(l.dayLinks, l.share, network.Top(score))
	}
	outcome.reached = grouping.CrossShare(network.Links[len(network.Links)-lastNights*l.dayLinks:])
	return outcome, nil
}

func printSettling(ctx context.Context, w io.Writer, nights int) error {
	fmt.Fprintln(w, "| Recommender's share | Tables | Edges | Crossing before | Forecast | Reached | Own over others | Its highest | Nights rejected |")
	fmt.Fprintln(w, "|--:|---|---|--:|--:|--:|--:|--:|--:|")
	for _, l := range []loop{
		{share: 0.3, directed: true}, {share: 0.6, directed: true}, {share: 0.9, directed: true}, {share: 0.9},
		{share: 0.3, organic: true, directed: true}, {share: 0.6, organic: true}, {share: 0.9, organic: true, directed: true},
		{share: 0.9, affinity: "1", directed: true}, {share: 0.6, affinity: "-0.5", directed: true},
		{share: 0.3, strict: true, directed: true}, {share: 0.6, strict: true, directed: true},
	} {
		l.history, l.nights, l.members, l.dayLinks = 60, nights, 6000, 400
		got, err := inFolder(func(folder string) (settled, error) { return l.run(ctx, folder) })
		if err != nil {
			return err
		}
		tables := "defaults"
		switch {
		case l.organic:
			tables = "`organic`"
		case l.affinity != "":
			tables = "`affinity: " + l.affinity + "`"
		case l.strict:
			tables += ", no draw"
		}
		fmt.Fprintf(w, "| %.0f%% | %s | %s | %.1f%% | %.1f%% | %.1f%% | %.2f | %.2f | %d |\n",
			100*l.share, tables, kind(l.directed), 100*got.before, 100*got.forecast, 100*got.reached, got.ratio, got.highest, got.rejected)
	}
	fmt.Fprintln(w)
	return nil
}

func kind(directed bool) string {
	if directed {
		return "directed"
	}
	return "undirected"
}
