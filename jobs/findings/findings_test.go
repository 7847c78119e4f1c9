package findings_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func estimate(value, low, high float64) kpa.Estimate {
	return kpa.Estimate{Value: &value, Low: &low, High: &high, Status: kpa.OK}
}

func undefined(reason string) kpa.Estimate {
	return kpa.Estimate{Status: kpa.Undefined, Reason: reason}
}

func snapshot(theta, pValue, assortativity float64) *kpa.Snapshot {
	return &kpa.Snapshot{Theta: estimate(theta, 0, 1), HomophilyPValue: &pValue, Assortativity: &assortativity}
}

// changes has segments of these θ, which start on the first of each month from January.
// The splits hold other values, as they do once a side has been split again.
func changes(thetas ...float64) *kpa.ChangePoints {
	points := &kpa.ChangePoints{Split: kpa.Split{Status: kpa.OK}}
	starts := []kpa.Moment{"", "2026-02-01T23:30:00-05:00", "2026-03-01T00:00:00Z"}
	for i, theta := range thetas {
		points.Segments = append(points.Segments, kpa.Segment{Span: kpa.Span{Theta: estimate(theta, 0, 1)}})
		if i > 0 {
			points.Changes = append(points.Changes, kpa.Split{Time: starts[i], ThetaBefore: new(0.11), ThetaAfter: new(0.99)})
		}
	}
	return points
}

func TestHomophily(t *testing.T) {
	historical := &kpa.Historical{Theta: estimate(0.25, 0.2, 0.3)}
	for want, result := range map[string]schemas.Result{
		"Strong homophily: members link to other groups 35.0% as often as they would if only popularity mattered (θ = 0.350).":  {Snapshot: snapshot(0.35, 0, 0.65)},
		"Moderate homophily: members link to other groups 40.0% ":                                                               {Snapshot: snapshot(0.4, 0, 0.6)},
		"Mild homophily: members link to other groups 80.0% ":                                                                   {Snapshot: snapshot(0.8, 0.049, 0.2)},
		"No clear homophily: members link to other groups 30.0% as often as they would if only popularity mattered, a gap that": {Snapshot: snapshot(0.3, 0.05, 0.7)},

		"No homophily: members link to other groups as often":      {Snapshot: snapshot(1, 1, -0.01)},
		"No homophily: members link to other groups more often":    {Snapshot: snapshot(1, 1, -0.9)},
		"The groups are fully apart":                               {Snapshot: snapshot(0, 0, 1)},
		"Homophily cannot be measured: one group.":                 {Snapshot: &kpa.Snapshot{Theta: undefined("one group")}},
		"Homophily cannot be measured without labels":              {Snapshot: &kpa.Snapshot{Theta: undefined("one group")}, Input: schemas.Input{Sources: []schemas.SourceReport{{Of: "edges"}}}},
		"Homophily cannot be measured: empty window.":              {Historical: &kpa.Historical{Theta: undefined("empty window")}},
		"Strong homophily: members link to other groups 25.0% ":    {Snapshot: snapshot(0.9, 1, 0.1), Historical: historical},
		"Mild homophily: members link to other groups 90.0% ":      {Snapshot: snapshot(0.9, 0, 0.1), Historical: &kpa.Historical{Theta: undefined("empty window")}},
		"Strong homophily on average: members link to other group": {Historical: historical, ChangePoint: changes(0.4, 0.1)},
	} {
		if got := findings.Homophily(&result); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start %q", got, want)
		}
	}
}

