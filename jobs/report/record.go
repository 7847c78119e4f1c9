package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/kindred/kindred/jobs/checks"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

func (r *reporter) about() section {
	const layout = "2006-01-02 15:04:05 MST"
	run := &r.named.Run
	text := fmt.Sprintf("Run %s started at %s, with Kindred %s.", run.ID, run.StartedAt.UTC().Format(layout), run.Version)
	if run.FinishedAt != nil {
		text += fmt.Sprintf(" It took %v.", run.FinishedAt.Sub(run.StartedAt).Round(time.Millisecond))
	}
	blocks := []block{{Text: []string{text}}}
	if r.Subject != nil {
		var rows, checked, estimates, fits []block
		for _, record := range r.Runs() {
			title := ""
			if run.SetID != "" {
				title = "Graph " + findings.Visible(record.Run.Graph)
			}
			parameters, notes := findings.Estimates(record)
			rows = append(rows, block{Title: title, Table: newTable(rowTable(&record.Result.Input))})
			checked = append(checked, block{Title: title, Table: tableOfClass("words", checkTable(record))})
			estimates = append(estimates, block{Title: title, Table: newTable(parameters), Notes: notes})
			fits = append(fits, block{Title: title, Blocks: []block{degrees(findings.Grouping{Record: record})}})
		}
		for _, source := range r.named.Result.Input.Sources {
			rows = append(rows, block{Title: "How the " + source.Of + " were read", Table: tableOfClass("words", sourceTable(&source))})
		}
		blocks = append(blocks,
			block{Title: "What was read, and what was dropped", Folded: true, Blocks: rows},
			block{Title: "Data checks", Folded: run.Status != schemas.Rejected, Blocks: checked},
			block{Title: "The model's parameters", Folded: true, Blocks: estimates},
			block{Title: "How well the model fits the degrees", Folded: true, Blocks: fits})
	}
	return section{Topic: findings.OfRun, Title: "About this run", Blocks: append(blocks, block{Title: "The config", Folded: true, Code: withoutFolders(run.Config)})}
}

func rowTable(input *schemas.Input) findings.Table {
	t := findings.Table{Head: []string{"Rows", "Count", "Share"}}
	add := func(name string, rows int64) {
		t.Add(name, findings.Plain(findings.Count(rows), findings.Percent(findings.Share(rows, input.Rows)))...)
	}
	add("Kept as edges", input.Edges)
	if live := input.LiveEdges; live != nil {
		add("Of those, not ended, and so in the snapshot", *live)
	}
	for _, reason := range input.Dropped.Counts() {
		add("Dropped: "+reason.Meaning, reason.Rows)
		t.Note = "A row counts under the first reason that applies to it."
	}
	return t
}

func sourceTable(source *schemas.SourceReport) (t findings.Table) {
	add := func(name, text string) { t.Add(name, findings.Cell{Text: findings.Visible(text)}) }
	name := withoutFolders(source.Name)
	if filepath.IsAbs(source.Name) {
		name = "…/" + filepath.Base(source.Name)
	}
	add("Source", name)
	add("Format", source.Format)
	for _, use := range source.Columns {
		column := findings.Visible(use.Column)
		if use.Inferred {
			column += " (inferred)"
		}
		add(use.Setting, column)
	}
	if len(source.Unused) > 0 {
		add("Unused", strings.Join(source.Unused, ", "))
	}
	for _, note := range source.Notes {
		add("Note", withoutFolders(note))
	}
	return t
}

func checkTable(record *schemas.Record) (t findings.Table) {
	for _, check := range record.Result.Checks {
		// Under schema 2 this check passed a run that had no labels to check.
		if check.Name == checks.NoLabels.Name && record.LacksLabels() {
			check = checks.NoLabels
		}
		t.Add(check.Name, findings.Cell{Text: string(check.Outcome), Detail: findings.Visible(withoutFolders(check.Detail))})
	}
	return t
}

// folders matches those of an absolute path, whose names may hold single spaces, but
// not those of a URL or of a string in SQL.
var folders = regexp.MustCompile(`(^|[\s"(=\[]|: '|file://)/(?:[^/\s:]+(?: [^/\s:]+){0,3}/)+`)

// withoutFolders keeps the names of users and machines out of a page that is passed round.
func withoutFolders(text string) string { return folders.ReplaceAllString(text, "$1…/") }
