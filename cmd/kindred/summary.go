package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// printSummary writes a result for people: the findings, then the figures.
func printSummary(w io.Writer, run *schemas.Run, result *schemas.Result) error {
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(page, "Run %s of graph %s", result.RunID, printable(result.Graph))
	if result.AsOf != nil {
		fmt.Fprintf(page, ", as of %s", *result.AsOf)
	}
	if run.Status == schemas.Rejected {
		fmt.Fprintf(page, "\nRejected: %s", printable(run.Reason))
	}
	fmt.Fprint(page, "\n\n")
	if found := findings.Of(result); len(found) > 0 {
		fmt.Fprintf(page, "%s\n\n", strings.Join(found, "\n"))
	}
	printEstimates(page, result)
	printLinks(page, result.Links)
	printGroups(page, result)
	printTuning(page, result)
	printInput(page, &result.Input)
	for _, warning := range result.Warnings {
		fmt.Fprintf(page, "Warning: %s\n", printable(warning))
	}
	return page.Flush()
}

func printEstimates(page io.Writer, result *schemas.Result) {
	var rows, reasons strings.Builder
	row := func(name string, estimate kpa.Estimate) {
		fmt.Fprintf(&rows, "%s\t%s\t%s\t%s\t%s\t%s\n", name, figure(estimate.Value), interval(estimate), figure(estimate.StdError), figure(estimate.RobustStdError), estimate.Status)
		if estimate.Reason != "" {
			fmt.Fprintf(&reasons, "  %s: %s.\n", name, printable(estimate.Reason))
		}
	}
	if snapshot := result.Snapshot; snapshot != nil {
		row("θ (homophily), snapshot", snapshot.Theta)
	}
	if historical := result.Historical; historical != nil {
		row("θ (homophily), historical", historical.Theta)
		if first := historical.FirstLinks; first != nil {
			row("θ (homophily), first links", first.Theta)
		}
		row("q (new nodes an edge), historical", historical.Q)
	}
	if snapshot := result.Snapshot; snapshot != nil {
		row("q (new nodes an edge), snapshot", snapshot.Q)
	}
	if endings := result.Endings; endings != nil {
		row("Rate of ending, cross over same", endings.Ratio)
	}
	if attachment := result.Attachment; attachment != nil {
		if result.Input.NewestEdge != "" {
			row("α (attachment), historical", attachment.HistoricalAlpha)
		}
		row("α (attachment), snapshot", attachment.Alpha)
		if fitness := attachment.Fitness; fitness != nil {
			row("α (attachment), with fitness", fitness.Alpha)
			row("Spread of appeal", fitness.Spread)
		}
	}
	if rows.Len() > 0 {
		fmt.Fprintf(page, "Estimate\tValue\t95%% interval\tStd error\tRobust\tStatus\n%s%s\n", &rows, &reasons)
	}
	if snapshot := result.Snapshot; snapshot != nil && snapshot.Assortativity != nil {
		fmt.Fprintf(page, "Assortativity is %s.", figure(snapshot.Assortativity))
		if same := snapshot.ModelCheck.SameGroupShare; same.Observed != nil && same.Predicted != nil {
			fmt.Fprintf(page, " %.1f%% of edges stay inside a group; the model predicts %.1f%%.", 100**same.Observed, 100**same.Predicted)
		}
		fmt.Fprint(page, "\n\n")
	}
	if points := result.ChangePoint; points != nil && points.Status != kpa.Undefined {
		verdict := "not accepted"
		if points.Accepted {
			verdict = "accepted"
		} else if points.Status == kpa.OutsideModel {
			verdict += ": " + points.Reason
		}
		fmt.Fprintf(page, "Best single change point: %s, after %s edges; θ %s then %s, p = %.2g (%s).\n\n",
			findings.When(points.Time), humanize.Comma(*points.EdgesBefore), figure(points.ThetaBefore), figure(points.ThetaAfter), *points.PValue, verdict)
	}
}

func printGroups(page io.Writer, result *schemas.Result) {
	const most = 20
	order := make([]int, len(result.Groups))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(k, l int) int { return cmp.Compare(result.Groups[l].Degree, result.Groups[k].Degree) })
	fmt.Fprint(page, "Group\tNodes\tIsolated\tDegree\tEdges inside\tOwn θ\n")
	for _, k := range order[:min(most, len(order))] {
		group, theta := &result.Groups[k], "-"
		if result.Snapshot != nil && k < len(result.Snapshot.Groups) {
			theta = figure(result.Snapshot.Groups[k].Theta.Value)
		}
		fmt.Fprintf(page, "%s\t%s\t%s\t%s\t%s\t%s\n", printable(group.Name), humanize.Comma(group.Nodes),
			humanize.Comma(group.IsolatedNodes), humanize.Comma(group.Degree), humanize.Comma(group.SameEdges), theta)
	}
	if len(order) > most {
		fmt.Fprintf(page, "...and %d smaller groups, which --json lists.\n", len(order)-most)
	}
	fmt.Fprintln(page)
}

func printTuning(page io.Writer, result *schemas.Result) {
	if tables := findings.Tables(result); tables != "" {
		fmt.Fprintln(page, tables)
	}
	if tuning := result.Tuning; tuning != nil && tuning.Backtest.Table != nil {
		test := &tuning.Backtest
		fmt.Fprintf(page, "Backtest log-loss (lower is better): tuned table %s, model %s, popularity alone %s.\n\n",
			figure(test.Table), figure(test.Model), figure(test.Popularity))
	}
}

func printInput(page io.Writer, input *schemas.Input) {
	kind := "undirected"
	if input.Directed {
		kind = "directed"
	}
	fmt.Fprintf(page, "Read %s rows and kept %s %s edges", humanize.Comma(input.Rows), humanize.Comma(input.Edges), kind)
	if input.ScoredEdges != input.Edges {
		fmt.Fprintf(page, " (%s scored)", humanize.Comma(input.ScoredEdges))
	}
	fmt.Fprintf(page, " between %s nodes.\n", humanize.Comma(input.Nodes))
	if live := input.LiveEdges; live != nil {
		fmt.Fprintf(page, "  %s have ended; the snapshot uses the other %s\n", humanize.Comma(input.Edges-*live), humanize.Comma(*live))
	}
	for _, dropped := range input.Dropped.Counts() {
		fmt.Fprintf(page, "  dropped %s: %s\n", humanize.Comma(dropped.Rows), dropped.Meaning)
	}
	printSources(page, input.Sources)
}

func printSources(page io.Writer, sources []schemas.SourceReport) {
	for _, source := range sources {
		fmt.Fprintf(page, "%s: %s (%s)\n", source.Of, printable(source.Name), source.Format)
		for _, use := range source.Columns {
			inferred := ""
			if use.Inferred {
				inferred = " (inferred)"
			}
			fmt.Fprintf(page, "  %s: %s%s\n", use.Setting, printable(use.Column), inferred)
		}
		if len(source.Unused) > 0 {
			fmt.Fprintf(page, "  unused: %s\n", printable(strings.Join(source.Unused, ", ")))
		}
		for _, note := range source.Notes {
			fmt.Fprintf(page, "  %s\n", printable(note))
		}
	}
}

func interval(estimate kpa.Estimate) string {
	if estimate.Low == nil || estimate.High == nil {
		return "-"
	}
	return fmt.Sprintf("%.4f to %.4f", *estimate.Low, *estimate.High)
}

func figure(value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf("%.4f", *value)
}
