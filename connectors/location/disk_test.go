package location

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestChangesOnADisk(t *testing.T) {
	path := filepath.Join(t.TempDir(), "edges.csv")
	testChanges(t, func(data []byte) string {
		// A coarse clock could give both versions one time.
		if err := errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, time.Time{}, time.Unix(int64(data[0]), 0))); err != nil {
			t.Fatal(err)
		}
		return path
	})
}

func TestResolve(t *testing.T) {
	for name, want := range map[string]string{
		"a=1/b.parquet": "s3://lake/t/a=1/b.parquet", "file:///x/y": "/x/y", "file:/x/y": "/x/y", "/x": "/x", "s3a://pond/y": "s3a://pond/y", "gs://pond/y": "",
	} {
		if got, err := Resolve("s3://lake/t/", name); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
