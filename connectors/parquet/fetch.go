package parquet

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// maxJoined is the most that is fetched in one piece and held in memory.
const maxJoined = 4 << 20

var joinedBuffers = sync.Pool{New: func() any { return new([]byte) }}

// fetch gets a span's column chunks in the background.
type fetch struct {
	requests errgroup.Group
	// streams holds each role's chunk, once the requests are done.
	streams []io.ReadCloser
	joined  *[]byte
}

// start asks for the chunks of some roles, all at once. Small neighbours in a
// bucket share a request, which costs more than their bytes do.
func (f *fetch) start(ctx context.Context, s *span, roles []schemas.Role) error {
	file, chosen := s.part.file, s.part.chosen
	roles = slices.DeleteFunc(slices.Clone(roles), func(role schemas.Role) bool { return !chosen[role].isStored() })
	f.streams = make([]io.ReadCloser, len(chosen))
	from, to, needed := int64(math.MaxInt64), int64(0), int64(0)
	for _, role := range roles {
		if err := s.checkChunk(chosen[role]); err != nil {
			return fmt.Errorf("%s: %w", s.place(chosen[role]), err)
		}
		chunk := s.chunk(chosen[role])
		from, to, needed = min(from, chunk.offset()), max(to, chunk.offset()+chunk.StoredSize), needed+chunk.StoredSize
	}
	if len(roles) < 2 || !location.IsRemote(file.Path) || to-from > min(maxJoined, needed+needed/8) {
		for _, role := range roles {
			f.requests.Go(func() (err error) {
				defer blame(s.place(chosen[role]), &err)
				f.streams[role], err = file.Range(ctx, s.chunk(chosen[role]).offset(), s.chunk(chosen[role]).StoredSize)
				return err
			})
		}
		return nil
	}
	f.joined = joinedBuffers.Get().(*[]byte)
	data := slices.Grow((*f.joined)[:0], int(to-from))[:to-from]
	*f.joined = data
	for _, role := range roles {
		chunk := s.chunk(chosen[role])
		f.streams[role] = io.NopCloser(bytes.NewReader(data[chunk.offset()-from:][:chunk.StoredSize]))
	}
	f.requests.Go(func() (err error) {
		defer blame(s.place(chosen[roles[0]]), &err)
		return file.Fill(ctx, data, from)
	})
	return nil
}

// close has no error to give: the chunks were only read.
func (f *fetch) close() {
	_ = f.requests.Wait()
	for _, stream := range f.streams {
		if stream != nil {
			_ = stream.Close()
		}
	}
	if f.joined != nil {
		joinedBuffers.Put(f.joined)
	}
	f.streams, f.joined = nil, nil
}

// offset is where the chunk starts. Some writers give 0 for no dictionary.
func (c *chunk) offset() int64 {
	if c.DictionaryOffset > 0 {
		return min(c.DictionaryOffset, c.DataOffset)
	}
	return c.DataOffset
}

func (s *span) checkChunk(field *field) error {
	switch group, chunk := &s.part.groups[s.group], s.chunk(field); {
	case group.Columns[field.leaf].Cipher.Valid:
		return errEncrypted
	case chunk.offset() < int64(len(magic)) || chunk.StoredSize < 0 || chunk.StoredSize > s.part.file.Size-chunk.offset():
		return damaged("the column lies outside it")
	case chunk.Type != field.physical || chunk.Values != group.Rows:
		return damaged("the column has %d values of type %v, for %d rows of type %v", chunk.Values, chunk.Type, group.Rows, field.physical)
	}
	return nil
}
