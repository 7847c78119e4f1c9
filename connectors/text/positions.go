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
	dateStart = regexp.MustCompile(`^((19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d)($|[ T])`)
	// sinceEpoch matches seconds since 1970, from 1979 to 2033, and finer units.
	sinceEpoch = regexp.MustCompile(`^(1\d|[3-9])\d{8}(\d{3})*(\.\d+)?$`)
	clockStart = regexp.MustCompile(`^\d\d?:\d\d`)
	idAndLabel = regexp.MustCompile(`^\w+[,;:]`)
	bracketed  = regexp.MustCompile(`^[(\[{][^()\[\]]+[)\]}],*$`)
)

// fewestToJudge is the fewest rows in which a pattern is no chance.
const fewestToJudge = 3

// checkNodeColumns stops where the position of a column is too little to go by.
func (t *table) checkNodeColumns(request *connectors.Request, rows []record) error {
	const fewestRepeats = 8
	ids, byPosition := distinct(rows, t.layout[schemas.ID]), t.columns.Names == nil
	switch {
	case t.numbered && len(rows) >= fewestToJudge && every(rows, 0, idAndLabel.MatchString) && len(ids) == len(rows):
		return errors.New("the rows look like an id and a label in one field; remove any quotes around whole rows, or set nodes.delimiter")
	case t.numbered || !byPosition:
	case t.columns.Count > 2 && t.layout.Has(schemas.Group) && !request.Names(schemas.Group):
		return fmt.Errorf("there are %d columns and no header; set nodes.group to the position of the label (-1 is the last), and nodes.id if that is not 1", t.columns.Count)
	case !request.Names(schemas.ID) && len(rows) >= fewestRepeats && 2*len(ids) < len(rows):
		return errors.New("the first column repeats its values, so it may hold no ids; set nodes.id, or keep one column of labels to go by row number")
	}
	return nil
}

// checkEdgeColumns does the same for edges, unless the file declares that it lists them.
func (t *table) checkEdgeColumns(request *connectors.Request, rows []record, isEdgeList bool) error {
	source, target := t.layout[schemas.Source], t.layout[schemas.Target]
	_, extension := splitExtension(t.name)
	isTuple := func(row record) bool { return bracketed.MatchString(strings.Join(row.fields, ",")) }
	doubt := "the first two columns do not look like ids"
	switch {
	case len(rows) >= fewestToJudge && count(rows, isTuple) == len(rows):
		return errors.New("the rows are in brackets, which would become part of the ids; remove them")
	case request.Names(schemas.Target):
		return nil
	case holdsLists(rows, source, target):
		doubt = t.columns.Name(target) + " holds lists"
	case t.columns.Count == 2 && !request.Names(schemas.Source) && t.listsNodes(rows):
		doubt = "this looks like a table of nodes and their labels"
	case t.columns.Names != nil || isEdgeList || request.Names(schemas.Source):
		return nil
	case !request.NamesAny() && listsNeighbours(rows, t.columns.Count):
		doubt = "each row looks like a node and its neighbours"
	case extension == ".edges":
		return nil
	case t.columns.Count > 2 && holds(rows, source, dateStart.MatchString):
		doubt = t.columns.Name(source) + " holds dates"
	case t.columns.Count > 2 && !request.NamesAny() && !t.endsWithAttributes(rows):
		doubt = fmt.Sprintf("there are %d columns and no header", t.columns.Count)
	case slices.Contains(t.layout, 2) || !isNoID(rows, 0, 1) && !isNoID(rows, 1, 0):
		return nil
	}
	return fmt.Errorf("%s; if each row is one edge, set edges.source and edges.target to the positions of its ends "+
		"(adjacency lists and matrices are not read, and ids with blanks need quotes)", doubt)
}

// splitsTimeAt reports whether a blank parts a date in a column from its clock in the next.
func (t *table) splitsTimeAt(rows []record, column int) bool {
	return t.dialect.delimiter == blanks && column >= 0 && holds(rows, column, dateStart.MatchString) && holds(rows, column+1, clockStart.MatchString)
}

// endsWithAttributes reports whether the columns after the second can hardly be ends:
// a number, a date or a dictionary; a word after two numbers; or one of those, then a time.
func (t *table) endsWithAttributes(rows []record) bool {
	isAttribute := func(field string) bool { return isNumberOrDate(field) || field[0] == '{' }
	isTime := func(field string) bool { return dateStart.MatchString(field) || sinceEpoch.MatchString(field) }
	thirds := valuesOf(rows, 2)
	return (count(thirds, isAttribute) == len(thirds) || holds(rows, 0, isDigits) && holds(rows, 1, isDigits)) &&
		(t.columns.Count == 3 || t.columns.Count == 4 && (t.splitsTimeAt(rows, 2) || holds(rows, 3, isTime) && !holds(rows, 2, sinceEpoch.MatchString)))
}

// listsNodes reports whether two columns are distinct ids, and labels that repeat: by
// their names, or as words beside numbers.
func (t *table) listsNodes(rows []record) bool {
	id, label := t.layout[schemas.Source], t.layout[schemas.Target]
	ids, labels := distinct(rows, id), distinct(rows, label)
	return len(ids) == len(rows) && len(labels) < len(rows) && !slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(ids, label) }) &&
		(connectors.IsGroupName(t.columns.Name(label)) || t.columns.Names == nil && holds(rows, id, isNumber) && !slices.ContainsFunc(labels, isCode))
}

// isNoID reports whether a column is a constant word beside numbers, as in "1 knows 2". So
// it does for a constant, a time or a row number, where the third column is like the other's ids.
func isNoID(rows []record, column, other int) bool {
	const fewestIDs = 8
	values, ids, thirds := distinct(rows, column), distinct(rows, other), numbersOf(rows, 2)
	if len(rows) >= fewestToJudge && len(values) == 1 && !isCode(values[0]) && holds(rows, other, isNumber) {
		return true
	}
	if len(distinct(rows, 2)) < fewestIDs || !sharesRange(thirds, numbersOf(rows, other)) {
		return false
	}
	isID := func(value string) bool { return slices.Contains(ids, value) }
	return len(values) == 1 || count(values, isID) == 0 && !sharesRange(numbersOf(rows, column), thirds) || len(values) == len(rows) && !slices.IsSorted(thirds)
}

// sharesRange reports whether the greatest of some numbers is within a factor of two
// of the greatest id, as that of weights and times seldom is.
func sharesRange(numbers, ids []float64) bool {
	return len(numbers) > 0 && len(ids) > 0 && slices.Max(numbers) < 2*slices.Max(ids) && slices.Max(ids) < 2*slices.Max(numbers)
}
