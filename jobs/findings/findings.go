// Package findings puts a run's estimates into plain words and tables, which the
// terminal and the report share.
package findings

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/schemas"
)

// fewestLinks is the evidence that a claim needs, in distinct pairs of members.
const fewestLinks = 30

// notablyLess is how far a group must fall short of the others to be named.
const notablyLess = 0.8

// normal975 is the normal quantile behind a 95% interval.
const normal975 = 1.96

// standsOutAmong is the z that chance passes, in any of so many tries, under one time in twenty.
func standsOutAmong(tries int) float64 {
	return distuv.UnitNormal.Quantile(1 - 0.05/float64(max(tries, 1)))
}

// Subject is what a summary or a report is about.
type Subject struct {
	// Whole is the run with the link model, which without groupings is the only run.
	Whole *schemas.Record
	// Groupings are the runs that have labels, from the most divided down. Those
	// that only look divided come last.
	Groupings []Grouping
	// ranked names the grouping whose tables the link model's backtest applies.
	ranked string
}

// Grouping is one run with labels.
type Grouping struct {
	*schemas.Record
	// Name is that under groupings, or "group".
	Name string
	// isUnderstood leaves the name out of sentences.
	isUnderstood bool
	// groupings counts those of its set, itself too.
	groupings int
}

// Understood is the grouping for a place that already names it.
func (g Grouping) Understood() Grouping {
	g.isUnderstood = true
	return g
}

// About takes a run with results, and its set. The run on the whole graph stands
// for all groupings, and any other for its own.
func About(set schemas.Set, named *schemas.Record) *Subject {
	s := &Subject{Whole: named}
	if set[0].Result != nil {
		s.Whole = set[0]
	}
	for _, record := range set {
		if record.Result == nil || record.LacksLabels() {
			continue
		}
		g := Grouping{Record: record, Name: cmp.Or(record.Run.Grouping, "group"), groupings: max(1, len(set)-1)}
		if s.ranked = cmp.Or(s.ranked, g.Name); named == set[0] || named == record {
			s.Groupings = append(s.Groupings, g)
		}
	}
	place := func(g Grouping) float64 {
		theta := *cmp.Or(g.now().Theta.Value, new(3.0))
		if s.onlyLooksDivided(g) {
			return theta + 1
		}
		return theta
	}
	slices.SortStableFunc(s.Groupings, func(a, b Grouping) int { return cmp.Compare(place(a), place(b)) })
	return s
}

// sentence takes a format that starts in lower case, and names the grouping if it is one of a set.
func (g Grouping) sentence(format string, values ...any) string {
	text := fmt.Sprintf(format, values...)
	if g.Run.Grouping == "" || g.isUnderstood {
		return capitalized(text)
	}
	return "By " + g.Name + ", " + text
}

// Topic is a part of the report, and its anchor.
type Topic string

// The topics.
const (
	OfGroupings   Topic = "groupings"
	OfHistory     Topic = "history"
	OfSlices      Topic = "slices"
	OfGroups      Topic = "groups"
	OfReasons     Topic = "reasons"
	OfRecommender Topic = "recommender"
	OfBacktest    Topic = "backtest"
	OfForecast    Topic = "forecast"
	OfRun         Topic = "run"
)

// Answer is a reader's question, a verdict in a few words, and its evidence.
type Answer struct {
	Topic             Topic
	Question, Verdict string
	Evidence          []string
}

// Answers has one for each question that the runs can answer, and then one that says what they cannot.
func (s *Subject) Answers() []Answer {
	outlook, noForecast := s.outlook()
	answers := []Answer{s.division(), s.change(), s.contrasts(), s.closedOff(), s.reasons(), s.recommendation(), s.backtest(), outlook, s.unknowns(noForecast)}
	for i := range answers {
		answers[i].Evidence = sentences(answers[i].Evidence...)
	}
	return slices.DeleteFunc(answers, func(a Answer) bool { return a.Verdict == "" })
}

// sentences leaves out the empty ones.
func sentences(all ...string) []string {
	return slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" })
}

// leading are the groupings that the answers have room for.
func (s *Subject) leading() []Grouping { return s.Groupings[:min(3, len(s.Groupings))] }
