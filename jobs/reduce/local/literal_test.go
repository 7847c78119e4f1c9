package local

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// testGraph is an input small or large, and the rules to read it by.
type testGraph struct {
	rows []testRow
	// labels has no entry for a node without a row, and "" for one without a label.
	labels map[string]string
	// onEdges puts the labels on the edge rows, and unlabelled leaves them out.
	onEdges, unlabelled bool

	directed, dropLoops bool
	repeats             string
	keep                []string
	minNodes            int
	// lastDays is window.last; 0 for none.
	lastDays int
}

type testRow struct {
	source, target string
	// hour counts from 1970.
	hour int
}

// figures are what the engine and the literal reading must agree on.
type figures struct {
	Err      bool
	Dropped  schemas.Dropped
	Repeats  string
	Groups   []network.Group
	Mixing   [][]int64
	Timeline []string
	Scored   int64
	Arrivals []int64
}

// groupsAt gives the group of each label that is in one, and each group's size.
func (g *testGraph) groupsAt(rows []testRow) (groupOf map[string]string, sizes map[string]int64) {
	known := g.labels
	if g.onEdges {
		known = map[string]string{}
		for _, row := range rows {
			known[row.source], known[row.target] = g.labels[row.source], g.labels[row.target]
		}
	}
	counts := map[string]int{}
	for _, label := range known {
		if label != "" && (g.keep == nil || slices.Contains(g.keep, label)) {
			counts[label]++
		}
	}
	groupOf, sizes = map[string]string{}, map[string]int64{}
	for label, count := range counts {
		if groupOf[label] = label; count < g.minNodes {
			groupOf[label] = "other"
		}
		sizes[groupOf[label]] += int64(count)
	}
	return groupOf, sizes
}

// literally applies the reading rules one by one, up to the end of a day.
func (g *testGraph) literally(day int) (want figures) {
	rows := slices.DeleteFunc(slices.Clone(g.rows), func(row testRow) bool { return row.hour >= 24*(day+1) })
	slices.SortStableFunc(rows, func(a, b testRow) int { return cmp.Compare(a.hour, b.hour) })
	want.Dropped.AfterWindow = int64(len(g.rows) - len(rows))
	groupOf, sizes := g.groupsAt(rows)
	group := func(node string) string { return groupOf[g.labels[node]] }
	if g.unlabelled {
		sizes, group = map[string]int64{"all": 0}, func(string) string { return "all" }
	}
	rows = slices.DeleteFunc(rows, func(row testRow) bool {
		source, hasSource := g.labels[row.source]
		target, hasTarget := g.labels[row.target]
		switch {
		case !g.unlabelled && !g.onEdges && (!hasSource || !hasTarget):
			want.Dropped.NoNodeRow++
		case !g.unlabelled && (source == "" || target == ""):
			want.Dropped.NoLabel++
		case group(row.source) == "" || group(row.target) == "":
			want.Dropped.NotKept++
		case g.dropLoops && row.source == row.target:
			want.Dropped.SelfLoop++
		default:
			return false
		}
		return true
	})
	if want.Repeats = g.judge(rows); want.Repeats == "" {
		return figures{Err: true}
	}
	seen := map[[2]string]bool{}
	rows = slices.DeleteFunc(rows, func(row testRow) bool {
		again := want.Repeats == "collapse" && (seen[[2]string{row.source, row.target}] || !g.directed && seen[[2]string{row.target, row.source}])
		if seen[[2]string{row.source, row.target}] = true; again {
			want.Dropped.Repeat++
		}
		return again
	})
	g.count(&want, rows, group, sizes, day)
	return want
}

func (g *testGraph) judge(rows []testRow) string {
	if g.repeats != "auto" {
		return g.repeats
	}
	pairs, links, mirrored := map[[2]string]int{}, 0, 0
	for _, row := range rows {
		if row.source != row.target {
			pairs[[2]string{row.source, row.target}]++
			links++
		}
	}
	distinct, repeated := 0, 0
	for pair, count := range pairs {
		opposite := pairs[[2]string{pair[1], pair[0]}]
		if mirrored += min(count, opposite); opposite == 0 || pair[0] < pair[1] {
			distinct++
			if max(count, opposite) > 1 {
				repeated++
			}
		}
	}
	switch {
	case g.directed || links == 0 || 10*mirrored < 9*links || 10*repeated >= distinct:
		return "keep"
	case 100*mirrored >= 99*links && 100*repeated < distinct:
		return "collapse"
	}
	return ""
}

func (g *testGraph) count(want *figures, rows []testRow, group func(string) string, sizes map[string]int64, day int) {
	names := slices.Sorted(maps.Keys(sizes))
	want.Arrivals = make([]int64, len(names))
	for range names {
		want.Mixing = append(want.Mixing, make([]int64, len(names)))
	}
	type ends struct{ same, cross, in int64 }
	nodes := map[string]*ends{}
	for _, row := range rows {
		scored := g.lastDays == 0 || row.hour >= 24*(day+1-g.lastDays)
		k, l := slices.Index(names, group(row.source)), slices.Index(names, group(row.target))
		for _, node := range []string{row.source, row.target} {
			if nodes[node] == nil {
				if nodes[node] = new(ends); scored {
					want.Arrivals[slices.Index(names, group(node))]++
				}
			}
			if k == l {
				nodes[node].same++
			} else {
				nodes[node].cross++
			}
		}
		if nodes[row.target].in++; scored {
			want.Scored++
		}
		if !g.directed {
			k, l = min(k, l), max(k, l)
		}
		want.Mixing[k][l]++
		want.Timeline = append(want.Timeline, fmt.Sprint(row.hour, k, l))
	}
	slices.Sort(want.Timeline)
	for _, name := range names {
		total := network.Group{Name: name}
		degrees, inDegrees, products := map[int64]int64{}, map[int64]int64{}, map[int64]network.EndProducts{}
		for node, at := range nodes {
			if group(node) == name {
				degrees[at.same+at.cross]++
				inDegrees[at.in]++
				sums := products[at.same+at.cross]
				sums.CrossSquares += float64(at.cross * at.cross)
				sums.CrossSame += float64(at.cross * at.same)
				sums.SameSquares += float64(at.same * at.same)
				if g.directed {
					sums.CrossIn += float64(at.cross * at.in)
					sums.SameIn += float64(at.same * at.in)
					sums.InSquares += float64(at.in * at.in)
				}
				products[at.same+at.cross] = sums
			}
		}
		if total.Degrees = histogram(degrees); g.directed {
			total.InDegrees = histogram(inDegrees)
		}
		for _, entry := range total.Degrees {
			total.Products = append(total.Products, products[entry.Degree])
		}
		total.Isolated = max(0, sizes[name]-total.Nodes())
		want.Groups = append(want.Groups, total)
	}
}

func histogram(nodes map[int64]int64) (entries []kpa.DegreeCount) {
	for _, degree := range slices.Sorted(maps.Keys(nodes)) {
		entries = append(entries, kpa.DegreeCount{Degree: degree, Nodes: nodes[degree]})
	}
	return entries
}
