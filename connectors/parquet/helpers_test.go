package parquet_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	pq "github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

type edge struct {
	Src int64 `parquet:"src"`
	Dst int64 `parquet:"dst"`
}

func edges(location string) connectors.Request {
	request := connectors.NewRequest(connectors.OfEdges, config.Source{})
	request.From = location
	return request
}

func nodes(location string) connectors.Request {
	request := edges(location)
	request.Of = connectors.OfNodes
	return request
}

func save(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func encode[T any](t testing.TB, rows []T, options ...pq.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := pq.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// encodeColumn writes the values as a column of that name, which must sort after
// the columns "a" and "b" of zeros that come with it. A nil value is null.
func encodeColumn(t testing.TB, name string, node pq.Node, values []any, options ...pq.WriterOption) []byte {
	t.Helper()
	var file bytes.Buffer
	schema := pq.NewSchema("edges", pq.Group{"a": pq.Int(32), "b": pq.Int(32), name: pq.Optional(node)})
	writer := pq.NewWriter(&file, append(options, schema)...)
	zero := pq.Int32Value(0)
	for _, value := range values {
		cell := pq.NullValue().Level(0, 0, 2)
		if value != nil {
			cell = pq.ValueOf(value).Level(0, 1, 2)
		}
		if _, err := writer.WriteRows([]pq.Row{{zero.Level(0, 0, 0), zero.Level(0, 0, 1), cell}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func saveTemporary(t testing.TB, data []byte) string {
	t.Helper()
	return save(t, filepath.Join(t.TempDir(), "edges.parquet"), data)
}

// table is all that a source gave, in the order of its offsets.
type table struct {
	info connectors.Info
	// rows hold their cells and times, joined by "|".
	rows    []string
	origins []string
}

func open(ctx context.Context, request connectors.Request) (connectors.Source, error) {
	listing, err := location.List(ctx, request.From)
	if err != nil {
		return nil, err
	}
	return parquet.Open(ctx, request, listing.Files)
}

// read fails the test unless a read without an error gives each row once.
func read(t testing.TB, request connectors.Request) (table, error) {
	t.Helper()
	source, err := open(t.Context(), request)
	if err != nil {
		return table{}, err
	}
	info := source.Info()
	got := table{info, make([]string, info.Rows), make([]string, info.Rows)}
	var lock sync.Mutex
	var count int64
	err = source.Read(t.Context(), func(worker int, batch *schemas.Batch) error {
		lock.Lock()
		defer lock.Unlock()
		for row := range batch.Rows {
			at := batch.Offset + int64(row)
			if got.origins[at] != "" || worker >= runtime.GOMAXPROCS(0) {
				t.Errorf("worker %d gave row %d again", worker, at)
			}
			got.rows[at], got.origins[at] = spellRow(batch, row), batch.Origin.Place(row)
		}
		count += int64(batch.Rows)
		// A sink is free to do this.
		for _, column := range batch.Columns {
			clear(column.Cells)
		}
		clear(batch.Times[schemas.Time].Ticks)
		return nil
	})
	if err == nil && count != info.Rows {
		t.Errorf("read %d of %d rows without an error", count, info.Rows)
	}
	if err := source.Close(); err != nil {
		t.Error(err)
	}
	return got, err
}

func spellRow(batch *schemas.Batch, row int) string {
	var cells []string
	for _, column := range batch.Columns {
		if column.Cells == nil {
			continue
		}
		text := column.String(row)
		// Each text has one form only.
		if want := schemas.CellAt([]byte(text), 0, len(text)); want <= schemas.Null && want != column.Cells[row] {
			text += " in the wrong form"
		}
		cells = append(cells, text)
	}
	if batch.Times[schemas.Time].Ticks != nil {
		cells = append(cells, spellTick(batch.Times[schemas.Time].Ticks[row], batch.Times[schemas.Time].Scale))
	}
	return strings.Join(cells, "|")
}

func spellTick(tick kpa.Tick, scale kpa.Scale) string {
	switch {
	case tick == schemas.NoTime:
		return ""
	case scale == kpa.Instants:
		return time.Unix(0, int64(tick)).UTC().Format(time.RFC3339Nano)
	case scale == kpa.Fractions:
		return fmt.Sprint("fraction ", int64(tick))
	default:
		return fmt.Sprint(int64(tick))
	}
}

func wantRows(t *testing.T, request connectors.Request, want ...string) table {
	t.Helper()
	got, err := read(t, request)
	if err != nil {
		t.Fatal(err)
	}
	if len(got.rows) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got.rows), len(want))
	}
	for i := range want {
		if got.rows[i] != want[i] {
			t.Fatalf("row %d is %q, want %q", i+1, got.rows[i], want[i])
		}
	}
	return got
}

func wantError(t *testing.T, request connectors.Request, phrases ...string) {
	t.Helper()
	_, err := read(t, request)
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
