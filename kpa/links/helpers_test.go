package links_test

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func readNumbers(t *testing.T, path string) (rows [][3]uint32) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		var row [3]uint32
		for i, cell := range record {
			number, err := strconv.Atoi(cell)
			if err != nil {
				t.Fatal(err)
			}
			row[i] = uint32(number)
		}
		rows = append(rows, row)
	}
	return rows
}

// smallGraph has tied times, repeats, self-loops and nodes without a label.
func smallGraph(t *testing.T, directed bool) links.Rows {
	rows := links.Rows{Directed: directed, Groupings: []links.Grouping{{Name: "a"}, {Name: "b"}}}
	for _, node := range readNumbers(t, "testdata/nodes.csv") {
		rows.Nodes++
		for g := range rows.Groupings {
			rows.Groupings[g].Labels = append(rows.Groupings[g].Labels, node[1+g])
		}
	}
	for _, row := range readNumbers(t, "testdata/rows.csv") {
		rows.Edges, rows.Times = append(rows.Edges, kpa.Edge{Source: row[0], Target: row[1]}), append(rows.Times, kpa.Tick(row[2]))
	}
	return rows
}

var truth = links.ChoiceProcess{LinksPerNode: 8, Popularity: 0.5, Mutuals: 1.5, Reciprocal: 2, SameCountry: 1.5, Labels: 4, Overlap: 0.7}

func simulated(t testing.TB, edges int) links.Rows {
	t.Helper()
	process := truth
	process.Edges = edges
	rows, err := process.Simulate(1)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func history(t testing.TB, rows links.Rows) *links.History {
	t.Helper()
	h, err := links.NewHistory(rows)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func term(model links.Model, name string) links.Term {
	return model.Terms[slices.IndexFunc(model.Terms, func(t links.Term) bool { return t.Name == name })]
}

func wantNear(t *testing.T, name string, got kpa.Estimate, want, tolerance float64) {
	t.Helper()
	if got.Value == nil {
		t.Errorf("%s has no value: %s", name, got.Reason)
	} else if math.Abs(*got.Value-want) > tolerance {
		t.Errorf("%s = %v, want %v ± %v", name, *got.Value, want, tolerance)
	}
}
