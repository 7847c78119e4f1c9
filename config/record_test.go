package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/config"
)

func read(t *testing.T, yaml string) *config.Document {
	t.Helper()
	document, err := config.Read(config.Options{File: write(t, yaml)})
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func defining(t *testing.T, yaml, grouping string) (settings []string) {
	t.Helper()
	values, err := read(t, yaml).Record(grouping)
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range values {
		if value.Key.Defining {
			settings = append(settings, value.Key.Name+"="+value.Value)
		}
	}
	return settings
}

const several = `
$schema: config.schema.json
edges: {from: e.csv, version: 9223372036854775807}
nodes: {from: n.csv}
groupings:
  - &first {name: country, min_nodes: 010, merge: {name: 007, labels: [NO, 1.10]}, case: fold, missing: []}
  - {<<: *first, name: age, column: years, bands: [-1, 2.5], merge: , case: "${UNSET:-}"}
slices: {name: origin, edge: source, baseline: 00}
tuning: {organic: {slice: origin, values: search}}
results: {to: ~/k.db}
`

func TestEntriesAreDecodedLikeOtherKeysAndRepeated(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	stored, err := read(t, several).YAML()
	if err != nil {
		t.Fatal(err)
	}
	for _, yaml := range []string{several, stored} {
		got := mustLoad(t, config.Options{File: write(t, yaml)}, "")
		same(t, []config.Grouping{
			{Name: "country", Column: "country", Groups: config.Groups{Missing: []string{}, MinNodes: 10, Case: config.FoldCase, Merge: []config.Merge{{Name: "007", Labels: []string{"NO", "1.10"}}}}},
			{Name: "age", Column: "years", Bands: []float64{-1, 2.5}, Groups: config.Groups{Missing: []string{}, MinNodes: 10}},
		}, got.Groupings)
		same(t, []config.Slice{{Name: "origin", Edge: "source", Baseline: "00"}}, got.Slices)
		same(t, 1, got.Tuning.Affinity)
		same(t, 1<<63-1, *got.Edges.Version)
		same(t, filepath.Join(os.Getenv("HOME"), "k.db"), got.Results.To)
	}
}

func TestAGroupingRecordsWhatItsOwnConfigWould(t *testing.T) {
	own := "edges: {from: e.csv}\nnodes: {from: n.csv, group: country}\ntuning: {organic: {slice: origin, values: search}}\n" +
		"groups: {min_nodes: 010, merge: {name: 007, labels: [NO, 1.10]}, case: fold, missing: []}"
	same(t, defining(t, own, ""), defining(t, several, "country"))
	edited := strings.Replace(several, "2.5", "3", 1)
	for grouping, changes := range map[string]bool{"": false, "country": false, "age": true} {
		same(t, changes, !slices.Equal(defining(t, several, grouping), defining(t, edited, grouping)))
	}
}

func TestVariablesStayButNotTheirSecretDefaults(t *testing.T) {
	for from, want := range map[string]string{
		"${DB:-postgres://u:hush@h/d}":                "${DB:-postgres://u@h/d}",
		"postgres://u:${PW:-hu@sh}@${HOST:-h}:${P}/d": "postgres://u:${PW}@${HOST:-h}:${P}/d",
		"postgres://${USER:-u}:hush@h/d":              "postgres://${USER:-u}@h/d",
		"postgres://h/d?password=${PW:-hush}":         "postgres://h/d?password=${PW}",
	} {
		got, err := read(t, "edges: {from: '"+from+"'}").YAML()
		if err != nil || got != "edges:\n  from: "+want+"\n" {
			t.Errorf("%s: got %q, %v", from, got, err)
		}
	}
}

func TestRepeatAddsWhatTheConfigLeftOpen(t *testing.T) {
	got, err := config.Repeat("edges: {from: '${DB}?sslmode=require'}\ngroupings: [{name: a}]", map[string]string{
		"edges.directed": "false", "edges.version": "0", "nodes.group": "a", "groups.min_nodes": "5", "tuning.bounds": "[0.1, 10]", "tuning.strength": "0.5",
	})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "edges:\n  from: ${DB}?sslmode=require\n  version: 0\n  directed: false\ngroupings: [{name: a}]\ntuning:\n  bounds: [\"0.1\", \"10\"]\n", got)
}
