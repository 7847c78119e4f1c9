package text

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
)

// listsNeighbours reports whether rows of one width are an adjacency list: each starts
// with another node and names none twice, and the further columns are like the second.
// Nodes that are numbers come in order, and a lone third column that rises may be times.
func listsNeighbours(rows []record, columns int) bool {
	heads := distinct(rows, 0)
	repeatsAnID := func(row record) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(row.fields[:row.filled()])))) < row.filled()
	}
	if columns < 3 || len(rows) < fewestToJudge || len(heads) < len(rows) || slices.ContainsFunc(rows, repeatsAnID) {
		return false
	}
	inOrder, ids := slices.IsSorted(numbersOf(rows, 0)), slices.Concat(heads, valuesOf(rows, 1))
	isNamed := func(value string) bool { return !isNumber(value) && slices.Contains(ids, value) }
	for column := 2; column < min(columns, 4); column++ {
		numbers := numbersOf(rows, column)
		if !slices.ContainsFunc(valuesOf(rows, column), isNamed) && (!inOrder || !sharesRange(numbers, numbersOf(rows, 1)) || columns == 3 && slices.IsSorted(numbers)) {
			return false
		}
	}
	return true
}

// holdsLists matches "1: 2 3", and targets that are often several ids where no source is.
func holdsLists(rows []record, source, target int) bool {
	sources := distinct(rows, source)
	isList := func(field string) bool {
		items := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(` ,;|[](){}'"`, r) })
		return len(items) > 1 && (count(items, isDigits) == len(items) || slices.ContainsFunc(items, func(item string) bool { return slices.Contains(sources, item) }))
	}
	return holds(rows, source, func(id string) bool { return strings.HasSuffix(id, ":") }) ||
		4*count(valuesOf(rows, target), isList) > len(rows) && !slices.ContainsFunc(sources, isList)
}

var (
	lglHeading   = regexp.MustCompile(`^# (\S+)$`)
	lglNeighbour = regexp.MustCompile(`^(\S+)(\s+[-+.\deE]+)?$`)
)

// refuseLGL stops at a file in which each "# node" stands above that node's neighbours,
// each once, and maybe their weights. Some node must be both a heading and a neighbour,
// and some row must stand above the last heading.
func refuseLGL(request *connectors.Request, h *head) error {
	if request.Of != connectors.OfEdges || request.Comment != "" || len(h.comments) == 0 {
		return nil
	}
	var headings []string
	// lastUnder numbers, from 1, the last heading that a neighbour stood under.
	lastUnder, hasSections := map[string]int{}, false
	for line := range strings.Lines(string(h.text[:h.bodyAt+len(h.body())])) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if heading := lglHeading.FindStringSubmatch(line); heading != nil {
			headings, hasSections = append(headings, heading[1]), len(lastUnder) > 0
		} else if row := lglNeighbour.FindStringSubmatch(line); row != nil && lastUnder[row[1]] < len(headings) {
			lastUnder[row[1]] = len(headings)
		} else {
			return nil
		}
	}
	if !hasSections || !slices.ContainsFunc(headings, func(node string) bool { return lastUnder[node] > 0 }) {
		return nil
	}
	return errors.New(`this looks like LGL, in which "# node" stands above that node's neighbours, and which is not read; ` +
		`save the graph as GraphML, GML or CSV or, if each row is an edge, set edges.comment to "#"`)
}
