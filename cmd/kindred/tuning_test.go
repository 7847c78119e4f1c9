package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/jobs/forecast"
	"github.com/kindred/kindred/schemas"
)

// smallCountries has two countries of 400 members and 20 of 20, and links that
// follow the model with θ = 0.5. A recommender's come after each organic one.
func smallCountries(links int) (edges, nodes string) {
	countryOf := func(member int) (first, size int) {
		if member < 800 {
			return member / 400 * 400, 400
		}
		return member / 20 * 20, 20
	}
	var text strings.Builder
	for member := range 1200 {
		first, _ := countryOf(member)
		fmt.Fprintf(&text, "%d,c%d\n", member, first)
	}
	nodes = "id,group\n" + text.String()
	text.Reset()
	random := rand.New(rand.NewPCG(5, 6))
	for link := range links {
		source, target := random.IntN(1200), random.IntN(1200)
		if first, size := countryOf(source); random.IntN(2) == 0 {
			target = first + random.IntN(size)
		}
		fmt.Fprintf(&text, "%d,%d,%d,search\n", source, target, 1_700_000_000+600*link)
	}
	return "src,dst,ts,via\n" + text.String(), nodes
}

const datedFollows = "edges: {directed: true, time_unit: s}\n"

func TestPooledLabelsAreStrangersToEachOther(t *testing.T) {
	edges, nodes := smallCountries(4000)
	tuning := runOn(t, edges, nodes, datedFollows+"groups: {min_nodes: 100}").Tuning
	exponent := 0.5 * tuning.EffectiveEdges / (tuning.EffectiveEdges + 50)
	wantNear(t, "θ", *tuning.Theta.Value, 0.5, 0.03)
	between := tuning.Pairs[len(tuning.Pairs)-1]
	wantNear(t, between.SourceGroup+" to "+between.TargetGroup, between.Multiplier, math.Pow(0.5, exponent), 0.04)
	wantNear(t, "the pooled group's shares", tuning.Pairs[6].Share+tuning.Pairs[7].Share+between.Share, 1, 1e-9)
	for _, label := range tuning.Groups {
		want := math.Pow(0.5+0.5*3, exponent)
		if label.Group == "other" {
			want = math.Pow(0.5+0.5*60, exponent)
		}
		wantNear(t, label.Label, *label.OwnMultiplier, want, 0.2*want)
	}
}

func TestNumbersInPooledBandsHaveTheirBandsMultiplier(t *testing.T) {
	t.Chdir(t.TempDir())
	edges, nodes := smallCountries(1500)
	writeFile(t, "e.csv", edges)
	writeFile(t, "n.csv", strings.ReplaceAll(nodes, ",c", ","))
	writeFile(t, "k.yaml", datedFollows+"groupings: {name: group, bands: [400, 800, 820, 840], min_nodes: 100}")
	own := map[string]float64{}
	for _, result := range figuresIn(t, mustRun(t, "run", "-c", "k.yaml", "--edges", "e.csv", "--nodes", "n.csv", "--json", "--select", "tuning")) {
		for _, label := range result.Tuning.Groups {
			own[label.Label] = *label.OwnMultiplier
		}
	}
	if own["800"] == 0 || own["800"] != own["[800, 820)"] {
		t.Errorf("got %v", own)
	}
}

func TestTablesRestOnFirstLinks(t *testing.T) {
	edges, nodes := smallCountries(1500)
	_, rows, _ := strings.Cut(edges, "\n")
	// The first hundred pairs write to each other again and again, long after.
	again := strings.Repeat(strings.ReplaceAll(strings.Join(strings.SplitAfter(rows, "\n")[:100], ""), ",1700", ",1710"), 20)
	tables := func(edges string) *schemas.Tuning {
		tuning := runOn(t, edges, nodes, datedFollows+"groups: {min_nodes: 100}").Tuning
		tuning.RecentTheta = nil
		return tuning
	}
	if difference := cmp.Diff(tables(edges), tables(edges+again)); difference != "" {
		t.Error(difference)
	}
}

func TestOrganicLinksAloneShapeTheTables(t *testing.T) {
	edges, nodes := smallCountries(3000)
	for link := range 3000 {
		edges += fmt.Sprintf("%d,%d,%d,feed\n", link%800, link%800/400*400+(link+link/800+1)%400, 1_700_000_000+600*link)
	}
	const sliced = datedFollows + "slices: [{name: origin, edge: via}]\n"
	organic := runOn(t, edges, nodes, sliced+"tuning: {organic: {slice: origin, values: [search, imprt]}}")
	// The feed makes the large countries more popular than searchers find them, which lifts θ a little.
	wantNear(t, "θ", *organic.Tuning.Theta.Value, 0.55, 0.05)
	if organic.Tuning.Affinity != 1 || len(organic.Warnings) != 1 || !strings.Contains(organic.Warnings[0], `"imprt"`) {
		t.Errorf("affinity %v, with the warnings %q", organic.Tuning.Affinity, organic.Warnings)
	}
	all := runOn(t, edges, nodes, sliced+"tuning: {affinity: 0.6}")
	if *all.Tuning.Theta.Value > 0.35 || len(all.Warnings) != 1 || !strings.Contains(all.Warnings[0], "without tuning.organic") {
		t.Errorf("θ = %v, with the warnings %q", *all.Tuning.Theta.Value, all.Warnings)
	}
	got := runKindred(t, "run", "-c", "job.yaml", "--edges", "edges.csv", "--nodes", "nodes.csv", "--set", "tuning.organic={slice: origin, values: [Search]}")
	if got.status == exitDone || !strings.Contains(got.stderr, `has ["feed" "search"]`) {
		t.Errorf("with no organic link: %+v", got)
	}
}

func TestForecastNeedsOnlyTheStore(t *testing.T) {
	edges, nodes := smallCountries(4000)
	run := runOn(t, edges, nodes, datedFollows+"groups: {min_nodes: 100}")
	wantNear(t, "links a day", run.Tuning.Basis.DailyLinks, 144, 25)
	var got forecast.Forecast
	must(t, json.Unmarshal([]byte(mustRun(t, "forecast", "--recommender-share", "0.6", "--affinity", "-0.5,0,0.5", "--json")), &got))
	var crossing []float64
	for _, policy := range slices.Backward(got.Policies) {
		crossing = append(crossing, policy.CrossShare)
	}
	if len(crossing) != 3 || !slices.IsSorted(crossing) {
		t.Fatalf("got %+v", got)
	}
	// Half of the links are free to leave, and two thirds of those do.
	wantNear(t, "crossing without tables", crossing[1], 1.0/3, 0.03)
	if text := mustRun(t, "forecast", "--recommender-share", "0.6"); !strings.Contains(text, "projects a model") {
		t.Errorf("the forecast does not say what it is:\n%s", text)
	}
	for want, args := range map[string][]string{
		"recommender-share": {}, "0 to 1": {"--recommender-share", "60"},
		"-1 to 1": {"--recommender-share", "1", "--affinity", "2"}, "--days": {"--recommender-share", "1", "--days", "0"},
	} {
		if got := runKindred(t, append([]string{"forecast"}, args...)...); got.status != exitUsage || !strings.Contains(got.stderr, want) {
			t.Errorf("%v: %+v", args, got)
		}
	}
	runOn(t, edges, nodes, "edges: {directed: true}")
	if got := runKindred(t, "forecast", "--recommender-share", "0.6"); got.status != exitFailed || !strings.Contains(got.stderr, "edges.time_unit") {
		t.Errorf("without dates: %+v", got)
	}
}
