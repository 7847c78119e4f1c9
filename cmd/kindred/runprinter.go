package main

import (
	"errors"
	"fmt"
	"io"
	"syscall"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

// runPrinter prints the runs of one command as they end. A backfill gets a line
// for each run, and the summary of the last day. Its failure stops no run.
type runPrinter struct {
	w                io.Writer
	json, isBackfill bool
	last             schemas.Set
	err              error
}

func (p *runPrinter) add(set schemas.Set) {
	switch {
	case p.err != nil:
	case p.json:
		p.err = printResults(p.w, set)
	case p.isBackfill:
		p.err = p.printDay(set)
	default:
		p.err = p.printWhole(set)
	}
}

func (p *runPrinter) printDay(set schemas.Set) (err error) {
	// The widths are fixed, since a line cannot wait for the days after it.
	const line = "%-10s  %-22s  %-8s  %13s  %7s  %7s  %8v%s\n"
	graphCell := func(text string) string {
		if len(set) == 1 {
			return ""
		}
		return "  " + printable(text)
	}
	if p.last == nil {
		fmt.Fprintf(p.w, line, "As of", "Run", "Status", "Edges", "θ", "α", "Warnings", graphCell("Graph"))
	}
	p.last = set
	for _, record := range set {
		run, result := &record.Run, record.Result
		_, err = fmt.Fprintf(p.w, line, asOfText(run), run.ID, run.Status, humanize.Comma(result.Input.Edges),
			thetaText(result), alphaText(result), len(result.Warnings), graphCell(run.Graph))
	}
	return err
}

// finish returns the first failure to print, unless the reader just left, as head does.
func (p *runPrinter) finish() error {
	if p.last != nil && p.err == nil {
		fmt.Fprintln(p.w)
		p.err = p.printWhole(p.last)
	}
	if errors.Is(p.err, syscall.EPIPE) {
		return nil
	}
	return p.err
}

func (p *runPrinter) printWhole(set schemas.Set) error {
	if err := printSummary(p.w, set, set[0], false); err != nil {
		return err
	}
	if err := printSet(p.w, set); err != nil || !set[0].Run.Published {
		return err
	}
	_, err := fmt.Fprintln(p.w, "Published.")
	return err
}

// printResults prints a line of JSON for each run.
func printResults(w io.Writer, set schemas.Set) error {
	for _, record := range set {
		if err := printJSON(w, record.Result); err != nil {
			return err
		}
	}
	return nil
}

// printSet puts the runs of several groupings side by side.
func printSet(w io.Writer, set schemas.Set) error {
	if len(set) == 1 {
		return nil
	}
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(page, "\nGraph in the set\tRun\tStatus\tGroups\tEdges\tOverall θ\tα")
	for _, record := range set {
		fmt.Fprintf(page, "%s\t%s\t%s", printable(record.Run.Graph), record.Run.ID, statusText(&record.Run))
		if result := record.Result; result != nil {
			fmt.Fprintf(page, "\t%d\t%s\t%s\t%s", len(result.Groups), humanize.Comma(result.Input.Edges), thetaText(result), alphaText(result))
		}
		fmt.Fprintln(page)
	}
	return page.Flush()
}

func thetaText(result *schemas.Result) string {
	return findings.Decimal(findings.Theta(result).Value)
}

func alphaText(result *schemas.Result) string {
	if trusted := findings.Alpha(result); trusted != nil {
		return findings.Decimal(trusted.Value)
	}
	return "-"
}
