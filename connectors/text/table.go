package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// A table is an open file whose form is known.
type table struct {
	// of is the section of the config that errors name.
	of   string
	name string
	part int

	stream  *stream
	dialect *dialect
	chunker chunker
	// firstLine is the number of the line on which the rows start.
	firstLine int64

	// columns leaves out the empty ones that trailing delimiters make. width
	// counts those too, as they stand on widthLine.
	columns   connectors.Columns
	width     int
	widthLine int64
	layout    connectors.Layout
	report    schemas.SourceReport

	// repeatedHeader holds the names that mark a later record as no row.
	repeatedHeader []string
	// numbered is set for a list of labels, in which row k is node firstID + k - 1.
	numbered bool
	firstID  int64
	contents
	// rowNames is set if R's header is one name short.
	rowNames, hasTopComments bool
	// splitsTimes is set if a blank parts each time into a date and a clock.
	splitsTimes bool
	bipartite   bool
	direction   connectors.Direction
	size        *matrixSize
	countLine   *countLine

	// rows and skipped count the lines that were parsed, as rows or not.
	rows, skipped atomic.Int64
}

func (t *table) errorAt(line int64, cause error) error {
	return fmt.Errorf("%s:%d: %w", t.name, line, cause)
}

func (t *table) columnName(role schemas.Role) string {
	if column := t.layout[role]; t.columns.Names != nil && t.columns.Names[column] != "" {
		return fmt.Sprintf("column %q", t.columns.Names[column])
	}
	return t.columns.Name(t.layout[role])
}

// close lets go of the file and its buffers. Chunks already cut stay valid.
func (t *table) close() {
	t.stream.close()
	t.chunker.reader, t.chunker.rest = nil, nil
}

// errEmpty is for a file without a record.
var errEmpty = errors.New("the file is empty")

// headerSample is the most records that a header is compared with.
const headerSample = 500

// survey finds the table's form from its head. first is the source's first
// table, or nil if this is it.
func (t *table) survey(request *connectors.Request, path string, h *head, first *table) error {
	if err := refuseLGL(request, h); err != nil {
		return t.errorAt(1, err)
	}
	t.dialect = findDialect(request, h)
	rows, malformed, err := h.sample(t.dialect, headerSample)
	if err != nil && len(rows) == 0 {
		return t.errorAt(malformed.line, err)
	}
	if len(rows) == 0 {
		for _, comment := range h.comments {
			if request.Comment == "" && hashtag.MatchString(comment.text) && strings.ContainsAny(comment.text, ",\t") {
				return t.errorAt(comment.line, t.commentOrRow(comment.text))
			}
		}
		if !h.whole {
			return t.errorAt(h.bodyLine, errors.New("the file starts with a long run of empty rows; remove them"))
		}
		return errEmpty
	}
	matrix, err := isMatrix(request, path, h)
	if err != nil {
		return t.errorAt(1, err)
	}

	var above *record
	if matrix && (request.Header == nil || *request.Header) {
		t.size = findSize(rows)
	}
	if t.size != nil {
		t.bipartite = t.size.extent[0] != t.size.extent[1]
		above, rows = &rows[0], rows[1:]
		t.measure(request, append(slices.Clip(rows), record{fields: []string{"", ""}}))
	} else if t.countLine = findCountLine(request, h, rows); t.countLine != nil {
		above = &rows[0]
		_, rows, err = t.takeHeader(request, h, rows[1:], first)
	} else {
		above, rows, err = t.takeHeader(request, h, rows, first)
	}
	if err != nil {
		return err
	}
	isEdgeList := matrix || request.Format == config.EdgeList || h.findComment(konectHeader) != nil
	if err := t.chooseColumns(request, rows, isEdgeList); err != nil {
		return err
	}
	if t.of == connectors.OfEdges {
		t.readDeclarations(request, h, rows)
	}
	t.hasTopComments = len(h.comments) > 0
	if err := t.matchFirst(first); err != nil {
		return err
	}
	t.describe(request, matrix, above != nil && t.size == nil && t.countLine == nil)
	return t.start(h, above)
}

// measure counts the columns, by the first of the records.
func (t *table) measure(request *connectors.Request, rows []record) {
	t.width, t.widthLine = len(rows[0].fields), rows[0].line
	used := 2
	for _, row := range rows {
		used = max(used, row.filled())
	}
	for _, field := range request.Fields {
		if position, err := strconv.Atoi(field.Column); err == nil {
			used = max(used, position)
		}
	}
	t.columns.Count = min(used, t.width)
}

// start readies the chunker at the first row, which follows the record above
// if there is one.
func (t *table) start(h *head, above *record) error {
	at, top := h.bodyAt, int64(0)
	if t.firstLine = h.bodyLine; len(h.comments) > 0 {
		top = h.comments[len(h.comments)-1].line
	}
	if above != nil {
		at, t.firstLine = above.end, above.endLine
	} else if t.numbered && t.firstLine > top+1 {
		return t.errorAt(top+1, errors.New(`a list of labels starts with a blank line; remove it, or write "" if the first node has no label`))
	}
	t.chunker = chunker{dialect: t.dialect, reader: io.MultiReader(bytes.NewReader(h.text[at:]), h.rest), line: t.firstLine}
	return nil
}
