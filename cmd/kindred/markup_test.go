package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/schemas"
)

// writeInEachFormat writes one directed graph with times, and two attributes of its nodes.
func writeInEachFormat(t *testing.T) {
	t.Helper()
	var nodes, edges, graphML, gml strings.Builder
	for i := range 60 {
		team, age := []string{"red", "blue", "green"}[i%3], 15+i*7%40
		fmt.Fprintf(&nodes, "u%d,%s,%d\n", i, team, age)
		fmt.Fprintf(&graphML, "<node id='u%d'><data key='t'>%s</data><data key='a'>%d.0</data></node>\n", i, team, age)
		fmt.Fprintf(&gml, "node [ id %d label \"u%[1]d\" team %q age %d ]\n", i, team, age)
	}
	for i := range 400 {
		source, target := i%60, i*i%59/(1+i%4)
		fmt.Fprintf(&edges, "u%d,u%d,%d\n", source, target, i)
		fmt.Fprintf(&graphML, "<edge source='u%d' target='u%d'><data key='s'>%d</data></edge>\n", source, target, i)
		fmt.Fprintf(&gml, "edge [ source %d target %d time %d ]\n", source, target, i)
	}
	writeFile(t, "nodes.csv", "id,team,age\n"+nodes.String())
	writeFile(t, "edges.csv", "follower,followee,time\n"+edges.String())
	writeFile(t, "g.graphml.gz", gzipped("<graphml><key id='t' for='node' attr.name='team'/><key id='a' for='node' attr.name='age'/>"+
		"<key id='s' for='edge' attr.name='time'/><graph edgedefault='directed'>"+graphML.String()+"</graph></graphml>"))
	writeFile(t, "g.txt", "graph [ directed 1\n"+gml.String()+"]")
}

func TestGraphMLAndGMLGiveTheFiguresOfCSV(t *testing.T) {
	t.Chdir(t.TempDir())
	writeInEachFormat(t)
	for _, settings := range []string{"nodes: {group: team}", "groupings: [{name: team}, {name: age, bands: [30]}]"} {
		writeFile(t, "k.yaml", settings)
		figures := func(args ...string) []schemas.Result {
			got := runKindred(t, append([]string{"run", "--json", "-c", "k.yaml", "--select", "snapshot,historical"}, args...)...)
			if got.status != exitDone {
				t.Fatalf("%v under %s: %s", args, settings, got.stderr)
			}
			return figuresIn(t, got.stdout)
		}
		want := figures("--edges", "edges.csv", "--nodes", "nodes.csv")
		for _, args := range [][]string{{"--edges", "g.graphml.gz"}, {"--edges", "g.txt"}, {"--edges", "edges.csv", "--nodes", "g.txt"}} {
			if difference := cmp.Diff(want, figures(args...)); difference != "" {
				t.Errorf("%v under %s: %s", args, settings, difference)
			}
		}
	}
}

func TestOtherGraphFiles(t *testing.T) {
	checkInputs(t, []inputCase{
		{"GEXF", `<?xml version="1.0"?> / <gexf version="1.3">`, "", "", 1, "GEXF"},
		{"Pajek", "*Vertices 2 / *Arcs / 1 2", "", "", 1, "Pajek"},
		{"groupings without nodes", "1,2", "", "groupings: [{name: team}]", 2, "groupings.team needs nodes.from"},
		{"exclusions without nodes", "1,2", "", "nodes: {exclude: bot}", 2, "nodes.exclude needs nodes.from"},
	})
}
