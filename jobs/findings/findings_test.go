package findings

import (
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func segment(from kpa.Moment, before, edges, cross int64, theta float64) kpa.Segment {
	return kpa.Segment{
		Span:   kpa.Span{From: from, EdgesBefore: before, Edges: edges, CrossEdges: &cross, Theta: withinATenth(theta)},
		Shares: []kpa.GroupShare{{Name: "a", Share: 0.5}, {Name: "b", Share: 0.5}},
	}
}

// changed has 1,000 edges, whose θ falls from 0.8 to 0.2 after some of them.
func changed(before int64) *schemas.Result {
	after := 1000 - before
	return &schemas.Result{
		Input:      schemas.Input{Edges: 1000, ScoredEdges: 1000},
		Historical: &kpa.Historical{Theta: withinATenth(0.6), Recent: new(segment("2026-06-01T00:00:00Z", 750, 250, 30, 0.24).Span)},
		ChangePoint: &kpa.ChangePoints{
			Changes:  []kpa.Split{{Time: "2026-03-01T23:30:00-05:00"}},
			Segments: []kpa.Segment{segment("", 0, before, 4*before/10, 0.8), segment("2026-03-01T23:30:00-05:00", before, after, after/10, 0.2)},
		},
	}
}

func TestNowIsNotAllTime(t *testing.T) {
	expect(t, about(changed(600)).division().text(), "Strongly. 10.0% of the 400 links since 2026-03-01 cross groups, against about 50% if")
	expect(t, about(changed(100)).division().text(), "12.0% of the 250 links since 2026-06-01")

	released := changed(100)
	released.Historical.Recent, released.ChangePoint.Segments[1].CrossEdges = nil, nil
	expect(t, about(released).division().text(), "About 10% of the 900 links since 2026-03-01")

	// Its busy pairs make 900 rows worth 9 links.
	released.Input.Repeats, released.Snapshot, released.Groups = "keep", &kpa.Snapshot{Dispersion: 100}, []kpa.GroupTotals{{SameEdges: 870}}
	expect(t, about(released).division().text(), "13.0% of the 1,000 edges cross")
	expect(t, about(released).change().text(), "Not clearly.", "a few busy pairs")
}

func TestDivision(t *testing.T) {
	for want, blocks := range map[string][]block{
		"Moderately. 25.0% of the 400 links cross groups, against about 50% if":                                {{0, 0, 150, 1}, {1, 1, 150, 1}, {0, 1, 100, 1}},
		"Not clearly. 47.5% of the 400 links":                                                                  {{0, 0, 105, 1}, {1, 1, 105, 1}, {0, 1, 190, 1}},
		"Not clearly. 50.0% of the 40 links":                                                                   {{0, 0, 10, 1}, {1, 1, 10, 1}, {0, 1, 20, 1}},
		"Not at all. 100.0% of the 99 links cross groups, more than if":                                        {{0, 1, 99, 1}},
		"Strongly. 0.0% of the 80 links cross groups.":                                                         {{0, 0, 40, 1}, {1, 1, 40, 1}},
		"Unknown. It cannot be measured: only one group":                                                       {{0, 0, 40, 1}},
		"Too few links to say. 0.0% of the 4,000 rows cross groups. All 4,000 rows come from 4 distinct pairs": {{0, 0, 2, 1000}, {1, 1, 2, 1000}},
	} {
		expect(t, about(counted(t, false, blocks...)).division().text(), want)
	}
	expect(t, about(&schemas.Result{Input: schemas.Input{Sources: []schemas.SourceReport{{Of: "edges"}}}}).division().text(), "without labels")
}

func TestEndedLinksAreNotNow(t *testing.T) {
	result := counted(t, false, block{0, 0, 150, 1}, block{1, 1, 150, 1}, block{0, 1, 100, 1})
	result.Input.LiveEdges, result.Snapshot.ModelCheck.SameGroupShare.Observed = new(int64(320)), new(300.0/320)
	for want, ratio := range map[string]kpa.Estimate{
		"ended sooner: they ended 3.0 times as fast as links of like age inside a group (80 of 400 links have ended)": withinATenth(3),
		"lasted longer": withinATenth(0.5), "were not clearly": withinATenth(1.05), "cannot be told: no link ended.": undefined("no link ended"),
	} {
		result.Endings = &kpa.Endings{Ratio: ratio}
		expect(t, about(result).division().text(), "6.2% of the 320 links", want)
	}
}

func TestEndingsAllowForAccountsThatClose(t *testing.T) {
	// A fifth of the variance in crossing is due to the group, so members of degree 100 raise that of the ratio 21-fold.
	ratio := withinATenth(1.2)
	ratio.StdError = new(0.05)
	for degree, want := range map[int64]string{2: "ended sooner", 100: "were not clearly"} {
		degrees := []kpa.DegreeCount{{Degree: degree, Nodes: 1000 / degree}}
		groups := []kpa.GroupTotals{{Degree: 1000, SameEdges: 362, Degrees: degrees}, {Degree: 1000, SameEdges: 138, Degrees: degrees}}
		expect(t, about(&schemas.Result{Groups: groups, Endings: &kpa.Endings{Ratio: ratio}}).Groupings[0].endings(), want)
	}
}

func TestAContrastShowsInAnyGrouping(t *testing.T) {
	for p, want := range map[float64]string{0.01: `Yes: arm "b" mixes less, by language.`, 0.03: "Not clearly."} {
		set := schemas.Set{{Run: schemas.Run{SetID: "s"}, Result: &schemas.Result{}}}
		for i, name := range []string{"country", "language"} {
			set = append(set, &schemas.Record{Run: schemas.Run{SetID: "s", Grouping: name}, Result: &schemas.Result{
				Slices:    []kpa.SliceValue{{Slice: "arm", Value: "a", Sources: 99}, {Slice: "arm", Value: "b", Sources: 99}},
				Contrasts: []kpa.Contrast{{Slice: "arm", Value: "b", Baseline: "a", Difference: withinATenth(-0.2), PValue: &[]float64{0.9, p}[i]}},
			}})
		}
		expect(t, About(set, set[0]).contrasts().text(), want)
	}
}

func TestChange(t *testing.T) {
	result := changed(600)
	expect(t, about(result).change().text(), "More divided since 2026-03-01. Cross-group links fell from 40.0% (of 600) to 10.0% (of 400) on 2026-03-01.", "!Other groups")
	result.ChangePoint.Segments[1].Theta = withinATenth(0.9)
	expect(t, about(result).change().text(), "Less divided", "fell from", "Other groups became active; with that allowed for, θ went from 0.800 to 0.900")
	result.ChangePoint = &kpa.ChangePoints{Split: kpa.Split{Time: "7", Status: kpa.OutsideModel}}
	expect(t, about(result).change().text(), "Not clearly. The largest shift in 1,000 links, at time 7, could be the work of a few busy pairs.")
}

func TestFirstLinks(t *testing.T) {
	for want, first := range map[string]kpa.Estimate{
		"look more divided than new links are: θ is 0.690 over each pair's first link, and 0.280 over all rows": estimate(0.69, 0.6, 0.8),
		"look less divided": estimate(0.2, 0.15, 0.25), "!Repeats": estimate(0.32, 0.31, 0.33), "!θ is": estimate(0.5, 0.2, 0.8),
	} {
		historical := &kpa.Historical{Theta: estimate(0.28, 0.25, 0.31), FirstLinks: &kpa.FirstLinks{Theta: first}}
		expect(t, about(&schemas.Result{Historical: historical}).division().text(), want)
	}
}

func TestAContrastNeedsMembersAndAllowsForItsRivals(t *testing.T) {
	result := &schemas.Result{
		Slices:    []kpa.SliceValue{{Slice: "arm", Value: "a", Edges: 1000, CrossEdges: 400, Sources: 99}, {Slice: "arm", Value: "b", Edges: 500, CrossEdges: 100, Sources: 99}},
		Contrasts: []kpa.Contrast{{Slice: "arm", Value: "b", Baseline: "a", Difference: withinATenth(-0.2), PValue: new(0.03)}},
	}
	expect(t, about(result).contrasts().text(), `Yes: arm "b" mixes less. 20.0% of 500 links cross groups in arm "b", against 40.0% of 1,000 in "a".`)
	expect(t, about(result).Groupings[0].Contrasts().text(), "arm: b|20.0% 100 of 500|-0.200 -0.300 to -0.100|mixes less 99 members|")
	result.Contrasts = append(result.Contrasts, result.Contrasts[0])
	expect(t, about(result).contrasts().text(), "Not clearly.", "no clear difference")
	result.Slices[1].Sources = 6
	expect(t, about(result).contrasts().text(), "Not clearly.", "too few members")
}

func TestCoverage(t *testing.T) {
	input := schemas.Input{Rows: 1000, Edges: 495, ScoredEdges: 495, Dropped: schemas.Dropped{Repeat: 500, NoLabel: 5}}
	if notes := about(&schemas.Result{Input: input}).Coverage(); len(notes) > 0 {
		t.Errorf("a mirrored table got the notes %q", notes)
	}
	s := about(&schemas.Result{Input: schemas.Input{Rows: 1000, Edges: 300, ScoredEdges: 180, Dropped: schemas.Dropped{AfterWindow: 700}}})
	s.Whole.Run.Settings = []schemas.Setting{{Key: "edges.where", Value: "id < 9"}, {Key: "nodes.where"}}
	expect(t, Answer{Evidence: s.Coverage()}.text(), "covers 18.0% of the 1,000 rows", "700 (after the window's end); 120 (before", "match edges.where", "!nodes.where")
}
