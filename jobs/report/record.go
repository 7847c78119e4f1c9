package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func (r *reporter) input() section {
	s := section{ID: "input", Short: "Input", Title: "What was read, and what was dropped"}
	input := &r.result.Input
	text := fmt.Sprintf("%s read, and none dropped.", counted(input.Rows, "row"))
	if dropped := input.Dropped.Counts(); len(dropped) > 0 {
		text = fmt.Sprintf("%s read, and %s dropped. A row counts under the first reason that applies to it.",
			counted(input.Rows, "row"), count(input.Rows-input.Edges))
		t := table{Head: []heading{words("Rows"), numbers("Count"), numbers("Share")}}
		t.add("Kept as edges", count(input.Edges), findings.Percent(share(input.Edges, input.Rows)))
		for _, reason := range dropped {
			t.add("Dropped: "+reason.Meaning, count(reason.Rows), findings.Percent(share(reason.Rows, input.Rows)))
		}
		s.Tables = append(s.Tables, t)
	}
	if input.ScoredEdges != input.Edges {
		text += fmt.Sprintf(" The window holds %s; earlier ones only build up degrees.", counted(input.ScoredEdges, "edge"))
	}
	if input.Repeats == "keep" {
		text += " A pair that repeats counts each time."
	}
	s.Text = []string{text}
	for _, source := range input.Sources {
		s.Tables = append(s.Tables, sourceTable(&source))
	}
	return s
}

func sourceTable(source *schemas.SourceReport) table {
	t := table{Title: "How the " + source.Of + " were read", Folded: true, Head: []heading{{Kind: "stamp"}, words("")}}
	t.add("Source", visible(source.Name))
	t.add("Format", visible(source.Format))
	for _, use := range source.Columns {
		column := inline(use.Column)
		if use.Inferred {
			column += " (inferred)"
		}
		t.add(use.Setting, column)
	}
	if len(source.Unused) > 0 {
		t.add("Unused", visible(strings.Join(source.Unused, ", ")))
	}
	for _, note := range source.Notes {
		t.add("Note", visible(note))
	}
	return t
}

func (r *reporter) checks() section {
	s := section{ID: "checks", Short: "Checks", Title: "Data checks"}
	if len(r.result.Checks) == 0 {
		s.Gaps = []string{"No check ran."}
		return s
	}
	t := table{Head: []heading{{"Check", "stamp"}, {"Outcome", "outcome"}, remarks("Detail")}}
	for _, check := range r.result.Checks {
		t.add(check.Name, string(check.Outcome), visible(check.Detail))
	}
	s.Tables = []table{t}
	return s
}

func (r *reporter) about() section {
	s := section{ID: "run", Short: "The run", Title: "About this run", Config: r.run.Config}
	const layout = "2006-01-02 15:04:05 MST"
	text := fmt.Sprintf("Run %s started at %s, with Kindred %s.", r.run.ID, r.run.StartedAt.UTC().Format(layout), r.run.Version)
	if r.run.FinishedAt != nil {
		text += fmt.Sprintf(" It took %v.", r.run.FinishedAt.Sub(r.run.StartedAt).Round(time.Millisecond))
	}
	s.Text = []string{text}
	if r.result != nil {
		if estimates := estimateTable(r.result); len(estimates.Rows) > 0 {
			s.Tables = []table{estimates}
		}
	}
	return s
}

func estimateTable(result *schemas.Result) table {
	t := table{Title: "All the estimates", Folded: true, Head: []heading{
		{"Estimate", "stamp"}, numbers("Value"), numbers("95% interval"), remarks(""),
	}}
	add := func(name string, estimate kpa.Estimate) {
		t.add(name, decimal(estimate.Value), interval(estimate), estimate.Reason)
	}
	if historical := result.Historical; historical != nil {
		add("θ (homophily), historical", historical.Theta)
		add("q (new nodes per edge), historical", historical.Q)
	}
	if snapshot := result.Snapshot; snapshot != nil {
		add("θ (homophily), snapshot", snapshot.Theta)
		add("q (new nodes per edge), snapshot", snapshot.Q)
		add("Assortativity", kpa.Estimate{Value: snapshot.Assortativity})
	}
	if tuning := result.Tuning; tuning != nil {
		add("θ behind the tuning tables", tuning.Theta)
	}
	if attachment := result.Attachment; attachment != nil {
		add("α (attachment), historical", attachment.HistoricalAlpha)
		add("α (attachment), snapshot", attachment.Alpha)
		add("δ₀ (attachment), snapshot", attachment.Offset)
	}
	return t
}
