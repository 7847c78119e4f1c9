package text

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// Form is how a file spells its rows, for an engine that splits them itself.
type Form struct {
	connectors.Info
	// Width counts a row's fields.
	Width     int
	Delimiter byte
	Headed    bool
	// RepeatedHeader holds the names that mark a later record as no row.
	RepeatedHeader []string
	// Numeric marks the roles whose first values are numbers, or missing.
	Numeric []bool
	// Codes marks those whose first values have two capital letters, so that NA is an id.
	Codes []bool
	// Totals are the words that start a footer: above numbers or, among words, before a number.
	Totals []string
	// Comments holds the characters that may start a comment among the rows.
	Comments string
	// Special names what the file has beyond plain CSV, which is one row a line
	// under at most one header, with one delimiter and doubled quotes.
	Special string
}

// Survey judges the first lines of a file as [Open] and Read would. It returns nil
// if they are blank.
func Survey(ctx context.Context, request connectors.Request, path string, lines []byte) (*Form, error) {
	t := &table{of: request.Of, name: path, stream: &stream{Reader: bytes.NewReader(lines)}}
	h, err := readHead(t.stream, commentMarks(&request))
	if err != nil {
		return nil, t.errorAt(h.bodyLine, err)
	}
	if err := t.survey(&request, path, h, nil); errors.Is(err, errEmpty) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s := &source{request: request, pace: defaultPace(), files: []location.File{{Path: path}}, first: t}
	s.describe()
	form := &Form{
		Info: s.info, Width: t.width, Delimiter: t.dialect.delimiter, Headed: t.columns.Names != nil,
		RepeatedHeader: t.repeatedHeader, Numeric: t.numeric, Codes: t.codes, Special: t.special(h),
	}
	if t.mayHaveTotal() {
		form.Totals = connectors.TotalWords
	}
	for c, class := range t.dialect.class {
		if class&comments != 0 {
			form.Comments += string(rune(c))
		}
	}
	if form.Special != "" {
		return form, nil
	}
	return form, s.Read(ctx, func(int, *schemas.Batch) error { return nil })
}

func (t *table) special(h *head) string {
	switch linesAbove := t.firstLine - h.bodyLine; {
	case t.size != nil:
		return "Matrix Market"
	case t.countLine != nil && t.countLine.unlikeRows:
		return "a first line that may count the nodes and edges"
	case t.numbered:
		return "labels by line number"
	case t.rowNames:
		return "row names that the header leaves out"
	case t.dialect.backslashes:
		return "backslashes that escape quotes"
	case t.dialect.dictionaries:
		return "NetworkX's dictionaries"
	case h.findComment(konectHeader) != nil:
		return "KONECT's format"
	case len(h.comments) > 0:
		return "comments"
	case t.dialect.delimiter == blanks:
		return "fields that blanks separate"
	case linesAbove > 1 || strings.TrimSpace(string(h.text[:h.bodyAt])) != "":
		return "lines other than one header above the rows"
	}
	return ""
}
