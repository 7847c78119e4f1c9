package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
)

// awkwardGraph has ties, repeats, self-loops, missing labels, and in node 0 a hub
// whose circle is cut inside a tie.
func awkwardGraph(t *testing.T, directed bool) links.Rows {
	rows, err := links.ChoiceProcess{
		Edges: 1200, LinksPerNode: 4, Popularity: 0.5, Mutuals: 1, Reciprocal: 3, SameCountry: 1, SameLanguage: 0.5, Labels: 3, Overlap: 0.5,
	}.Simulate(1)
	must(t, err)
	simulated := rows.Edges
	rows.Directed, rows.Edges, rows.Times, rows.Kinds = directed, nil, nil, nil
	for i, edge := range simulated {
		extra := []kpa.Edge{{Target: edge.Source}, simulated[i/2], {Source: edge.Target, Target: edge.Target}, {Source: edge.Source}}[i%4]
		if rows.Edges = append(rows.Edges, edge, extra); i%4 != 2 {
			rows.Edges = append(rows.Edges, kpa.Edge{Target: uint32(i * rows.Nodes / len(simulated))})
		}
		for len(rows.Times) < len(rows.Edges) {
			rows.Times = append(rows.Times, kpa.Tick(i/29))
		}
	}
	for node := 3; node < rows.Nodes; node += 7 {
		rows.Groupings[1].Labels[node] = links.NoLabel
	}
	return rows
}

func TestTheDocumentedSQLGivesTheLinkModelsScores(t *testing.T) {
	page, err := os.ReadFile("../../docs/links.md")
	must(t, err)
	_, query, _ := strings.Cut(string(page), "```sql\n")
	query, _, _ = strings.Cut(query, "```")
	query = strings.Replace(query, "/ abs(random()) as priority", "as priority", 1)
	for _, directed := range []bool{true, false} {
		query := strings.Replace(query, "'follows', true", fmt.Sprint("'follows', ", directed), 1)
		t.Run(fmt.Sprint("sqlite ", directed), func(t *testing.T) {
			t.Chdir(t.TempDir())
			testScores(t, "sqlite", "kindred.db", query, awkwardGraph(t, directed))
		})
		t.Run(fmt.Sprint("postgres ", directed), func(t *testing.T) {
			url := pgtest.Start(t).NewDatabase(t)
			t.Chdir(t.TempDir())
			testScores(t, "pgx", url, "set search_path to public, kindred;"+query, awkwardGraph(t, directed))
		})
	}
}

func testScores(t *testing.T, driver, results, query string, graph links.Rows) {
	var edges, nodes []string
	for row, edge := range graph.Edges {
		edges = append(edges, fmt.Sprintf("%d,%d,%d", edge.Source, edge.Target, graph.Times[row]))
	}
	for node := range graph.Nodes {
		nodes = append(nodes, fmt.Sprintf("%d,%d,%d", node, graph.Groupings[0].Labels[node], graph.Groupings[1].Labels[node]))
	}
	must(t, os.WriteFile("edges.csv", []byte("src,dst,ts\n"+strings.Join(edges, "\n")), 0o600))
	must(t, os.WriteFile("nodes.csv", []byte(strings.ReplaceAll("id,country,language\n"+strings.Join(nodes, "\n")+"\n", ",0\n", ",\n")), 0o600))
	output := mustRun(t, "run", "--edges", "edges.csv", "--nodes", "nodes.csv", "--as-of", "1970-01-01", "--publish", "--json", "--set", "graph=follows",
		"--set", "results.to="+results, "--set", fmt.Sprint("edges.directed=", graph.Directed), "--set", "edges.repeats=keep",
		"--set", "groupings=[{name: country}, {name: language}]", "--set", "checks.max_unlabelled=1", "--set", "edges.time_unit=s")
	var result schemas.Result
	must(t, json.NewDecoder(strings.NewReader(output)).Decode(&result))
	for _, term := range result.Links.Terms {
		if term.Weight == 0 {
			t.Fatalf("%s has no weight, so its feature goes untested", term.Name)
		}
	}

	history, err := links.NewHistory(graph)
	must(t, err)
	viewers, want := []uint32{0, 3, 40, uint32(graph.Nodes - 1)}, map[[2]uint32]float64{}
	var candidates []string
	for i, scores := range history.Score(result.Links.Terms, viewers...) {
		for _, scored := range scores {
			want[[2]uint32{viewers[i], scored.Node}], candidates = scored.Score, append(candidates, fmt.Sprint(viewers[i], ",", scored.Node, ",2"))
		}
	}

	db, err := sql.Open(driver, results)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	db.SetMaxOpenConns(1)
	setup, query, hasSetup := strings.Cut(query, ";")
	if !hasSetup {
		setup, query = "", setup
	}
	values := func(rows []string) string { return " values (" + strings.Join(rows, "), (") + ");" }
	_, err = db.ExecContext(t.Context(), `create table follows (src int, dst int, created_at int);
		create table members (id int, country int, language int); create table candidates (viewer_id int, candidate_id int, score int);
		insert into follows`+values(edges)+"insert into members"+values(nodes)+"insert into candidates"+values(candidates)+
		"update members set language = null where language = 0; analyze;"+setup)
	must(t, err)
	var unweighted int
	must(t, db.QueryRowContext(t.Context(), "select count(*) from ("+strings.Replace(query, "'follows'", "'unpublished'", 1)+") ranked where priority = 2").Scan(&unweighted))
	if unweighted != len(candidates) {
		t.Errorf("without terms, %d of %d candidates keep their score", unweighted, len(candidates))
	}
	rows, err := db.QueryContext(t.Context(), query)
	must(t, err)
	defer func() { must(t, rows.Close()) }()
	for rows.Next() {
		var pair [2]uint32
		var score float64
		must(t, rows.Scan(&pair[0], &pair[1], &score))
		if score = math.Log(score / 2); math.Abs(score-want[pair]) > 1e-5 {
			t.Fatalf("the query scores %v as %v, and Kindred as %v", pair, score, want[pair])
		}
		delete(want, pair)
	}
	must(t, rows.Err())
	if len(want) > 0 || len(candidates) < graph.Nodes {
		t.Errorf("%d of %d candidates got no score", len(want), len(candidates))
	}
}
