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
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/connectors"
)

// Detect reports whether a file, folder or glob is Parquet, by its names or its
// first bytes. It reads nothing from a pipe.
func Detect(location string) bool {
	files, err := connectors.Files(location)
	if err != nil {
		return hasExtension(location)
	}
	return slices.ContainsFunc(files, hasExtension) || startsWithMagic(files[0])
}

func hasExtension(path string) bool {
	return slices.Contains([]string{".parquet", ".parq", ".pq"}, strings.ToLower(filepath.Ext(path)))
}

func startsWithMagic(path string) bool {
	file, _, err := openRegular(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // only read
	var start [len(magic) + 1]byte
	_, err = io.ReadFull(file, start[:])
	// The byte that opens a page header or footer rules out text such as "PAR1,PAR2".
	return err == nil && string(start[:]) == magic+"\x15"
}

// openRegular looks before it opens, since opening a named pipe would block.
func openRegular(path string) (*os.File, os.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errNotRegular
	}
	file, err := os.Open(path)
	return file, info, err
}

type source struct {
	info    connectors.Info
	request *connectors.Request
	parts   []*part
}

// Open reads the footer of every file at request.From and chooses the columns.
// It keeps no file open.
func Open(ctx context.Context, request connectors.Request) (connectors.Source, error) {
	if request.From == "-" {
		return nil, fmt.Errorf("standard input: %w", errNotRegular)
	}
	files, err := connectors.Files(request.From)
	if err != nil {
		return nil, err
	}
	if err := refuseManagedTable(request.From, files); err != nil {
		return nil, err
	}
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

func readParts(ctx context.Context, location string, files []string) ([]*part, error) {
	parts := make([]*part, len(files))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range files {
		if running.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			defer blame(path, &err)
			if parts[i], err = readPart(path); err == nil {
				parts[i].number = i
				parts[i].addPartitions(location)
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
