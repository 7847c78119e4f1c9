// Package parquet reads edges and nodes from a Parquet file, folder or glob.
//
// Open reads the footers and chooses the columns. Read cuts the row groups into
// spans, and each worker walks the pages of its span, turning values straight
// into a batch's cells and ticks.
//
// The package stands on parquet-go's format, Thrift and encoding packages, not on
// its page reader. That reader believes the sizes in a file, so one damaged byte
// can make it allocate until the process is killed, which no recover catches.
package parquet

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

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
func Open(ctx context.Context, request connectors.Request, files []location.File) (_ connectors.Source, err error) {
	s := &source{request: &request}
	if s.parts, err = readParts(ctx, request.From, files); err != nil {
		return nil, err
	}
	if err := s.chooseColumns(&request); err != nil {
		return nil, err
	}
	for _, part := range s.parts {
		s.info.Rows += part.rows
	}
	s.info.Report.Format = "Parquet"
	if len(files) > 1 {
		s.info.Report.Format = fmt.Sprintf("Parquet, %d files", len(files))
	}
	return s, nil
}

func readParts(ctx context.Context, from string, files []location.File) ([]*part, error) {
	parts := make([]*part, len(files))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		if running.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			defer blame(file.Path, &err)
			if parts[i], err = readPart(running, file); err == nil {
				parts[i].number = i
				parts[i].addPartitions(from)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return parts, ctx.Err()
}

// blame, deferred, puts the place before an error. It also turns a decoder's
// panic on damaged bytes into one.
func blame(place string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged("%v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("%s: %w", place, *err)
	}
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}

func (s *source) Info() connectors.Info { return s.info }

func (s *source) Close() error { return nil }
