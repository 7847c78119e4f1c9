package parquet

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// minSpanRows makes a span worth decoding the dictionary again.
const minSpanRows = 1 << 16

// span is the rows [from, to) of a row group: what one worker reads at a time.
type span struct {
	part     *part
	group    int
	from, to int64
	// inPart counts the rows before the row group, and offset the rows of the
	// source that come before the span and are not deleted.
	inPart, offset int64

	// streams and failures hold, by role, the outcome of opening each chunk.
	streams  []io.ReadCloser
	failures []error
	opening  sync.WaitGroup
}

// spans cuts up the row groups that are too large a share of the work. Each piece
// streams the pages that come before its own, so none is cut more ways than there
// are workers, and none in a bucket.
func (s *source) spans(workers int64) (spans []*span) {
	share := max(s.info.Rows/(4*workers), minSpanRows)
	var inSource int64
	for _, part := range s.parts {
		var inPart int64
		for i, group := range part.groups {
			pieces := min(max(group.Rows/share, 1), workers, group.Rows)
			if location.IsRemote(part.file.Path) {
				pieces = min(pieces, 1)
			}
			for piece := range pieces {
				from, to := group.Rows*piece/pieces, group.Rows*(piece+1)/pieces
				spans = append(spans, &span{part: part, group: i, from: from, to: to, inPart: inPart, offset: inSource + part.liveBefore(inPart+from)})
			}
			inPart += group.Rows
		}
		inSource += part.liveBefore(part.rows)
	}
	return spans
}

func (s *span) chunk(field *field) *chunk { return &s.part.groups[s.group].Columns[field.leaf].Chunk }

func (s *span) place(field *field) string {
	return fmt.Sprintf("%s, row group %d, column %q", s.part.file.Path, s.group+1, field.name)
}

// open asks for the chunks of some roles, all at once and in the background.
func (s *span) open(ctx context.Context, roles []schemas.Role) {
	s.streams, s.failures = make([]io.ReadCloser, len(s.part.chosen)), make([]error, len(s.part.chosen))
	for _, role := range roles {
		if field := s.part.chosen[role]; field.isStored() {
			s.opening.Go(func() {
				defer blame(s.place(field), &s.failures[role])
				s.streams[role], s.failures[role] = s.openChunk(ctx, field)
			})
		}
	}
}

func (s *span) openChunk(ctx context.Context, field *field) (io.ReadCloser, error) {
	group, chunk := &s.part.groups[s.group], s.chunk(field)
	offset := chunk.DataOffset
	if at := chunk.DictionaryOffset; at > 0 && at < offset {
		offset = at
	}
	switch {
	case group.Columns[field.leaf].Cipher.Valid:
		return nil, errEncrypted
	case offset < int64(len(magic)) || chunk.StoredSize < 0 || chunk.StoredSize > s.part.file.Size-offset:
		return nil, damaged("the column lies outside it")
	case chunk.Type != field.physical || chunk.Values != group.Rows:
		return nil, damaged("the column has %d values of type %v, for %d rows of type %v", chunk.Values, chunk.Type, group.Rows, field.physical)
	}
	return s.part.file.Range(ctx, offset, chunk.StoredSize)
}

// close has no error to give: the chunks were only read.
func (s *span) close() {
	s.opening.Wait()
	for _, stream := range s.streams {
		if stream != nil {
			_ = stream.Close()
		}
	}
	s.streams = nil
}
