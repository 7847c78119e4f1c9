package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/kindred/kindred/schemas"
)

func TestGeneratedListOfTables(t *testing.T) {
	const path = "../../docs/results.md"
	list := []byte("| Table | Holds |\n|---|---|\n")
	for _, table := range append([]schemas.Table{schemas.RunsTable}, schemas.ResultTables...) {
		if table.HistorySince > 0 {
			table.Doc += " Every published day is in `history_" + table.Name + "`."
		}
		list = fmt.Appendf(list, "| `%s` | %s |\n", table.Name, table.Doc)
	}
	page, err := os.ReadFile(path)
	must(t, err)
	if *regenerate {
		page = regexp.MustCompile(`(?m)^\| Table \| Holds \|\n(\|.*\n)*`).ReplaceAllLiteral(page, list)
		writeFile(t, path, string(page))
	}
	if !bytes.Contains(page, append(list, '\n')) {
		t.Errorf("%s is out of date; run go test ./cmd/kindred -run Generated -regenerate", path)
	}
}
