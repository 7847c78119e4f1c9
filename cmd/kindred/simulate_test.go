package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// simulateInto runs a simulate command line that writes to folder.
func simulateInto(t *testing.T, folder, line string) (status int, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	args := append([]string{"simulate"}, strings.Fields(line)...)
	return execute(t.Context(), append(args, "--out", folder), nil, &out, &errs), errs.String()
}

// simulatedRows returns the rows of both files, without their headers.
func simulatedRows(t *testing.T, line string) (edges, nodes [][]string) {
	t.Helper()
	folder := t.TempDir()
	if status, stderr := simulateInto(t, folder, line); status != exitDone {
		t.Fatalf("%s: exit %d: %s", line, status, stderr)
	}
	return csvRowsIn(t, folder, "edges.csv"), csvRowsIn(t, folder, "nodes.csv")
}

func csvRowsIn(t *testing.T, folder, name string) [][]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func TestSimulateFlagsThatMeanTheSame(t *testing.T) {
	const days = "kpa --edges 1000 --span 10d "
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"kpa --theta 0.25", "kpa --gamma 0.2 --alpha 0.75", true},
		{days, "kpa --edges 1000 --edges-per-day 100", true},
		{days, "kpa --span 10d --edges-per-day 100 --start 2024-01-01T00:00:00Z", true},
		{days + "--change 300=0 --change 700=1", days + "--change 70%=1 --change 2024-01-04=0", true},
		{"tree --nodes 101 --span 2d", "tree --nodes 101 --edges-per-day 50", true},
		{days, days + "--change 300=0", false},
		{"kpa --repeats 2 --end-rate 0.001", "kpa --repeats 2,2 --end-rate 0.001,0.001", true},
		{"kpa", "kpa --seed 2", false},
		{"kpa", "kpa --directed", false},
		{"kpa", "kpa --spread 0.4", false},
		{"kpa --repeats 2", "kpa --repeats 2 --weighted", false},
		{"kpa --end-rate 0.001", "kpa --end-rate 0.001,0.003", false},
		{"tree --max-links 3", "tree --max-links 3 --directed", false},
		{"kpa", "kpa --q 0.1", false},
		{"kpa", "kpa --p 0.5,0.5", false},
		{"tree", "tree --alpha 0.5", false},
		{"tree", "tree --offset 2", false},
		{"tree", "tree --max-links 2", false},
	} {
		a, _ := simulatedRows(t, test.a)
		b, _ := simulatedRows(t, test.b)
		if slices.EqualFunc(a, b, slices.Equal) != test.same {
			t.Errorf("%q and %q: want the same edges to be %v", test.a, test.b, test.same)
		}
	}
}

func TestSimulateWritesTheSizesAndDatesAskedFor(t *testing.T) {
	edges, nodes := simulatedRows(t, "tree --nodes 49 --start 2025-03-01 --span 2d")
	if len(edges) != 48 || len(nodes) != 49 || edges[0][2] != "2025-03-01T00:00:00Z" || edges[47][2] != "2025-03-02T23:00:00Z" {
		t.Errorf("got %d nodes and the edges %v", len(nodes), edges)
	}
}

func TestARunKeepsEveryEdgeThatSimulateWrites(t *testing.T) {
	for line, format := range map[string]string{
		"kpa --edges 20000 --q 0":          "csv",
		"kpa --edges 20000 --q 0.001":      "parquet",
		"kpa --edges 20000 --span 90d":     "csv",
		"tree --nodes 20001 --span 52w":    "parquet",
		"tree --nodes 20001 --p 0.25,0.75": "csv",
	} {
		folder := t.TempDir()
		if status, stderr := simulateInto(t, folder, line+" --format "+format); status != exitDone {
			t.Fatalf("%s: exit %d: %s", line, status, stderr)
		}
		in := func(name string) string { return filepath.Join(folder, name) }
		args := []string{"run", "--edges", in("edges." + format), "--nodes", in("nodes." + format), "--set", "results.to=" + in("runs.db"), "--json"}
		var stdout, stderr strings.Builder
		if status := execute(t.Context(), args, nil, &stdout, &stderr); status != exitDone {
			t.Fatalf("%s: the run exits %d: %s", line, status, &stderr)
		}
		var result struct {
			Input      struct{ Edges int }
			Historical *struct{}
		}
		if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil || result.Input.Edges != 20_000 || result.Historical == nil {
			t.Errorf("%s: got %+v (%v), want 20,000 edges with a history", line, result, err)
		}
	}
}

func TestSimulateRefusesBadFlags(t *testing.T) {
	for line, want := range map[string]string{
		"kpa --theta 2":                              "theta must be from 0 to 1",
		"kpa --gamma 0.5":                            "missing [alpha]",
		"kpa --gamma 0.5 --alpha 1 --theta 1":        "[gamma theta] were all set",
		"kpa --gamma 0 --alpha 1":                    "gamma and alpha must",
		"kpa --p 0.5,0.6":                            "add up to 1, not 1.1",
		"kpa --edges 0":                              "edges must be from 5",
		"kpa --format xlsx":                          "--format must be csv or parquet",
		"kpa --change 0.3":                           "want WHEN=THETA",
		"kpa --change soon=0.3":                      "want WHEN=THETA",
		"kpa --change 100%=0.3":                      "between the first edge and the last",
		"kpa --change 2024-01-05=0.3":                "a date needs --span",
		"kpa --span 2d --change 2024-01-05=0.3":      "between the first edge and the last",
		"kpa --start 2024-01-05":                     "--start needs --span",
		"kpa --start 5/1/2024 --span 1d":             "want a date",
		"kpa --span 3":                               "such as 30m",
		"kpa --edges-per-day 0":                      "must be above 0",
		"kpa --edges-per-day 0.001":                  "centuries",
		"kpa --edges 9 --span 1d --edges-per-day 10": "make 10 edges, not 9",
		"tree --offset -1":                           "--offset must be above -1",
		"tree --max-links 0":                         "--max-links must be at least 1",
		"tree --alpha 400":                           "must be finite",
	} {
		folder := filepath.Join(t.TempDir(), "out")
		if status, stderr := simulateInto(t, folder, line); status != exitUsage || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d with %q, want exit 2 with %q", line, status, stderr, want)
		}
		if _, err := os.Stat(folder); err == nil {
			t.Errorf("%s made its folder", line)
		}
	}
}
