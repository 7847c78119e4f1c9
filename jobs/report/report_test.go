package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func night(day string, theta kpa.Estimate) store.Night {
	return store.Night{AsOf: day, RunID: "run-of-" + day, Snapshot: theta, Tuning: theta}
}

func TestReportTellsWhatWasSimulated(t *testing.T) {
	record := analyse(t, simulate(t, 3, 20000), kpa.Period{})
	record.Result.Input.Rows, record.Result.Input.Dropped = 25000, schemas.Dropped{NoLabel: 4000, SelfLoop: 1000}
	page, _ := write(t, record, night("2024-04-28", kpa.Estimate{Value: new(0.25)}), night("2024-04-29", kpa.Estimate{Value: new(0.125)}))

	page.expect(t, "header", "follows", "complete", "20,000 edges", "3 groups")
	page.expect(t, "coverage", "covers 84.0% of the 25,000 rows")
	page.expect(t, "answers", "Strongly", "More divided since 2024-03-01", "The popular got more popular", "To favour the viewer's own group",
		"Better than popularity alone", "To less mixing than without the tables")
	page.expect(t, "history", "Change point", "Links that cross groups", "19 Feb", "2024-03-01|", "2 published nights", "run-of-2024-04-29|0.125|-|0.125|")
	page.expect(t, "forecast", "projected, not observed", "0.5, as now set|", "If it makes 80%")
	page.expect(t, "run", "Kept as edges|20,000|80.0%|", "an end has no label|4,000|16.0%|", "self-loop|1,000|4.0%|")
	for id, shaded := range map[string]bool{"groups": true, "recommender": false} {
		if cell := page.all(id)[0].all("matrix")[0].all("td")[1]; (len(cell.Attr) > 0) != shaded {
			t.Errorf("only observed cells are shaded, but one of %s has %v", id, cell.Attr)
		}
	}
}

func TestTroubleShowsFirst(t *testing.T) {
	record := analyse(t, simulate(t, 2, 500), kpa.Period{})
	record.Run.Status, record.Run.Reason = schemas.Rejected, "edges fell by 40%"
	record.Result.Warnings = []string{"two labels differ only by case"}
	record.Result.Checks = []schemas.Check{{Name: "max_edge_change", Outcome: schemas.CheckFailed, Detail: "it fell"}}
	page, _ := write(t, record)
	if first := strings.TrimSpace(page.all("main")[0].text()); !strings.HasPrefix(first, "A data check rejected this run") {
		t.Errorf("the report starts %.80q", first)
	}
	page.expect(t, "alert", "edges fell by 40%")
	page.expect(t, "answers", "Nothing new, unless this run is accepted; then to favour")
	page.expect(t, "warnings", "two labels differ only by case")
	page.expect(t, "run", "max_edge_change|failedit fell|")

	record.Run.Status, record.Run.Published = schemas.Complete, true
	page, _ = write(t, record)
	page.expect(t, "alert", "published with --accept")

	for status, want := range map[schemas.RunStatus]string{schemas.Failed: "failed", schemas.Interrupted: "interrupted", schemas.Running: "not finished"} {
		page, _ = write(t, &schemas.Record{Run: schemas.Run{ID: "run-2", Status: status, Reason: "edges.csv:3: no target"}})
		page.expect(t, "alert", want, "edges.csv:3: no target")
		page.expect(t, "run", "run-2")
	}
}

func TestWhatIsMissingIsExplainedOnce(t *testing.T) {
	graph := simulate(t, 2, 500)
	record := analyse(t, graph, kpa.Period{})
	result := record.Result
	record.Run.Selected = "totals"
	result.Snapshot, result.Historical, result.ChangePoint, result.Attachment, result.Tuning, result.Exposure = nil, nil, nil, nil, nil, nil
	page, _ := write(t, record)
	page.expect(t, "answers", "--select totals")

	graph.Times = nil
	record = analyse(t, graph, kpa.Period{})
	page, _ = write(t, record)
	page.expect(t, "answers", "Anything that needs times", "--time")
	if sections := slices.Concat(page.all("history"), page.all("backtest"), page.all("forecast"), page.all("aside")); len(sections) > 0 {
		t.Errorf("a graph without times has %q", sections[0].text())
	}

	record.Result.Input.Sources = []schemas.SourceReport{{Of: "edges", Name: "/home/ann/edges.csv"}}
	record.Result.Checks = []schemas.Check{{Name: "max_unlabelled", Outcome: schemas.Passed, Detail: "0.0% of the edges lack a label"}}
	page, _ = write(t, record)
	page.expect(t, "run", "skippedthe run reads no labels", "Source|…/edges.csv|")
}

func TestManyGroupsStayLight(t *testing.T) {
	page, size := write(t, analyse(t, simulate(t, kpa.MaxGroups, 8000), kpa.Period{Edges: 20}))
	if size > 400_000 {
		t.Errorf("the report has %d bytes", size)
	}
	page.expect(t, "groups", "The other 990 groups", "8 largest of 1,000 groups")
	page.expect(t, "answers", "use kindred forecast")
	page.expect(t, "history", "pooled")
}

