package findings

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
)

// Links sets each grouping's apparent pull beside its direct one, and then says
// what else drew links.
func Links(result *schemas.Result) (findings []string) {
	if result.Links == nil {
		return nil
	}
	var others []string
	for _, term := range result.Links.Terms {
		switch effect := term.Coefficient; {
		case strings.HasPrefix(term.Name, links.SamePrefix):
			findings = append(findings, groupingEffect(term, result.Links.Terms))
		case term.Name == links.Popularity && isOverstated(term):
			findings = append(findings, fmt.Sprintf("Popularity counts for less than it seems to: twice the links made a new one %s.", apparentAndDirect(term, math.Ln2)))
		case term.Name == links.Mutuals && sign(effect) != 0:
			others = append(others, fmt.Sprintf("%s as likely with one mutual friend", times(*effect.Value*math.Ln2)))
		case term.Name == links.Reciprocal && sign(effect) != 0:
			others = append(others, fmt.Sprintf("%s as likely if it returned a link", times(*effect.Value)))
		}
	}
	if len(others) > 0 {
		findings = append(findings, fmt.Sprintf("All else equal, a new link was %s.", strings.Join(others, ", and ")))
	}
	return findings
}

func groupingEffect(term links.Term, terms []links.Term) string {
	name := strings.TrimPrefix(term.Name, links.SamePrefix)
	subject, direct := []rune(name), term.Coefficient
	subject[0] = unicode.ToUpper(subject[0])
	if term.Apparent == nil {
		return ""
	}
	if direct.Status != kpa.OK {
		return fmt.Sprintf("Whether %s matters directly cannot be told: %s.", name, direct.Reason)
	}
	verdict := "has no clear effect of its own"
	switch apparent := sign(*term.Apparent); {
	case apparent > 0 && sign(direct) <= 0:
		verdict = fmt.Sprintf("looks homophilous, but not once %s allowed for", explanations(term.Name, terms))
	case sign(direct) > 0:
		verdict = "matters directly"
	case sign(direct) < 0:
		verdict = "draws unlike members together"
	}
	return fmt.Sprintf("%s %s: sharing it made a link %s.", string(subject), verdict, apparentAndDirect(term, 1))
}

// explanations names what else draws like to like, with its verb.
func explanations(except string, terms []links.Term) string {
	var names []string
	var mutuals bool
	for _, term := range terms {
		if name, isGrouping := strings.CutPrefix(term.Name, links.SamePrefix); term.Name != except && sign(term.Coefficient) > 0 {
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

func isOverstated(term links.Term) bool {
	apparent, direct := term.Apparent, term.Coefficient
	return apparent != nil && apparent.Status == kpa.OK && direct.Status == kpa.OK && *apparent.Low > max(0, *direct.High)
}

// apparentAndDirect says what so much more of a feature does to the chance of a link.
func apparentAndDirect(term links.Term, more float64) string {
	return fmt.Sprintf("%s as likely at first sight, and %s with all else equal", times(*term.Apparent.Value*more), times(*term.Coefficient.Value*more))
}

func times(logFactor float64) string {
	decimals := 2
	if logFactor >= math.Ln10 {
		decimals = 0
	}
	return fmt.Sprintf("%.*f times", decimals, math.Exp(logFactor))
}
