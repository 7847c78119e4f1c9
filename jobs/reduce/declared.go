package reduce

import (
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// Settle fits the plan to the edges, once they are open, or says why it cannot.
// From then on Settings.Edges.Directed is set: if the user did not set it, to what
// the source declares.
func (p *Plan) Settle(edges connectors.Info) error {
	if p.Settings.Edges.Directed == nil {
		settled := *p.Settings
		settled.Edges.Directed = new(edges.IsDirected())
		p.Settings = &settled
	}
	if setting := p.needsNodes(); setting != "" && p.Settings.Nodes.From == "" && edges.Nodes == nil {
		return SettingsErrorf("%s needs nodes.from, unless the edges are in GraphML or GML", setting)
	}
	if edges.Layout.Has(schemas.Time) {
		return nil
	}
	if column := edges.UnusedTime(); column != "" && !p.Cuts[0].IsZero() && p.Settings.Edges.Time == "" {
		return SettingsErrorf("%s: --as-of would leave out no row, since no times are read; set edges.time to %.80q if that holds them, or else to none",
			edges.Report.Name, column)
	}
	return p.CheckUntimed()
}

// needsNodes returns a setting that names a column of the nodes, or "".
func (p *Plan) needsNodes() string {
	if fields := p.Columns().Nodes.Fields; len(fields) > int(schemas.UsualRoles) {
		return fields[schemas.UsualRoles].Setting
	}
	return ""
}
