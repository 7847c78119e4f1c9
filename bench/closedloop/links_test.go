//go:build !race

// These tests fit dozens of link models, which the race detector slows tenfold.

package closedloop_test

import (
	"flag"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/bench/closedloop"
	"github.com/kindred/kindred/kpa/links"
)

var (
	linkNights  = flag.Int("link-nights", 8, "how long the link model's ranker runs")
	linkMembers = flag.Int("link-members", 300, "how many members it serves")
)

// twinGroupings has a language that goes with country for four members in five.
func twinGroupings() *closedloop.Network {
	countries := closedloop.Labels(*linkMembers, 1, 1, 1)
	languages := slices.Clone(countries)
	for member := 0; member < len(languages); member += 5 {
		languages[member] = countries[(member+len(countries)/3)%len(countries)]
	}
	n := closedloop.NewNetwork(1, true,
		closedloop.Grouping{Name: "country", Labels: countries, Taste: 2}, closedloop.Grouping{Name: "language", Labels: languages, Taste: 1.5})
	n.Live(3**linkMembers, 0, nil)
	return n
}

// topShare is the part of all links that the most popular twentieth have received.
func topShare(n *closedloop.Network) float64 {
	degrees := slices.Sorted(slices.Values(n.Degrees))
	received := 0
	for _, degree := range degrees[len(degrees)*19/20:] {
		received += degree
	}
	return float64(received) / float64(len(n.Links))
}

func TestTheLinkModelsWeightsDoNotRunAway(t *testing.T) {
	const linksEachDay, recommended = 250, 0.9
	slog.SetLogLoggerLevel(slog.LevelError)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	n, unaided := twinGroupings(), twinGroupings()
	nightly, err := closedloop.NewNightly(n, t.TempDir(), "groupings=[{name: country}, {name: language}]",
		"checks.max_edge_change=1", "checks.max_theta_shift=1", "checks.max_group_shift=1")
	must(err)
	defer func() { must(nightly.Store.Close()) }()
	for night := range *linkNights {
		set, err := nightly.Publish(t.Context())
		must(err)
		if !set[0].Run.Published {
			t.Fatalf("night %d was not published: %s", night, set[0].Run.Reason)
		}
		weights, err := closedloop.ReadLinkWeights(t.Context(), nightly.Store, closedloop.Graph)
		must(err)
		score, err := weights.Score(n)
		must(err)
		made, madeUnaided := n.Live(linksEachDay, recommended, n.Top(n.Drawn(score))), unaided.Live(linksEachDay, 0, nil)

		var pull float64
		for _, term := range weights {
			if strings.HasPrefix(term.Name, links.SamePrefix) {
				pull += term.Weight
			}
		}
		t.Logf("night %d: pull %.2f, cross-country links %.2f (unaided %.2f), top share %.3f (unaided %.3f)",
			night, math.Exp(pull), n.Groupings[0].CrossShare(made), unaided.Groupings[0].CrossShare(madeUnaided), topShare(n), topShare(unaided))
		if taste := n.Groupings[0].Taste * n.Groupings[1].Taste; math.Exp(pull) < 1.3 || math.Exp(pull) > 1.1*taste {
			t.Errorf("on night %d the ranker favours like members %.2f times, and their own taste is %v", night, math.Exp(pull), taste)
		}
	}
	if got, want := topShare(n), topShare(unaided); got > 1.15*want {
		t.Errorf("the top holds %.3f of the links, and %.3f without the ranker", got, want)
	}
}
