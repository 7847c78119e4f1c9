package links

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/kindred/kindred/kpa"
)

// Model is the link model. A source picks each candidate in proportion to
// exp(Σ coefficient·feature).
type Model struct {
	// Status is OK or Undefined, and Reason explains the latter.
	Status kpa.Status `json:"status"`
	Reason string     `json:"reason,omitempty"`
	// Choices counts the sample that the terms were fitted to.
	Choices int64  `json:"choices"`
	Terms   []Term `json:"terms"`
	// BacktestChoices counts the held-out choices that were ranked.
	BacktestChoices int64     `json:"backtest_choices"`
	Backtest        []Ranking `json:"backtest"`
	// BacktestReason says why Backtest is empty, if it is.
	BacktestReason string `json:"backtest_reason,omitempty"`
}

// Term is one reason to link.
type Term struct {
	Name string `json:"name"`
	// Coefficient is its direct effect, with every other term allowed for.
	Coefficient kpa.Estimate `json:"coefficient"`
	// Apparent is its coefficient with only popularity allowed for, as θ and α see
	// it. Only popularity and the groupings have one.
	Apparent *kpa.Estimate `json:"apparent,omitempty"`
	// Weight is what a ranker can apply without feeding on its own links.
	Weight float64 `json:"weight"`
}

// Options tunes [History.FitModel]. The zero value is ready to use.
type Options struct {
	// Choices is about how many to sample; 10,000 by default.
	Choices int
	// Draws is how many candidates to draw for each, or [AllCandidates]; by
	// default 50 to 100, more as there are more choices.
	Draws int
	// NoRidge gives the plain maximum of the likelihood.
	NoRidge bool
	// Affinity is the part of each grouping's coefficient that becomes its weight.
	Affinity float64
	// Organic says that the rows' kinds tell recommended links from the others.
	Organic bool
	// Tables, if set, is one more ranker for the backtest. It may know only the
	// rows before [History.Mark], and must be safe for concurrent use.
	Tables Scorer
}

// AllCandidates as [Options.Draws] samples none. It takes time in proportion to nodes × choices.
const AllCandidates = math.MaxInt32

const (
	defaultChoices         = 10_000
	fewestChoices          = 100
	fewestDraws, mostDraws = 50, 100
	// apparentChoices is enough for fits of two terms.
	apparentChoices = 2500
	// A ranking turns on the few best candidates, so it needs more draws than a
	// fit does, and fewer choices.
	heldOutDrawsFactor, heldOutChoicesDivisor = 3, 4
)

// FitModel fits the link model to the later half of the window's organic links.
// The backtest fits it again to the later half of those before [History.Mark],
// and ranks the targets of those after.
func (h *History) FitModel(options Options) Model {
	fitted, trained := h.laterHalf(span{h.windowStart, math.MaxInt64}), h.laterHalf(span{h.windowStart, h.mark})
	wanted := cmp.Or(options.Choices, defaultChoices)
	plan := choicePlan{}
	fitChoices := plan.add(h.sampleChoices(fitted, wanted), false)
	if len(fitChoices) < fewestChoices {
		reason := fmt.Sprintf("the later half of the window has %d choices of a node seen at an earlier time, and the link model needs %d", len(fitChoices), fewestChoices)
		return Model{Status: kpa.Undefined, Reason: reason, Terms: []Term{}, Backtest: []Ranking{}, BacktestReason: "there is no link model"}
	}
	trainChoices := plan.add(h.sampleChoices(trained, wanted*2/3), false)
	heldOut := plan.add(h.sampleChoices(span{h.mark, math.MaxInt64}, wanted/heldOutChoicesDivisor), true)
	top := h.drawAll(plan.inOrder(), cmp.Or(options.Draws, min(max(len(fitChoices)/16, fewestDraws), mostDraws)))

	ridge := 1.0
	if options.NoRidge {
		// Just enough to keep the equations solvable.
		ridge = 1e-7
	}
	model := Model{Status: kpa.OK, Choices: int64(len(fitChoices))}
	var fitting sync.WaitGroup
	fitting.Go(func() { model.Terms = h.fitTerms(fitChoices, ridge, &options) })
	if model.Backtest, model.BacktestReason = h.backtest(trainChoices, heldOut, top, ridge, options.Tables); model.BacktestReason == "" {
		model.BacktestChoices = int64(len(heldOut))
	}
	fitting.Wait()
	if !slices.ContainsFunc(model.Terms, func(t Term) bool { return t.Coefficient.Value != nil }) {
		model.Status, model.Reason = kpa.Undefined, "the links fix none of the terms"
	}
	return model
}

func (h *History) fitTerms(choices []*choice, ridge float64, options *Options) []Term {
	names := h.termNames()
	fit, whyNot := fitFixable(choices, names, ridge)
	terms := make([]Term, len(names))
	for term, name := range names {
		terms[term] = Term{Name: name, Coefficient: undefined(whyNot[term])}
		if name == Popularity || strings.HasPrefix(name, SamePrefix) {
			terms[term].Apparent = h.fitApparent(thinned(choices, apparentChoices), term, ridge)
		}
	}
	if fit != nil {
		for j, coefficient := range fit.coefficients(h.directed) {
			terms[fit.terms[j]].Coefficient = coefficient
		}
		fit.setWeights(terms, options)
	}
	return terms
}

// fitApparent fits a term beside popularity alone, whose column is the first.
func (h *History) fitApparent(choices []*choice, term int, ridge float64) *kpa.Estimate {
	if higher, lower := passedOver(choices, term); !higher && !lower {
		return nil
	}
	fit := fitLogit(choices, slices.Compact([]int{0, term}), ridge)
	if fit == nil {
		return nil
	}
	return &fit.coefficients(h.directed)[len(fit.terms)-1]
}
