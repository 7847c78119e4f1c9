package spark

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// String writes a text as a literal that Spark reads back unchanged. It hides each
// $ too, since Spark replaces ${name} even between quotes.
func String(text string) string {
	literal := []byte{'\''}
	for _, c := range []byte(text) {
		switch {
		case c == '\'' || c == '\\':
			literal = append(literal, '\\', c)
		case c == '$' || c < ' ':
			literal = fmt.Appendf(literal, `\u%04X`, c)
		default:
			literal = append(literal, c)
		}
	}
	return string(literal) + "'"
}

// Row is one row of a result, valid during the call that it is passed to.
// Columns count from 0, and asking for the wrong type panics.
type Row struct {
	columns []arrow.Array
	row     int
}

// IsNull reports whether a column is NULL.
func (r Row) IsNull(column int) bool { return r.columns[column].IsNull(r.row) }

// Int returns a BIGINT; 0 for NULL.
func (r Row) Int(column int) int64 {
	if r.IsNull(column) {
		return 0
	}
	return r.columns[column].(*array.Int64).Value(r.row)
}

// Float returns a DOUBLE; 0 for NULL.
func (r Row) Float(column int) float64 {
	if r.IsNull(column) {
		return 0
	}
	return r.columns[column].(*array.Float64).Value(r.row)
}

// Text returns a STRING; empty for NULL.
func (r Row) Text(column int) string {
	if r.IsNull(column) {
		return ""
	}
	return strings.Clone(r.columns[column].ValueStr(r.row))
}

// eachRow decodes one Arrow stream.
func eachRow(batch []byte, each func(Row) error) error {
	if each == nil {
		return nil
	}
	reader, err := ipc.NewReader(bytes.NewReader(batch))
	if err != nil {
		return fmt.Errorf("reading Spark's answer: %w", err)
	}
	defer reader.Release()
	for reader.Next() {
		record := reader.RecordBatch()
		for row := range int(record.NumRows()) {
			if err := each(Row{record.Columns(), row}); err != nil {
				return err
			}
		}
	}
	return reader.Err()
}
