package text

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz/lzma"
)

// The zip format's numbers for its methods of compression.
const (
	zipBzip2 = 12
	zipLZMA  = 14
)

// unpackMember opens a member by any of the methods that common tools write.
func unpackMember(archive *zip.Reader, member *zip.File) (io.ReadCloser, error) {
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	archive.RegisterDecompressor(zipBzip2, func(packed io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(packed)) })
	archive.RegisterDecompressor(zipLZMA, func(packed io.Reader) io.ReadCloser {
		return io.NopCloser(&zippedLZMA{packed: bufio.NewReader(packed), size: member.UncompressedSize64})
	})
	return member.Open()
}

// zippedLZMA gives LZMA data the header that it has in a file of its own. In a
// zip archive it has four bytes more in front, and lacks the size.
type zippedLZMA struct {
	packed, plain io.Reader
	size          uint64
}

func (z *zippedLZMA) Read(buffer []byte) (int, error) {
	if z.plain == nil {
		const extra, properties = 4, 5
		header := make([]byte, extra+properties)
		if _, err := io.ReadFull(z.packed, header); err != nil {
			return 0, err
		}
		header = binary.LittleEndian.AppendUint64(header[extra:], z.size)
		plain, err := lzma.NewReader(io.MultiReader(bytes.NewReader(header), z.packed))
		if err != nil {
			return 0, err
		}
		z.plain = plain
	}
	return z.plain.Read(buffer)
}
