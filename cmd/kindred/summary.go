package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

// printSummary writes one run of a set for people: the answers, then the figures. The
// run on the whole graph speaks for its groupings.
func printSummary(w io.Writer, set schemas.Set, named *schemas.Record, inDetail bool) error {
	page, run, subject := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), &named.Run, findings.About(set, named)
	fmt.Fprintf(page, "Run %s of graph %s", run.ID, printable(run.Graph))
	if run.AsOf != nil {
		fmt.Fprintf(page, ", as of %s", *run.AsOf)
	}
	if run.Status == schemas.Rejected {
		fmt.Fprintf(page, "\nRejected: %s", printable(run.Reason))
	}
	for _, note := range subject.Coverage() {
		fmt.Fprintf(page, "\n%s", note)
	}
	fmt.Fprint(page, "\n\n")
	for _, answer := range subject.Answers() {
		fmt.Fprintf(page, "%s %s.\n", answer.Question, answer.Verdict)
		printIndented(page, answer.Evidence)
	}
	fmt.Fprintln(page)
	printFigures(page, subject, inDetail)
	printInput(page, &named.Result.Input)
	for _, warning := range subject.Warnings() {
		fmt.Fprintf(page, "Warning: %s\n", warning)
	}
	return page.Flush()
}

func printFigures(page io.Writer, subject *findings.Subject, inDetail bool) {
	if len(subject.Groupings) > 1 {
		printTable(page, subject.Overview(), nil)
	}
	for _, g := range subject.Groupings {
		tables := []findings.Table{g.Groups()}
		if inDetail {
			tables = append(tables, g.Segments(), g.Contrasts())
		} else if len(subject.Groupings) > 1 {
			break
		}
		if len(subject.Groupings) > 1 {
			fmt.Fprintf(page, "By %s:\n", g.Name)
		}
		for _, table := range tables {
			printTable(page, table, nil)
		}
	}
	if inDetail {
		terms, notes := subject.Terms()
		printTable(page, terms, notes)
		printTable(page, subject.Rankings(), nil)
	}
	for _, record := range subject.Runs() {
		estimates, notes := findings.Estimates(record)
		if record.Run.SetID != "" {
			estimates.Head[0] = "Estimate for " + printable(record.Run.Graph)
		}
		if inDetail || len(subject.Groupings) <= 1 {
			printTable(page, estimates, notes)
		}
	}
}

func printTable(page io.Writer, table findings.Table, notes []string) {
	const most = 10
	if len(table.Rows) == 0 {
		return
	}
	fmt.Fprintln(page, strings.Join(table.Head, "\t"))
	shown := table.Rows
	if len(shown) > 2*most {
		shown = shown[:most]
		notes = append(notes, fmt.Sprintf("...and %d more, which kindred report and --json list.", len(table.Rows)-most))
	}
	for _, row := range shown {
		var cells []string
		for _, cell := range row {
			if cell.Text != "" && cell.Detail != "" {
				cell.Detail = " (" + cell.Detail + ")"
			}
			cells = append(cells, cell.Text+cell.Detail)
		}
		fmt.Fprintln(page, strings.Join(cells, "\t"))
	}
	printIndented(page, notes)
	fmt.Fprintln(page)
}

func printIndented(page io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintf(page, "  %s\n", line)
	}
}

func printInput(page io.Writer, input *schemas.Input) {
	kind := "undirected"
	if input.Directed {
		kind = "directed"
	}
	fmt.Fprintf(page, "Read %s rows and kept %s %s edges", findings.Count(input.Rows), findings.Count(input.Edges), kind)
	if input.ScoredEdges != input.Edges {
		fmt.Fprintf(page, " (%s scored)", findings.Count(input.ScoredEdges))
	}
	fmt.Fprintf(page, " between %s nodes.\n", findings.Count(input.Nodes))
	if live := input.LiveEdges; live != nil {
		fmt.Fprintf(page, "  %s have ended; the snapshot uses the other %s\n", findings.Count(input.Edges-*live), findings.Count(*live))
	}
	for _, dropped := range input.Dropped.Counts() {
		fmt.Fprintf(page, "  dropped %s: %s\n", findings.Count(dropped.Rows), dropped.Meaning)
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
