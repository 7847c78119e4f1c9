package reduce

import (
	"cmp"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// NotRead in [Columns] stands for a column that the settings do not name.
const NotRead schemas.Role = -1

// Columns are what a plan asks of the sources, and the role of each answer.
type Columns struct {
	Edges, Nodes connectors.Request
	// Ended and Weight are roles of the edges, and Exclude of the nodes.
	Ended, Weight, Exclude schemas.Role
	// Groupings holds a role of the nodes for each of [Plan.Groupings].
	Groupings []schemas.Role
	// Slices holds a role for each slice: of the nodes if its Node is set, and
	// else of the edges.
	Slices []schemas.Role
}

// Columns lists the columns that the plan needs.
func (p *Plan) Columns() *Columns {
	settings := p.Settings
	c := &Columns{Edges: connectors.EdgeRequest(settings), Nodes: connectors.NodeRequest(settings.Nodes)}
	c.Edges.SkipTimes = !p.UsesTimes()
	ask := func(of *connectors.Request, setting, column string, kind schemas.Kind) schemas.Role {
		if column == "" {
			return NotRead
		}
		return of.Add(connectors.Field{Setting: setting, Column: column, Kind: kind, Endless: kind == schemas.Times})
	}
	c.Ended = ask(&c.Edges, "edges.ended", settings.Edges.Ended, schemas.Times)
	if c.Weight = NotRead; settings.Edges.Weight != "none" {
		c.Weight = ask(&c.Edges, "edges.weight", settings.Edges.Weight, schemas.Labels)
	}
	c.Exclude = ask(&c.Nodes, "nodes.exclude", settings.Nodes.Exclude, schemas.Labels)
	for _, grouping := range settings.Groupings {
		c.Groupings = append(c.Groupings, ask(&c.Nodes, "groupings."+grouping.Name, grouping.Column, schemas.Labels))
	}
	if c.Nodes.LabelsElsewhere = c.Groupings != nil; c.Groupings == nil {
		c.Groupings = []schemas.Role{schemas.Group}
	}
	for _, slice := range settings.Slices {
		of := &c.Edges
		if slice.Node != "" {
			of = &c.Nodes
		}
		c.Slices = append(c.Slices, ask(of, "slices."+slice.Name, cmp.Or(slice.Node, slice.Edge), schemas.Labels))
	}
	if settings.Nodes.From == "" {
		c.Edges.Nodes = &c.Nodes
	}
	return c
}
