package findings

import (
	"math"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
)

func term(name string, apparent, direct float64) links.Term {
	return links.Term{Name: name, Apparent: new(withinATenth(apparent)), Coefficient: withinATenth(direct)}
}

func TestAGroupingThatOnlyLooksDividedDoesNotLead(t *testing.T) {
	terms := []links.Term{term("mutuals", 0, 1), term("reciprocal", 0, 3), term("recency", 0, 5), term("same_country", 2, 1), term("same_language", 1, 0)}
	set := schemas.Set{{Run: schemas.Run{SetID: "s"}, Result: &schemas.Result{Links: &links.Model{Choices: 900, Terms: terms}}}}
	for i, name := range []string{"language", "country"} {
		set = append(set, &schemas.Record{Run: schemas.Run{SetID: "s", Grouping: name}, Result: counted(t, false, block{0, 0, 150, 1}, block{1, 1, 150, 1}, block{0, 1, 50 + 50*i, 1})})
	}
	s := About(set, set[0])
	expect(t, s.division().text(), "Moderately, by country. By country, 25.0%", "By language, 14.3%", "no clear pull of its own")
	expect(t, s.reasons().text(), "Returning a link, shared country and mutual friends.", "!since last active",
		"In 900 choices, all else equal, a link was 20 times as likely with a link to return, 2.7 with the same country and 2.0 with one mutual friend.",
		"Language seems to draw links, but not clearly once country and mutual friends are allowed for: ×2.7 apparent, ×1.0 direct.")
	expect(t, s.Overview().text(), "|×7.4 6.7 to 8.2|×2.7 2.5 to 3.0|\nlanguage|")
	expect(t, About(set, set[1]).division().text(), "Strongly, by language", "!By country")
}

func TestPull(t *testing.T) {
	for want, terms := range map[string][]links.Term{
		"Group matters directly: ×7.4 apparent, ×2.7 direct.": {term("same_group", 2, 1)},
		"once class is allowed for":                           {term("same_group", 1, 0), term("same_class", 2, 1)},
		"once the other terms are allowed for":                {term("mutuals", 0, 0), term("same_group", 1, -1)},
		"draws unlike members together":                       {term("same_group", -1, -1)},
		"has no clear effect of its own":                      {term("same_group", 0, 0.05)},
		"no clear effect of its own: ×1.1":                    {term("same_group", 0.11, 0.11), term("a", 0, 0), term("b", 0, 0), term("c", 0, 0), term("d", 0, 0)},
		"cannot be told: it is a copy.":                       {{Name: "same_group", Apparent: new(withinATenth(1)), Coefficient: undefined("it is a copy")}},
	} {
		s := about(&schemas.Result{Links: &links.Model{Terms: terms}})
		expect(t, s.Pull(s.Groupings[0]), want)
	}
}

func TestAttachment(t *testing.T) {
	biased, short := kpa.Estimate{Value: new(-0.3), Status: kpa.OutsideModel}, undefined("too little history")
	fitness := func(alpha float64) kpa.Attachment {
		return kpa.Attachment{HistoricalAlpha: withinATenth(0.8), Fitness: &kpa.Fitness{Alpha: withinATenth(alpha), Spread: withinATenth(0.7)}}
	}
	for want, fit := range map[string]kpa.Attachment{
		"The popular got more popular. Taking popularity alone, members with twice the links gained new ones 2.0 times as fast (α = 1.000, from 9 edges).": {HistoricalAlpha: withinATenth(1), Alpha: withinATenth(0.2)},

		"1.4 times as fast":                       {HistoricalAlpha: short, Alpha: withinATenth(0.5)},
		"The popular did not clearly gain faster": {HistoricalAlpha: withinATenth(0.05), Alpha: biased},
		"New links went more to the less popular": {HistoricalAlpha: withinATenth(-1), Alpha: biased},
		"reliably: too little history.":           {HistoricalAlpha: short, Alpha: biased},
		"50% of that is left (α = 0.400).":        fitness(0.4),
		"Differing appeal. Taking popularity":     fitness(0),
		"none of that is clearly left":            fitness(0.05),
		"about all of that is left":               fitness(0.81),
	} {
		expect(t, about(&schemas.Result{Input: schemas.Input{ScoredEdges: 9, NewestEdge: "9"}, Attachment: &fit}).reasons().text(), want)
	}
}

