package parquet

import (
	"fmt"

	"github.com/kindred/kindred/connectors/location"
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
	fetch          fetch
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
