package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/kpa/links"
)

func printLinks(page io.Writer, model *links.Model) {
	if model == nil {
		return
	}
	if model.Reason != "" {
		fmt.Fprintf(page, "There is no link model: %s.\n\n", model.Reason)
		return
	}
	fmt.Fprintf(page, "Link model, %s choices\tDirect\t95%% interval\tApparent\tWeight\tStatus\n", humanize.Comma(model.Choices))
	for _, term := range model.Terms {
		apparent := "-"
		if term.Apparent != nil {
			apparent = figure(term.Apparent.Value)
		}
		fmt.Fprintf(page, "%s\t%s\t%s\t%s\t%s\t%s\n",
			printable(term.Name), figure(term.Coefficient.Value), interval(term.Coefficient), apparent, figure(&term.Weight), term.Coefficient.Status)
	}
	for _, term := range model.Terms {
		if reason := term.Coefficient.Reason; reason != "" {
			fmt.Fprintf(page, "  %s: %s.\n", printable(term.Name), printable(reason))
		}
	}
	if model.BacktestReason != "" {
		fmt.Fprintf(page, "\nThere is no ranking backtest: %s.\n\n", model.BacktestReason)
		return
	}
	fmt.Fprintf(page, "\nRanking %s later choices\tMean reciprocal rank\tIn the first ten\tPlaces to the top 1%%\n", humanize.Comma(model.BacktestChoices))
	for _, ranking := range model.Backtest {
		fmt.Fprintf(page, "%s\t%s\t%s\t%s\n", ranking.Ranker, figure(&ranking.MRR), findings.Percent(ranking.HitsAt10), findings.Percent(ranking.TopShare))
	}
	fmt.Fprintln(page)
}
