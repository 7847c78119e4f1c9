package text

import (
	"strings"
	"testing"
)

func TestZeroPaddedGzip(t *testing.T) {
	first, second, zeros := gzipped(t, "src,dst\n1,2\n"), gzipped(t, "3,4\n"), strings.Repeat("\x00", 10240)
	readPath(writeFile(t, "e.gz", first+second+zeros), "").check(t, twoEdgesRead)
	readPath(writeFile(t, "e.gz", first+zeros+second), "").check(t, "error: damaged")
	readPath(writeFile(t, "e.gz", first+second[:len(second)-6]+zeros), "").check(t, "error: damaged")
}

// The archives were written by Python's zipfile.
func TestZipMethods(t *testing.T) {
	readPath("testdata/python-bzip2.zip", "").check(t, twoEdgesRead)
	readPath("testdata/python-lzma.zip", "").check(t, twoEdgesRead)
	// The method is the field after the flags, in both of a member's headers.
	deflate64 := strings.ReplaceAll(zipped(t, "e.csv", twoEdges), "\x08\x00\x08\x00", "\x08\x00\x09\x00")
	readPath(writeFile(t, "e.zip", deflate64), "").check(t, "error: method 9…unpack")
}

func TestLongZstdWindow(t *testing.T) {
	// A frame that declares a window of 2³¹ bytes, and holds one raw block.
	frame := "\x28\xb5\x2f\xfd\x00\xa8" + string([]byte{byte(len(twoEdges)<<3 | 1), 0, 0}) + twoEdges
	readPath(writeFile(t, "e.zst", frame), "").check(t, twoEdgesRead)
}
