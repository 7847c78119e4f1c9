package delta

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pq "github.com/parquet-go/parquet-go"
)

const firstCommit = `{"protocol":{"minReaderVersion":3,"readerFeatures":["v2Checkpoint"]}}
{"metaData":{"format":{"provider":"parquet"},"schemaString":"{\"fields\":[{\"name\":\"src\"}]}"}}
`

func checkpointOf(t *testing.T, lines string) string {
	actions, err := parseActions([]byte(lines))
	var file bytes.Buffer
	if err == nil {
		err = pq.Write(&file, actions)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestCheckpointsOfEachKind(t *testing.T) {
	const id, addA, addB = "80a083e8-7026-4e79-81be-64bd76c43a11", `{"add":{"path":"a"}}` + "\n", `{"add":{"path":"b"}}` + "\n"
	version := func(number int) string { return fmt.Sprintf("%020d", number) }
	part := func(number, part, parts int) string {
		return fmt.Sprintf("%020d.checkpoint.%010d.%010d.parquet", number, part, parts)
	}
	sidecar := firstCommit + addA + `{"sidecar":{"path":"s.parquet"}}`
	for kind, log := range map[string]map[string]string{
		"classic": {version(7) + ".checkpoint.parquet": checkpointOf(t, firstCommit+addA+addB)},
		"in parts, with a later one unfinished": {
			part(7, 1, 2): checkpointOf(t, firstCommit+addA), part(7, 2, 2): checkpointOf(t, addB), part(8, 1, 2): checkpointOf(t, firstCommit),
		},
		"JSON with a sidecar":    {version(7) + ".checkpoint." + id + ".json": sidecar, "_sidecars/s.parquet": checkpointOf(t, addB)},
		"Parquet with a sidecar": {version(7) + ".checkpoint." + id + ".parquet": checkpointOf(t, sidecar), "_sidecars/s.parquet": checkpointOf(t, addB)},
	} {
		folder := t.TempDir()
		log[version(8)+".json"] = `{"add":{"path":"c"}}` + "\n" + `{"remove":{"path":"a"}}`
		for name, content := range log {
			path := filepath.Join(folder, LogFolder, name)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		table, err := Read(t.Context(), folder, nil)
		if err != nil {
			t.Fatal(kind, err)
		}
		var names []string
		for _, file := range table.Files {
			names = append(names, filepath.Base(file.Path))
		}
		if slices.Sort(names); !cmp.Equal(names, []string{"b", "c"}) || *table.Version != 8 {
			t.Errorf("%s: version %d has %v", kind, *table.Version, names)
		}
	}
}

// The example is that of the Z85 specification.
func TestInlineVector(t *testing.T) {
	found, err := (&vector{StorageType: "i", PathOrInline: "HelloWorld"}).locate("")
	if err != nil || hex.EncodeToString(found.Inline) != "864fd26fb559f75b" {
		t.Errorf("got %+v, %v", found, err)
	}
	for _, text := range []string{"Hell", "Hell~", "#####"} {
		if _, err := decodeZ85(text); err == nil {
			t.Errorf("%q was decoded", text)
		}
	}
}

// FuzzCommit checks that any commit gives an error, or files that can be looked for.
func FuzzCommit(f *testing.F) {
	f.Add(firstCommit + `{"add":{"path":"a%20b","partitionValues":{"p":null},"deletionVector":{"storageType":"u","pathOrInlineDv":"ab^-aqEH.-t@S}K{vb[*k^"}}}`)
	f.Fuzz(func(t *testing.T, commit string) {
		actions, _ := parseActions([]byte(commit))
		for _, action := range actions {
			_, partitions, _ := action.Metadata.columns(protocol{MinReaderVersion: 2})
			file, err := action.Add.dataFile("s3://lake/t", partitions)
			if err == nil && !strings.HasPrefix(file.Path, "s3") && !filepath.IsAbs(file.Path) {
				t.Errorf("%q became %q", action.Add.Path, file.Path)
			}
			if err == nil && file.Vector != nil && file.Vector.Path == "" && file.Vector.Inline == nil {
				t.Errorf("the vector %+v is nowhere", action.Add.Vector)
			}
		}
	})
}
