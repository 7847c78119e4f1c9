package text

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// konectHeader matches a first line such as "% asym dynamic", and no prose.
var konectHeader = regexp.MustCompile(`^[%#]+\s*(sym|asym|bip)(?:\s+(\w+))?$`)

var (
	konectDirections = map[string]connectors.Direction{"asym": connectors.Directed, "sym": connectors.Undirected}
	gephiDirections  = map[string]connectors.Direction{"directed": connectors.Directed, "undirected": connectors.Undirected, "mutual": connectors.Undirected}
)

// readDeclarations takes what the comments and the header say of the edges.
func (t *table) readDeclarations(request *connectors.Request, h *head, rows []record) {
	if konect := h.findComment(konectHeader); konect != nil {
		if t.bipartite = konect[1] == "bip"; request.Directed == nil {
			t.direction = konectDirections[konect[1]]
		}
		if konect[2] == "dynamic" && t.columns.Count > 2 && !slices.Contains(t.layout, 2) {
			t.layout[schemas.Sign] = 2
			t.report.Unused = slices.DeleteFunc(t.report.Unused, func(name string) bool { return name == t.columns.Name(2) })
		}
	}
	if t.columns.Names == nil {
		return
	}
	source, target := t.columns.Names[t.layout[schemas.Source]], t.columns.Names[t.layout[schemas.Target]]
	t.bipartite = t.bipartite || connectors.IDSpace(source) != connectors.IDSpace(target)
	column := slices.IndexFunc(t.columns.Names, func(name string) bool { return strings.EqualFold(name, "type") })
	if column >= 0 && request.Directed == nil && len(rows) > 0 && column < len(rows[0].fields) {
		direction := gephiDirections[strings.ToLower(rows[0].fields[column])]
		if t.direction = cmp.Or(direction, t.direction); direction != connectors.Undeclared && !slices.Contains(t.layout, column) {
			t.layout[schemas.EdgeType] = column
		}
	}
}

// checkEdgeTypes returns the number of rows before the first whose direction is
// not that of the first row.
func (t *table) checkEdgeTypes(types *schemas.Column) (good int, err error) {
	checked := ""
	for row, cell := range types.Cells {
		if cell > schemas.Null && string(types.Text(cell)) == checked {
			continue
		}
		if checked = types.String(row); gephiDirections[strings.ToLower(checked)] != t.direction {
			return row, fmt.Errorf("%.20q is not the direction of the first row; set edges.directed for the whole graph", checked)
		}
	}
	return len(types.Cells), nil
}
