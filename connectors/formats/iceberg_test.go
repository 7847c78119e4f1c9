package formats_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/iceberg-go"
	pq "github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

func metadataFile(table string, version int) string {
	return must(filepath.Glob(fmt.Sprintf("%s/metadata/%05d-*.json", table, version)))[0]
}

func TestIcebergSnapshots(t *testing.T) {
	table := unpack(t) + "/iceberg"
	wantRows(t, edges(table, "origin"), firstEdges(300)...)
	wantRows(t, edges(metadataFile(table, 7), "origin"), firstEdges(300)...)

	// The version that a run read repeats it, under the column's old name or its new.
	old := edges(metadataFile(table, 1), "origin")
	old.Fields[schemas.Source].Column = "who"
	old.Version, old.From = wantRows(t, old, firstEdges(100)...).Report.Version, table
	wantRows(t, old, firstEdges(100)...)
	old.Fields[schemas.Source].Column = "src"
	wantRows(t, old, firstEdges(100)...)
	old.Version = new(int64(5))
	wantError(t, old, "no snapshot 5")

	unwritten := edges(metadataFile(table, 0))
	unwritten.Fields[schemas.Source].Column = "who"
	wantRows(t, unwritten)
}

func TestIcebergFilesWithoutFieldIDs(t *testing.T) {
	table := unpack(t) + "/imported"
	want := firstEdges(100)
	for i := range want {
		want[i] += "|"
	}
	wantRows(t, edges(table, "origin", "note"), want...)
	path := metadataFile(table, 2)
	save(t, path, strings.ReplaceAll(string(must(os.ReadFile(path))), "schema.name-mapping.default", "other"))
	wantError(t, edges(table), "no field ids")
}

func TestIcebergRefusals(t *testing.T) {
	lake := unpack(t)
	wantError(t, edges(lake+"/upserted"), "equality deletes")
	manifest := must(filepath.Glob(lake + "/imported/metadata/*-m0.avro"))[0]
	save(t, manifest, strings.ReplaceAll(string(must(os.ReadFile(manifest))), `"data_file"`, `"data_fill"`))
	wantError(t, edges(lake+"/imported"), "m0.avro: the file is damaged")

	table := lake + "/iceberg"
	latest := string(must(os.ReadFile(metadataFile(table, 7))))
	for _, test := range []struct{ old, replacement, phrase string }{
		{`"format-version":2`, `"format-version":4`, "format version 4 is not supported"},
		{`"manifest-list":`, `"key-id":"k","manifest-list":`, "encrypted"},
		{`"snapshots":`, `]`, "damaged"},
	} {
		save(t, table+"/metadata/v8.metadata.json", strings.ReplaceAll(latest, test.old, test.replacement))
		wantError(t, edges(table), test.phrase)
	}
	save(t, table+"/metadata/v8.gz.metadata.json", latest)
	wantError(t, edges(table), "only a catalog knows")
}

// edit replaces the last of a text in each file that matches.
func edit(t *testing.T, pattern, old, replacement string) {
	for _, path := range must(filepath.Glob(pattern)) {
		content := string(must(os.ReadFile(path)))
		if at := strings.LastIndex(content, old); at >= 0 {
			save(t, path, content[:at]+replacement+content[at+len(old):])
		}
	}
}

// DuckDB writes the format in lower case, and counts delete files among the data files.
func TestIcebergAsDuckDBWritesIt(t *testing.T) {
	table := unpack(t) + "/iceberg"
	edit(t, table+"/metadata/*.avro", "\x0ePARQUET", "\x0eparquet")
	edit(t, metadataFile(table, 7), `"total-data-files":"`, `"total-data-files":"9`)
	wantRows(t, edges(table, "origin"), firstEdges(300)...)
}

