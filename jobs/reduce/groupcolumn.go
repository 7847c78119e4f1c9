package reduce

import (
	"fmt"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// Examples quote the ids in the first row of the edges and of the nodes; empty if unknown.
type Examples struct{ Edge, Node string }

// Mismatch shows ids of each table if no edge has both ends among the nodes, or is "".
func (r *Reduction) Mismatch() string {
	if dropped := r.Input.Dropped; r.Input.Edges > 0 || dropped.NoNodeRow == 0 || dropped.NoLabel+dropped.NotKept > 0 || r.Examples.Node == "" {
		return ""
	}
	return fmt.Sprintf("No edge has both ends among the nodes: the first edge joins %s, and the first node is %s. Check their spelling, and nodes.id.",
		r.Examples.Edge, r.Examples.Node)
}

// CheckGroupColumn refuses a column that was chosen by its name and is empty, or holds
// the nodes' own names, as Gephi's "Label" does.
func (r *Reduction) CheckGroupColumn() error {
	const fewestGroups = 10
	var nodes int64
	for _, count := range r.Grouping.Nodes {
		nodes += count
	}
	fault := "nearly every node has its own value in %q, so those are names and not groups"
	if groups := int64(len(r.Grouping.Names)); groups == 0 && r.Input.Dropped.NotKept == 0 {
		fault = "no node has a label in %q"
	} else if groups < fewestGroups || 10*groups < 9*nodes {
		return nil
	}
	for _, source := range r.Input.Sources {
		for _, use := range source.Columns {
			switch found := fmt.Sprintf(fault, use.Column); {
			case !use.Inferred:
			case use.Setting == schemas.Group.String() && len(source.Unused) > 0:
				return SettingsErrorf("%s: %s; set %s (the other columns are %s)", source.Name, found, use.Setting, strings.Join(source.Unused, ", "))
			case use.Setting == schemas.SourceGroup.String():
				return SettingsErrorf("%s: %s; set edges.source_group and edges.target_group, or give the labels in nodes.from", source.Name, found)
			}
		}
	}
	return nil
}
