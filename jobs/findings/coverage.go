package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
)

// Coverage says what part of the rows the figures rest on, where that is not nearly all.
// Repeats, self-loops and rows that make no link are not missed.
func (s *Subject) Coverage() (notes []string) {
	whole := coverage(&s.Whole.Result.Input)
	notes = sentences(Grouping{Record: s.Whole}.noteOf(whole))
	for _, g := range s.Groupings {
		if own := coverage(&g.Result.Input); own != whole {
			notes = append(notes, sentences(g.noteOf(own))...)
		}
	}
	for _, setting := range s.Whole.Run.Settings {
		if strings.HasSuffix(setting.Key, ".where") && setting.Value != "" {
			notes = append(notes, fmt.Sprintf("Only rows that match %s were read.", setting.Key))
		}
	}
	return notes
}

func (g Grouping) noteOf(text string) string {
	if text == "" {
		return ""
	}
	return g.sentence("%s", text)
}

func coverage(input *schemas.Input) string {
	const negligible = 0.01
	missed := input.Dropped
	missed.Repeat, missed.SelfLoop, missed.Deletion, missed.ZeroWeight = 0, 0, 0, 0
	counts := missed.Counts()
	if early := input.Edges - input.ScoredEdges; early > 0 {
		counts = append(counts, schemas.DropCount{Meaning: "before the window, and so not scored", Rows: early})
	}
	var rows int64
	var reasons []string
	for _, count := range counts {
		rows, reasons = rows+count.Rows, append(reasons, fmt.Sprintf("%s (%s)", Count(count.Rows), count.Meaning))
	}
	if Share(rows, input.Rows) < negligible {
		return ""
	}
	return fmt.Sprintf("this run covers %s of the %s read. Left out: %s.", Percent(1-Share(rows, input.Rows)), Counted(input.Rows, "row"), strings.Join(reasons, "; "))
}

// unknowns says why questions went unanswered.
func (s *Subject) unknowns(noForecast error) Answer {
	a := Answer{Topic: OfRun, Question: "What can this run not tell?"}
	input, run := &s.Whole.Result.Input, &s.Whole.Run
	switch {
	case input.Edges == 0:
		a.Verdict, a.Evidence = "Anything", []string{"The graph has no edges."}
	case run.Selected != "":
		a.Verdict, a.Evidence = "Whatever needs other steps", []string{fmt.Sprintf("It ran with --select %s.", Visible(run.Selected))}
		if model := s.Whole.Result.Links; model != nil && model.Reason != "" {
			a.Evidence = append(a.Evidence, noModel(model))
		}
	case input.NewestEdge == "":
		a.Verdict, a.Evidence = "Anything that needs times", []string{"For change, reasons, a backtest and a forecast, name a time column with --time or in edges.time."}
	default:
		var missing []string
		add := func(what, why string) {
			missing, a.Evidence = append(missing, what), append(a.Evidence, why)
		}
		if model := s.Whole.Result.Links; model == nil {
			add("direct effects", "It has no link model, which needs the local engine and a run by this version.")
		} else if model.Reason != "" {
			add("direct effects", noModel(model))
		}
		if noForecast != nil {
			add("where it leads", fmt.Sprintf("There is no forecast: %v.", noForecast))
		}
		if len(missing) > 0 {
			a.Verdict = capitalized(english.WordSeries(missing, "and"))
		}
	}
	return a
}

func noModel(model *links.Model) string { return "There is no link model: " + model.Reason + "." }

// Runs lists the run on the whole graph, and then those of its groupings.
func (s *Subject) Runs() []*schemas.Record {
	runs := []*schemas.Record{s.Whole}
	for _, g := range s.Groupings {
		runs = append(runs, g.Record)
	}
	return slices.Compact(runs)
}

// Warnings gives each once, and names the grouping of one that the whole graph's run lacks.
func (s *Subject) Warnings() (warnings []string) {
	for _, record := range s.Runs() {
		for _, warning := range record.Result.Warnings {
			if record == s.Whole {
				warnings = append(warnings, Visible(warning))
			} else if !slices.Contains(s.Whole.Result.Warnings, warning) {
				warnings = append(warnings, record.Run.Grouping+": "+Visible(warning))
			}
		}
	}
	return warnings
}
