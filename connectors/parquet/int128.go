package parquet

import (
	"encoding/base64"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
)

// markWideIntegers finds Polars' Int128 and UInt128 columns. Parquet has no such
// type, so they are 16 bare bytes, lowest first, and only the Arrow schema in
// the footer tells them from binary. Arrow's own library refuses that schema.
func (p *part) markWideIntegers(encoded string) {
	isBare := func(f field) bool { return f.kind == text && f.width == 16 }
	if !slices.ContainsFunc(p.fields, isBare) {
		return
	}
	// The places of fields in Arrow's Message.fbs and Schema.fbs.
	const (
		messageHeader, schemaFields = 8, 6
		fieldTypeTag, fieldType     = 8, 10
		intTag, intIsSigned         = 2, 6
		// A message follows a mark and its length.
		prefix = 8
	)
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return
	}
	root := flatbuffers.Table{Bytes: message[prefix:], Pos: flatbuffers.GetUOffsetT(message[prefix:])}
	var schema, integer flatbuffers.Table
	root.Union(&schema, flatbuffers.UOffsetT(root.Offset(messageHeader)))
	fields := flatbuffers.UOffsetT(schema.Offset(schemaFields))
	for i := range min(schema.VectorLen(fields), len(p.fields)) {
		column := flatbuffers.Table{Bytes: schema.Bytes, Pos: schema.Indirect(schema.Vector(fields) + flatbuffers.UOffsetT(4*i))}
		if isBare(p.fields[i]) && column.GetByteSlot(fieldTypeTag, 0) == intTag {
			column.Union(&integer, flatbuffers.UOffsetT(column.Offset(fieldType)))
			p.fields[i].kind, p.fields[i].isInt128, p.fields[i].hasNoSign = decimal, true, !integer.GetBoolSlot(intIsSigned, false)
		}
	}
}
