package findings

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func TestGroupsAndPairsAreJudgedByDistinctPairs(t *testing.T) {
	// By rows, d is the most closed, and c and d are the closest. Four pairs make all that.
	result := counted(t, false, block{0, 0, 200, 1}, block{1, 1, 50, 1}, block{2, 2, 20, 1}, block{0, 1, 10, 1}, block{1, 2, 90, 1}, block{3, 3, 2, 5000}, block{2, 3, 2, 100})
	g := about(result).Groupings[0]
	expect(t, about(result).closedOff().text(), `"a" is unusually closed. More closed than the rest, with size allowed for: "a" (2.4% of its 410 links lead out)`, `!"d"`)
	expect(t, g.Groups().text(), "\nd|33.3% 2 of 6|- too few links|")

	// Of 748 link ends b has 200 and c 132, so chance gives them 35.3 links.
	text, pairs := g.Pairs()
	expect(t, strings.Join(text, " "), `best-supported pull between two groups is "b" and "c", with 90 links: 2.5 times`, `!"d"`)
	expect(t, pairs.text(), `"b" and "c"|90|35|×2.5|`)
	// Inside a, chance gives 410²/748/2 = 112.4. Thin cells have only their counts.
	expect(t, g.Observed().text(), "a|×1.8 200|×0.09 10|×0.00 0|0|\n", "d|0|0|2|2|\n")
}

func TestDirectedPairsReadFromRowToColumn(t *testing.T) {
	g := about(counted(t, true, block{0, 1, 90, 1}, block{0, 0, 10, 1}, block{1, 0, 30, 1}, block{1, 1, 70, 1})).Groupings[0]
	expect(t, g.Observed().text(), "b|×0.88 70|×1.5 30|\na|×1.1 90|10|\n")
}

func TestARunWithoutExposureGivesTheSameGroups(t *testing.T) {
	for _, directed := range []bool{false, true} {
		result := counted(t, directed, block{0, 0, 200, 1}, block{1, 1, 50, 1}, block{1, 0, 40, 1}, block{2, 1, 90, 1})
		want := about(result).Groupings[0].Groups().text()
		result.Exposure, result.Input.Repeats = nil, "collapse"
		expect(t, about(result).Groupings[0].Groups().text(), want)
	}
}

func TestUnderExposureMustBeNoAccident(t *testing.T) {
	// b has half the members, and receives a quarter of the links.
	for pairs, want := range map[int]string{100: `"b" has 50.0% of the 800 members, but gets 25.0% of the 400 links`, 5: "!exposed"} {
		expect(t, about(counted(t, true, block{1, 0, 3 * pairs, 1}, block{0, 1, pairs, 1})).closedOff().text(), want)
	}
}

func TestTheMostClosedAreListedWhereNoneIsUnusual(t *testing.T) {
	var blocks []block
	for k := range 7 {
		blocks = append(blocks, block{k, k, 200 + k, 1}, block{k, (k + 1) % 7, 20, 1})
	}
	expect(t, about(counted(t, true, blocks...)).closedOff().text(), `No group stands out. The most closed are "g" (8.8% of its 226 links lead out), "f"`, `!"a"`)
}

func TestAGroupIsNotClosedByItsSizeAlone(t *testing.T) {
	// The groups' sizes are as 5:2:2:1. Each has 5 times the odds for its own, but for b.
	for odds, want := range map[int]string{5: "No group stands out.", 40: `"b" is unusually closed`} {
		var blocks []block
		for k, from := range []int{5, 2, 2, 1} {
			weights := []int{5, 2, 2, 1}
			weights[k] *= []int{5, odds, 5, 5}[k]
			for l, weight := range weights {
				blocks = append(blocks, block{k, l, 1000 * from * weight / (10 - from + weights[k]), 1})
			}
		}
		expect(t, about(counted(t, true, blocks...)).closedOff().text(), want, `!"a"`)
	}
}

func TestAGroupIsNotUnderExposedByMissingAHub(t *testing.T) {
	// b has 1,000 members with 10 links each. a has a hub, and 1,000 others.
	for others, want := range map[int64]string{9: "!exposed", 40: `"b" is under-exposed`} {
		degree := 1000*others + 10_000
		expect(t, about(&schemas.Result{Input: schemas.Input{Nodes: 2001, Edges: (degree + 10_000) / 2}, Groups: []kpa.GroupTotals{
			{Name: "a", Nodes: 1001, Degree: degree, Degrees: []kpa.DegreeCount{{Degree: others, Nodes: 1000}, {Degree: 10_000, Nodes: 1}}},
			{Name: "b", Nodes: 1000, Degree: 10_000, Degrees: []kpa.DegreeCount{{Degree: 10, Nodes: 1000}}},
		}, Exposure: []kpa.Exposure{
			{Name: "a", MemberShare: 0.5, LinkShare: Share(degree, degree+10_000), Links: degree},
			{Name: "b", MemberShare: 0.5, LinkShare: Share(10_000, degree+10_000), Links: 10_000},
		}}).closedOff().text(), want)
	}
}

func TestConcentration(t *testing.T) {
	result := &schemas.Result{Input: schemas.Input{Nodes: 200, Edges: 200}, Groups: []kpa.GroupTotals{
		{Degrees: []kpa.DegreeCount{{Degree: 1, Nodes: 190}, {Degree: 12, Nodes: 5}}}, {Degrees: []kpa.DegreeCount{{Degree: 88, Nodes: 1}}},
	}}
	expect(t, Concentration(result), "(2) hold 25.0% of the 400 edge ends")
}
