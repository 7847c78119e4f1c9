package export

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// byteOrderMark makes Excel read a file as UTF-8.
const byteOrderMark = "\uFEFF"

func writeCSV(w io.Writer, fields []schemas.Field, rows iter.Seq[schemas.Row]) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	line := schemas.Table{Fields: fields}.FieldNames()
	if err := out.Write(line); err != nil {
		return err
	}
	for row := range rows {
		for i, cell := range row {
			line[i] = spell(cell, fields[i].Type)
		}
		if err := out.Write(line); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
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

func isOurCSV(file *os.File) bool {
	const signature = byteOrderMark + "graph,as_of,run_id,"
	start := make([]byte, len(signature))
	_, err := io.ReadFull(file, start)
	return err == nil && string(start) == signature
}
