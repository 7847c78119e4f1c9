package report

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// simulate grows 120 days of a graph whose θ falls from 0.8 to 0.2 on 2024-03-01.
func simulate(t rapid.TB, groups, edges int) *kpa.Graph {
	t.Helper()
	graph, err := kpa.KPA{
		Edges: edges, Theta: 0.8, Q: 0.4, P: slices.Repeat([]float64{1 / float64(groups)}, groups),
		Changes: []kpa.ThetaChange{{EdgesBefore: edges / 2, Theta: 0.2}},
		Dates:   kpa.Dates{Start: time.Date(2024, 1, 1, 12, 0, 0, 0, time.UTC), Span: 120 * 24 * time.Hour},
	}.Simulate(1)
	must(t, err)
	return graph
}

// analyse runs every step that the graph allows.
func analyse(t rapid.TB, graph *kpa.Graph, period kpa.Period) *schemas.Record {
	t.Helper()
	summary, err := kpa.Summarize(graph)
	must(t, err)
	edges := summary.Edges()
	result := &schemas.Result{
		Input:  schemas.Input{Rows: edges, Edges: edges, ScoredEdges: edges, Nodes: summary.Nodes(), Directed: graph.Directed},
		Groups: summary.Totals(), Mixing: summary.MixingCells(),
		Snapshot: new(kpa.FitSnapshot(summary)), Attachment: new(kpa.FitAttachment(summary)), Exposure: kpa.FitExposure(summary, summary),
	}
	options := kpa.TuningOptions{Strength: 0.5, Attachment: result.Attachment}
	if summary.Timeline != nil {
		options.History = kpa.NewHistory(summary)
		result.Historical, result.ChangePoint = new(options.History.Fit(period)), new(options.History.ChangePoints(0))
		options.Changes = result.ChangePoint
	}
	if len(graph.Times) > 0 {
		result.Input.NewestEdge = graph.Clock.Moment(graph.Times[len(graph.Times)-1])
	}
	result.Tuning = &schemas.Tuning{Tuning: kpa.Tune(summary, options)}
	return &schemas.Record{Run: schemas.Run{ID: "run-1", Graph: "follows", Status: schemas.Complete}, Result: result}
}

// element is a part of a report, as a browser would parse it.
type element struct{ *html.Node }

func write(t rapid.TB, record *schemas.Record, nights ...store.Night) (page element, size int) {
	t.Helper()
	var written bytes.Buffer
	must(t, Write(&written, schemas.Set{record}, record, map[string][]store.Night{record.Run.Graph: nights}))
	size = written.Len()
	root, err := html.Parse(&written)
	must(t, err)
	return element{root}, size
}

// all finds the elements with this tag name, id or class.
func (e element) all(name string) (found []element) {
	for node := range e.Descendants() {
		named := func(a html.Attribute) bool { return (a.Key == "id" || a.Key == "class") && a.Val == name }
		if node.Type == html.ElementNode && (node.Data == name || slices.ContainsFunc(node.Attr, named)) {
			found = append(found, element{node})
		}
	}
	return found
}

// text joins the element's text, with a | after each table cell.
func (e element) text() string {
	if e.Type == html.TextNode {
		return e.Data
	}
	var text strings.Builder
	for child := range e.ChildNodes() {
		text.WriteString(element{child}.text())
	}
	if e.Data == "td" {
		text.WriteString("|")
	}
	return text.String()
}

// expect checks that the first element of this name holds each part.
func (e element) expect(t rapid.TB, name string, parts ...string) {
	t.Helper()
	found := e.all(name)
	if len(found) == 0 {
		t.Fatalf("the report has no %s", name)
	}
	text := strings.Join(strings.Fields(found[0].text()), " ")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %s: %s", part, name, text)
		}
	}
}
