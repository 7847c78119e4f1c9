package text

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

const (
	twoEdges     = "src,dst\n1,2\n3,4\n"
	twoEdgesRead = "1|2 / 3|4"
	// twoEdgesBzip2 is made by the bzip2 program; Go has no writer.
	twoEdgesBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xfc\x14\xbe\x68\x00\x00\x06\xd9\x80\x00\x10\x00\x04\x3c\x00\x0c\x00\x1c\x00\x20\x00\x31\x00\xd3\x4d\x04\x34\x1a\x1a\x2a\x36\x70\xe0\x1c\x14\xa8\xf1\x77\x24\x53\x85\x09\x0f\xc1\x4b\xe6\x80"
)

func TestCompression(t *testing.T) {
	for name, content := range map[string]string{
		"gzip":          gzipped(t, twoEdges),
		"joined gzip":   gzipped(t, "src,dst\n1,2\n") + gzipped(t, "src,dst\n3,4\n"),
		"zstd":          zstded(t, twoEdges),
		"joined zstd":   zstded(t, "src,dst\n1,") + zstded(t, "2\n3,4\n"),
		"bzip2":         twoEdgesBzip2,
		"zip":           zipped(t, "README.txt", "hello", "__MACOSX/._e.csv", "\x00", "data/", "", "data/e.csv", twoEdges),
		"gzip in a zip": zipped(t, "e.csv.gz", gzipped(t, twoEdges)),
		"unpacked.gz":   twoEdges,
	} {
		t.Run(name, func(t *testing.T) { readPath(writeFile(t, name, content), "").check(t, twoEdgesRead) })
	}
	readText("BZh9,1234567\n", "", defaultPace()).check(t, "BZh9|1234567")
}

func TestFilesThatAreNoTables(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"e.xlsx", zipped(t, "[Content_Types].xml", "<Types/>", "xl/workbook.xml", ""), "workbook…CSV"},
		{"e.xls", "\xd0\xcf\x11\xe0\xa1\xb1", "workbook…CSV"},
		{"e.xz", "\xfd7zXZ\x00", "unpack"},
		{"e.tgz", gzipped(t, strings.Repeat("\x00", 257)+"ustar"), "tar archive"},
		{"e.bin", "\x7fELF\x00\x00", "not text"},
		{"e.gz", "", "cut short"},
		{"e.zip", zipped(t, "a.csv", twoEdges, "b.csv", twoEdges), "2 files…edges.from…e.zip/b.csv"},
		{"e.zip", zipped(t, "readme.html", ""), "no data file"},
	} {
		readPath(writeFile(t, c.name, c.content), "").check(t, "error: "+c.name+"…"+c.want)
	}
	readText(zipped(t, "a.csv", twoEdges), "", defaultPace()).check(t, "error: zip archive…pipe")
}

func TestNamedZipMember(t *testing.T) {
	path := writeFile(t, "e.zip", zipped(t, "a.csv", "5,6", "in/b.csv", twoEdges))
	readPath(path+"/in/b.csv", "").check(t, twoEdgesRead)
	readPath(path+"/c.csv", "").check(t, `error: no file "c.csv"`)
}

func TestCompanion(t *testing.T) {
	files := []string{"g.edges", "1 2\n", "g.node_labels", "A\nA\n", "g.graph_idx", "1\n1\n", "readme.html", "<html>"}
	folder := writeFiles(t, files...)
	for _, location := range []string{
		filepath.Join(folder, "g.edges"),
		folder,
		writeFile(t, "g.zip", zipped(t, files...)),
		filepath.Join(writeFiles(t, "g.edges.gz", gzipped(t, "1 2\n"), "g.types.gz", gzipped(t, "1,A\n2,A\n")), "g.edges.gz"),
	} {
		edges := readPath(location, "")
		if edges.check(t, "1|2"); edges.info.Companion == nil {
			t.Fatalf("%s has no companion", location)
		}
		readPath(edges.info.Companion.From, "nodes").check(t, "1|A / 2|A")
	}
	alone := readPath(filepath.Join(writeFiles(t, "g.edges", "1 2\n", "h.node_labels", "A\n"), "g.edges"), "")
	if alone.info.Companion != nil {
		t.Errorf("found %s", alone.info.Companion.From)
	}
}

