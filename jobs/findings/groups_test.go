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
	expect(t, about(result).closedOff().text(), `"a" is the most closed. Most closed for their size: "a" (2.4% of its 410 links lead out)`, `!"d"`)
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

func TestConcentration(t *testing.T) {
	result := &schemas.Result{Input: schemas.Input{Nodes: 200, Edges: 200}, Groups: []kpa.GroupTotals{
		{Degrees: []kpa.DegreeCount{{Degree: 1, Nodes: 190}, {Degree: 12, Nodes: 5}}}, {Degrees: []kpa.DegreeCount{{Degree: 88, Nodes: 1}}},
	}}
	expect(t, Concentration(result), "(2) hold 25.0% of the 400 edge ends")
}
