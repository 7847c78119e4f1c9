package export

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// byteOrderMark makes Excel read a file as UTF-8.
const byteOrderMark = "\uFEFF"

type csvWriter struct {
	out    *csv.Writer
	fields []schemas.Field
	line   []string
}

func newCSVWriter(w io.Writer, fields []schemas.Field) rowWriter {
	c := &csvWriter{csv.NewWriter(w), fields, schemas.Table{Fields: fields}.FieldNames()}
	c.line[0] = byteOrderMark + c.line[0]
	_ = c.out.Write(c.line) // A failure comes up again at the next write.
	return c
}

func (c *csvWriter) write(row schemas.Row) error {
	for i, cell := range row {
		c.line[i] = spell(cell, c.fields[i].Type)
	}
	return c.out.Write(c.line)
}

func (c *csvWriter) close() error {
	c.out.Flush()
	return c.out.Error()
}

// spell puts an apostrophe before text that a spreadsheet would take for a formula.
func spell(cell any, fieldType schemas.FieldType) string {
	if cell == nil {
		return ""
	}
	text := fmt.Sprint(cell)
	if fieldType == schemas.TextField && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
		return "'" + text
	}
	return text
}

func isOurCSV(ctx context.Context, file location.File) bool {
	return file.StartsWith(ctx, byteOrderMark+"graph,as_of,run_id,")
}
