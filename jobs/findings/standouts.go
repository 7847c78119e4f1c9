package findings

import (
	"fmt"
	"strings"

	"github.com/kindred/kindred/kpa"
)

func (s *Subject) closedOff() Answer {
	if len(s.Groupings) == 0 {
		return Answer{Topic: OfReasons, Question: "Who holds the links?", Verdict: strings.TrimSuffix(Concentration(s.Whole.Result), ".")}
	}
	a := Answer{Topic: OfGroups, Question: "Who is closed off or under-exposed?"}
	lead := s.Groupings[0]
	var closed, exposed []string
	if groups := lead.mostClosed(); len(groups) > 0 {
		closed, a.Evidence = []string{quoted(groups[0].Name) + " is the most closed"}, []string{lead.closedSentence(groups)}
	}
	for _, g := range s.leading() {
		if least := g.leastExposed(); least != nil {
			exposed, a.Evidence = append(exposed, quoted(least.Name)+" is under-exposed"), append(a.Evidence, g.exposedSentence(least))
		}
	}
	a.Verdict = strings.Join(append(closed, exposed[:min(1, len(exposed))]...), "; ")
	if _, judged := lead.byClosedness(); a.Verdict == "" && judged > 1 {
		a.Verdict = "No group stands out"
		a.Evidence = []string{lead.sentence("the differences among the %s with enough links could be chance.", Counted(judged, "group"))}
	}
	return a
}

// Standouts names the most closed groups and the least exposed one.
func (g Grouping) Standouts() []string {
	return sentences(g.closedSentence(g.mostClosed()), g.exposedSentence(g.leastExposed()))
}

func (g Grouping) closedSentence(groups []kpa.Exposure) string {
	var named []string
	for i, group := range groups {
		format := "%s (%s of %s)"
		if i == 0 {
			format = "%s (%s of its %s links lead out)"
		}
		named = append(named, fmt.Sprintf(format, quoted(group.Name), Percent(Share(group.OutwardLinks, group.Links)), Count(group.Links)))
	}
	if len(named) == 0 {
		return ""
	}
	return g.sentence("most closed for their size: %s.", strings.Join(named, ", "))
}

func (g Grouping) exposedSentence(group *kpa.Exposure) string {
	if group == nil {
		return ""
	}
	members := Counted(g.members(), "member")
	if unlinked := g.members() - g.Result.Input.Nodes; 10*unlinked > g.members() {
		members += fmt.Sprintf(" (%s of whom have no link yet)", Count(unlinked))
	}
	return g.sentence("%s has %s of the %s, but gets %s of the %s.", quoted(group.Name),
		Percent(group.MemberShare), members, Percent(group.LinkShare), Counted(g.linksReceived(), g.endNoun()))
}

// endNoun names what a group sends or receives.
func (g Grouping) endNoun() string {
	if g.Result.Input.Directed {
		return "link"
	}
	return "link end"
}
