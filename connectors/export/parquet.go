package export

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// signatureKey, in a file's metadata, marks it as an export.
const signatureKey = "kindred.export"

// rowsPerGroup bounds what the writer holds, which is one row group.
const rowsPerGroup = 1 << 17

type parquetWriter struct {
	out interface {
		parquet.RowWriter
		io.Closer
	}
	fields []schemas.Field
	batch  []parquet.Row
}

func newParquetWriter(w io.Writer, fields []schemas.Field) rowWriter {
	// All tables are open at once, so their columns get small buffers.
	out := parquet.NewWriter(w, schemaOf(fields), parquet.Compression(&parquet.Snappy), parquet.KeyValueMetadata(signatureKey, "true"),
		parquet.MaxRowsPerRowGroup(rowsPerGroup), parquet.PageBufferSize(32<<10))
	return &parquetWriter{out, fields, []parquet.Row{make(parquet.Row, len(fields))}}
}

func (p *parquetWriter) write(row schemas.Row) error {
	for i, cell := range row {
		value, err := valueOf(cell, p.fields[i].Type)
		if err != nil {
			return err
		}
		definitionLevel := 0
		if p.fields[i].Nullable && cell != nil {
			definitionLevel = 1
		}
		p.batch[0][i] = value.Level(0, definitionLevel, i)
	}
	_, err := p.out.WriteRows(p.batch)
	return err
}

func (p *parquetWriter) close() error { return p.out.Close() }

// orderedGroup keeps columns in the table's order, where a parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	order []string
}

func (g orderedGroup) Fields() []parquet.Field {
	return slices.SortedFunc(slices.Values(g.Group.Fields()), func(a, b parquet.Field) int {
		return slices.Index(g.order, a.Name()) - slices.Index(g.order, b.Name())
	})
}

func schemaOf(fields []schemas.Field) *parquet.Schema {
	group := orderedGroup{Group: parquet.Group{}}
	for _, field := range fields {
		node := nodeOf(field.Type)
		if field.Nullable {
			node = parquet.Optional(node)
		}
		group.Group[field.Name], group.order = node, append(group.order, field.Name)
	}
	return parquet.NewSchema("table", group)
}

func nodeOf(fieldType schemas.FieldType) parquet.Node {
	switch fieldType {
	case schemas.IntegerField:
		return parquet.Int(64)
	case schemas.RealField:
		return parquet.Leaf(parquet.DoubleType)
	case schemas.BooleanField:
		return parquet.Leaf(parquet.BooleanType)
	case schemas.DateField:
		return parquet.Date()
	case schemas.TimestampField:
		return parquet.Timestamp(parquet.Microsecond)
	default:
		return parquet.String()
	}
}

func valueOf(cell any, fieldType schemas.FieldType) (parquet.Value, error) {
	text, isText := cell.(string)
	switch {
	case isText && fieldType == schemas.DateField:
		day, err := time.Parse(time.DateOnly, text)
		return parquet.Int32Value(int32(day.Unix() / (24 * 60 * 60))), err
	case isText && fieldType == schemas.TimestampField:
		instant, err := time.Parse(time.RFC3339Nano, text)
		return parquet.Int64Value(instant.UnixMicro()), err
	}
	return parquet.ValueOf(cell), nil
}

func isOurParquet(ctx context.Context, file location.File) bool {
	reader := file.ReaderAt(ctx)
	defer func() { _ = reader.Close() }()
	opened, err := parquet.OpenFile(reader, file.Size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return false
	}
	_, signed := opened.Lookup(signatureKey)
	return signed
}
