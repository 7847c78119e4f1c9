package text

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// A row is one that reached the sink.
type row struct {
	place  place
	offset int64
	values []string
}

// An outcome is all that a source gave.
type outcome struct {
	info connectors.Info
	rows []row
	err  error
}

// String spells the rows as "a|b / c|d", or else the error.
func (o outcome) String() string {
	if o.err != nil {
		return "error: " + o.err.Error()
	}
	lines := make([]string, len(o.rows))
	for i, row := range o.rows {
		lines[i] = strings.Join(row.values, "|")
	}
	return strings.Join(lines, " / ")
}

// check compares the rows with want or, if that starts with "error: ", looks in
// the error for each of the phrases that "…" parts.
func (o outcome) check(t *testing.T, want string) {
	t.Helper()
	phrases, wantsError := strings.CutPrefix(want, "error: ")
	matches := o.String() == want
	if wantsError && o.err != nil {
		matches = !slices.ContainsFunc(strings.Split(phrases, "…"), func(phrase string) bool { return !strings.Contains(o.err.Error(), phrase) })
	}
	if !matches {
		t.Errorf("got  %.400s\nwant %.400s", o, want)
	}
}

// requestFor builds a request from settings such as "nodes header=true".
func requestFor(from, settings string) connectors.Request {
	request := connectors.NewRequest(connectors.OfEdges, config.Source{})
	request.From = from
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		switch key {
		case "nodes":
			request.Of = connectors.OfNodes
		case "header":
			request.Header = new(value == "true")
		case "delimiter":
			request.Delimiter = value
		case "comment":
			request.Comment = value
		case "format":
			request.Format = config.Format(value)
		case "time_format":
			request.Times.Format = value
		case "directed":
			request.Directed = new(value == "true")
		case "skip_times":
			request.SkipTimes = true
		}
		for role := range schemas.UsualRoles {
			if strings.HasSuffix(role.String(), "."+key) {
				request.Fields[role].Column = value
			}
		}
	}
	return request
}

func readText(input, settings string, pace pace) outcome {
	return readAll(requestFor("-", settings), strings.NewReader(input), pace)
}

func readPath(path, settings string) outcome {
	return readAll(requestFor(path, settings), nil, pace{workers: 3, chunkSize: 4 << 10})
}

func open(ctx context.Context, request connectors.Request, stdin io.Reader, pace pace) (connectors.Source, error) {
	listing, err := location.List(ctx, request.From)
	if err != nil {
		return nil, err
	}
	return openAtPace(ctx, request, listing, stdin, pace)
}

func readAll(request connectors.Request, stdin io.Reader, pace pace) (o outcome) {
	s, err := open(context.Background(), request, stdin, pace)
	if err != nil {
		return outcome{err: err}
	}
	defer func() { _ = s.Close() }()
	var mutex sync.Mutex
	o.info = s.Info()
	o.err = s.Read(context.Background(), func(_ int, batch *schemas.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		for i := range batch.Rows {
			o.rows = append(o.rows, row{place{batch.Origin.Part, batch.Origin.Position(i)}, batch.Offset + int64(i), spell(batch, i)})
		}
		return nil
	})
	slices.SortFunc(o.rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.place.part, b.place.part), cmp.Compare(a.place.line, b.place.line))
	})
	return o
}

// spell returns a row's values, and holds its cells to their contract.
func spell(batch *schemas.Batch, i int) (values []string) {
	for _, column := range batch.Columns {
		if len(column.Cells) == 0 {
			continue
		}
		value := column.String(i)
		cell := column.Cells[i]
		if _, isNumber := schemas.ParseNumber([]byte(value)); isNumber != (cell <= schemas.MaxNumber) || (value == "") != (cell == schemas.Null) {
			panic(fmt.Sprintf("%q has the wrong kind of cell", value))
		}
		values = append(values, value)
	}
	if ticks := batch.Times[schemas.Time].Ticks; len(ticks) > 0 && ticks[i] == schemas.NoTime {
		values = append(values, "")
	} else if len(ticks) > 0 {
		values = append(values, string(kpa.Clock{Scale: batch.Times[schemas.Time].Scale}.Moment(ticks[i])))
	}
	return values
}

// writeFiles makes a folder from pairs of a name and its content.
func writeFiles(t testing.TB, pairs ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(folder, pair[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(pair[1]), 0o644))
	}
	return folder
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	return filepath.Join(writeFiles(t, name, content), name)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, text)
	must(t, err)
	must(t, writer.Close())
	return packed.String()
}

func zstded(t testing.TB, text string) string {
	t.Helper()
	writer, err := zstd.NewWriter(nil)
	must(t, err)
	return string(writer.EncodeAll([]byte(text), nil))
}

// zipped makes an archive from pairs of a name and its content.
func zipped(t testing.TB, pairs ...string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		member, err := writer.Create(pair[0])
		must(t, err)
		_, err = io.WriteString(member, pair[1])
		must(t, err)
	}
	must(t, writer.Close())
	return packed.String()
}

// chain returns the rows "i,i+1" for i in [from, to).
func chain(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "%d,%d\n", i, i+1)
	}
	return text.String()
}
