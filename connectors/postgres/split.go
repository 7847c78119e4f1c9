package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// Split lets other programs read a relation in parts, each on a connection of
// its own, and all in the snapshot that made it, until that is closed.
type Split struct {
	Info connectors.Info
	// Query yields the roles that are read, in order, and then a column named
	// part. A condition on that, from 0 to Parts-1, selects one part.
	Query string
	Parts int
	// Begin must come first in each reader's transaction, and SearchPath be the
	// search_path of its connection.
	Begin, SearchPath string
}

const (
	// A table has a part for each pagesAPart, 128 MiB, within these limits.
	pagesAPart             = 1 << 14
	fewestParts, mostParts = 4, 1024
	// hashedParts is low because each runs the whole of a view or query.
	hashedParts = 8

	// tablePages is the length of a table, or of its longest partition.
	tablePages = `
		select coalesce(max(pg_relation_size(relid)), 0) / current_setting('block_size')::int
		from (select relid from pg_partition_tree($1::regclass) union select $1::regclass) as storage`

	// joining writes what a reader runs to see just what this transaction sees.
	// Without parallel or synchronized scans every reader meets the rows in one
	// order. A reader that queues behind a lock, which itself waits for this
	// transaction, would never return.
	joining = `
		select format('set transaction isolation level repeatable read, read only; set transaction snapshot %L; set local timezone = %L; '
		              'set local synchronize_seqscans = off; set local max_parallel_workers_per_gather = 0; set local lock_timeout = 60000',
		              pg_export_snapshot(), current_setting('timezone')),
		       current_setting('search_path')`
)

// Split is [Snapshots.Open] for readers elsewhere. A table is split by ranges of
// pages, so that it needs no index; anything else by a hash of the ids.
func (s *Snapshots) Split(ctx context.Context, request connectors.Request) (Split, error) {
	opened, err := s.Open(ctx, request)
	if err != nil {
		return Split{}, err
	}
	source := opened.(*source)
	split, err := source.split(ctx, &request)
	if err != nil {
		return split, fmt.Errorf("%s: %w", source.info.Report.Name, source.snapshot.explain(ctx, err))
	}
	// Planning the query took the locks, so its storage can no longer change.
	return split, source.snapshot.checkStorage(ctx)
}

func (s *source) split(ctx context.Context, request *connectors.Request) (Split, error) {
	split, conn := Split{Info: s.info, Parts: hashedParts}, s.snapshot.conn
	if err := conn.QueryRow(ctx, joining).Scan(&split.Begin, &split.SearchPath); err != nil {
		return split, err
	}
	relation, err := s.snapshot.resolve(ctx, request)
	var pages int64
	if err == nil && request.Query == "" {
		err = conn.QueryRow(ctx, tablePages, relation.name).Scan(&pages)
	}
	if err != nil {
		return split, err
	}

	var selected, names, values, ids []string
	for i, field := range s.fields {
		_, expression, err := s.snapshot.encode(ctx, relation.columns[s.info.Layout[field.role]], s.request.Fields[field.role])
		if err != nil {
			return split, err
		}
		name := fmt.Sprintf("c%d", i+1)
		selected, names, values = append(selected, expression), append(names, name), append(values, field.portable(name, s.request.Fields[field.role].Endless)+" as "+name)
		if field.kind == schemas.IDs {
			ids = append(ids, name)
		}
	}
	rows := "select " + strings.Join(selected, ", ") + " from " + relation.from
	filter := fmt.Sprintf(" where hashtext(concat(%s)) & %d = kindred_part", strings.Join(ids, ", "), hashedParts-1)
	if pages > 0 {
		split.Parts, filter = int(min(max(pages/pagesAPart, fewestParts), mostParts)), ""
		joint := " where "
		if request.Where != "" {
			joint = " and "
		}
		// The last part is open, for child tables that are longer than their parent.
		rows += joint + fmt.Sprintf("ctid >= format('(%%s,0)', kindred_part * %[1]d)::tid and "+
			"ctid <= format('(%%s,65535)', case when kindred_part = %[2]d then 4294967295 else (kindred_part + 1) * %[1]d - 1 end)::tid",
			pages/int64(split.Parts)+1, split.Parts-1)
	}
	// The offset keeps the planner from moving a condition into, or out of, the scan.
	split.Query = fmt.Sprintf("select %s, kindred_part as part from generate_series(0::bigint, %d) as parts(kindred_part), lateral (%s offset 0) as chosen(%s)%s",
		strings.Join(values, ", "), split.Parts-1, rows, strings.Join(names, ", "), filter)
	return split, nil
}

// portable does in SQL what addDecimal and addTime do to a field's value.
func (f field) portable(name string, endless bool) string {
	number := fmt.Sprintf("trim_scale(nullif(%s, 'NaN')::numeric)::text", name)
	switch {
	case f.encoding == asDecimal && f.kind == schemas.IDs:
		// The cast is there to fail on a fraction.
		return fmt.Sprintf("case when %[1]s ~ '[.I]' then %[1]s::bigint::text else %[1]s end", number)
	case f.encoding == asDecimal:
		return number
	case f.encoding == asDate || f.encoding == asTimestamp || f.encoding == asTimestamptz:
		if endless {
			name = fmt.Sprintf("nullif(%s, 'infinity')", name)
		}
		return fmt.Sprintf("nullif(%s, '-infinity')", name)
	}
	return name
}
