package markup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// source hands over a table's rows.
type source struct {
	request connectors.Request
	table   *table
	info    connectors.Info
}

func (g *graph) open(t *table, request connectors.Request) (s *source, err error) {
	request.Fields = slices.Clone(request.Fields)
	names, ids := t.names, map[schemas.Role]string{schemas.Source: "1", schemas.Target: "2"}
	if request.Of == connectors.OfNodes {
		names, ids = t.groupCandidates(), map[schemas.Role]string{schemas.ID: "1"}
	}
	for role, position := range ids {
		request.Fields[role].Column = cmp.Or(request.Fields[role].Column, position)
	}
	s = &source{request: request, table: t, info: connectors.Info{Rows: int64(len(t.lines)), Untyped: true}}
	if s.info.Layout, s.info.Report, err = request.Choose(g.name, connectors.Columns{Names: names, Count: len(names)}); err != nil {
		return nil, err
	}
	s.info.Report.Format = g.format
	for role, column := range s.info.Layout {
		if column == connectors.Absent {
			continue
		}
		// The rule for two columns may pick one that nothing asked for.
		if t.columns[column] == nil {
			return nil, fmt.Errorf("%s: set %s to an attribute's name, such as %.80q", g.name, request.Fields[role].Setting, names[column])
		}
		pad(t.columns[column], len(t.lines))
	}
	return s, nil
}

// Info implements [connectors.Source].
func (s *source) Info() connectors.Info { return s.info }

// Read implements [connectors.Source].
func (s *source) Read(ctx context.Context, sink connectors.Sink) error {
	const batchRows = 2048
	batch, t := s.request.NewBatch(), s.table
	for from := 0; from < len(t.lines); from += batchRows {
		to := min(from+batchRows, len(t.lines))
		batch.Rows, batch.Offset = to-from, int64(from)
		batch.Origin = schemas.Origin{Name: s.info.Report.Name, Lines: true, Steps: t.lines[from:to]}
		for _, role := range s.request.Decoded(s.info.Layout) {
			whole := t.columns[s.info.Layout[role]]
			column := schemas.Column{Cells: whole.Cells[from:to], Buffer: whole.Buffer}
			if s.request.Fields[role].Kind != schemas.Times {
				batch.Columns[role] = column
				continue
			}
			times := connectors.TimeReader{Rules: s.request.TimeRulesOf(role)}
			if good, err := times.Cells(&column); err != nil {
				return fmt.Errorf("%s: attribute %q: %w", batch.Origin.Place(good), t.names[s.info.Layout[role]], err)
			}
			batch.Times[role] = times.Column
		}
		if err := cmp.Or(context.Cause(ctx), sink(0, &batch)); err != nil {
			return err
		}
	}
	return nil
}

// Close implements [connectors.Source].
func (s *source) Close() error {
	s.table = nil
	return nil
}
