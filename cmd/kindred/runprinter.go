package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

// runPrinter prints the runs of one command as they end. A backfill gets a line
// for each day, and the summary of the last.
type runPrinter struct {
	w                io.Writer
	json, isBackfill bool
	last             *schemas.Record
}

func (p *runPrinter) add(record *schemas.Record) error {
	switch {
	case p.json:
		return printJSON(p.w, record.Result)
	case !p.isBackfill:
		return p.printWhole(record)
	}
	// The widths are fixed, since a line cannot wait for the days after it.
	const line = "%-10s  %-22s  %-8s  %13s  %7s  %7s  %8v\n"
	if p.last == nil {
		fmt.Fprintf(p.w, line, "As of", "Run", "Status", "Edges", "θ", "α", "Warnings")
	}
	p.last = record
	run, result := &record.Run, record.Result
	theta, _ := findings.Theta(result)
	alpha := "-"
	if trusted := findings.Alpha(result); trusted != nil {
		alpha = figure(trusted.Value)
	}
	_, err := fmt.Fprintf(p.w, line, asOfText(run), run.ID, run.Status, humanize.Comma(result.Input.Edges), figure(theta.Value), alpha, len(result.Warnings))
	return err
}

func (p *runPrinter) finish() error {
	if p.last == nil {
		return nil
	}
	fmt.Fprintln(p.w)
	return p.printWhole(p.last)
}

func (p *runPrinter) printWhole(record *schemas.Record) error {
	if err := printSummary(p.w, &record.Run, record.Result); err != nil || !record.Run.Published {
		return err
	}
	_, err := fmt.Fprintln(p.w, "Published.")
	return err
}