func TestPopularityIsNoReasonIfAppealExplainsIt(t *testing.T) {
	for alpha, want := range map[float64]string{0: "Differing appeal.", 0.5: "Popularity."} {
		fit := &kpa.Attachment{Fitness: &kpa.Fitness{Alpha: withinATenth(alpha), Spread: withinATenth(0.7)}}
		expect(t, about(&schemas.Result{Attachment: fit, Links: &links.Model{Terms: []links.Term{term("popularity", 1, 1)}}}).reasons().text(), want)
	}
	fixed := &kpa.Attachment{HistoricalAlpha: withinATenth(0.8), Fitness: &kpa.Fitness{Alpha: kpa.Estimate{Value: new(0.7), Status: kpa.OutsideModel}}}
	answer := about(&schemas.Result{Attachment: fixed, Links: &links.Model{Terms: []links.Term{term("popularity", 1, 1)}}}).reasons().text()
	expect(t, answer, "Popularity or appeal.")
	expect(t, answer, "Too few members joined late")
}

func TestARankingIsEndorsedOnlyOnEvidence(t *testing.T) {
	for _, c := range []struct {
		choices int64
		tables  float64
		want    string
	}{{2000, 0.15, better}, {300, 0.15, noBetter}, {2000, 0.05, worse}, {150, 0.9, tooFew}} {
		s := about(&schemas.Result{Links: &links.Model{BacktestChoices: c.choices, Backtest: []links.Ranking{
			{Ranker: links.ByPopularity, HitsAt10: 0.1}, {Ranker: links.ByTables, HitsAt10: c.tables}, {Ranker: links.ByModel, HitsAt10: 0.1},
		}}})
		expect(t, s.backtest().text(), c.want+". ", "popularity alone, 10.0%")
	}
}

func TestTheTablesAreDescribedAndTested(t *testing.T) {
	result := counted(t, false, block{0, 0, 150, 1}, block{1, 1, 150, 1}, block{0, 1, 100, 1})
	tuning := kpa.Tuning{Edges: 400, Affinity: 0.5, Pairs: make([]kpa.TuningPair, 16)}
	for i := range tuning.Pairs {
		tuning.Pairs[i].Multiplier = 0.5
	}
	tuning.Pairs[0].Multiplier, tuning.Pairs[5].Multiplier = 8, 2
	tuning.Backtest = kpa.Backtest{TestEdges: 500, Popularity: new(-math.Log(0.25)), Table: new(-math.Log(0.5))}
	result.Tuning = &schemas.Tuning{Tuning: tuning}
	expect(t, about(result).recommendation().text(), "To favour the viewer's own group.", "by 4.0 inside a group and by 0.50 across (affinity 0.5, fitted to 400 links)")
	expect(t, about(result).backtest().text(), better, "500 later links", "a chance of 50.0%; popularity alone gave 25.0%")

	result.Tuning.Edges = 4
	if _, err := about(result).Groupings[0].Project(AssumedShare); err == nil || err.Error() != "it would rest on only 4 links" {
		t.Errorf("a forecast from 4 links gave %v", err)
	}
	result.Tuning.Edges = 400

	// Under schema 2 both counted rows.
	result.Tuning.Groups = []schemas.LabelGroup{{Label: "a", Group: "a"}}
	expect(t, about(result).recommendation().text(), "400 rows", "may be a few pairs' work")
	expect(t, about(result).backtest().text(), "Unknown.", "!50.0%")
}
