package findings

import (
	"fmt"
	"math"
	"strings"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

// termMeaning is a term of the link model as a change in a candidate, which moves its
// feature by step. A term that tells when members are active, not why they link, has no reason.
type termMeaning struct {
	reason, change string
	step           float64
}

func meaningOf(term string) termMeaning {
	switch term {
	case links.Popularity:
		return termMeaning{"popularity", "twice the links", math.Ln2}
	case links.Mutuals:
		return termMeaning{"mutual friends", "one mutual friend", math.Ln2}
	case links.Reciprocal:
		return termMeaning{"returning a link", "a link to return", 1}
	case links.Recency:
		return termMeaning{"", "twice as long since last active", math.Ln2}
	case links.Age:
		return termMeaning{"", "twice as long a member", math.Ln2}
	}
	name := strings.TrimPrefix(term, links.SamePrefix)
	return termMeaning{"shared " + name, "the same " + name, 1}
}

// effectCell spells a coefficient as what a step in its feature does to the odds of a link.
func effectCell(coefficient *kpa.Estimate, step float64) Cell {
	if coefficient == nil || coefficient.Value == nil {
		return Cell{Text: Blank}
	}
	effect := kpa.Estimate{Value: new(step * *coefficient.Value)}
	cell := Cell{Text: times(math.Exp(*effect.Value)), Effect: &effect}
	if coefficient.Low != nil && coefficient.High != nil {
		effect.Low, effect.High = new(step**coefficient.Low), new(step**coefficient.High)
		cell.Detail = factor(math.Exp(*effect.Low)) + " to " + factor(math.Exp(*effect.High))
	}
	return cell
}

// Terms has a row for each term of the link model, and notes on those that the links do not fix.
func (s *Subject) Terms() (t Table, notes []string) {
	if len(s.terms()) == 0 {
		return t, nil
	}
	t.Head = []string{"A candidate with", "Apparent", "Direct", "Coefficient"}
	t.Note = fmt.Sprintf("How much likelier a candidate was to be chosen, with 95%% intervals, from a sample of %s in the later half of the window. "+
		"Only a pair's first link is a choice. Apparent allows only for popularity, and direct for every other row.", Counted(s.Whole.Result.Links.Choices, "choice"))
	for _, term := range s.terms() {
		meaning := meaningOf(term.Name)
		apparent := effectCell(term.Apparent, meaning.step)
		apparent.Effect = nil
		t.Add(meaning.change, apparent, effectCell(&term.Coefficient, meaning.step), Cell{Text: Decimal(term.Coefficient.Value), Detail: term.Name})
		if reason := term.Coefficient.Reason; reason != "" {
			notes = append(notes, fmt.Sprintf("%s: %s.", term.Name, reason))
		}
	}
	return t, notes
}

// TermWeights gives the link model's weights for a ranker.
func (s *Subject) TermWeights() Table {
	t := Table{
		Title: "The link model's weights", Head: []string{"Term", "Weight"},
		Note: "In place of the tables, a ranker can multiply by the exponential of the sum of weight times feature. They are lower than the coefficients, so as not to feed on the links that they cause.",
	}
	for _, term := range s.terms() {
		t.Add(term.Name, Plain(Decimal(&term.Weight))...)
	}
	return t
}
