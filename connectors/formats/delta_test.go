package formats_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	pq "github.com/parquet-go/parquet-go"
)

func TestDeltaVersions(t *testing.T) {
	table := unpack(t) + "/delta"
	latest, first := edges(table, "origin"), edges(table, "origin")
	first.Version = new(int64(0))
	wantRows(t, first, firstEdges(100)...)
	if version := *wantRows(t, latest, firstEdges(300)...).Report.Version; version != 3 {
		t.Errorf("read version %d", version)
	}

	remove(t, table+"/_delta_log/*[01].json")
	wantRows(t, latest, firstEdges(300)...)
	wantError(t, first, "version 0 cannot be rebuilt")
	first.Version = new(int64(4))
	wantError(t, first, "no version 4; the latest is 3")
	remove(t, table+"/origin=search/*.zstd.parquet")
	wantError(t, latest, "vacuumed")
	remove(t, table+"/_delta_log/*2.json")
	wantError(t, latest, "lacks commit 2")
}

func TestDeltaRefusals(t *testing.T) {
	table := unpack(t) + "/delta"
	for commit, phrase := range map[string]string{
		`{"protocol":{"minReaderVersion":3,"readerFeatures":["timestampNtz","catalogManaged"]}}`: `"catalogManaged" is not supported`,
		`{"protocol":{"minReaderVersion":4}}`:                                                    "reader version 4",
		`{"add":{"path":"gs://pond/a.parquet"}}`:                                                 "keeps files at gs://",
		`{"add":{"path":"a.parquet","deletionVector":{"storageType":"x"}}}`:                      `storage type "x"`,
		`{"commitInfo":{}}` + "\n" + `{"add":{"pa`:                                               "line 2 is damaged",
		``: "is empty",
	} {
		save(t, table+"/_delta_log/00000000000000000004.json", commit)
		wantError(t, edges(table), phrase)
	}
}

// savedTable writes a Delta table of one file, whose commits may name it as PATH.
func savedTable[Row any](t *testing.T, row Row, configuration string, commits ...string) string {
	var file bytes.Buffer
	must(0, pq.Write(&file, []Row{row}))
	table := t.TempDir()
	path := save(t, table+"/a.parquet", file.String())
	var fields []string
	for _, field := range pq.SchemaOf(row).Fields() {
		fields = append(fields, fmt.Sprintf(`{"name":%q}`, field.Name()))
	}
	first := fmt.Sprintf(`{"protocol":{"minReaderVersion":1}}
{"metaData":{"format":{"provider":"parquet"},"schemaString":%q,"configuration":{%s}}}
{"add":{"path":"PATH","size":%d}}`, `{"fields":[`+strings.Join(fields, ",")+`]}`, configuration, file.Len())
	for version, commit := range append([]string{first}, commits...) {
		save(t, fmt.Sprintf("%s/_delta_log/%020d.json", table, version), strings.ReplaceAll(commit, "PATH", path))
	}
	return table
}

type pair struct{ Src, Dst int }

func TestDeltaRemovalThatSpellsThePathAnew(t *testing.T) {
	wantRows(t, edges(savedTable(t, pair{1, 2}, "", `{"remove":{"path":"file://PATH"}}`)))
}

// deltalake stores the setting without the feature.
func TestDeltaMappingThatTheProtocolLacks(t *testing.T) {
	wantRows(t, edges(savedTable(t, pair{1, 2}, `"delta.columnMapping.mode":"id"`)), "1|2")
}

func TestUnusedColumnsOfATable(t *testing.T) {
	request := edges(savedTable(t, struct {
		Src, Dst int
		Weight   []int
		Accepted time.Time
	}{Src: 1, Dst: 2}, ""))
	request.WatchesWeights = true
	if info := wantRows(t, request, "1|2"); info.UnusedTime() != "Accepted" {
		t.Errorf("the unused time is %q", info.UnusedTime())
	}
}