func TestChange(t *testing.T) {
	for want, points := range map[string]*kpa.ChangePoints{
		"": {Split: kpa.Split{Status: kpa.Undefined}},
		"There is no clear sign that homophily changed over time: a few busy pairs could explain the largest shift.": {Split: kpa.Split{Status: kpa.OutsideModel}},
		"There is no clear sign that homophily changed over time.":                                                   changes(0.5),
		"Homophily became stronger on 2026-02-01: θ went from 0.700 to 0.300.":                                       changes(0.7, 0.3),
		"Homophily became weaker on 2026-03-01: θ went from 0.300 to 0.500. It is the latest of 2 changes.":          changes(0.7, 0.3, 0.5),
	} {
		if got := findings.Change(&schemas.Result{ChangePoint: points}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAttachment(t *testing.T) {
	biased, short := kpa.Estimate{Value: new(-0.3), Status: kpa.OutsideModel}, undefined("too little history")
	for _, c := range []struct {
		historical, snapshot kpa.Estimate
		newestEdge           kpa.Moment
		want                 string
	}{
		{estimate(1, 0.9, 1.1), estimate(0.2, 0.1, 0.3), "9", "The popular got more popular: members with twice the links gained new ones 2.00 times as fast (α = 1.00)."},
		{short, estimate(0.5, 0.4, 0.6), "", "gained new ones 1.41 times as fast (α = 0.50)."},
		{estimate(0.1, -0.1, 0.3), biased, "9", "The popular did not clearly gain faster"},
		{estimate(-1, -1.2, -0.8), biased, "9", "New links went more to the less popular: members with twice the links gained new ones 0.50 times"},
		{short, biased, "", "without the times of its edges."},
		{short, biased, "9", "cannot be told reliably: too little history."},
	} {
		result := schemas.Result{Input: schemas.Input{Edges: 9, NewestEdge: c.newestEdge}, Attachment: &kpa.Attachment{HistoricalAlpha: c.historical, Alpha: c.snapshot}}
		if got := findings.Attachment(&result); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q in it", got, c.want)
		}
	}
}

func TestOfLeavesOutStepsThatDidNotRun(t *testing.T) {
	if got := findings.Of(&schemas.Result{}); len(got) != 0 {
		t.Errorf("a run of totals alone found %q", got)
	}
	result := &schemas.Result{Snapshot: snapshot(0.5, 0, 0.5), ChangePoint: changes(0.5)}
	if diff := cmp.Diff([]string{findings.Homophily(result), findings.Change(result)}, findings.Of(result)); diff != "" {
		t.Error(diff)
	}
}

func TestPercent(t *testing.T) {
	for share, want := range map[float64]string{0: "0.0%", 1e-9: "under 0.1%", 0.001: "0.1%", 0.5412: "54.1%", 0.9996: "over 99.9%", 1: "100.0%"} {
		if got := findings.Percent(share); got != want {
			t.Errorf("Percent(%v) = %q, want %q", share, got, want)
		}
	}
}

func TestWhen(t *testing.T) {
	for moment, want := range map[kpa.Moment]string{
		"2026-03-01T00:30:00+09:00": "on 2026-03-01",
		"0.8733178365364659":        "at time 0.873318",
		"-2.5":                      "at time -2.5",
		"1700000000.25":             "at time 1700000000",
		"9007199254740993":          "at time 9007199254740993",
	} {
		if got := findings.When(moment); got != want {
			t.Errorf("When(%s) = %q, want %q", moment, got, want)
		}
	}
}

func TestFirstLinks(t *testing.T) {
	const stronger = "Repeats make homophily look stronger than it is in new links: θ is 0.690 over each pair's first link, and 0.280 over all rows."
	const weaker = "Repeats make homophily look weaker than it is in new links: θ is 0.200 over each pair's first link, and 0.280 over all rows."
	for _, c := range []struct {
		first kpa.Estimate
		want  string
	}{
		{estimate(0.69, 0.6, 0.8), stronger}, {estimate(0.2, 0.15, 0.25), weaker},
		{estimate(0.32, 0.31, 0.33), ""}, {estimate(0.5, 0.2, 0.8), ""}, {undefined("no edges"), ""},
	} {
		historical := &kpa.Historical{Theta: estimate(0.28, 0.25, 0.31), FirstLinks: &kpa.FirstLinks{Theta: c.first}}
		if got := findings.FirstLinks(&schemas.Result{Historical: historical}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestEndings(t *testing.T) {
	for want, ratio := range map[string]kpa.Estimate{
		"Links between groups ended sooner: they ended 3.00 times as fast as links of like age inside a group.": estimate(3, 2.8, 3.2),
		"Links between groups lasted longer: they ended 0.50 times":                                             estimate(0.5, 0.4, 0.6),
		"Links between groups were not clearly":                                                                 estimate(1.2, 0.9, 1.6),
		"Whether links between groups end sooner cannot be told: no link ended.":                                undefined("no link ended"),
	} {
		if got := findings.Endings(&schemas.Result{Endings: &kpa.Endings{Ratio: ratio}}); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start %q", got, want)
		}
	}
}
