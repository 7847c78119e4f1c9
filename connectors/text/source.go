package text

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/kindred/kindred/connectors"
)

type source struct {
	request connectors.Request
	stdin   io.Reader
	pace    pace
	paths   []string
	// first is the first file that is not empty.
	first *table
	info  connectors.Info
}

// Open opens the file, folder, glob or named pipe that the request names, or
// stdin for "-". A file within a zip archive is named ARCHIVE/MEMBER.
func Open(ctx context.Context, request connectors.Request, stdin io.Reader) (connectors.Source, error) {
	s, err := open(ctx, request, stdin, defaultPace())
	if err != nil {
		return nil, err
	}
	return s, nil
}

func open(ctx context.Context, request connectors.Request, stdin io.Reader, pace pace) (s *source, err error) {
	s = &source{request: request, stdin: stdin, pace: pace}
	if s.paths, err = locate(&request); err != nil {
		return nil, err
	}
	if request.Of == connectors.OfEdges && len(s.paths) == 1 {
		if s.info.Companion, err = findCompanion(s.paths[0]); err != nil {
			return nil, err
		}
	}
	for part := 0; part < len(s.paths) && s.first == nil; part++ {
		s.first, err = s.openPart(ctx, part)
		if err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			return nil, blameDamage(s.paths[part], err)
		}
	}
	if s.first == nil {
		return nil, fmt.Errorf("%s: there are no rows: the input is empty", displayName(request.From))
	}
	s.describe()
	return s, nil
}

// describe takes the source's form from its first file.
func (s *source) describe() {
	s.info.Report, s.info.Layout, s.info.Bipartite = s.first.report, s.first.layout, s.first.bipartite
	if len(s.paths) > 1 {
		s.info.Report.Name = s.request.From
		s.info.Report.Format = fmt.Sprintf("%d files, %s", len(s.paths), s.info.Report.Format)
	}
}

// openPart opens one of the files, or returns nil if it is empty.
func (s *source) openPart(ctx context.Context, part int) (*table, error) {
	path := s.paths[part]
	stream, err := openStream(ctx, path, s.stdin)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, stream.interrupt)()
	t := &table{of: s.request.Of, name: displayName(path), part: part, stream: stream}
	h, err := readHead(stream, commentMarks(&s.request))
	if err != nil {
		err = t.errorAt(h.bodyLine, err)
	} else {
		err = t.survey(&s.request, path, h, s.first)
	}
	if err != nil {
		stream.close()
		if errors.Is(err, errEmpty) {
			err = nil
		}
		return nil, err
	}
	if s.first == nil {
		s.info.Rows = estimateRows(s.paths, t, h)
	}
	return t, nil
}

// Info implements [connectors.Source].
func (s *source) Info() connectors.Info { return s.info }

// Close implements [connectors.Source].
func (s *source) Close() error {
	s.first.close()
	return nil
}
