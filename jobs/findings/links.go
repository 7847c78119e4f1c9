package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

// reasons names what raised the odds of a link with all else equal, from the strongest down.
func (s *Subject) reasons() Answer {
	a := Answer{Topic: OfReasons, Question: "Why do links form?"}
	terms := slices.DeleteFunc(slices.Clone(s.terms()), func(term links.Term) bool {
		return s.signOf(term) <= 0 || term.Coefficient.Status != kpa.OK || meaningOf(term.Name).reason == ""
	})
	effect := func(term links.Term) float64 { return math.Exp(*term.Coefficient.Value * meaningOf(term.Name).step) }
	slices.SortStableFunc(terms, func(a, b links.Term) int { return cmp.Compare(effect(b), effect(a)) })
	var reasons, effects []string
	for _, term := range terms[:min(4, len(terms))] {
		meaning, format := meaningOf(term.Name), "%s with %s"
		if term.Name == links.Popularity && isOnlyAppeal(s.Whole.Result.Attachment) {
			meaning.reason = "differing appeal"
		} else if term.Name == links.Popularity && mayBeAppeal(s.Whole.Result.Attachment) {
			meaning.reason = "popularity or appeal"
		}
		if effects == nil {
			format = "%s times as likely with %s"
		}
		reasons, effects = append(reasons, meaning.reason), append(effects, fmt.Sprintf(format, factor(effect(term)), meaning.change))
	}
	verdict, attachment := Attachment(s.Whole.Result)
	if len(reasons) == 0 {
		if verdict != "" && isOnlyAppeal(s.Whole.Result.Attachment) {
			verdict = "Differing appeal"
		}
		a.Verdict, a.Evidence = verdict, []string{attachment}
	} else {
		a.Verdict = capitalized(english.WordSeries(reasons, "and"))
		a.Evidence = []string{fmt.Sprintf("In %s, all else equal, a link was %s.", Counted(s.Whole.Result.Links.Choices, "choice"), english.WordSeries(effects, "and"))}
		if verdict != "" {
			a.Evidence = append(a.Evidence, attachment)
		}
	}
	for _, g := range s.Groupings {
		if s.onlyLooksDivided(g) {
			a.Verdict, a.Evidence = cmp.Or(a.Verdict, "Not for the "+g.Name), append(a.Evidence, s.Pull(g))
		}
	}
	return a
}

func (s *Subject) terms() []links.Term {
	if model := s.Whole.Result.Links; model != nil {
		return model.Terms
	}
	return nil
}

// termOf is the zero Term if the link model has none for the grouping.
func (s *Subject) termOf(g Grouping) links.Term {
	if i := slices.IndexFunc(s.terms(), func(term links.Term) bool { return term.Name == links.SamePrefix+g.Name }); i >= 0 {
		return s.terms()[i]
	}
	return links.Term{}
}

func (s *Subject) onlyLooksDivided(g Grouping) bool {
	term := s.termOf(g)
	return term.Apparent != nil && term.Coefficient.Status == kpa.OK && sign(widened(*term.Apparent, len(s.terms()))) > 0 && s.signOf(term) <= 0
}

// Pull sets a grouping's apparent pull beside its direct one.
func (s *Subject) Pull(g Grouping) string {
	term := s.termOf(g)
	direct := term.Coefficient
	if term.Apparent == nil || term.Apparent.Value == nil {
		return ""
	}
	if direct.Status != kpa.OK {
		return fmt.Sprintf("Whether %s matters directly cannot be told: %s.", g.Name, direct.Reason)
	}
	verdict := "has no clear effect of its own"
	switch {
	case s.onlyLooksDivided(g):
		verdict = fmt.Sprintf("seems to draw links, but not clearly once %s allowed for", s.explanations(term.Name))
	case s.signOf(term) > 0:
		verdict = "matters directly"
	case s.signOf(term) < 0:
		verdict = "draws unlike members together"
	}
	return fmt.Sprintf("%s %s: ×%s apparent, ×%s direct.", capitalized(g.Name), verdict, factor(math.Exp(*term.Apparent.Value)), factor(math.Exp(*direct.Value)))
}

// explanations names what else draws like to like, with its verb.
func (s *Subject) explanations(except string) string {
	var names []string
	var mutuals bool
	for _, term := range s.terms() {
		if name, isGrouping := strings.CutPrefix(term.Name, links.SamePrefix); term.Name != except && s.signOf(term) > 0 {
			if mutuals = mutuals || term.Name == links.Mutuals; isGrouping {
				names = append(names, name)
			}
		}
	}
	switch {
	case mutuals:
		names = append(names, "mutual friends")
	case len(names) == 0:
		names = []string{"the other terms"}
	case len(names) == 1:
		return names[0] + " is"
	}
	return english.WordSeries(names, "and") + " are"
}

// signOf is that of a term's direct effect, if it stands out among all the terms.
func (s *Subject) signOf(term links.Term) int { return sign(widened(term.Coefficient, len(s.terms()))) }

// widened stretches a 95% interval to allow for so many tries.
func widened(estimate kpa.Estimate, tries int) kpa.Estimate {
	if value, by := estimate.Value, max(1, standsOutAmong(tries)/normal975); estimate.Low != nil && estimate.High != nil {
		estimate.Low, estimate.High = new(*value-by*(*value-*estimate.Low)), new(*value+by*(*estimate.High-*value))
	}
	return estimate
}

// sign is 0 unless an estimate is clearly on one side of 0.
func sign(estimate kpa.Estimate) int {
	low, high := estimate.Low, estimate.High
	if estimate.Status == kpa.AtBound {
		low, high = estimate.Value, estimate.Value
	}
	switch {
	case low != nil && *low > 0:
		return 1
	case high != nil && *high < 0:
		return -1
	}
	return 0
}
