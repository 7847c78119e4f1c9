package parquet

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kindred/kindred/connectors/location"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerSize covers the footer's length and the closing magic.
	trailerSize = 8
	// maxRows is far past any real file, and keeps sums of rows from overflowing.
	maxRows = 1 << 40
)

var (
	errNotRegular = errors.New("a pipe or device cannot be read as Parquet, whose index is at the end; save it to a file")
	errEncrypted  = errors.New("encrypted Parquet is not supported; export it without encryption")
)

// footer is what Kindred needs of format.FileMetaData. Leaving out the
// statistics keeps the footers of thousands of wide parts small.
type footer struct {
	Schema     []format.SchemaElement `thrift:"2,required"`
	Rows       int64                  `thrift:"3,required"`
	Groups     []rowGroup             `thrift:"4,required"`
	Properties []property             `thrift:"5,optional"`
}

type property struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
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
	path string
	// number is the file's place in path order.
	number int
	file   location.File
	rows   int64
	groups []rowGroup
	fields []field
	chosen []*field
}

func readPart(ctx context.Context, file location.File) (*part, error) {
	if file.Pipe || file.Member != "" {
		return nil, errNotRegular
	}
	stored := file.ReaderAt(ctx)
	defer stored.Close() //nolint:errcheck // only read
	footer, err := readFooter(stored, file.Size)
	if err != nil {
		return nil, err
	}
	fields, leaves, err := topFields(footer.Schema)
	if err != nil {
		return nil, err
	}
	p := &part{path: file.Path, file: file, groups: footer.Groups, fields: fields}
	for i, group := range p.groups {
		if group.Rows < 0 || group.Rows > maxRows-p.rows || group.Rows > 0 && len(group.Columns) != leaves {
			return nil, damaged("row group %d claims %d rows and %d of %d columns", i+1, group.Rows, len(group.Columns), leaves)
		}
		p.rows += group.Rows
	}
	if p.rows != footer.Rows {
		return nil, damaged("it claims %d rows, but its row groups hold %d", footer.Rows, p.rows)
	}
	p.addRangeIndex(footer.Properties)
	return p, nil
}

func readFooter(file io.ReaderAt, size int64) (*footer, error) {
	var trailer [trailerSize]byte
	room := size - trailerSize - int64(len(magic))
	if room >= 0 {
		if _, err := file.ReadAt(trailer[:], size-trailerSize); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch mark := string(trailer[4:]); {
	case mark == encryptedMagic:
		return nil, errEncrypted
	case mark != magic:
		return nil, errors.New("no Parquet footer: the file is cut short, still being written, or not Parquet")
	case length > min(room, maxPage):
		return nil, damaged("its footer claims %d bytes", length)
	}
	data := make([]byte, length)
	if _, err := file.ReadAt(data, size-trailerSize-length); err != nil {
		return nil, err
	}
	var decoded footer
	if _, err := decodeThrift(data, &decoded); err != nil {
		return nil, damaged("its footer cannot be read: %w", err)
	}
	return &decoded, nil
}

// decodeThrift returns the number of bytes that it used. Strings in into point
// into data.
func decodeThrift[T any](data []byte, into *T) (int, error) {
	reader := boundedThrift{new(thrift.CompactProtocol).NewReaderFromBytes(data), len(data)}
	err := thrift.NewDecoder(reader).Decode(into)
	return reader.BytesRead(), err
}

// boundedThrift refuses a list that is longer than the input, before the decoder
// allocates it.
type boundedThrift struct {
	thrift.BytesReader
	size int
}

func (b boundedThrift) ReadList() (thrift.List, error) {
	list, err := b.BytesReader.ReadList()
	if int(list.Size) > b.size-b.BytesRead() {
		return thrift.List{}, io.ErrUnexpectedEOF
	}
	return list, err
}

// Discard is how the decoder skips a string. Embedding would hide it.
func (b boundedThrift) Discard(n int) (int, error) {
	return b.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}

// rangeIndex is a pandas index of evenly spaced integers, which pandas describes
// in the footer and does not store.
type rangeIndex struct {
	Kind, Name        string
	Start, Stop, Step int64
}

// addRangeIndex makes a column of a range index that has a name, such as the one
// that set_index("id") leaves.
func (p *part) addRangeIndex(properties []property) {
	for _, property := range properties {
		var pandas struct {
			Indexes []rangeIndex `json:"index_columns"`
		}
		// A stored index is listed by its name alone, and fails to decode.
		if property.Key != "pandas" || json.Unmarshal([]byte(property.Value), &pandas) != nil || len(pandas.Indexes) != 1 {
			continue
		}
		index := pandas.Indexes[0]
		// A table that was filtered after it left pandas keeps a stale range.
		fits := index.Step != 0 && (index.Stop-index.Start+index.Step-max(-1, min(1, index.Step)))/index.Step == p.rows
		if index.Kind == "range" && index.Name != "" && fits && p.named(index.Name) == nil {
			p.fields = append(p.fields, field{name: index.Name, physical: format.Int64, width: 8, kind: signed, index: &index})
		}
	}
}
