package markup

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// A table holds the nodes or the edges by column: first their ids, then an attribute each.
type table struct {
	// request says which attributes to keep; if it is nil, none but alwaysKept.
	request    *connectors.Request
	alwaysKept []string
	ids        int

	names []string
	// columns is by name, and nil for an attribute that is not kept.
	columns []*schemas.Column
	kept    int
	// places finds an attribute's column.
	places map[string]int
	lines  []uint32
}

func newTable(request *connectors.Request, ids ...string) *table {
	t := &table{request: request, ids: len(ids), names: ids, places: map[string]int{}}
	for range ids {
		t.columns = append(t.columns, &schemas.Column{})
	}
	return t
}

// declare returns an attribute's column, which is nil if it is not kept.
func (t *table) declare(name string) (*schemas.Column, error) {
	if place, known := t.places[name]; known {
		return t.columns[place], nil
	}
	if len(t.places) == mostAttributes {
		return nil, errManyAttributes
	}
	var column *schemas.Column
	if t.request != nil && t.request.MayUse(name, len(t.names)) || slices.Contains(t.alwaysKept, name) {
		if column, t.kept = (&schemas.Column{}), t.kept+1; t.kept > mostKept {
			return nil, errManyAttributes
		}
	}
	t.places[name], t.names, t.columns = len(t.names), append(t.names, name), append(t.columns, column)
	return column, nil
}

func (t *table) add(e *element) error {
	if t.ids == 0 {
		return nil
	}
	row := len(t.lines)
	t.lines = append(t.lines, uint32(min(e.line, math.MaxUint32)))
	for i, id := range e.ids[:t.ids] {
		if err := appendValue(t.columns[i], row, id); err != nil {
			return err
		}
	}
	for _, attribute := range e.attributes {
		column, err := t.declare(attribute.name)
		switch {
		case err != nil:
			return err
		case column == nil:
		case len(column.Cells) > row:
			return fmt.Errorf("the attribute %.80q has several values here, where one is needed", attribute.name)
		default:
			if err := appendValue(column, row, attribute.value); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendValue(column *schemas.Column, row int, value string) error {
	if len(value) > schemas.MaxText {
		return errLongStretch
	}
	pad(column, row)
	if number, ok := schemas.ParseNumber([]byte(value)); ok {
		column.Cells = append(column.Cells, number)
	} else if number, _, exact := connectors.WholeFloat([]byte(value)); exact { // Gephi writes the id 7 as 7.0.
		column.Cells = append(column.Cells, number)
	} else {
		column.AppendText([]byte(value))
	}
	return nil
}

// pad gives no value to the rows that left an attribute out.
func pad(column *schemas.Column, rows int) {
	for len(column.Cells) < rows {
		column.Cells = append(column.Cells, schemas.Null)
	}
}

// distinct counts the values of a kept attribute; 0 if there is no such attribute.
func (t *table) distinct(name string) int {
	place, known := t.places[name]
	if !known || t.columns[place] == nil {
		return 0
	}
	values := map[string]bool{}
	for row := range t.columns[place].Cells {
		values[t.columns[place].String(row)] = true
	}
	delete(values, "")
	return len(values)
}

// groupCandidates returns the names, less a "label" that holds the nodes' own names.
func (t *table) groupCandidates() []string {
	names := slices.Clone(t.names)
	for _, name := range []string{"label", "Label"} {
		if 10*t.distinct(name) >= 9*max(len(t.lines), 1) && !t.request.IsConfigured(name) {
			names[t.places[name]] = name + " (names)"
		}
	}
	return names
}

func (t *table) hasUsualGroup() bool {
	return slices.ContainsFunc(t.groupCandidates(), func(name string) bool { return connectors.SameColumn(schemas.Group, name, "group") })
}

// useNames makes the nodes' names their ids, where a writer numbered the nodes and
// kept the names in an attribute. NetworkX and igraph do so in GML, and igraph does in
// GraphML, with the ids n0, n1 and so on.
func (g *graph) useNames(attributes []string, onlyIgraph bool) error {
	ids, rows := g.nodes.columns[0], len(g.nodes.lines)
	for row := range rows {
		if onlyIgraph && ids.String(row) != "n"+strconv.Itoa(row) {
			return nil
		}
	}
	at := slices.IndexFunc(attributes, func(name string) bool { return rows > 0 && g.nodes.distinct(name) == rows })
	if at < 0 {
		return nil
	}
	names, rowOf := g.nodes.columns[g.nodes.places[attributes[at]]], make(map[string]int, rows)
	for row := range rows {
		if rowOf[ids.String(row)] = row; len(rowOf) <= row {
			return fmt.Errorf("%s:%d: the node has the id of an earlier one", g.name, g.nodes.lines[row])
		}
	}
	g.nodes.columns[0] = &schemas.Column{Cells: slices.Clone(names.Cells), Buffer: names.Buffer}
	for _, ends := range g.edges.columns[:g.edges.ids] {
		for row := range ends.Cells {
			node, listed := rowOf[ends.String(row)]
			if !listed {
				return fmt.Errorf("%s:%d: an end of the edge is not among the file's nodes", g.name, g.edges.lines[row])
			}
			ends.Cells[row] = names.Cells[node]
		}
		ends.Buffer = names.Buffer
	}
	g.format += fmt.Sprintf(", with the attribute %s as ids", attributes[at])
	return nil
}
