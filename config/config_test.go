package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/config"
)

func write(t *testing.T, yaml string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "k.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(options config.Options, asOf string) (*config.Config, error) {
	document, err := config.Read(options)
	if err != nil {
		return nil, err
	}
	return document.Resolve(asOf)
}

func mustLoad(t *testing.T, options config.Options, asOf string) *config.Config {
	t.Helper()
	settings, err := load(options, asOf)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDefaults(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	file := write(t, "edges: {from: e.csv}\nwindow:\n")
	got := mustLoad(t, config.Options{File: file}, "")
	same(t, filepath.Join(filepath.Dir(file), "e.csv"), got.Edges.From)
	same(t, config.Results{To: filepath.Join(folder, "kindred.db"), Schema: "kindred"}, got.Results)
	same(t, config.Checks{MaxUnlabelled: 0.25, MaxAge: config.Duration(48 * time.Hour), MaxEdgeChange: 0.2, MaxGroupShift: 0.05, MaxThetaShift: 0.1}, got.Checks)
	same(t, config.Tuning{Bounds: []float64{0.01, 100}, Strength: 0.5, Affinity: 0.5}, got.Tuning)
	same(t, "UTC", got.Timezone.String())
}

func TestLabelsStayAsTyped(t *testing.T) {
	file := write(t, "\ufeffedges: {from: e.csv}\r\ngroups:\r\n  missing: -1\r\n  merge: [{name: 010, labels: [NO, 007, 18_24, 1.10, true, null]}]\r\n")
	got := mustLoad(t, config.Options{File: file, Sets: []string{"groups.keep=[010, 1e3]"}}, "")
	same(t, config.Groups{
		Missing: []string{"-1"}, Keep: []string{"010", "1e3"},
		Merge: []config.Merge{{Name: "010", Labels: []string{"NO", "007", "18_24", "1.10", "true", "null"}}},
	}, got.Groups)
}

func TestAnEmptyListDiffersFromNone(t *testing.T) {
	stored, err := read(t, "edges: {from: e.csv}\ngroups: {missing: []}").YAML()
	if err != nil {
		t.Fatal(err)
	}
	same(t, config.Groups{Missing: []string{}}, mustLoad(t, config.Options{File: write(t, stored)}, "").Groups)
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	file := write(t, "graph: file\nedges: {from: /file.csv, time: file, source: file}\nwindow: {last: 2w}\nhistory: {period: day}")
	t.Setenv("KINDRED_GRAPH", "variable")
	t.Setenv("KINDRED_EDGES_TIME", "variable")
	t.Setenv("KINDRED_EDGES_TIME_FORMAT", "%d/%m/%Y")
	t.Setenv("KINDRED_GROUPS_KEEP", "[a, 007]")
	got := mustLoad(t, config.Options{
		File:  file,
		Sets:  []string{"edges.time=set", "edges.from=/set.csv", "window={last: null, to: 5}", "history=", "edges.comment=#", "edges.target='a' b 'c'"},
		Flags: []config.Flag{{Name: "--edges", Key: "edges.from", Value: "/flag.csv"}},
	}, "")
	same(t, []string{"file", "variable", "%d/%m/%Y", "set", "/flag.csv", "#"},
		[]string{got.Edges.SourceColumn, got.Graph, got.Edges.TimeFormat, got.Edges.Time, got.Edges.From, got.Edges.Comment})
	same(t, "'a' b 'c'", got.Edges.TargetColumn)
	same(t, []string{"a", "007"}, got.Groups.Keep)
	same(t, config.Window{To: "5"}, got.Window)
	same(t, config.History{}, got.History)
}

func TestVariablesExpandAfterParsing(t *testing.T) {
	t.Setenv("DB", "postgres://u:pa$sword@h/d")
	t.Setenv("TRICKY", "a: [b] # ${DB}")
	file := write(t, `
graph: ${TRICKY}
edges: {from: "${DB}", table: "t_${as_of}", where: "a = $1 and b = '$${X}'", directed: "${UNSET:-yes}"}`)
	got := mustLoad(t, config.Options{File: file}, "2026-01-31")
	same(t, config.Source{From: "postgres://u:pa$sword@h/d", Table: "t_2026-01-31", Where: "a = $1 and b = '${X}'"}, got.Edges.Source)
	same(t, "a: [b] # ${DB}", got.Graph)
	same(t, true, got.Edges.IsDirected())
}

func TestFaultsNameThePlaceAndTheCause(t *testing.T) {
	const edges = "edges: {from: e.csv}\n"
	const nodes = edges + "nodes: {from: n.csv}\n"
	for _, test := range []struct{ yaml, want string }{
		{edges + "history: {min_edgs: 10}", `k.yaml:2: unknown key "history.min_edgs"; did you mean "history.min_edges"?`},
		{edges + "min_edgs: 10", `did you mean "history.min_edges"?`},
		{edges + "nodse:", `unknown key "nodse"; did you mean "nodes"?`},
		{edges + "graph: a\ngraph: b", `line 3: mapping key "graph" already defined`},
		{edges + "---\ngraph: b", "more than one YAML document"},
		{"edges: {from: postgres://u:a,b,c@h/d}", "k.yaml:1: part of a value was read as a key"},
		{"edges: {from: e.csv, delimiter: '::'}", "edges.delimiter must be"},
		{"edges: {from: e.csv, delimiter: §}", "edges.delimiter must be"},
		{"edges: e.csv", "k.yaml:1: edges holds keys, such as edges.from"},
		{"edges: {from: [a, b]}", "edges.from: want a single value"},
		{"edges: {from: e.csv, repeats: merge}", `edges.repeats is "merge": want one of auto, keep, collapse`},
		{"edges: {from: e.csv, directed: maybe}", "want true or false"},
		{edges + "window: {last: 3 months}", `k.yaml:2: window.last is "3 months": want a positive length`},
		{edges + "window: {last: 1d, from: 2026-01-01}", "not both"},
		{edges + "timezone: Mars/Base", "want a zone"},
		{edges + "tuning: {bounds: [2, 3]}", "0 < low ≤ 1 ≤ high"},
		{edges + "checks: {max_unlabelled: 25}", "from 0 to 1"},
		{edges + "checks: {max_edge_change: nan}", "want a number"},
		{edges + "groups: {merge: [{name: a, label: [b]}]}", `k.yaml:2: unknown key "groups.merge[0].label"; did you mean "groups.merge.labels"?`},
		{edges + "groups: {merge: [a]}", "groups.merge[0]: want an entry with keys"},
		{edges + "edges.from: f.csv", "edges.from is set twice"},
		{nodes + "groupings: [{name: a}, {name: b, min_nods: 1}]", `k.yaml:3: unknown key "groupings[1].min_nods"; did you mean "groupings.min_nodes"?`},
		{nodes + "groupings: [{name: a, case: upper}]", "k.yaml:3: groupings[0].case: want one of fold, exact"},
		{nodes + "groupings: [{name: a, min_nodes: -1}]", "groupings[0].min_nodes: want a whole number"},
		{nodes + "groupings: [{name: a, name: b}]", `"name" already defined`},
		{nodes + "groupings: [{name: a, bands: [1, x]}]", "groupings[0].bands[1]: want a number"},
		{nodes + "groupings: [{name: a, bands: [2, 2]}]", "groupings[0].bands must rise"},
		{nodes + "groupings: [{name: a, merge: [{name: b}]}]", "groupings[0].merge[0] needs a name and labels"},
		{nodes + "groupings: [{name: a}, {name: A}]", "is taken by an earlier entry"},
		{nodes + "groupings: [{name: a/b}]", "needs a name of letters"},
		{nodes + "groupings: [{name: a}]\ngroups: {min_nodes: 2}", "takes the place of nodes.group and groups"},
		{nodes + "groupings: &a [*a]", "groupings[0]: want an entry"},
		{edges + "slices: [{name: a, edge: b, node: c}]", "slices[0] needs either edge or node"},
		{edges + "tuning: {organic: {slice: a, values: b}}", "no entry of slices has that name"},
		{edges + "tuning: {affinity: -1.5}", "from -1 to 1"},
		{edges + "tuning: {strength: [1]}", "tuning.strength: want a single value"},
		{edges + "groups: {keep: {a: b}}", "groups.keep[0]: want a single value"},
		{edges + "results: {to: 'host=h dbname=d'}", "results.to must be an SQLite file or a URL"},
		{edges + "results: {to: postgres//host/d}", "results.to must be an SQLite file or a URL"},
		{edges + "results: {to: 'postgres:/u:secret@h/d'}", "results.to must be an SQLite file or a URL"},
		{edges + "results: {to: 'u:secret@h/d'}", "results.to must be an SQLite file or a URL"},
		{edges + "results: {to: 'localhost:5432/d'}", "results.to must be an SQLite file or a URL"},
		{edges + "timeout: postgres://u:secret@h/d", `timeout is "postgres://u@h/d"`},
		{"edges: {from: 's3://key:secret@bucket/e.csv'}", "no password or token"},
		{"edges: {from: '${NO_A}', time: '${NO_B}${as_of}'}", "unset or empty: NO_A, NO_B, as_of"},
		{"edges: {from: 'postgres://h/d'}", "either edges.table or edges.query"},
		{"edges: {from: e.csv, where: a > 1}", "clear it with --set edges.where="},
		{"edges: {from: 'mysql://u:secret@h/d'}", "must be a file"},
		{"edges: {from: 'host=h password=secret'}", "must be a file"},
		{edges + "nodes: {from: 'postgres://h/d', table: t, conflicts: first}", "DISTINCT ON"},
		{"edges: {from: e.csv, source_group: a}", "set both"},
		{edges + "metrics: e.csv", "must end in .prom"},
		{"edges:\n\tfrom: e.csv", "not tabs"},
		{"edges:\n  time_format: %d/%m/%Y", "single quotes"},
		{"", "no edges to read"},
	} {
		_, err := load(config.Options{File: write(t, test.yaml)}, "")
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", test.yaml, err, test.want)
		}
	}
}

