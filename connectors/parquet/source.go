// Package parquet reads edges and nodes from Parquet files, be they a folder's or
// those of a Delta or Iceberg table.
//
// Opening reads the footers and chooses the columns. Read cuts the row groups into
// spans, and each worker walks the pages of its span, turning values straight
// into a batch's cells and ticks.
//
// parquet-go decodes the footers, page headers, levels and values. Its ReadPage
// (v0.32) is not used, since it gives wrong values without an error: it misreads
// 32-bit integers whose deltas take 33 bits, as DuckDB writes them, and makes up the
// values that a damaged page lacks. No guard can stand in front of it, as the counts
// to check lie inside the compressed bytes. It also refuses the older LZ4 codec and
// empty Snappy pages.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
)

// Detect reports whether files are Parquet, by their names or the first one's
// first bytes.
func Detect(ctx context.Context, files []location.File) bool {
	// The byte that opens a page header or footer rules out text such as "PAR1,PAR2".
	return slices.ContainsFunc(files, hasExtension) || files[0].StartsWith(ctx, magic+"\x15")
}

func hasExtension(file location.File) bool {
	return slices.Contains([]string{".parquet", ".parq", ".pq"}, strings.ToLower(filepath.Ext(file.Path)))
}

type source struct {
	info    connectors.Info
	request *connectors.Request
	parts   []*part
}

// Open reads the footers of the files that request.From stands for, and chooses
// the columns. It keeps no file open.
func Open(ctx context.Context, request connectors.Request, files []location.File) (connectors.Source, error) {
	parts, err := location.ReadEach(ctx, len(files), func(ctx context.Context, i int) (p *part, err error) {
		defer blame(files[i].Path, &err)
		if p, err = readPart(ctx, files[i]); err == nil {
			p.addPartitions(request.From)
		}
		return p, err
	})
	if err != nil {
		return nil, err
	}
	hasRows := func(file location.File) bool {
		return slices.ContainsFunc(parts, func(p *part) bool { return p.file.Path == file.Path && p.rows > 1 })
	}
	if err := location.RefuseCopies(ctx, files, hasRows); err != nil {
		return nil, err
	}
	s := &source{request: &request, parts: parts}
	names, err := s.chooseColumns()
	if err != nil {
		return nil, err
	}
	return s.finish("Parquet", names)
}

// finish finds the chosen columns by name in every part, since parts may differ
// in order and type, and counts the rows.
func (s *source) finish(format string, names []string) (connectors.Source, error) {
	s.noteUnused(names)
	for number, part := range s.parts {
		part.number, part.chosen = number, make([]*field, len(s.info.Layout))
		for _, role := range s.request.Decoded(s.info.Layout) {
			asked := s.request.Fields[role]
			if err := part.assign(role, asked.Kind, names[s.info.Layout[role]]); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", part.file.Path, asked.Setting, err)
			}
		}
		s.info.Rows += part.liveBefore(part.rows)
	}
	if s.info.Report.Format = format; len(s.parts) > 1 {
		s.info.Report.Format = fmt.Sprintf("%s, %d files", format, len(s.parts))
	}
	return s, nil
}

// blame, deferred, puts the place before an error. It also turns a decoder's
// panic on damaged bytes into one.
func blame(place string, err *error) {
	if recover() != nil {
		*err = damaged("its bytes cannot be decoded")
	}
	if *err != nil {
		*err = fmt.Errorf("%s: %w", place, *err)
	}
}

// asDamage blames the file for a decoder's error, unless its bytes never came.
func asDamage(err error) error {
	if failure, ok := errors.AsType[location.ReadError](err); ok {
		return failure
	}
	if err == nil || errors.Is(err, errShortPage) {
		return err
	}
	return damaged("%w", err)
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}

func (s *source) Info() connectors.Info { return s.info }

func (s *source) Close() error { return nil }
