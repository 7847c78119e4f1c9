package formats_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// FuzzTableFiles overwrites some bytes of one of a table's files. Without a
// checksum that may change a value, but it must not panic, take much memory or give
// an error that names no place.
func FuzzTableFiles(f *testing.F) {
	lake := unpack(f)
	var paths []string
	must(0, filepath.WalkDir(lake, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (strings.Contains(path, "_delta_log") || strings.Contains(path, "metadata") || strings.Contains(path, "deletes")) {
			paths = append(paths, path)
		}
		return err
	}))
	const hugeNumber, firstPageSize = "\xfe\xff\xff\xff\x07", 10
	for i, path := range paths {
		if f.Add(uint8(i), uint16(977*i), hugeNumber); strings.HasSuffix(path, ".parquet") {
			f.Add(uint8(i), uint16(firstPageSize), hugeNumber)
		}
	}
	f.Fuzz(func(t *testing.T, file uint8, at uint16, bytes string) {
		path := paths[int(file)%len(paths)]
		content := must(os.ReadFile(path))
		defer save(t, path, string(content))
		copy(content[int(at)%len(content):], bytes)
		save(t, path, string(content))
		table, _, _ := strings.Cut(strings.TrimPrefix(path, lake+"/"), "/")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, _, err := read(t, edges(filepath.Join(lake, table))); err != nil && !strings.Contains(err.Error(), "/") {
			t.Errorf("%s: %v", path, err)
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<28 {
			t.Errorf("%s: the read took %d bytes", path, after.TotalAlloc-before.TotalAlloc)
		}
	})
}
