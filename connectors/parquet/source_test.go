package parquet_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
	"github.com/kindred/kindred/schemas"
)

func TestPartsMayDiffer(t *testing.T) {
	type turned struct {
		Note string  `parquet:"note"`
		Dst  string  `parquet:"DST"`
		Src  float64 `parquet:"src"`
	}
	folder := t.TempDir()
	save(t, folder+"/0.parquet", encode(t, []struct{ Unknown bool }{}))
	save(t, folder+"/1.parquet", encode(t, []edge{{1, 2}, {3, 4}}, pq.MaxRowsPerRowGroup(1)))
	save(t, folder+"/2.parquet", encode(t, []turned{{"x", "b", 5}}))
	save(t, folder+"/_SUCCESS", nil)
	save(t, folder+"/.1.parquet.crc", []byte("crc"))
	for _, location := range []string{folder, folder + "/*.parquet"} {
		got := wantRows(t, edges(location), "1|2", "3|4", "5|b")
		wantEqual(t, got.origins, []string{folder + "/1.parquet, row 1", folder + "/1.parquet, row 2", folder + "/2.parquet, row 1"})
		wantEqual(t, got.info.Report.Unused, []string{"note"})
		wantEqual(t, got.info.Report.Format, "Parquet, 3 files")
	}

	save(t, folder+"/3.parquet", encode(t, []struct{ Src, Dst, TS int64 }{{1, 2, 3}}))
	wantError(t, edges(folder), `1.parquet: edges.time: this file lacks the column "TS"`)
}

func TestNoRows(t *testing.T) {
	got := wantRows(t, edges(saveTemporary(t, encode(t, []edge{}))))
	wantEqual(t, len(got.info.Report.Columns), 2)
}

func TestPartitionFoldersAreColumns(t *testing.T) {
	type node struct{ ID, Age int64 }
	folder := t.TempDir() + "/run=7"
	save(t, folder+"/group=N%2FA/0.parquet", encode(t, []node{{1, 30}, {2, 40}}))
	save(t, folder+"/group=__HIVE_DEFAULT_PARTITION__/0.parquet", encode(t, []node{{3, 50}}))
	for _, location := range []string{folder, folder + "/group=*/*.parquet"} {
		got := wantRows(t, nodes(location), "1|N/A", "2|N/A", "3|")
		wantEqual(t, got.info.Report.Unused, []string{"Age"})
	}

	folder = t.TempDir()
	part := save(t, folder+"/date=2024-03-01/0.parquet", encode(t, []edge{{1, 2}}))
	wantRows(t, edges(folder), "1|2|2024-03-01T00:00:00Z")
	save(t, part, encode(t, []struct{ Src, Dst, TS int64 }{{1, 2, 3}}))
	wantRows(t, edges(folder), "1|2|3")
}

func TestDetect(t *testing.T) {
	folder := t.TempDir()
	pipe := folder + "/pipe"
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for from, want := range map[string]bool{
		save(t, folder+"/hive/000000_0", encode(t, []edge{{1, 2}})): true,
		folder + "/hive":    true,
		folder + "/hive/0*": true,
		save(t, folder+"/edges.csv", []byte("PAR1,PAR2\n")): false,
		pipe: false,
		"-":  false,
	} {
		if listing, err := location.List(t.Context(), from); err != nil || parquet.Detect(t.Context(), listing.Files) != want {
			t.Errorf("%s: want %v; %v", from, want, err)
		}
	}
	wantError(t, edges(pipe), "save it to a file")
	wantError(t, edges("-"), "save it to a file")
	wantError(t, edges(folder+"/edges.csv"), "edges.csv: no Parquet footer")
}

func numbered(rows int) (all []edge, want []string) {
	for i := range rows {
		all, want = append(all, edge{int64(i), int64(i % 1000)}), append(want, fmt.Sprintf("%d|%d", i, i%1000))
	}
	return all, want
}

func TestOneRowGroupIsShared(t *testing.T) {
	const workers = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
	rows, want := numbered(200_001)
	for _, options := range [][]pq.WriterOption{
		{pq.PageBufferSize(5000), pq.DefaultEncoding(&pq.RLEDictionary)},
		{pq.PageBufferSize(1 << 24), pq.Compression(&pq.Snappy)},
	} {
		request := edges(saveTemporary(t, encode(t, rows, options...)))
		wantRows(t, request, want...)

		source, err := open(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		// No worker goes on until all have begun.
		var begun sync.WaitGroup
		var once [workers]sync.Once
		begun.Add(workers)
		err = source.Read(t.Context(), func(worker int, _ *schemas.Batch) error {
			once[worker].Do(begun.Done)
			begun.Wait()
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestMorePartsThanFileHandles(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	folder := t.TempDir()
	rows, want := numbered(300)
	for i := range rows {
		save(t, fmt.Sprintf("%s/%03d.parquet", folder, i), encode(t, rows[i:i+1]))
	}
	var limit syscall.Rlimit
	err := errors.Join(
		syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit),
		syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 64, Max: limit.Max}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { wantEqual(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit), nil) })
	wantRows(t, edges(folder), want...)
}

func TestReadingStops(t *testing.T) {
	rows, _ := numbered(10_000)
	path := saveTemporary(t, encode(t, rows))
	readWith := func(ctx context.Context, afterOpen func(), sink func() error) error {
		source, err := open(ctx, edges(path))
		if err != nil {
			return err
		}
		afterOpen()
		return source.Read(ctx, func(int, *schemas.Batch) error { return sink() })
	}
	if err := readWith(t.Context(), func() {}, func() error { return os.ErrClosed }); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v, want the sink's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := readWith(ctx, func() {}, func() error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
	err := readWith(t.Context(), func() { save(t, path, encode(t, rows[:5])) }, func() error { return nil })
	wantEqual(t, errors.Is(err, location.ErrChanged), true)
}

func BenchmarkRead(b *testing.B) {
	const rows = 1 << 20
	type timed[ID any] struct {
		Src, Dst ID
		TS       int64
	}
	var small, large []timed[int64]
	var texts []timed[string]
	for i := range int64(rows) {
		src, dst := i*i%99991, i*7919%1009
		small = append(small, timed[int64]{src, dst, i})
		large = append(large, timed[int64]{src * 92_000_000_000_003, dst * 92_000_000_000_003, i})
		texts = append(texts, timed[string]{fmt.Sprint("user-", src), fmt.Sprint("user-", dst), i})
	}
	for _, codec := range []string{"snappy", "zstd"} {
		options := []pq.WriterOption{pq.Compression(&pq.Snappy), pq.DefaultEncoding(&pq.Plain), pq.MaxRowsPerRowGroup(rows / 8)}
		if codec == "zstd" {
			options[0] = pq.Compression(&pq.Zstd)
		}
		for i, file := range [][]byte{encode(b, small, options...), encode(b, large, options...), encode(b, texts, options...)} {
			request := edges(saveTemporary(b, file))
			b.Run(codec+"/"+[]string{"small", "63-bit", "text"}[i], func(b *testing.B) {
				for b.Loop() {
					source, err := open(b.Context(), request)
					if err == nil {
						err = source.Read(b.Context(), func(int, *schemas.Batch) error { return nil })
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rows, "ns/row")
			})
		}
	}
}