func TestSeveralFiles(t *testing.T) {
	for _, c := range []struct {
		name  string
		files []string
		want  string
	}{
		{"each of its own form", []string{"0", "", "1", "src,dst\n1,2", "2", "TARGET;source\n4;3", "3", "src,dst\n", "4", gzipped(t, ""), "_SUCCESS", "x"}, twoEdgesRead},
		{"pieces of one file", []string{"aa", "dst,src\n2,1\n", "ab", "4,3\n"}, twoEdgesRead},
		{"a later one with only a header", []string{"a", "p,q\n1,2\n3,4\n", "b", "p,q\n"}, twoEdgesRead},
		{"a first one with only a header", []string{"a", "p,q\n", "b", "p,q\n1,2\n"}, "error: b:1:…edges.header"},
		{"a piece of another width", []string{"a", "dst,src\n2,1\n", "b", "3,4,5\n"}, "error: no header"},
		{"all empty", []string{"a", "", "b", "\n"}, "error: empty"},
		{"edges and nodes", []string{"edges.csv", twoEdges, "nodes.csv", "id,group\n1,A\n"}, "error: nodes.csv…edges.from"},
		{"times in one only", []string{"a", "src,dst,ts\n1,2,3\n", "b", twoEdges}, "error: only one…edges.time"},
		{"a bad row in each", []string{"a", gzipped(t, chain(0, 20_000)+"x\n"), "b", gzipped(t, "1,2\nx\n")}, "error: a:20001:"},
	} {
		t.Run(c.name, func(t *testing.T) { readPath(writeFiles(t, c.files...), "").check(t, c.want) })
	}
}

func TestOffsetsLeaveNoGaps(t *testing.T) {
	for name, pack := range map[string]func(testing.TB, string) string{"plain": nil, "gzip": gzipped} {
		var files []string
		for part := range 8 {
			text := "src,dst\n" + chain(3000*part, 3000*(part+1))
			if pack != nil {
				text = pack(t, text)
			}
			files = append(files, fmt.Sprint(part), text)
		}
		got := readPath(writeFiles(t, files...), "")
		must(t, got.err)
		taken := make([]bool, 24_000)
		for i, row := range got.rows {
			if row.values[0] != fmt.Sprint(i) || taken[row.offset] || pack == nil && row.offset != int64(i) {
				t.Fatalf("%s: row %d is %v", name, i, row)
			}
			taken[row.offset] = true
		}
		if len(got.rows) != len(taken) {
			t.Errorf("%s: got %d rows", name, len(got.rows))
		}
	}
}

func TestBlankLinesLeaveSmallGaps(t *testing.T) {
	got := readText(chain(0, 100)+strings.Repeat("\n", 1<<20)+"7,8\n", "", pace{workers: 2, chunkSize: 4 << 10})
	must(t, got.err)
	if last := got.rows[100]; last.offset > 2*mostGaps || last.place.line != 101+1<<20 {
		t.Errorf("the last row is %v", last)
	}
}

func TestRowEstimate(t *testing.T) {
	const rows = 100_000
	text := chain(0, rows)
	for _, c := range []struct {
		files []string
		most  float64
	}{
		{[]string{"plain", text}, 1.1},
		{[]string{"gzip", gzipped(t, text)}, 1.3},
		{[]string{"zstd", zstded(t, text)}, 1.3},
		{[]string{"zip", zipped(t, "e", text)}, 1.3},
		{[]string{"a", chain(0, rows/2), "b", chain(rows/2, rows)}, 1.1},
	} {
		s, err := open(t.Context(), requestFor(writeFiles(t, c.files...), ""), nil, defaultPace())
		must(t, err)
		if ratio := float64(s.Info().Rows) / rows; ratio < 1 || ratio > c.most {
			t.Errorf("%s: the estimate is %.2f times the rows", c.files[0], ratio)
		}
		must(t, s.Close())
	}
}

func TestDamagedArchives(t *testing.T) {
	text := chain(0, 8000)
	random := rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(t.TempDir(), "edges")
	for name, c := range map[string]struct{ packed, text string }{
		"gzip": {gzipped(t, text), text}, "zstd": {zstded(t, text), text},
		"zip": {zipped(t, "e", text), text}, "bzip2": {twoEdgesBzip2, twoEdges},
	} {
		want := readText(c.text, "", defaultPace()).String()
		for trial := range 40 {
			const magic = 10
			damaged, at := []byte(c.packed), magic+random.IntN(len(c.packed)-magic)
			if trial%2 == 0 {
				damaged = damaged[:at]
			} else {
				damaged[at] ^= 1 << random.IntN(8)
			}
			must(t, os.WriteFile(path, damaged, 0o644))
			got := readPath(path, "")
			if got.err == nil && (trial%2 == 0 || got.String() != want) {
				t.Errorf("%s, damaged at %d: read %d rows without an error", name, at, len(got.rows))
			} else if got.err != nil && !strings.Contains(got.err.Error(), "damaged") {
				t.Errorf("%s, damaged at %d: %v", name, at, got.err)
			}
		}
	}
}

