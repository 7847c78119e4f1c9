package findings

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func estimate(value, low, high float64) kpa.Estimate {
	return kpa.Estimate{Value: &value, Low: &low, High: &high, Status: kpa.OK}
}

func withinATenth(value float64) kpa.Estimate { return estimate(value, value-0.1, value+0.1) }

func undefined(reason string) kpa.Estimate {
	return kpa.Estimate{Status: kpa.Undefined, Reason: reason}
}

func about(result *schemas.Result) *Subject {
	record := &schemas.Record{Result: result}
	return About(schemas.Set{record}, record)
}

// block is some pairs of members between two groups, each with so many rows.
type block struct{ from, to, pairs, rows int }

// counted fits a graph of the groups a, b, c, d and any later ones, in which every pair has members of its own.
func counted(t *testing.T, directed bool, blocks ...block) *schemas.Result {
	t.Helper()
	summarize := func(repeat int) *kpa.Summary {
		graph := &kpa.Graph{Directed: directed, Groups: []string{"a", "b", "c", "d"}}
		for _, b := range blocks {
			for len(graph.Groups) <= max(b.from, b.to) {
				graph.Groups = append(graph.Groups, string(rune('a'+len(graph.Groups))))
			}
			for range b.pairs {
				source := uint32(len(graph.GroupOf))
				graph.GroupOf = append(graph.GroupOf, uint16(b.from), uint16(b.to))
				for range 1 + repeat*(b.rows-1) {
					graph.Edges = append(graph.Edges, kpa.Edge{Source: source, Target: source + 1})
				}
			}
		}
		summary, err := kpa.Summarize(graph)
		if err != nil {
			t.Fatal(err)
		}
		return summary
	}
	all, first := summarize(1), summarize(0)
	result := &schemas.Result{
		Input:  schemas.Input{Rows: all.Edges(), Edges: all.Edges(), ScoredEdges: all.Edges(), Nodes: all.Nodes(), Directed: directed, Repeats: "keep"},
		Groups: all.Totals(), Mixing: all.MixingCells(), Snapshot: new(kpa.FitSnapshot(all)), Exposure: kpa.FitExposure(all, all),
	}
	if first.Edges() < all.Edges() {
		result.DistinctPairs = kpa.CountDistinctPairs(first)
	}
	return result
}

func (a Answer) text() string { return a.Verdict + ". " + strings.Join(sentences(a.Evidence...), " ") }

// text has a | after each cell, and a line for each row.
func (t Table) text() (text string) {
	for _, row := range t.Rows {
		for _, cell := range row {
			text += strings.TrimSpace(cell.Text+" "+cell.Detail) + "|"
		}
		text += "\n"
	}
	return text
}

// expect wants each part in the text, or not if it starts with !.
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == unwanted {
			t.Errorf("want %q of: %s", part, text)
		}
	}
}
