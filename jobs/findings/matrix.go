package findings

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Largest lists the places of the groups that have an edge, from the most distinct pairs down.
func (g Grouping) Largest(most int) (order []int) {
	groups := g.Result.Groups
	degree := func(k int) int64 {
		if pairs := g.Result.DistinctPairs; pairs != nil {
			return pairs.Sent[k] + pairs.Received[k]
		}
		return groups[k].Degree
	}
	for k, group := range groups {
		if group.Degree > 0 {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(k, l int) int { return cmp.Compare(degree(l), degree(k)) })
	return order[:min(most, len(order))]
}

// matrix has a row and a column for each of the largest groups. Where names are too
// long for narrow columns, letters stand for them.
func (g Grouping) matrix(note string, cell func(k, l int) Cell) Table {
	const most, lettersAcross = 8, 40
	order, groups := g.Largest(most), g.Result.Groups
	t := Table{Head: []string{"From ↓ to →"}, Note: note}
	if len(groups) > most {
		t.Note += fmt.Sprintf(" These are the %d largest of %s.", len(order), Counted(len(groups), "group"))
	}
	isLong := slices.ContainsFunc(order, func(k int) bool { return utf8.RuneCountInString(Visible(groups[k].Name))*len(order) > lettersAcross })
	for i, k := range order {
		name, heading := Visible(groups[k].Name), Visible(groups[k].Name)
		if isLong {
			heading = string(rune('A' + i))
			name = heading + ": " + name
		}
		var cells []Cell
		for _, l := range order {
			cells = append(cells, cell(k, l))
		}
		t.Head = append(t.Head, heading)
		t.Add(name, cells...)
	}
	return t
}

// Observed gives the links between the largest groups, as counted.
func (g Grouping) Observed() Table {
	m := g.mixing()
	note := "×2 is twice as many links as if groups did not matter, and under it is their count. A cell with too few links to judge has only its count."
	return g.matrix(note+g.countingNote(), func(k, l int) Cell {
		if m.linksPerEdge == 2 {
			k, l = min(k, l), max(k, l)
		}
		edges, isListed := m.cells[[2]int{k, l}]
		byChance := m.byChance(k, l)
		switch {
		case !isListed && m.isPartial:
			return Cell{Text: Blank}
		case !g.isEnough(max(float64(edges), byChance)):
			return Cell{Detail: shortCount(edges)}
		}
		ratio := float64(edges) / byChance
		return Cell{Text: times(ratio), Detail: shortCount(edges), Ratio: &ratio}
	})
}

func shortCount(n int64) string {
	if n < 10_000 {
		return Count(n)
	}
	value, prefix := humanize.ComputeSI(float64(n))
	return factor(value) + prefix
}
