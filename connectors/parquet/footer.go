package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kindred/kindred/connectors/location"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerSize covers the footer's length and the closing magic.
	trailerSize = 8
	// usualFooter is read with the trailer, which saves most files a request.
	usualFooter = 16 << 10
	// maxRows is far past any real file, and keeps sums of rows from overflowing.
	maxRows = 1 << 40
)

var (
	errNotRegular = errors.New("a pipe, device or member of an archive cannot be read as Parquet, whose index is at the end; save it to a file")
	errEncrypted  = errors.New("encrypted Parquet is not supported; export it without encryption")
)

// footer is what Kindred needs of format.FileMetaData. That type refuses a
// property without a value, which is sound, and its statistics would add up over
// thousands of wide files.
type footer struct {
	Schema     []format.SchemaElement `thrift:"2,required"`
	Rows       int64                  `thrift:"3,required"`
	Groups     []rowGroup             `thrift:"4,required"`
	Properties []struct {
		Key   string `thrift:"1,required"`
		Value string `thrift:"2,optional"`
	} `thrift:"5,optional"`
}

type rowGroup struct {
	Columns []struct {
		Chunk  chunk                 `thrift:"3,optional"`
		Cipher thrift.Null[struct{}] `thrift:"8,optional"`
	} `thrift:"1,required"`
	Rows int64 `thrift:"3,required"`
}

// chunk locates one column's pages in a row group.
type chunk struct {
	Type             format.Type             `thrift:"1,required"`
	Codec            format.CompressionCodec `thrift:"4,required"`
	Values           int64                   `thrift:"5,required"`
	PlainSize        int64                   `thrift:"6,required"`
	StoredSize       int64                   `thrift:"7,required"`
	DataOffset       int64                   `thrift:"9,required"`
	DictionaryOffset int64                   `thrift:"11,optional"`
}

// part is one file of a source.
type part struct {
	file location.File
	// number is the file's place in path order.
	number int
	rows   int64
	groups []rowGroup
	fields []field
	// chosen holds the field of each role.
	chosen []*field
	// deleted holds positions of rows, from 0; nil if there are none.
	deleted *roaring64.Bitmap
}

func readPart(ctx context.Context, file location.File) (*part, error) {
	data, err := readFooter(ctx, file)
	if err != nil {
		return nil, err
	}
	var footer footer
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data, &footer); err != nil {
		return nil, asDamage(err)
	}
	fields, leaves, err := topFields(footer.Schema)
	if err != nil {
		return nil, err
	}
	p := &part{file: file, groups: footer.Groups, fields: fields}
	for i, group := range p.groups {
		if group.Rows < 0 || group.Rows > maxRows-p.rows || group.Rows > 0 && len(group.Columns) != leaves {
			return nil, damaged("row group %d claims %d rows and %d of %d columns", i+1, group.Rows, len(group.Columns), leaves)
		}
		p.rows += group.Rows
	}
	if p.rows != footer.Rows {
		return nil, damaged("it claims %d rows, but its row groups hold %d", footer.Rows, p.rows)
	}
	for _, property := range footer.Properties {
		switch property.Key {
		case "pandas":
			p.addRangeIndex(property.Value)
		case "ARROW:schema":
			p.markWideIntegers(property.Value)
		}
	}
	return p, nil
}

// readFooter returns a file's footer, once it is safe to decode.
func readFooter(ctx context.Context, file location.File) ([]byte, error) {
	if file.Pipe || file.Member != "" {
		return nil, errNotRegular
	}
	last := func(size int64) ([]byte, error) { return file.Bytes(ctx, file.Size-size, size) }
	tail, err := last(min(file.Size, usualFooter))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasSuffix(tail, []byte(encryptedMagic)):
		return nil, errEncrypted
	case !bytes.HasSuffix(tail, []byte(magic)) || len(tail) < len(magic)+trailerSize:
		return nil, errors.New("no Parquet footer: the file is cut short, still being written, or not Parquet")
	}
	size := int64(binary.LittleEndian.Uint32(tail[len(tail)-trailerSize:])) + trailerSize
	if size > min(file.Size, maxPage) {
		return nil, damaged("its footer claims %d bytes", size)
	}
	if size > int64(len(tail)) {
		if tail, err = last(size); err != nil {
			return nil, err
		}
	}
	footer := tail[int64(len(tail))-size : len(tail)-trailerSize]
	length, err := thriftLength(footer)
	// A signature follows if any column is encrypted.
	return footer[:length], asDamage(err)
}
