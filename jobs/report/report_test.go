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

// charted are the sections that must have a chart, or say why not.
var charted = []string{"history", "mixing", "groups", "degrees", "attachment", "backtest", "nights"}

func night(day string, theta kpa.Estimate) store.Night {
	return store.Night{AsOf: day, RunID: "run-of-" + day, Snapshot: theta, Tuning: theta}
}

func TestReportTellsWhatWasSimulated(t *testing.T) {
	record := analyse(t, simulate(t, 3, 20000), kpa.Period{})
	record.Result.Input.Rows, record.Result.Input.Dropped = 25000, schemas.Dropped{NoLabel: 4000, SelfLoop: 1000}
	page, _ := write(t, record, night("2024-04-28", kpa.Estimate{Value: new(0.25)}), night("2024-04-29", kpa.Estimate{Value: new(0.125)}))

	page.expect(t, "header", "follows", "complete", "20,000 edges", "3 groups")
	page.expect(t, "cards", "Moderate homophily on average", "Homophily became stronger on 2024-03-01", "The popular got more popular")
	page.expect(t, "history", "Change point", "19 Feb", "2024-03-01|")
	page.expect(t, "mixing", "Fitted to all 20,000 edges")
	page.expect(t, "backtest", "Yes: ")
	page.expect(t, "nights", "2 published nights", "2024-04-29|0.125|–|0.125|run-of-2024-04-29|")
	page.expect(t, "input", "Kept as edges|20,000|80.0%|", "an end has no label|4,000|16.0%|", "self-loop|1,000|4.0%|")
	for _, id := range charted {
		if section := page.all(id)[0]; len(section.all("svg")) == 0 || len(section.all("figcaption")) == 0 || len(section.all("gap")) > 0 {
			t.Errorf("%s lacks a chart or its guide: %s", id, section.text())
		}
	}
	if asides := page.all("aside"); len(asides) > 0 {
		t.Errorf("a sound run has the notice %q", asides[0].text())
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
	page.expect(t, "warnings", "two labels differ only by case")
	page.expect(t, "checks", "max_edge_change|failed|it fell|")

	record.Run.Published = true
	page, _ = write(t, record)
	page.expect(t, "alert", "published with --accept")

	for status, want := range map[schemas.RunStatus]string{schemas.Failed: "failed", schemas.Interrupted: "interrupted", schemas.Running: "not finished"} {
		page, _ = write(t, &schemas.Record{Run: schemas.Run{ID: "run-2", Status: status, Reason: "edges.csv:3: no target"}})
		page.expect(t, "alert", want, "edges.csv:3: no target")
		page.expect(t, "run", "run-2")
	}
}

func TestEmptySectionsSayWhy(t *testing.T) {
	graph := simulate(t, 2, 500)
	record := analyse(t, graph, kpa.Period{})
	result := record.Result
	record.Run.Selected = "totals"
	result.Snapshot, result.Historical, result.ChangePoint, result.Attachment, result.Tuning = nil, nil, nil, nil, nil
	page, _ := write(t, record)
	for id, step := range map[string]string{"cards": "changepoints", "history": "historical", "mixing": "tuning", "degrees": "snapshot", "attachment": "attachment", "backtest": "tuning"} {
		page.expect(t, id, "needs the "+step+" step, which --select totals left out")
	}
	page.expect(t, "nights", "No night of this graph has been published")

	graph.Times = nil
	record = analyse(t, graph, kpa.Period{})
	for _, record.Run.Selected = range []string{"", "tuning"} {
		page, _ = write(t, record)
		page.expect(t, "history", "no times", "--time")
		page.expect(t, "backtest", "no times")
	}

	page, _ = write(t, analyse(t, simulate(t, 1, 500), kpa.Period{}))
	page.expect(t, "mixing", "Only one group")
	page.expect(t, "history", "only one group")
}

func TestManyGroupsStayLight(t *testing.T) {
	graph := simulate(t, 200, 20000)
	// Group 150 gets by far the most degree, through loops at one member.
	hub := uint32(slices.Index(graph.GroupOf, 149))
	for i := range 2000 {
		graph.Edges[i] = kpa.Edge{Source: hub, Target: hub}
	}
	page, size := write(t, analyse(t, graph, kpa.Period{Edges: 5}))
	if size > 600_000 {
		t.Errorf("the report has %d bytes", size)
	}
	panels := page.all("degrees")[0].all("h3")
	if len(panels) != 20 || panels[0].text() != "G0150" {
		t.Errorf("got %d panels, from %s; want 20, from G0150", len(panels), panels[0].text())
	}
	if rows := page.all("groups")[0].all("tbody")[0].all("tr"); len(rows) != 200 {
		t.Errorf("the table has %d groups, want all 200", len(rows))
	}
	page.expect(t, "mixing", "20 largest of 200 groups")
	page.expect(t, "history", "Each point averages 10 periods")
}

func TestUsersTextStaysText(t *testing.T) {
	tags := strings.Fields("html head meta title style body header main aside nav section figure figcaption details summary " +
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
		record.Result.Input.Sources = []schemas.SourceReport{{Name: label, Columns: []schemas.ColumnUse{{Column: label}}, Unused: []string{label}, Notes: []string{label}}}
		page, _ := write(t, record)

		for _, name := range []string{"title", "h1", "warnings", "history", "degrees", "input", "checks"} {
			page.expect(t, name, shown)
		}
		page.all("groups")[0].expect(t, "svg", shown)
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
		for _, id := range charted {
			if section := page.all(id)[0]; len(section.all("svg"))+len(section.all("gap")) == 0 {
				t.Fatalf("%s has no chart and no reason", id)
			}
		}
	})
}