func TestIcebergFolderWhoseNumbersStartAgain(t *testing.T) {
	for _, name := range []string{"v0", "v5", "0f0e"} {
		table := unpack(t) + "/iceberg"
		first := string(must(os.ReadFile(metadataFile(table, 0))))
		remove(t, metadataFile(table, 0))
		path := save(t, table+"/metadata/"+name+".metadata.json", first)
		wantRows(t, edges(table, "origin"), firstEdges(300)...)
		edit(t, path, `"last-updated-ms":`, `"last-updated-ms":1`)
		wantError(t, edges(table), name+".metadata.json is newer than 00007")
	}
}

func TestIcebergSnapshotKeepsAColumnThatWasReplacedSince(t *testing.T) {
	table := unpack(t) + "/iceberg"
	pinned := edges(metadataFile(table, 1), "origin")
	pinned.Fields[schemas.Source].Column = "1"
	pinned.Version, pinned.From = wantRows(t, pinned, firstEdges(100)...).Report.Version, table
	edit(t, metadataFile(table, 7), `"id":4,"name":"origin"`, `"id":5,"name":"origin"`)
	wantRows(t, pinned, firstEdges(100)...)
}

func TestIcebergUUIDsAsBareBytes(t *testing.T) {
	table := unpack(t) + "/imported"
	var file bytes.Buffer
	must(0, pq.Write(&file, []struct{ Who, Dst [16]byte }{{Who: [16]byte{0: 0xab}, Dst: [16]byte{15: 1}}}))
	// The manifest gives the file's size, so zeros before the footer make it up.
	size := int(must(os.Stat(table + "/old.parquet")).Size())
	footer := file.Len() - 8 - int(binary.LittleEndian.Uint32(file.Bytes()[file.Len()-8:]))
	save(t, table+"/old.parquet", file.String()[:footer]+strings.Repeat("\x00", size-file.Len())+file.String()[footer:])
	path := metadataFile(table, 2)
	save(t, path, strings.ReplaceAll(string(must(os.ReadFile(path))), `"type":"long"`, `"type":"uuid"`))
	request := edges(table)
	request.Fields[schemas.Time].Column = config.NoTime
	wantRows(t, request, "ab000000-0000-0000-0000-000000000000|00000000-0000-0000-0000-000000000001")
}

func TestIcebergManifestListThatIsCut(t *testing.T) {
	table := unpack(t) + "/iceberg"
	for _, path := range must(filepath.Glob(table + "/metadata/snap-*.avro")) {
		list := must(os.ReadFile(path))
		save(t, path, string(list[:len(list)-20]))
	}
	wantError(t, edges(table), ".avro: ")
}

