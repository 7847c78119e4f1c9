package findings_test

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
)

func withinATenth(value float64) kpa.Estimate {
	return kpa.Estimate{Value: &value, Low: new(value - 0.1), High: new(value + 0.1), Status: kpa.OK}
}

func TestLinks(t *testing.T) {
	term := func(name string, apparent, direct float64) links.Term {
		return links.Term{Name: name, Apparent: new(withinATenth(apparent)), Coefficient: withinATenth(direct)}
	}
	copied := links.Term{Name: "same_region", Apparent: new(withinATenth(1)), Coefficient: kpa.Estimate{Status: kpa.Undefined, Reason: "it is a copy"}}
	for _, test := range []struct {
		terms []links.Term
		want  string
	}{
		{
			[]links.Term{term("mutuals", 0, 1), term("reciprocal", 0, 3), term("same_country", 2, 1), term("same_language", 1, 0)},
			"Country matters directly: sharing it made a link 7.39 times as likely at first sight, and 2.72 times with all else equal.\n" +
				"Language looks homophilous, but not once country and mutual friends are allowed for: " +
				"sharing it made a link 2.72 times as likely at first sight, and 1.00 times with all else equal.\n" +
				"All else equal, a new link was 2.00 times as likely with one mutual friend, and 20 times as likely if it returned a link.",
		},
		{[]links.Term{term("same_age", 1, 0), term("same_class", 2, 1)}, "Age looks homophilous, but not once class is allowed for"},
		{[]links.Term{term("mutuals", 0, 0), term("same_group", 1, -1)}, "Group looks homophilous, but not once the other terms are allowed for"},
		{[]links.Term{term("same_gender", -1, -1)}, "Gender draws unlike members together"},
		{[]links.Term{term("same_plan", 0, 0.05)}, "Plan has no clear effect of its own"},
		{[]links.Term{term("popularity", 1, 0)}, "Popularity counts for less than it seems to: twice the links made a new one 2.00 times as likely at first sight, and 1.00"},
		{[]links.Term{copied}, "Whether region matters directly cannot be told: it is a copy."},
	} {
		got := strings.Join(findings.Links(&schemas.Result{Links: &links.Model{Terms: test.terms}}), "\n")
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestWhatIsLeftOfRichGetRicher(t *testing.T) {
	for alpha, want := range map[float64]string{
		0.4:  "allowed for, 50% of that is left (α = 0.40).",
		0.05: "allowed for, none of that is clearly left (α = 0.05).",
		0.81: "allowed for, about all of that is left (α = 0.81).",
	} {
		fit := &kpa.Attachment{HistoricalAlpha: withinATenth(0.8), Fitness: &kpa.Fitness{Alpha: withinATenth(alpha), Spread: withinATenth(0.7)}}
		if got := findings.Attachment(&schemas.Result{Attachment: fit}); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end %q", got, want)
		}
	}
}
