package formats_test

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/formats"
	"github.com/kindred/kindred/schemas"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// unpack returns a folder with the tables that testdata/make.sh wrote.
func unpack(t testing.TB) string {
	t.Helper()
	archive, folder := must(zip.OpenReader("testdata/tables.zip")), t.TempDir()
	defer archive.Close() //nolint:errcheck // only read
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	return folder
}

// firstEdges follows the formulas of testdata/rows.py.
func firstEdges(count int) (rows []string) {
	for i := range count {
		at := time.Date(2024, 3, 1, i, 0, 0, 0, time.UTC)
		rows = append(rows, fmt.Sprint(7*i%41, "|", (i*i+3)%41, "|", at.UnixNano(), "|", []string{"search", "a/b c%20", ""}[i%3]))
	}
	return rows
}

func save(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func remove(t testing.TB, pattern string) {
	t.Helper()
	for _, path := range must(filepath.Glob(pattern)) {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
}

// edges asks for the usual columns, and some more as labels.
func edges(from string, labels ...string) connectors.Request {
	request := connectors.NewRequest(connectors.OfEdges, config.Source{From: from})
	for _, column := range labels {
		request.Add(connectors.Field{Setting: "slices", Column: column, Kind: schemas.Labels})
	}
	return request
}

// read returns the rows in the order of their offsets, with their cells joined by "|".
func read(t testing.TB, request connectors.Request) (rows []string, info connectors.Info, err error) {
	source, err := formats.Open(t.Context(), request, nil)
	if err != nil {
		return nil, info, err
	}
	defer source.Close() //nolint:errcheck // only read
	var mutex sync.Mutex
	err = source.Read(t.Context(), func(_ int, batch *schemas.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		rows = append(rows, make([]string, max(int(batch.Offset)+batch.Rows-len(rows), 0))...)
		for row := range batch.Rows {
			var cells []string
			for _, role := range request.Decoded(source.Info().Layout) {
				if request.Fields[role].Kind == schemas.Times {
					cells = append(cells, fmt.Sprint(int64(batch.Times[role].Ticks[row])))
				} else {
					cells = append(cells, batch.Columns[role].String(row))
				}
			}
			rows[int(batch.Offset)+row] = strings.Join(cells, "|")
		}
		return nil
	})
	return slices.DeleteFunc(rows, func(row string) bool { return row == "" }), source.Info(), err
}

func wantRows(t *testing.T, request connectors.Request, want ...string) connectors.Info {
	t.Helper()
	got, info, err := read(t, request)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", request.From, diff)
	}
	return info
}

func wantError(t *testing.T, request connectors.Request, phrase string) {
	t.Helper()
	if _, _, err := read(t, request); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("%s: got the error %v, want one with %q", request.From, err, phrase)
	}
}
