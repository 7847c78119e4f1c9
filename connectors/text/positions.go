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
	dateStart  = regexp.MustCompile(`^((19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d)($|[ T])`)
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

// checkEdgeColumns does the same for edges. isEdgeList is set if the file declares
// that its rows start with their two ends.
func (t *table) checkEdgeColumns(request *connectors.Request, rows []record, isEdgeList bool) error {
	source, target := t.layout[schemas.Source], t.layout[schemas.Target]
	isTuple := func(row record) bool { return bracketed.MatchString(strings.Join(row.fields, ",")) }
	var doubt string
	switch isWide := t.columns.Names == nil && t.columns.Count > 2 && !isEdgeList && len(rows) > 0; {
	case len(rows) >= fewestToJudge && count(rows, isTuple) == len(rows):
		return errors.New("the rows are in brackets, which would become part of the ids; remove them")
	case request.Names(schemas.Target):
		return nil
	case holdsLists(rows, source, target):
		doubt = t.columns.Name(target) + " holds lists"
	case !isWide || request.Names(schemas.Source):
		return nil
	case holds(rows, source, dateStart.MatchString):
		doubt = t.columns.Name(source) + " holds dates"
	case !request.NamesAny() && !t.hasOneAttribute(rows):
		doubt = fmt.Sprintf("there are %d columns and no header", t.columns.Count)
	case !slices.Contains(t.layout, 2) && (displaces(rows, 0, 1) || displaces(rows, 1, 0)):
		doubt = "the third column looks more like ids than one of the first two"
	default:
		return nil
	}
	return fmt.Errorf("%s, so it is not clear that each row is one edge, or where its ends are; "+
		"if it is, set edges.source and edges.target to their positions; adjacency lists and matrices are not read, and ids with blanks need quotes", doubt)
}

// hasOneAttribute reports whether all that follows the first two columns is a
// number, a date with or without a clock, or NetworkX's dictionary.
func (t *table) hasOneAttribute(rows []record) bool {
	isAttribute := func(field string) bool { return isNumberOrDate(field) || field[0] == '{' }
	return t.columns.Count == 3 && holds(rows, 2, isAttribute) || t.columns.Count == 4 && t.splitsTimeAt(rows, 2)
}

// splitsTimeAt reports whether a blank parts a date in a column from its clock in the next.
func (t *table) splitsTimeAt(rows []record, column int) bool {
	return t.dialect.delimiter == blanks && column >= 0 && holds(rows, column, dateStart.MatchString) && holds(rows, column+1, clockStart.MatchString)
}

// displaces reports whether the third column is a likelier partner of one end than
// the suspect column is: that is constant, as in "1 knows 2", or has none of the
// end's values while the third has most, as where a time comes first.
func displaces(rows []record, suspect, end int) bool {
	const fewestIDs = 8
	suspects, ends, thirds := distinct(rows, suspect), distinct(rows, end), distinct(rows, 2)
	isEnd := func(value string) bool { return slices.Contains(ends, value) }
	if len(rows) < fewestToJudge || slices.ContainsFunc(suspects, isEnd) || holds(rows, end, isNumber) != holds(rows, 2, isNumber) {
		return false
	}
	return holds(rows, end, isNumber) && count(suspects, isCode) == 0 && 2*len(suspects) < len(rows) ||
		len(thirds) >= fewestIDs && 2*count(thirds, isEnd) > len(thirds)
}

// holdsLists reports whether the targets are often several ids, where no source is.
func holdsLists(rows []record, source, target int) bool {
	sources := distinct(rows, source)
	isList := func(field string) bool {
		items := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(` ,;|[](){}'"`, r) })
		return len(items) > 1 && (count(items, isDigits) == len(items) || slices.ContainsFunc(items, func(item string) bool { return slices.Contains(sources, item) }))
	}
	return 4*count(valuesOf(rows, target), isList) > len(rows) && !slices.ContainsFunc(sources, isList)
}