func TestDeltaCheckpointWithLegacyMaps(t *testing.T) {
	table := unpack(t) + "/delta"
	path := must(filepath.Glob(table + "/_delta_log/*.checkpoint.parquet"))[0]
	save(t, path, strings.ReplaceAll(string(must(os.ReadFile(path))), "key_value", "map_entry"))
	wantError(t, edges(table, "origin"), "add.partitionValues has a legacy layout")
}

// vectorOf frames positions as both Delta and Iceberg store them.
func vectorOf(positions ...uint64) string {
	bitmap := roaring64.BitmapOf(positions...)
	data := must(bitmap.MarshalBinary())
	data = append(binary.LittleEndian.AppendUint32(nil, 1681511377), data...)
	return string(binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...), crc32.ChecksumIEEE(data)))
}

// Rows are deleted among nulls, in runs longer than a batch and across pages and
// row groups. Each holds a fraction, which is no id.
func TestDeletionVectorsWithMappedColumns(t *testing.T) {
	type row struct {
		Src  float64  `parquet:"col-a"`
		Dst  *float64 `parquet:"col-b,optional,dict"`
		Note *string  `parquet:"col-c,optional"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	var rows []row
	var deleted []uint64
	var want []string
	for i := range 30_000 {
		r, dst, note := row{Src: float64(i)}, "", ""
		if random.IntN(4) > 0 {
			dst, note = strconv.Itoa(i%50), fmt.Sprint("n", i)
			r.Dst, r.Note = new(float64(i%50)), &note
		}
		if i > 5000 && i < 15_000 || i > 15_000 && i < 25_000 && random.IntN(3) == 0 || i == 0 || i == 29_999 {
			r, deleted = row{Src: 0.5, Dst: new(0.5)}, append(deleted, uint64(i))
		} else {
			want = append(want, fmt.Sprintf("%d|%s|%s|7|", i, dst, note))
		}
		rows = append(rows, r)
	}
	var file bytes.Buffer
	if err := pq.Write(&file, rows, pq.MaxRowsPerRowGroup(20_000), pq.PageBufferSize(50_000)); err != nil {
		t.Fatal(err)
	}
	table, vector := t.TempDir(), vectorOf(deleted...)
	save(t, table+"/a b.parquet", file.String())
	// The UUID and its Z85 form are the protocol's own example.
	stored := save(t, table+"/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin", "\x01"+vector)
	var fields []byte
	for i, name := range []string{"src", "dst", "note", "part", "added"} {
		fields = fmt.Appendf(fields, `,{"name":%q,"metadata":{"delta.columnMapping.physicalName":"col-%c"}}`, name, 'a'+i)
	}
	added := fmt.Sprintf(`"size":%d,"partitionValues":{"col-d":"7"}`, file.Len())
	save(t, table+"/_delta_log/00000000000000000000.json", fmt.Sprintf(`{"protocol":{"minReaderVersion":3,"readerFeatures":["deletionVectors","columnMapping"]}}
{"metaData":{"format":{"provider":"parquet"},"schemaString":%q,"partitionColumns":["part"],"configuration":{"delta.columnMapping.mode":"name"}}}
{"add":{"path":"a%%20b.parquet",%s}}`, `{"fields":[`+string(fields[1:])+`]}`, added))
	request := edges(table, "note", "part", "added")
	wantError(t, request, `column "src": 0.5 is not a whole number`)

	save(t, table+"/_delta_log/00000000000000000001.json", fmt.Sprintf(
		`{"add":{"path":"a%%20b.parquet",%s,"deletionVector":{"storageType":"u","pathOrInlineDv":"ab^-aqEH.-t@S}K{vb[*k^","offset":1,"sizeInBytes":%d,"cardinality":%d}}}
{"remove":{"path":"a%%20%%62.parquet"}}`, added, len(vector)-8, len(deleted)))
	if got, info, err := read(t, request); err != nil || !slices.Equal(got, want) || info.Rows != int64(len(want)) {
		t.Errorf("got %d rows, announced as %d, want %d; %v", len(got), info.Rows, len(want), err)
	}
	save(t, stored, "\x01"+vector[:40]+"!"+vector[41:])
	wantError(t, request, "fails its checksum")
}
