package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"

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
	// numbered is set for a list of labels, in which row k is node k.
	numbered bool
	// numeric marks the roles whose first values are numbers, or missing.
	numeric []bool
	// splitsTimes is set if a blank parts each time into a date and a clock.
	splitsTimes bool
	bipartite   bool
	direction   connectors.Direction
	size        *matrixSize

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
func (t *table) survey(request *connectors.Request, path string, h *head, first *table) (err error) {
	if t.dialect, err = findDialect(request, h); err != nil {
		return err
	}
	rows, malformed, err := h.sample(t.dialect, headerSample)
	if err != nil && len(rows) == 0 {
		return t.errorAt(malformed.line, err)
	}
	judge := newJudge(request)
	if len(rows) == 0 {
		if line, err := judge.refuseRowLike(h.comments, ',', nil); err != nil {
			return t.errorAt(line, err)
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
	} else if above, rows, err = t.takeHeader(judge, h, rows, first); err != nil {
		return err
	}
	if err := t.chooseColumns(request, h, rows, first); err != nil {
		return err
	}
	t.describe(request, matrix, above != nil && t.size == nil)
	return t.start(h, above)
}

// takeHeader names the columns. It returns the header, if it is a record, and
// the rows of data.
func (t *table) takeHeader(judge judge, h *head, rows []record, first *table) (*record, []record, error) {
	ruled := false
	if given := judge.request.Header; given == nil || *given {
		rows, ruled = joinRule(rows)
	}
	at, found, err := judge.findHeader(rows)
	if ruled {
		at, found, err = 0, isHeader, nil
	}
	if first != nil && (err == nil || found == unclear) {
		found, err = judge.reconsider(rows[at], found, first)
	}
	t.measure(judge.request, rows[at:])
	comments := h.comments
	names := judge.commentedHeader(comments, t.dialect.delimiter, t.columns.Count)
	if names != nil && (found != isHeader || !judge.knows(rows[at].fields)) {
		comments, at, found, err = comments[:len(comments)-1], 0, isData, nil
		t.columns.Names = names
	}
	// The later pieces of a file that was split have no header of their own.
	if found != isHeader && t.columns.Names == nil && first != nil && first.width == t.width {
		t.columns = first.columns
	}
	if line, err := judge.refuseRowLike(comments, t.dialect.delimiter, rows[at:]); err != nil {
		return nil, nil, t.errorAt(line, err)
	}
	if err != nil {
		return nil, nil, t.errorAt(rows[at].line, err)
	}
	if found == likelyData {
		t.note("Line %d was read as a row; if it is a header, set %s.header.", rows[0].line, t.of)
	}
	if found != isHeader {
		return nil, rows, nil
	}
	if at > 0 {
		t.note("The lines above the header, on line %d, were skipped as a title.", rows[at].line)
	}
	header, rows := rows[at], rows[at+1:]
	t.columns.Names = header.fields[:t.columns.Count]
	// Numbers and lone letters may be ids or labels too.
	names, numeric := t.columns.Names, every(rows[:min(1, len(rows))], 0, isNumber)
	if len(names) > 1 && !isDigits(names[0]) && (numeric || count(names, isLetter) < len(names)) {
		t.repeatedHeader = t.columns.Names
	}
	return &header, rows, nil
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

var (
	dateField  = regexp.MustCompile(`^\d+[-/.]\d+[-/.]\d+$`)
	clockField = regexp.MustCompile(`^\d\d?:\d\d`)
)

func (t *table) chooseColumns(request *connectors.Request, h *head, rows []record, first *table) (err error) {
	// A first row that is cut short, or is a title, must not pass for the width.
	if len(rows) > 1 && t.width == 1 && rows[1].filled() > 1 {
		return t.errorAt(t.widthLine, fmt.Errorf("the row has 1 field where line %d has %d; if it is a title, remove it or start it with #", rows[1].line, len(rows[1].fields)))
	}
	notes := t.report.Notes
	if t.numbered = t.of == connectors.OfNodes && t.width == 1; t.numbered {
		t.layout, t.report, err = request.ChooseLabelList(t.name, t.columns)
	} else {
		t.layout, t.report, err = request.Choose(t.name, t.columns)
	}
	if err != nil && t.width == 1 {
		return fmt.Errorf("%w; if the delimiter was missed, set %s.delimiter", err, t.of)
	} else if err != nil {
		return err
	}
	if err := t.refuseMisreading(request, rows); err != nil {
		return err
	}
	t.report.Notes = append(t.report.Notes, notes...)
	if t.of == connectors.OfEdges {
		t.readDeclarations(request, h, rows)
	}
	if column := t.layout[schemas.Time]; t.dialect.delimiter == blanks && column >= 0 && column+1 < t.columns.Count && len(rows) > 0 &&
		every(rows[:1], column, dateField.MatchString) && every(rows[:1], column+1, clockField.MatchString) {
		t.splitsTimes = true
		t.report.Unused = slices.DeleteFunc(t.report.Unused, func(name string) bool { return name == t.columns.Name(column+1) })
	}
	for _, column := range t.layout {
		t.numeric = append(t.numeric, column != connectors.Absent && holdsNumbers(rows, column))
	}
	if first != nil {
		return t.matchFirst(request, first)
	}
	return nil
}

// matchFirst refuses a file that is not of the same kind as the first.
func (t *table) matchFirst(request *connectors.Request, first *table) error {
	if t.numbered || first.numbered {
		return fmt.Errorf("%s: a list of labels without ids must be one file, but there is also %s", t.name, first.name)
	}
	if t.bipartite != first.bipartite {
		return fmt.Errorf("%s: only one of this file and %s is bipartite", t.name, first.name)
	}
	if t.columns.Names == nil && first.columns.Names != nil {
		return fmt.Errorf("%s: the file has no header, and not the %d columns of %s", t.name, first.width, first.name)
	}
	for role := range schemas.Role(len(t.layout)) {
		setting := request.Fields[role].Setting
		if t.layout.Has(role) != first.layout.Has(role) {
			return fmt.Errorf("%s: only one of this file and %s has a column for %s", t.name, first.name, setting)
		}
		if !t.layout.Has(role) || first.columns.Names == nil {
			continue
		}
		name, firstName := t.columns.Names[t.layout[role]], first.columns.Names[first.layout[role]]
		if !connectors.SameColumn(role, name, firstName) {
			return fmt.Errorf("%s: %s would be %q here but %q in %s; narrow %s.from to files of one kind", t.name, setting, name, firstName, first.name, t.of)
		}
	}
	return nil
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
		return t.errorAt(top+1, errors.New(`a list of labels starts with a blank line; remove it, or write "" if node 1 has no label`))
	}
	t.chunker = chunker{dialect: t.dialect, reader: io.MultiReader(bytes.NewReader(h.text[at:]), h.rest), line: t.firstLine}
	return nil
}