func TestResultsNeedNoSource(t *testing.T) {
	got, graph, err := config.LoadResults(config.Options{File: write(t, "graph: g\nedges: {from: '${UNSET}'}\nresults: {to: /r.db}")})
	if err != nil || got.To != "/r.db" || graph != "g" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRecordRepeatsTheRunWithoutSecrets(t *testing.T) {
	t.Setenv("NAME", "n.csv")
	t.Setenv("KEY", "secret-one")
	t.Setenv("KINDRED_RESULTS_TO", "postgres://u:secret-two@h/d")
	options := config.Options{Sets: []string{"groups.keep=[007, 'a, b', null]", "graph='null'"}, File: write(t, `
edges: {from: "postgres://u:${KEY}@h/d", table: t, where: "key = '${KEY}' -- a: b", directed: yes}
nodes: {from: "${NAME}"}`)}
	record := func() (string, []config.Recorded) {
		document, err := config.Read(options)
		if err != nil {
			t.Fatal(err)
		}
		yaml, err := document.YAML()
		if err != nil {
			t.Fatal(err)
		}
		values, err := document.Record("")
		if err != nil {
			t.Fatal(err)
		}
		return yaml, values
	}
	yaml, values := record()
	for _, value := range append(values, config.Recorded{Value: yaml}) {
		if strings.Contains(value.Value, "secret") {
			t.Errorf("a secret is in %q", value.Value)
		}
	}
	want, got := mustLoad(t, options, ""), mustLoad(t, config.Options{File: write(t, yaml)}, "")
	same(t, want.Edges, got.Edges)
	same(t, want.Nodes, got.Nodes)
	same(t, want.Groups, got.Groups)
	same(t, "null", got.Graph)

	t.Setenv("KEY", "another")
	options.Sets = append(options.Sets, "tuning.strength=0.50")
	_, after := record()
	var changed []string
	for i := range after {
		if after[i].Value != values[i].Value {
			changed = append(changed, after[i].Key.Name)
		}
	}
	same(t, []string{"edges.where"}, changed)
}

func TestDurationsPrintAsTheyAreWritten(t *testing.T) {
	for _, text := range []string{"1s", "500ms", "30m", "2d", "1d12h", "3d4m5s"} {
		var length config.Duration
		if err := length.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		same(t, text, length.String())
	}
}
