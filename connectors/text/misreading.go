package text

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

var (
	startsWithDate = regexp.MustCompile(`^((19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d)($|[ T])`)
	idAndMore      = regexp.MustCompile(`^\w+[,;:]`)
	tuple          = regexp.MustCompile(`^[(\[][^()\[\]]+[)\]],*$`)
)

// refuseMisreading stops where the rows split cleanly, but what the columns
// hold shows that the file is of another form.
func (t *table) refuseMisreading(request *connectors.Request, rows []record) error {
	const fewestRows = 3
	isTuple := func(row record) bool { return len(row.fields) > 1 && tuple.MatchString(strings.Join(row.fields, ",")) }
	switch {
	case len(rows) < fewestRows:
	case count(rows, isTuple) == len(rows):
		return t.errorAt(rows[0].line, rowError("rows such as ", rows[0], " are in brackets, which would become part of the ids; remove them"))
	case t.numbered && every(rows, 0, idAndMore.MatchString) && !anyRecurs(rows):
		return t.errorAt(rows[0].line, rowError("rows such as ", rows[0], " look like an id and a label in one field; remove any quotes around whole rows, or set nodes.delimiter"))
	case t.of == connectors.OfEdges:
		return t.refuseUnlikelyEnds(request, rows)
	}
	return nil
}

// anyRecurs reports whether two records start with the same field.
func anyRecurs(rows []record) bool {
	firsts := map[string]bool{}
	for _, row := range rows {
		firsts[row.fields[0]] = true
	}
	return len(firsts) < len(rows)
}

// refuseUnlikelyEnds stops where the first two columns of a wider file would be
// taken by position, but hold a date or, as in "a -> b", the kind of link.
func (t *table) refuseUnlikelyEnds(request *connectors.Request, rows []record) error {
	if t.columns.Names != nil || t.columns.Count < 3 || request.Names(schemas.Source) || request.Names(schemas.Target) ||
		t.layout[schemas.Source] != 0 || len(rows[0].fields) < 3 {
		return nil
	}
	first := rows[0].fields
	var cause error
	switch {
	case every(rows, 0, startsWithDate.MatchString):
		cause = errors.New("column 1 holds dates")
	case !slices.Contains(t.layout[:], 2) && !isCode(first[1]) && isValue(first[0]) == isValue(first[2]) &&
		every(rows, 1, func(field string) bool { return field == first[1] }):
		value := fmt.Sprintf("%.40q", first[1])
		cause = schemas.Quoting(value, fmt.Errorf("column 2 is %s in each of the first rows", value))
	default:
		return nil
	}
	return fmt.Errorf("%s: %w, so the first two columns may not be the edge's ends; set edges.source and edges.target to their positions", t.name, cause)
}
