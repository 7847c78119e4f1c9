package text

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// commentedHeader returns the names in the last comment, if it is a header such
// as SNAP's "# FromNodeId ToNodeId" or Netzschleuder's "# index, name".
func commentedHeader(request *connectors.Request, comments []comment, t *table) []string {
	if len(comments) == 0 || request.Header != nil && !*request.Header {
		return nil
	}
	line := strings.TrimLeft(comments[len(comments)-1].text, commentMarks(request)+" \t")
	for _, delimiter := range []byte{t.dialect.delimiter, blanks} {
		switch names := splitLine(line, delimiter); {
		case len(names) != t.columns.Count:
		case names[0] == "index" && t.of == connectors.OfNodes:
			t.columns.IndexIsID = true
			return names
		case hasConfiguredName(request, names) || connectors.IsUsualName(names[0]) && hasUsualNames(names):
			return names
		}
	}
	return nil
}

var hashtag = regexp.MustCompile(`^.[\pL\pN_]`)

// mayBeRow reports whether a comment such as "#tag,go" has the table's width, and
// numbers in the columns that hold them, beyond the first.
func mayBeRow(comment string, t *table, holdsNumbers func(column int) bool) bool {
	if !hashtag.MatchString(comment) || matrixBanner.MatchString(comment) {
		return false
	}
	fields := splitLine(comment, t.dialect.delimiter)
	for column := 1; column < len(fields); column++ {
		if !isNumber(fields[column]) && holdsNumbers(column) {
			return false
		}
	}
	return len(fields) == t.width
}

func (t *table) commentOrRow(comment string) error {
	quoted := fmt.Sprintf("%.80q", comment)
	return schemas.Quoting(quoted, fmt.Errorf("%s could be a comment or a row; set %s.comment to %q if it is a comment, or else to none", quoted, t.of, comment[:1]))
}
