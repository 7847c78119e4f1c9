package local

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// link is a row of a test's edges. Its times are hours since 1970, and an end of 0 is none.
type link struct {
	source, target         string
	began, ended, messages int
	origin                 string
}

func linksCSV(links []link) string {
	var text strings.Builder
	text.WriteString("src,dst,ts,gone,messages,origin\n")
	for _, l := range links {
		ended := []string{"", "infinity", "9999-12-31"}[l.began%3]
		if l.ended > 0 {
			ended = fmt.Sprint(3600 * l.ended)
		}
		fmt.Fprintf(&text, "%s,%s,%d,%s,%d,%s\n", l.source, l.target, 3600*l.began, ended, l.messages, l.origin)
	}
	return text.String()
}

// drawTables draws edges over five days, and nodes of which some lack a label or a row.
func drawTables(t *rapid.T) (links []link, nodes string) {
	id, count := rapid.SampledFrom(idStyles).Draw(t, "ids"), rapid.IntRange(2, 16).Draw(t, "nodes")
	nodes = "id,country,age,bot,arm\n" + id(count) + ",fr,30,f,x\n"
	for node := range count {
		cell := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "cell") }
		if rapid.IntRange(0, 9).Draw(t, "listed") < 9 {
			nodes += strings.Join([]string{id(node), cell("fr", "de", "de", "it", ""), cell("17", "18", "24.5", "60", ""),
				cell("false", "f", "", "0", "FALSE", "no", "TRUE"), cell("x", "y", "")}, ",") + "\n"
		}
	}
	mirrored, node := rapid.IntRange(0, 3).Draw(t, "mirrored") == 0, rapid.IntRange(0, count-1)
	for range rapid.IntRange(1, 60).Draw(t, "rows") {
		l := link{source: id(node.Draw(t, "source")), target: id(node.Draw(t, "target")), began: 1 + 11*rapid.IntRange(0, 10).Draw(t, "began")}
		l.messages, l.origin = rapid.SampledFrom([]int{1, 1, 0, 2, 40}).Draw(t, "messages"), rapid.SampledFrom([]string{"search", "feed", ""}).Draw(t, "origin")
		if rapid.Bool().Draw(t, "ends") {
			l.ended = l.began + rapid.IntRange(0, 50).Draw(t, "lasts")
		}
		if links = append(links, l); mirrored {
			l.source, l.target = l.target, l.source
			links = append(links, l)
		}
	}
	return append(links, link{source: id(count), target: id(0), began: 1, messages: 1}), nodes
}

func drawRules(t *rapid.T, repeats ...string) []string {
	return []string{
		"edges.time_unit=s", fmt.Sprint("edges.directed=", rapid.Bool().Draw(t, "directed")),
		"edges.repeats=" + rapid.SampledFrom(repeats).Draw(t, "repeats"),
		"edges.self_loops=" + rapid.SampledFrom([]string{"keep", "drop"}).Draw(t, "loops"),
		rapid.SampledFrom([]string{"window.last=2d", "history.resolution=1d", "timezone=UTC"}).Draw(t, "times"),
	}
}

// testDays are the days that end the cuts.
var testDays = []int{1, 3, 5}

// read reads files by their contents. There are no nodes if theirs is empty.
func read(t rapid.TB, folder, edges, nodes string, days []int, sets ...string) (*Engine, error) {
	for of, content := range map[string]string{"edges": edges, "nodes": nodes} {
		path := filepath.Join(folder, of+".csv")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if content != "" {
			sets = append(slices.Clip(sets), of+".from="+path)
		}
	}
	document, err := config.Read(config.Options{Sets: sets})
	if err != nil {
		t.Fatal(err)
	}
	settings, err := document.Resolve("")
	if err != nil {
		t.Fatal(err)
	}
	plan := &reduce.Plan{Settings: settings, History: true, Growth: true, Live: true, FirstLinks: true, NodeKeys: true}
	for _, day := range days {
		plan.Cuts = append(plan.Cuts, time.Unix(int64(day)*86400, 0))
	}
	if days == nil {
		plan.Cuts = []time.Time{{}}
	}
	engine := New(plan, nil)
	return engine, engine.Read(context.Background())
}

// outcome is a Reduction without what may differ between equal ones.
type outcome struct {
	Undecided        bool
	Input            schemas.Input
	Labels           map[string]reduce.Label
	All, Live, First counted
}

type counted struct {
	Summary network.Summary
	// Timeline counts the edges by time, groups and whether they are scored.
	Timeline map[string]int64
	Arrivals []int64
	Pairs    network.SplitPairs
}

func countedOf(t rapid.TB, summary *network.Summary) counted {
	c, timeline := counted{Summary: *summary, Timeline: map[string]int64{}}, summary.Timeline
	if c.Summary.Timeline = nil; timeline == nil {
		return c
	}
	c.Arrivals = timeline.Arrivals
	for row, tick := range timeline.Times {
		k, l := timeline.Source[row], timeline.Target[row]
		if !summary.Directed {
			k, l = min(k, l), max(k, l)
		}
		c.Timeline[fmt.Sprint(tick, k, l, row >= timeline.FirstScored)] += timeline.EdgesOf(row)
	}
	if timeline.CountPairs != nil {
		var err error
		if c.Pairs, err = timeline.CountPairs(context.Background(), 0, timeline.Search(network.Tick(48*time.Hour)), len(timeline.Times)); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

// outcomes reduces every cut, and lists the outcomes by grouping.
func outcomes(t rapid.TB, folder string, links []link, nodes string, days []int, sets ...string) map[int][]outcome {
	engine, err := read(t, folder, linksCSV(links), nodes, days, sets...)
	if err != nil {
		t.Fatal(err)
	}
	all := map[int][]outcome{}
	for cut := range engine.plan.Cuts {
		for _, grouping := range slices.Sorted(maps.Keys(engine.reducers)) {
			if grouping == reduce.WholeGraph && !engine.plan.HasWholeGraph() {
				continue
			}
			var one outcome
			if r, err := engine.Reduce(context.Background(), cut, grouping); err == nil {
				one = outcome{false, r.Input, r.Grouping.Spellings, countedOf(t, r.Summary), countedOf(t, r.Live), countedOf(t, r.First)}
				one.Input.Sources, one.First.Pairs = nil, network.SplitPairs{}
			} else if one.Undecided = strings.Contains(err.Error(), "edges.repeats"); !one.Undecided {
				t.Fatal(err)
			}
			all[grouping] = append(all[grouping], one)
		}
	}
	return all
}

func wantSame[T outcome | []outcome | counted | []network.Group | [][]int64](t rapid.TB, what string, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Fatalf("%s:\n%.3000s", what, diff)
	}
}
