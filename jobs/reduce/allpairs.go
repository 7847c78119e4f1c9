package reduce

import (
	"slices"
	"strings"
)

// CheckAllPairs refuses a table that has one row for each pair of nodes, and an unused
// column that may say which of the pairs are linked.
func (r *Reduction) CheckAllPairs() error {
	const fewestNodes = 6
	n, source := r.Input.Nodes, r.Input.Sources[0]
	// Pairs may be ordered or not, and a node may be paired with itself.
	pairs := []int64{n * (n - 1) / 2, n * (n + 1) / 2, n * (n - 1), n * n}
	if len(source.PossibleTies) == 0 || n < fewestNodes || !slices.Contains(pairs, r.Input.Edges) {
		return nil
	}
	for _, group := range r.Summary.Groups {
		for _, entry := range group.Degrees {
			if entry.Degree*n != 2*r.Input.Edges {
				return nil
			}
		}
	}
	return SettingsErrorf("%s: there is a row for each pair of the %d nodes, so some rows may be no edges; set edges.weight to the column that is 0 in those "+
		"(it could be %s), or to none to make every row one edge", source.Name, n, strings.Join(source.PossibleTies, ", "))
}
