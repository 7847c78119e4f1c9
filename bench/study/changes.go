package main

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/kpa"
)

func (r *rerun) changePoints(name string, steps int, rows []changeRow) {
	t := table{
		title:  fmt.Sprintf("%s: a change within %d edges", name, steps),
		note:   r.note("θ₁ becomes θ₂ after τ edges. Here q = 0.5, and a split leaves a fifth of the edges on each side."),
		header: []string{"τ", "θ₁", "θ₂", "Mean τ", "MSE of τ/T", "MSE of θ₁", "MSE of θ₂"},
	}
	for _, row := range rows {
		where := fmt.Sprintf("%s, τ = %d, θ from %g to %g", name, row.tau, row.before, row.after)
		splits := repeat(r.lab, where, r.trials, func(seed uint64) (split [3]float64, err error) {
			summary, err := setting{row.before, 0.5, unequal}.grow(seed, steps, kpa.ThetaChange{EdgesBefore: row.tau, Theta: row.after})
			if err != nil {
				return split, err
			}
			best := kpa.NewHistory(summary).ChangePoints(int64(steps / 5))
			if best.Status == kpa.Undefined {
				return split, fmt.Errorf("no split: %s", best.Reason)
			}
			return [3]float64{float64(*best.EdgesBefore) / float64(steps), orNaN(best.ThetaBefore), orNaN(best.ThetaAfter)}, nil
		})
		column := func(i int) sample { return sampleOf(splits, func(split [3]float64) float64 { return split[i] }) }
		cells := []string{strconv.Itoa(row.tau), plain(row.before), plain(row.after), beside("%.1f", column(0).mean()*float64(steps), row.tauMean)}
		for i, figure := range []struct {
			name             string
			truth, published float64
		}{
			{"τ", float64(row.tau) / float64(steps), row.tauMSE}, {"θ₁", row.before, row.beforeMSE}, {"θ₂", row.after, row.afterMSE},
		} {
			mse := column(i).squaredErrors(figure.truth).mean()
			r.mseRatio.add(where+", MSE of "+figure.name, mse/figure.published)
			cells = append(cells, besideMSE(mse, figure.published))
		}
		t.add(cells...)
	}
	r.tables = append(r.tables, t)
}

// The history of the drop.
const (
	day         = 24 * time.Hour
	edgesPerDay = 1000
	steadyDays  = 3 * 365
	watchedDays = 3
)

var firstDay = time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)

// watchDrop says, for a nightly run on each day after the drop, whether it
// accepts a change that it dates to within a day.
func watchDrop(seed uint64) (found [watchedDays]bool, err error) {
	model := kpa.KPA{
		Edges: (steadyDays + watchedDays) * edgesPerDay, Theta: 0.5, Q: 0.5, P: unequal,
		Changes: []kpa.ThetaChange{{EdgesBefore: steadyDays * edgesPerDay, Theta: 0.4}},
		Dates:   kpa.Dates{Start: firstDay, Span: (steadyDays + watchedDays) * day},
	}
	graph, err := model.Simulate(seed)
	if err != nil {
		return found, err
	}
	drop := firstDay.Add(steadyDays * day)
	nights := drop.Format(time.DateOnly) + ".." + drop.Add((watchedDays-1)*day).Format(time.DateOnly)
	results, err := runJob(graph, jobs.Options{AsOf: nights, Select: []string{"changepoints"}})
	for night, result := range results {
		found[night] = slices.ContainsFunc(result.ChangePoint.Changes, func(change kpa.Split) bool {
			date, _ := change.Time.Time()
			return date.Sub(drop).Abs() <= day
		})
	}
	return found, err
}

func studyDrop(l *lab, trials int) (table, target) {
	outcomes := repeat(l, "A late drop", trials, watchDrop)
	t := table{
		title:  "A drop after three years",
		note:   fmt.Sprintf("θ falls from 0.5 to 0.4 after three years of 1,000 edges a day. %d trials, with default settings.", trials),
		header: []string{"Days since the drop", "Runs that accept it and date it to within a day"},
	}
	var share float64
	for night := range watchedDays {
		share = shareOf(outcomes, func(found [watchedDays]bool) bool { return found[night] })
		t.add(strconv.Itoa(night+1), percent(share))
	}
	return t, target{
		"A late drop from 0.5 to 0.4 is found in 3 days, and dated to within a day, in 4 runs of 5",
		fmt.Sprintf("%s of %d trials", percent(share), trials), share >= 0.8,
	}
}