func TestLineLimit(t *testing.T) {
	for _, above := range []string{"# note\n", chain(0, 50)} {
		longest := above + "1," + strings.Repeat("7", schemas.MaxText-2)
		line := strings.Count(above, "\n") + 1
		if got := readText(longest+"\n", "", defaultPace()); got.err != nil || got.rows[len(got.rows)-1].place.line != int64(line) {
			t.Errorf("a line at the limit: %.200v", got.err)
		}
		readText(longest+"7\n", "", defaultPace()).check(t, fmt.Sprintf("error: input:%d:…16 MiB", line))
	}
}

func TestBombs(t *testing.T) {
	for _, c := range []struct{ start, filler, want string }{
		{"", "a", "16 MiB"},
		{"", "#\n", "million comment lines"},
		{"", "\n", "no row in the first 16 MiB"},
		{"", "\x00", "not text"},
		{twoEdges, "\n", "nearly all blank lines"},
		{twoEdges, strings.Repeat(",", 1<<20-1) + "\n", "bomb:4:…100,000 fields"},
		{chain(0, 50) + `1,"`, "a,b\n", "bomb:51:…16 MiB"},
	} {
		// Joined frames make 8 GiB from one small piece.
		piece := zstded(t, strings.Repeat(c.filler, 4<<20/len(c.filler)))
		path := writeFile(t, "bomb", zstded(t, c.start)+strings.Repeat(piece, 2048))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		readPath(path, "").check(t, "error: "+c.want)
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 256 {
			t.Errorf("%q: allocated %d MiB", c.filler, allocated)
		}
	}
}

func TestNamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	packed, written := gzipped(t, twoEdges), make(chan error)
	go func() { written <- os.WriteFile(path, []byte(packed), 0o600) }()
	readPath(path, "").check(t, twoEdgesRead)
	must(t, <-written)
}

// stalled gives a text, and then waits as a silent pipe does.
func stalled(t *testing.T, text string) io.Reader {
	reader, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	return io.MultiReader(strings.NewReader(text), reader)
}

func TestStalledPipe(t *testing.T) {
	// These fill more than one buffer of unpacked text, so that some reach the sink.
	rows := chain(0, 40_000)
	for name, input := range map[string]string{"while opening": "", "while reading": rows, "while unpacking": gzipped(t, rows)} {
		ctx, cancel := context.WithCancel(t.Context())
		if input == "" {
			cancel()
		}
		s, err := open(ctx, requestFor("-", ""), stalled(t, input), pace{workers: 2, chunkSize: 1 << 10})
		if err == nil {
			err = s.Read(ctx, func(int, *schemas.Batch) error { cancel(); return nil })
			must(t, s.Close())
		}
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	readAll(requestFor("-", ""), stalled(t, rows+"x\n"+chain(0, 1000)), pace{workers: 8, chunkSize: 1 << 10}).check(t, "error: input:40001:")
}

func TestEarliestErrorIncludesTheSinks(t *testing.T) {
	path := writeFile(t, "e.csv", chain(0, 5000)+"x\n")
	for workers := 1; workers <= 8; workers++ {
		s, err := open(t.Context(), requestFor(path, ""), nil, pace{workers: workers, chunkSize: 256})
		must(t, err)
		err = s.Read(t.Context(), func(_ int, batch *schemas.Batch) error {
			for row, cell := range batch.Columns[schemas.Source].Cells {
				if cell >= 4900 {
					return errors.New(batch.Origin.Place(row))
				}
			}
			return nil
		})
		if must(t, s.Close()); err == nil || err.Error() != path+":4901" {
			t.Errorf("%d workers: got %v", workers, err)
		}
	}
}

func TestFurtherColumnsAreYielded(t *testing.T) {
	request := requestFor("-", "")
	origin := request.Add(connectors.Field{Setting: "slices.origin", Column: "via", Kind: schemas.Labels})
	if again := request.Add(connectors.Field{Setting: "slices.other", Column: "via", Kind: schemas.Labels}); again != origin {
		t.Errorf("one column has the roles %d and %d", origin, again)
	}
	got := readAll(request, strings.NewReader("via,src,dst,unused\nsearch,1,2,x\n"), pace{workers: 1, chunkSize: 4 << 10})
	if got.err != nil || len(got.rows) != 1 || !slices.Equal(got.rows[0].values, []string{"1", "2", "search"}) {
		t.Errorf("got %v, %v", got.rows, got.err)
	}
}
