package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// source is a relation in a snapshot, with its columns chosen.
type source struct {
	snapshot *snapshot
	info     connectors.Info
	request  *connectors.Request
	// copied is what COPY sends: the fields, in their order.
	copied string
	fields []field
}

// field is a column that is read.
type field struct {
	name     string
	role     schemas.Role
	kind     schemas.Kind
	encoding encoding
}

func (s *snapshot) open(ctx context.Context, request connectors.Request) (connectors.Source, error) {
	relation, err := s.resolve(ctx, &request)
	if err != nil {
		setting := request.Of + ".query"
		if request.Query == "" {
			setting = request.Of + ".table " + request.Table
		}
		return nil, fmt.Errorf("%s in %s: %w", setting, s.database, s.explain(ctx, err))
	}
	columns := connectors.Columns{Count: len(relation.columns), Names: []string{}}
	for _, column := range relation.columns {
		columns.Names = append(columns.Names, column.name)
	}
	name := fmt.Sprintf("%s in %s", relation.name, s.database)
	opened := &source{snapshot: s, request: &request}
	if opened.info.Layout, opened.info.Report, err = request.Choose(name, columns); err != nil {
		return nil, err
	}
	opened.info.Report.Format = "Postgres " + relation.kind
	for i, column := range relation.columns {
		if _, isTime := timeTypes[column.typeOID]; isTime {
			opened.info.Dates = append(opened.info.Dates, column.name)
		}
		if weight := &opened.info.Layout[schemas.UnusedWeight]; *weight == i && !slices.Contains(weightTypes, column.typeOID) {
			*weight = connectors.Absent
		}
	}
	if err := opened.plan(ctx, &request, relation); err != nil {
		return nil, fmt.Errorf("%s: %w", name, s.explain(ctx, err))
	}
	return opened, nil
}

// plan says how to copy the chosen columns. Asking the planner for their size
// also proves that the role may read them.
func (s *source) plan(ctx context.Context, request *connectors.Request, relation relation) error {
	var selected []string
	for _, role := range request.Decoded(s.info.Layout) {
		column := relation.columns[s.info.Layout[role]]
		encoding, expression, err := s.snapshot.encode(ctx, column, request.Fields[role])
		if err != nil {
			return err
		}
		s.fields = append(s.fields, field{name: column.name, role: role, kind: request.Fields[role].Kind, encoding: encoding})
		selected = append(selected, expression)
		relation.plain = relation.plain && expression == column.sql
	}
	list := strings.Join(selected, ", ")
	query := "select " + list + " from " + relation.from
	s.copied = "(" + query + ")"
	if relation.plain {
		s.copied = relation.name + " (" + list + ")"
	}

	var plans [1]struct {
		Plan struct {
			Rows float64 `json:"Plan Rows"`
		}
	}
	if err := s.snapshot.conn.QueryRow(ctx, "explain (format json) "+query).Scan(&plans); err != nil {
		return err
	}
	s.info.Rows = int64(min(plans[0].Plan.Rows, maxEstimate))
	return nil
}

// maxEstimate bounds the planner's guess, which for a join can be astronomical.
const maxEstimate = 1 << 32

func (s *source) Info() connectors.Info { return s.info }

func (s *source) Read(ctx context.Context, sink connectors.Sink) error {
	name := s.info.Report.Name
	rows := newCopyReader(name, s.fields, s.request, func(batch *schemas.Batch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return sink(0, batch)
	})
	tag, err := s.snapshot.conn.PgConn().CopyTo(ctx, rows, "copy "+s.copied+" to stdout (format binary)")
	switch {
	case rows.err != nil:
		return rows.err
	case err != nil:
		err = s.snapshot.explain(ctx, err)
	case rows.count() != tag.RowsAffected():
		err = fmt.Errorf("the server sent %d rows, but %d arrived", tag.RowsAffected(), rows.count())
	default:
		err = s.snapshot.checkStorage(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return rows.flush()
}

// Close leaves the snapshot open for the other sources that share it.
func (s *source) Close() error { return nil }
