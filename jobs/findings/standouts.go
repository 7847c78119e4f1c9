package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/kpa"
)

const mostNamed, noneStandsOut = 3, "No group stands out"

func (s *Subject) closedOff() Answer {
	if len(s.Groupings) == 0 {
		return Answer{Topic: OfReasons, Question: "Who holds the links?", Verdict: strings.TrimSuffix(Concentration(s.Whole.Result), ".")}
	}
	a := Answer{Topic: OfGroups, Question: "Who is closed off or under-exposed?"}
	lead := s.Groupings[0]
	var closed, exposed []string
	for i, g := range s.leading() {
		if groups := g.unusuallyClosed(); len(groups) > 0 && (i == 0 || !s.onlyLooksDivided(g)) {
			closed, a.Evidence = append(closed, quoted(groups[0].Name)+" is unusually closed"), append(a.Evidence, g.closedSentence(groups))
		}
		if least := g.leastExposed(); least != nil {
			exposed, a.Evidence = append(exposed, quoted(least.Name)+" is under-exposed"), append(a.Evidence, g.exposedSentence(least))
		}
	}
	a.Verdict = strings.Join(slices.Concat(closed[:min(1, len(closed))], exposed[:min(1, len(exposed))]), "; ")
	groups, judged := lead.byClosedness()
	if judged > 2*mostNamed && closed == nil && *groups[mostNamed-1].OutwardTheta.High < 1 {
		a.Verdict = cmp.Or(a.Verdict, noneStandsOut)
		a.Evidence = slices.Insert(a.Evidence, 0, lead.sentence("the most closed are %s, though size or chance could put them first.", outwardShares(groups[:mostNamed])))
	} else if a.Verdict == "" && judged > 1 {
		a.Verdict = noneStandsOut
		a.Evidence = []string{lead.sentence("none of the %s with enough links is clearly more closed than the rest, with size allowed for.", Counted(judged, "group"))}
	}
	return a
}

// Standouts names the unusually closed groups and the least exposed one.
func (g Grouping) Standouts() []string {
	return sentences(g.closedSentence(g.unusuallyClosed()), g.exposedSentence(g.leastExposed()))
}

func (g Grouping) closedSentence(groups []kpa.Exposure) string {
	if len(groups) == 0 {
		return ""
	}
	return g.sentence("more closed than the rest, with size allowed for: %s.", outwardShares(groups))
}

func outwardShares(groups []kpa.Exposure) string {
	var named []string
	for i, group := range groups {
		format := "%s (%s of %s)"
		if i == 0 {
			format = "%s (%s of its %s links lead out)"
		}
		named = append(named, fmt.Sprintf(format, quoted(group.Name), Percent(Share(group.OutwardLinks, group.Links)), Count(group.Links)))
	}
	return strings.Join(named, ", ")
}

func (g Grouping) exposedSentence(group *kpa.Exposure) string {
	if group == nil {
		return ""
	}
	members := Counted(g.members(), "member")
	if unlinked := g.members() - g.Result.Input.Nodes; 10*unlinked > g.members() {
		members += fmt.Sprintf(" (%s of whom have no link yet)", Count(unlinked))
	}
	sentence := g.sentence("%s has %s of the %s, but gets %s of the %s.", quoted(group.Name),
		Percent(group.MemberShare), members, Percent(group.LinkShare), Counted(g.linksReceived(), g.endNoun()))
	if high := Theta(g.Result).High; high != nil && *high < 1 && group.MemberShare*float64(len(g.Result.Groups)) < 1 {
		sentence += " In a divided graph, being small can be a cause."
	}
	return sentence
}

// endNoun names what a group sends or receives.
func (g Grouping) endNoun() string {
	if g.Result.Input.Directed {
		return "link"
	}
	return "link end"
}
