package text

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// chooseColumns gives each role its column.
func (t *table) chooseColumns(request *connectors.Request, rows []record, isEdgeList bool) (err error) {
	// A first row that is cut short, or is a title, must not pass for the width.
	if len(rows) > 1 && t.width == 1 && rows[1].filled() > 1 {
		return t.errorAt(t.widthLine, fmt.Errorf("the row has 1 field where line %d has %d; if it is a title, remove it or start it with #", rows[1].line, len(rows[1].fields)))
	}
	notes := t.report.Notes
	if t.numbered = t.of == connectors.OfNodes && t.width == 1; t.numbered {
		t.firstID = *cmp.Or(request.FirstID, new(int64(1)))
		t.layout, t.report, err = request.ChooseLabelList(t.name, t.columns)
	} else {
		t.layout, t.report, err = request.Choose(t.name, t.columns)
	}
	switch {
	case err != nil && t.width == 1:
		return fmt.Errorf("%w; if the delimiter was missed, set %s.delimiter", err, t.of)
	case err != nil && t.columns.Names == nil:
		return showRows(err, rows)
	case err != nil:
		return err
	case t.of == connectors.OfNodes:
		err = t.checkNodeColumns(request, rows)
	default:
		err = t.checkEdgeColumns(request, rows, isEdgeList)
	}
	if err != nil {
		return t.errorAt(rows[0].line, showRows(err, rows))
	}
	t.report.Notes = append(t.report.Notes, notes...)
	if column := t.layout[schemas.Time]; t.splitsTimeAt(rows, column) {
		t.splitsTimes = true
		t.report.Unused = slices.DeleteFunc(t.report.Unused, func(name string) bool { return name == t.columns.Name(column+1) })
	}
	t.noteContents(request, rows)
	return nil
}

// matchFirst refuses a file that is not of the same kind as the source's first, if there is one.
func (t *table) matchFirst(first *table) error {
	switch {
	case first == nil:
		return nil
	case t.numbered || first.numbered:
		return fmt.Errorf("%s: a list of labels without ids must be one file, but there is also %s", t.name, first.name)
	case t.bipartite != first.bipartite:
		return fmt.Errorf("%s: only one of this file and %s is bipartite", t.name, first.name)
	case t.direction != first.direction && t.direction != connectors.Undeclared:
		return fmt.Errorf("%s: the file declares another direction than %s; set edges.directed", t.name, first.name)
	case t.columns.Names == nil && first.columns.Names != nil:
		return fmt.Errorf("%s: the file has no header, and not the %d columns of %s", t.name, first.width, first.name)
	}
	for role := range schemas.UnusedWeight {
		if t.layout.Has(role) != first.layout.Has(role) {
			return fmt.Errorf("%s: only one of this file and %s has a column for %s", t.name, first.name, role)
		}
		if !t.layout.Has(role) || first.columns.Names == nil {
			continue
		}
		name, firstName := t.columns.Names[t.layout[role]], first.columns.Names[first.layout[role]]
		if !connectors.SameColumn(role, name, firstName) {
			return fmt.Errorf("%s: %s would be %q here but %q in %s; narrow %s.from to files of one kind", t.name, role, name, firstName, first.name, t.of)
		}
	}
	return nil
}
