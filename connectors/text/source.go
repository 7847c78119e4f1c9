package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/markup"
)

type source struct {
	request connectors.Request
	stdin   io.Reader
	pace    pace
	files   []location.File
	// first is the first file that is not empty.
	first *table
	// peeked is the stream of a lone file, which was opened to see its format.
	peeked *stream
	info   connectors.Info
}

// Open opens the files that request.From stands for, or stdin for "-". ctx must
// last until they are read. Only unpacked text shows GraphML and GML, and a pipe shows
// it once, so it is here that such a file goes to package markup.
func Open(ctx context.Context, request connectors.Request, listing location.Listing, stdin io.Reader) (connectors.Source, error) {
	return openAtPace(ctx, request, listing, stdin, defaultPace())
}

func openAtPace(ctx context.Context, request connectors.Request, listing location.Listing, stdin io.Reader, pace pace) (_ connectors.Source, err error) {
	s := &source{request: request, stdin: stdin, pace: pace}
	if s.files, err = locate(ctx, request.Of, listing); err != nil {
		return nil, err
	}
	if len(s.files) == 1 {
		if graph, err := s.openMarkup(ctx); graph != nil || err != nil {
			return graph, cmp.Or(context.Cause(ctx), err)
		}
	}
	if request.Of == connectors.OfEdges && len(s.files) == 1 {
		if s.info.Companion, err = findCompanion(ctx, s.files[0]); err != nil {
			s.peeked.close()
			return nil, err
		}
	}
	for part := 0; part < len(s.files) && s.first == nil; part++ {
		switch s.first, err = s.openPart(ctx, part); {
		case err == nil:
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case slices.ContainsFunc(s.files[part+1:], isHeaderFile):
			return nil, fmt.Errorf("%w\nA separate header file must have a name that sorts first", err)
		default:
			return nil, blameDamage(ctx, s.files[part], err)
		}
	}
	if s.first == nil {
		return nil, fmt.Errorf("%s: there are no rows: the input is empty", displayName(request.From))
	}
	s.describe()
	return s, nil
}

func isHeaderFile(file location.File) bool {
	return strings.Contains(strings.ToLower(filepath.Base(file.Path)), "header")
}

// describe takes the source's form from its first file.
func (s *source) describe() {
	s.info.Report, s.info.Layout, s.info.Bipartite = s.first.report, s.first.layout, s.first.bipartite
	s.info.Direction, s.info.Dates, s.info.Untyped = s.first.direction, s.first.dates, true
	if s.first.numbered && s.request.FirstID == nil {
		s.info.LabelList = connectors.LabelListOfUnknownStart
		if _, extension := splitExtension(s.first.name); slices.Contains(labelExtensions, extension) {
			s.info.LabelList = connectors.LabelListFromOne
		}
	}
	if len(s.files) > 1 {
		s.info.Report.Name = s.request.From
		s.info.Report.Format = fmt.Sprintf("%d files, %s", len(s.files), s.info.Report.Format)
	}
}

// openMarkup reads a lone file if it is GraphML or GML, and otherwise returns nil.
func (s *source) openMarkup(ctx context.Context) (graph connectors.Source, err error) {
	if s.peeked, err = openStream(ctx, s.files[0], s.stdin); err != nil {
		return nil, blameDamage(ctx, s.files[0], err)
	}
	defer context.AfterFunc(ctx, s.peeked.interrupt)()
	format := markup.Detect(s.request.Format, s.peeked.peek(markup.StartSize))
	if format == "" {
		return nil, nil
	}
	defer s.peeked.close()
	if graph, err = markup.Read(ctx, s.request, displayName(s.files[0].Path), format, s.peeked); err != nil {
		return nil, blameDamage(ctx, s.files[0], err)
	}
	return graph, nil
}

// openPart opens one of the files, or returns nil if it is empty.
func (s *source) openPart(ctx context.Context, part int) (_ *table, err error) {
	path, stream := s.files[part].Path, s.peeked
	if stream == nil {
		if stream, err = openStream(ctx, s.files[part], s.stdin); err != nil {
			return nil, err
		}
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
		s.info.Rows = estimateRows(ctx, s.files, t, h)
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
