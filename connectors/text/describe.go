package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

func (t *table) note(format string, values ...any) {
	t.report.Notes = append(t.report.Notes, fmt.Sprintf(format, values...))
}

// describe completes the report of how the table is read.
func (t *table) describe(request *connectors.Request, matrix, hasHeader bool) {
	var form []string
	if t.stream.compression != "" {
		form = append(form, t.stream.compression)
	}
	if matrix {
		form = append(form, "Matrix Market")
	}
	form = append(form, describeDelimiter(t.dialect.delimiter))
	switch {
	case hasHeader:
		form = append(form, "with a header")
	case t.columns.Names != nil:
		form = append(form, "with a header in a comment")
	case !matrix:
		form = append(form, "no header")
	}
	t.report.Format = strings.Join(form, ", ")

	switch unused := t.report.Unused; {
	case t.numbered:
		t.note("The file has no ids, so its rows label the nodes from %d up.", t.firstID)
	case t.of != connectors.OfEdges || len(unused) == 0:
	case t.columns.Names == nil && !matrix && request.Fields[schemas.Time].Column == "":
		t.note("Each row is one edge: any weights went unused. If a further column holds times, set edges.time to its position.")
	case t.columns.Names == nil || slices.ContainsFunc(unused, func(name string) bool { return strings.Contains(strings.ToLower(name), "weight") }):
		t.note("Each row is one edge: any weights went unused. If they count events, set edges.weight.")
	}
}

var delimiterNames = map[byte]string{
	',': "comma-separated", '\t': "tab-separated", ';': "semicolon-separated", '|': "pipe-separated", blanks: "blank-separated", oneColumn: "one column",
}

func describeDelimiter(delimiter byte) string {
	return cmp.Or(delimiterNames[delimiter], fmt.Sprintf("separated by %q", delimiter))
}
