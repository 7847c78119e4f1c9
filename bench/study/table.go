package main

import (
	"fmt"
	"strings"
)

// table is one Markdown section.
type table struct {
	title, note string
	header      []string
	rows        [][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t table) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s\n\n%s\n\n| %s |\n|%s\n", t.title, t.note, strings.Join(t.header, " | "), strings.Repeat("---|", len(t.header)))
	for _, row := range t.rows {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(row, " | "))
	}
	return text.String()
}

// beside writes our figure with the published or true one in brackets.
func beside(format string, ours, theirs float64) string {
	return fmt.Sprintf(format+" ("+format+")", ours, theirs)
}

func besideMSE(ours, theirs float64) string {
	return scientific(ours) + " (" + scientific(theirs) + ")"
}

func scientific(x float64) string { return strings.Replace(fmt.Sprintf("%.1e", x), "e-0", "e-", 1) }

func plain(x float64) string { return fmt.Sprintf("%.3g", x) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// target is a promise about accuracy, and what the study found.
type target struct {
	promise, found string
	met            bool
}

func targetTable(targets []target) table {
	t := table{title: "Targets", note: "Each is judged by its worst setting.", header: []string{"Target", "Found", "Met"}}
	for _, target := range targets {
		met := "**no**"
		if target.met {
			met = "yes"
		}
		t.add(target.promise, target.found, met)
	}
	return t
}
