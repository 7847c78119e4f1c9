package parquet_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
)

func footerStart(file []byte) int {
	return len(file) - 8 - int(binary.LittleEndian.Uint32(file[len(file)-8:]))
}

func damage(random *rand.Rand, file []byte) []byte {
	file = slices.Clone(file)
	at := random.IntN(len(file))
	switch random.IntN(5) {
	case 0:
		file[at] ^= 1 << random.IntN(8)
	case 1:
		file[at] = byte(random.Uint32())
	case 2:
		copy(file[at:], "\xfe\xff\xff\xff\x07") // a huge size
	case 3:
		clear(file[at:min(at+16, len(file))])
	default:
		file = slices.Delete(file, at, min(at+1+random.IntN(64), len(file)))
	}
	return file
}

// Without a checksum, damage can change a value unseen. It must never change the
// number of rows, panic or take much memory.
func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	path := filepath.Join(t.TempDir(), "edges.parquet")
	fixtures, err := filepath.Glob("testdata/[dp][uoy]*.parquet")
	if err != nil || len(fixtures) == 0 {
		t.Fatal("no fixtures:", err)
	}
	for _, fixture := range fixtures {
		file, err := os.ReadFile(fixture)
		if err != nil {
			t.Fatal(err)
		}
		for trial := range 400 {
			save(t, path, damage(random, file))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			got, err := read(t, edges(path))
			runtime.ReadMemStats(&after)
			switch allocated := after.TotalAlloc - before.TotalAlloc; {
			case allocated > 64<<20:
				t.Errorf("%s, trial %d: allocated %d bytes", fixture, trial, allocated)
			case err == nil && len(got.rows) != 40:
				t.Errorf("%s, trial %d: %d rows and no error", fixture, trial, len(got.rows))
			case err != nil && (!strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "runtime error")):
				t.Errorf("%s, trial %d: %v", fixture, trial, err)
			}
		}
	}
}

func TestChecksumsCatchChangedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	path := filepath.Join(t.TempDir(), "edges.parquet")
	file := encode(t, []edge{{0x1122334455, 2}})
	file[bytes.LastIndex(file[:footerStart(file)/3], []byte("\x55\x44\x33\x22\x11"))]++
	wantError(t, edges(save(t, path, file)), `edges.parquet, row group 1, column "src"`, "checksum")

	for i, layout := range layouts() {
		file, want := layout.sample(t, random, 300, pq.Compression(codecs[i%len(codecs)]), pq.DataPageVersion(1))
		for range 40 {
			broken := slices.Clone(file)
			at := random.IntN(footerStart(file))
			broken[at] ^= 0xff
			if got, err := read(t, columnX(save(t, path, broken))); err == nil && !slices.Equal(got.rows, want) {
				t.Errorf("%v, byte %d: other rows and no error", layout.node.Encoding(), at)
			}
		}
	}
}

func TestCutFiles(t *testing.T) {
	file := encode(t, []edge{{1, 2}})
	for _, size := range []int{0, 4, 11, len(file) / 2, len(file) - 1} {
		wantError(t, edges(saveTemporary(t, file[:size])), "edges.parquet", "cut short")
	}
	wantError(t, edges(saveTemporary(t, append(file[:len(file)-1], 'E'))), "encrypted")
}