// PyIceberg cannot write format version 3, so iceberg-go writes these manifests.
func TestIcebergVectorsAndDefaults(t *testing.T) {
	table := t.TempDir()
	path := save(t, table+"/data.parquet", string(must(os.ReadFile(must(filepath.Glob(unpack(t) + "/upserted/data/00000-*"))[0]))))
	schema := iceberg.NewSchema(0, iceberg.NestedField{ID: 9, Name: "day", Type: iceberg.PrimitiveTypes.Date})
	spec := iceberg.NewPartitionSpec(iceberg.PartitionField{SourceIDs: []int{9}, FieldID: 1000, Name: "day", Transform: iceberg.IdentityTransform{}})
	file := func(content iceberg.ManifestEntryContent, path string, format iceberg.FileFormat, rows int64) *iceberg.DataFileBuilder {
		return must(iceberg.NewDataFileBuilder(spec, content, path, format, map[int]any{1000: iceberg.Date(19783)}, nil, nil, rows, must(os.Stat(path)).Size()))
	}
	vector := vectorOf(0, 98, 99)
	var manifests []iceberg.ManifestFile
	for content, listed := range []*iceberg.DataFileBuilder{
		file(iceberg.EntryContentData, path, iceberg.ParquetFile, 100),
		file(iceberg.EntryContentPosDeletes, save(t, table+"/deletes.puffin", "PFA1"+vector), iceberg.PuffinFile, 3).
			ReferencedDataFile(path).ContentOffset(4).ContentSizeInBytes(int64(len(vector))),
	} {
		var out bytes.Buffer
		writer := must(iceberg.NewManifestWriter(3, &out, spec, schema, 1, iceberg.WithManifestWriterContent(iceberg.ManifestContent(content))))
		must(0, writer.Add(iceberg.NewManifestEntry(iceberg.EntryStatusADDED, new(int64(1)), nil, nil, listed.Build())))
		must(0, writer.Close())
		name := save(t, fmt.Sprint(table, "/metadata/m", content, ".avro"), out.String())
		manifests = append(manifests, must(writer.ToManifestFile(name, int64(out.Len()), iceberg.WithManifestFileContent(iceberg.ManifestContent(content)))))
	}
	var list bytes.Buffer
	must(0, iceberg.WriteManifestList(3, &list, 1, nil, new(int64(1)), 0, manifests))
	save(t, table+"/metadata/v1.metadata.json", fmt.Sprintf(`{"format-version":3,"location":%q,"current-snapshot-id":1,
		"snapshots":[{"snapshot-id":1,"manifest-list":%q}],
		"partition-specs":[{"spec-id":0,"fields":[{"field-id":1000,"source-id":9,"transform":"identity"}]}],
		"schemas":[{"fields":[{"id":1,"name":"src"},{"id":2,"name":"dst"},{"id":3,"name":"ts"},{"id":4,"name":"origin","initial-default":"none"},
			{"id":9,"name":"day","type":"date"},{"id":10,"name":"big","initial-default":9007199254740993},
			{"id":11,"name":"tier","type":"double","initial-default":1.0}]}]}`,
		table, save(t, table+"/metadata/list.avro", list.String())))
	want := slices.Clone(firstEdges(98)[1:])
	for i := range want {
		want[i] += "|2024-03-01|9007199254740993|1"
	}
	wantRows(t, edges(table, "origin", "day", "big", "tier"), want...)
}

func TestIcebergCatalog(t *testing.T) {
	table := unpack(t) + "/iceberg"
	// A table without a snapshot needs no bucket. The command's tests read one that has.
	metadata := strings.ReplaceAll(string(must(os.ReadFile(metadataFile(table, 3)))), `"current-snapshot-id"`, `"former-snapshot-id"`)
	var loads atomic.Int64
	catalog := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch route := r.URL.RequestURI(); {
		case route == "/api/v1/oauth/tokens" && r.FormValue("client_secret") == "sesame" && r.FormValue("scope") == "ALL":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token":"granted-token","token_type":"bearer"}`)
		case r.Header.Get("Authorization") != "Bearer granted-token":
			w.WriteHeader(http.StatusUnauthorized)
		case route == "/api/v1/config?warehouse=prod":
			fmt.Fprint(w, `{"defaults":{"prefix":"no"},"overrides":{"prefix":"main%7Cprod"}}`)
		case route != "/api/v1/main%7Cprod/namespaces/a%1Fb/tables/follows":
			http.Error(w, `{"error":{"message":"Table does not exist"}}`, http.StatusNotFound)
		case loads.Add(1) == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			must(0, json.NewEncoder(w).Encode(map[string]json.RawMessage{"metadata": []byte(metadata)}))
		}
	}))
	defer catalog.Close()
	request := edges(catalog.URL + "/api?warehouse=prod&scope=ALL")
	request.Table = "a.b.follows"
	t.Setenv("ICEBERG_TOKEN", "")
	t.Setenv("ICEBERG_CREDENTIAL", "")
	wantError(t, request, "ICEBERG_TOKEN")
	t.Setenv("ICEBERG_CREDENTIAL", "me:sesame")
	if report := wantRows(t, request).Report; report.Name != "a.b.follows" || len(report.Columns) != 3 {
		t.Errorf("got %+v", report)
	}
	t.Setenv("ICEBERG_CREDENTIAL", "")
	t.Setenv("ICEBERG_TOKEN", "granted-token")
	request.Table = "a.likes"
	wantError(t, request, "Table does not exist")
}
