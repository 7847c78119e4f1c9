package local

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

func TestEachGroupingEqualsItsOwnRun(t *testing.T) {
	folder := t.TempDir()
	bands := strings.NewReplacer(",17,", `,"(-inf, 18)",`, ",18,", `,"[18, 25)",`, ",24.5,", `,"[18, 25)",`, ",30,", `,"[25, inf)",`, ",60,", `,"[25, inf)",`)
	rapid.Check(t, func(t *rapid.T) {
		links, nodes := drawTables(t)
		rules := append(drawRules(t, "auto", "auto", "collapse"), "edges.ended=gone", "edges.weight="+rapid.SampledFrom([]string{"messages", "none"}).Draw(t, "weight"))
		got := outcomes(t, folder, links, nodes, testDays, append(rules, "groupings=[{name: country, min_nodes: 3}, {name: band, column: age, bands: [18, 25]}]")...)
		wantSame(t, "country", outcomes(t, folder, links, nodes, testDays, append(rules, "nodes.group=country", "groups.min_nodes=3")...)[0], got[0])
		wantSame(t, "age", outcomes(t, folder, links, bands.Replace(nodes), testDays, append(rules, "nodes.group=age")...)[0], got[1], cmpopts.IgnoreFields(outcome{}, "Labels"))
		wantSame(t, "the whole graph", outcomes(t, folder, links, "", testDays, rules...)[0], got[reduce.WholeGraph])
	})
}

func TestAWeightedTableEqualsItsRowsWrittenOut(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		links, nodes := drawTables(t)
		rules := append(drawRules(t, "auto", "keep", "collapse"), "edges.ended=gone", "nodes.group=country", "nodes.exclude=bot")
		var written []link
		for _, l := range links {
			written = append(written, slices.Repeat([]link{l}, l.messages)...)
		}
		want := outcomes(t, folder, written, nodes, testDays, append(rules, "edges.weight=none")...)[0]
		for cut, day := range testDays {
			for _, l := range links {
				if input := &want[cut].Input; l.messages == 0 && !want[cut].Undecided {
					if input.Rows++; l.began < 24*day {
						input.Dropped.ZeroWeight++
					} else {
						input.Dropped.AfterWindow++
					}
				}
			}
		}
		wantSame(t, "weighted", want, outcomes(t, folder, links, nodes, testDays, append(rules, "edges.weight=messages")...)[0])
	})
}

func TestExcludingANodeEqualsRemovingItAndItsRows(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		links, nodes := drawTables(t)
		rules := append(drawRules(t, "auto", "keep"), "groupings=[{name: country, min_nodes: 3}]", "edges.weight=none")
		people, bots := "", map[string]bool{}
		for row := range strings.Lines(nodes) {
			if id, _, _ := strings.Cut(row, ","); strings.Contains(row, "TRUE") {
				bots[id] = true
			} else {
				people += row
			}
		}
		rest := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return bots[l.source] || bots[l.target] })
		if len(rest) == 0 {
			t.Skip()
		}
		want, got := outcomes(t, folder, rest, people, nil, rules...), outcomes(t, folder, links, nodes, nil, append(rules, "nodes.exclude=bot")...)
		for grouping, one := range want {
			if input := &one[0].Input; !one[0].Undecided {
				input.Rows, input.Dropped.Excluded = int64(len(links)), int64(len(links)-len(rest))
			}
			wantSame(t, fmt.Sprint("grouping ", grouping), one, got[grouping])
		}
	})
}

func TestLiveAndFirstLinksEqualTablesOfThem(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		links, nodes := drawTables(t)
		rules := append(drawRules(t, "keep", "collapse"), "nodes.group=country", "edges.weight=none")
		got := outcomes(t, folder, links, nodes, testDays, append(rules, "edges.ended=gone")...)[0]
		collapsed := outcomes(t, folder, links, nodes, testDays, append(rules, "edges.repeats=collapse")...)[0]
		for cut, day := range testDays {
			wantSame(t, "first links", collapsed[cut].All, got[cut].First, cmpopts.IgnoreFields(network.Summary{}, "Steps", "Lifetimes"))
			survivors := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return l.ended > 0 && l.ended < 24*day })
			live := outcomes(t, folder, survivors, nodes, []int{day}, rules...)[0][0].All.Summary
			wantSame(t, "live groups", live.Groups, got[cut].Live.Summary.Groups)
			wantSame(t, "live mixing", live.Mixing, got[cut].Live.Summary.Mixing)

			// The day's own table knows of no later row or ending.
			then := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return l.began >= 24*day })
			for i := range then {
				if then[i].ended >= 24*day {
					then[i].ended = 0
				}
			}
			wantSame(t, "a backfill's date", outcomes(t, folder, then, nodes, []int{day}, append(rules, "edges.ended=gone")...)[0][0], got[cut],
				cmpopts.IgnoreFields(schemas.Input{}, "Rows", "Dropped.AfterWindow"))
		}
	})
}

func TestFirstLinksDoNotDependOnRowOrder(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		links, nodes := drawTables(t)
		rules := append(drawRules(t, "keep"), "groupings=[{name: country}]", "edges.weight=none", "slices=[{name: origin, edge: origin}, {name: arm, node: arm}]")
		firsts := func(links []link) (rows []string) {
			engine, err := read(t, folder, linksCSV(links), nodes, nil, rules...)
			if err == nil {
				_, err = engine.Reduce(context.Background(), 0, reduce.WholeGraph)
			}
			if err != nil {
				t.Fatal(err)
			}
			v := engine.reducers[reduce.WholeGraph].view
			table, keys, searched := v.Table, v.Table.Nodes.Keys, v.Slice(v.First(), 0, "search")
			for row, edge := range table.Edges {
				origin, arm := table.Slices[0].Values[table.Slices[0].Codes[row]], table.Slices[1].Values[table.Slices[1].Codes[row]]
				if searched.Has(row) != (v.First().Has(row) && origin == "search") {
					t.Fatalf("the slice's mask is wrong about row %d", row)
				}
				if v.First().Has(row) {
					rows = append(rows, fmt.Sprint(keys[edge.Source], keys[edge.Target], table.Times[row], origin, "/", arm))
				}
			}
			return slices.Sorted(slices.Values(rows))
		}
		if want, got := firsts(links), firsts(rapid.Permutation(links).Draw(t, "order")); !slices.Equal(want, got) {
			t.Fatalf("the first links are\n%q\nand, in another order,\n%q", want, got)
		}
	})
}