func TestUsersTextStaysText(t *testing.T) {
	tags := strings.Fields("html head dl dt dd small meta title style body header main aside section figure figcaption details summary " +
		"h1 h2 h3 p div span strong bdi a ul li i pre table thead tbody tr th td svg g path text")
	for label, shown := range map[string]string{
		"</script><script>": "", "</svg><img src=x>": "", "</title></style></pre>": "", `"'><a onclick=1>`: "", "&lt;&amp;": "",
		`$\frac{1}{$ %s {{.}}`: "", "مصر": "", "東京": "", "👩‍👩‍👧": "", "2024-01-01 --x": "",
		"a\nb\x00": `"a\nb\x00"`, "\u202eabc": `"\u202eabc"`, "\xff": `"\xff"`,
	} {
		if shown == "" {
			shown = label
		}
		graph := simulate(t, 2, 2000)
		graph.Groups[0] = label
		record := analyse(t, graph, kpa.Period{})
		record.Run.Graph, record.Run.Config, record.Run.Status, record.Run.Reason = label, label, schemas.Rejected, label
		record.Result.Warnings, record.Result.Checks = []string{label}, []schemas.Check{{Detail: label}}
		record.Result.Input.Sources = []schemas.SourceReport{{Name: label, Columns: []schemas.ColumnUse{{Column: label}}, Unused: []string{label}, Notes: []string{label}}, {}}
		page, _ := write(t, record)

		for _, name := range []string{"title", "h1", "warnings", "history", "groups", "recommender", "run"} {
			page.expect(t, name, shown)
		}
		page.all("groups")[0].expect(t, "table", shown+"|")
		for node := range page.Descendants() {
			if node.Type == html.ElementNode && !slices.Contains(tags, node.Data) {
				t.Errorf("%q made a <%s>", label, node.Data)
			}
			for _, a := range node.Attr {
				if a.Key == "src" || strings.HasPrefix(a.Key, "on") || a.Key == "href" && !strings.HasPrefix(a.Val, "#") {
					t.Errorf("%q made the attribute %v", label, a)
				}
			}
		}
	}
}

func smallGraph(t *rapid.T) *kpa.Graph {
	groups := rapid.IntRange(1, 4).Draw(t, "groups")
	graph := &kpa.Graph{
		Directed: rapid.Bool().Draw(t, "directed"), Groups: []string{"a", "b", "c", "d"}[:groups],
		GroupOf: rapid.SliceOfN(rapid.Uint16Range(0, uint16(groups-1)), 1, 40).Draw(t, "members"),
	}
	node := rapid.Uint32Range(0, uint32(len(graph.GroupOf)-1))
	if rapid.Bool().Draw(t, "tree") {
		for child := uint32(1); child < uint32(len(graph.GroupOf)); child++ {
			graph.Edges = append(graph.Edges, kpa.Edge{Source: child, Target: node.Draw(t, "parent") % child})
		}
	} else {
		for range rapid.SampledFrom([]int{0, 1, 2, 3, 10, 60, 450}).Draw(t, "edges") {
			graph.Edges = append(graph.Edges, kpa.Edge{Source: node.Draw(t, "source"), Target: node.Draw(t, "target")})
		}
	}
	if rapid.Bool().Draw(t, "timed") {
		graph.Clock.Scale = rapid.SampledFrom([]kpa.Scale{kpa.WholeNumbers, kpa.Fractions, kpa.Instants}).Draw(t, "scale")
		start := rapid.SampledFrom([]int64{0, -4e18, 4e18}).Draw(t, "start")
		length := rapid.SampledFrom([]int64{0, 3, 1e9, 1e15, 4e18}).Draw(t, "length")
		graph.Times = []kpa.Tick{}
		for range graph.Edges {
			graph.Times = append(graph.Times, kpa.Tick(start+rapid.Int64Range(0, length).Draw(t, "time")))
		}
		slices.Sort(graph.Times)
	}
	return graph
}

func TestAnySmallGraphHasASoundReport(t *testing.T) {
	broken := regexp.MustCompile(`NaN|Inf\b|%!|<nil>|ZgotmplZ|: \.(\s|$)`)
	rapid.Check(t, func(t *rapid.T) {
		record := analyse(t, smallGraph(t), kpa.Period{Edges: rapid.Int64Range(0, 3).Draw(t, "period")})
		page, _ := write(t, record, night("2024-01-01", record.Result.Tuning.Theta))
		for node := range page.Descendants() {
			text := node.Data
			for _, a := range node.Attr {
				text += " " + a.Val
			}
			if broken.MatchString(text) {
				t.Fatalf("the report holds %q", text)
			}
		}
		page.expect(t, "answers", "How divided is the graph now?")
	})
}
