package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

// DeletionVector locates the deleted positions of one file. Delta and Iceberg
// store them alike: a length, a magic number, a Roaring bitmap and a checksum.
type DeletionVector struct {
	Path string
	// Size counts the magic number and the bitmap, which follow the length at Offset.
	Offset, Size int64
	// Inline holds those two, in place of a file.
	Inline []byte
	// Count is how many positions the table says there are.
	Count int64
}

const vectorMagic = "\xd1\xd3\x39\x64"

func (v *DeletionVector) read(ctx context.Context) (*roaring64.Bitmap, error) {
	if v.Inline != nil {
		return decodeVector(v.Inline, v.Count)
	}
	file, err := FindFile(ctx, v.Path)
	if err != nil {
		return nil, err
	}
	framed, err := file.Bytes(ctx, v.Offset, 4+max(v.Size, 0)+4)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.Path, err)
	}
	data, checksum := framed[4:len(framed)-4], framed[len(framed)-4:]
	if int64(binary.BigEndian.Uint32(framed)) != v.Size || binary.BigEndian.Uint32(checksum) != crc32.ChecksumIEEE(data) {
		return nil, fmt.Errorf("%s: %w", v.Path, damaged("it fails its checksum"))
	}
	return decodeVector(data, v.Count)
}

func decodeVector(data []byte, count int64) (*roaring64.Bitmap, error) {
	data, known := bytes.CutPrefix(data, []byte(vectorMagic))
	if !known {
		return nil, errors.New("it is not a portable Roaring bitmap")
	}
	positions := roaring64.New()
	if err := positions.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	if err := positions.Validate(); err != nil {
		return nil, err
	}
	if found := positions.GetCardinality(); found != uint64(count) {
		return nil, fmt.Errorf("it has %d positions, but the table lists it with %d", found, count)
	}
	return positions, nil
}

// liveBefore counts the rows before a position that are not deleted.
func (p *part) liveBefore(position int64) int64 {
	if p.deleted == nil || position == 0 {
		return position
	}
	return position - int64(p.deleted.Rank(uint64(position-1)))
}

// liveSteps appends how far each row that is not deleted lies past the first of
// some rows. It returns nil if none is deleted.
func (p *part) liveSteps(steps []uint32, first int64, rows int) []uint32 {
	if p.deleted == nil {
		return nil
	}
	deleted := p.deleted.Iterator()
	deleted.AdvanceIfNeeded(uint64(first))
	for step := 0; step < rows; step++ {
		next := rows
		if deleted.HasNext() {
			next = int(min(int64(deleted.Next())-first, int64(rows)))
		}
		if step == 0 && next == rows {
			return nil
		}
		for ; step < next; step++ {
			steps = append(steps, uint32(step))
		}
	}
	return steps
}
