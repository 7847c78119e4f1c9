package postgres

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/kindred/kindred/connectors"
)

// relation is a table, view or query, with its columns.
type relation struct {
	// name is for people: public.follows, or edges.query.
	name string
	// kind is query, table, view, foreign table and so on.
	kind string
	// from is what follows FROM in a query for its rows.
	from    string
	columns []column
	// plain is set if COPY can take the relation by its name, which spares the
	// server the work of a query. Given a name, it skips child tables and refuses
	// generated columns.
	plain bool
}

type column struct {
	name string
	// sql refers to the column in a query on the relation.
	sql     string
	typeOID uint32
}

// resolve finds what the request names, and describes it without running it.
func (s *snapshot) resolve(ctx context.Context, request *connectors.Request) (relation, error) {
	found := relation{name: request.Of + ".query", kind: "query", from: enclose(request.Query) + " as query"}
	if request.Query == "" {
		var err error
		if found, err = s.findTable(ctx, request); err != nil {
			return found, err
		}
	}
	// The unnamed statement does not collide behind a pool, and a prepared one
	// cannot hold a second command.
	description, err := s.conn.PgConn().Prepare(ctx, "", "select * from "+found.from, nil)
	if err != nil {
		return found, err
	}
	var aliases []string
	for i, field := range description.Fields {
		sql := pgx.Identifier{field.Name}.Sanitize()
		if request.Query != "" {
			// A query may give two columns one name.
			sql = fmt.Sprintf("c%d", i+1)
			aliases = append(aliases, sql)
		}
		found.columns = append(found.columns, column{name: field.Name, sql: sql, typeOID: field.DataTypeOID})
	}
	if aliases != nil {
		found.from += "(" + strings.Join(aliases, ", ") + ")"
	}
	return found, nil
}

const (
	// firstExisting finds the relation with functions, which know the present
	// catalog as a query does; pg_class shows it as of the snapshot.
	firstExisting = `
		select object.identity, object.type, row_security_active(found),
		       exists(select from pg_class where oid = found and relkind = 'r' and not relhassubclass)
		       and not exists(select from pg_attribute where attrelid = found and attgenerated <> '')
		from unnest($1::text[]) with ordinality as reading(name, rank), to_regclass(reading.name) as found,
		     pg_identify_object('pg_class'::regclass, found, 0) as object
		where found is not null order by rank limit 1`
	namesakes = `
		select string_agg(format('%s.%I', relnamespace::regnamespace, relname), ' or ' order by oid)
		from pg_class where lower(relname) = lower($1) and relkind in ('r', 'p', 'v', 'm', 'f')`
)

func (s *snapshot) findTable(ctx context.Context, request *connectors.Request) (relation, error) {
	var found relation
	readings, bare := readName(request.Table)
	var filtered bool
	err := s.conn.QueryRow(ctx, firstExisting, readings).Scan(&found.name, &found.kind, &filtered, &found.plain)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		var similar *string
		if err := s.conn.QueryRow(ctx, namesakes, bare).Scan(&similar); err != nil {
			return found, err
		}
		if similar != nil {
			return found, fmt.Errorf("there is no such table or view; did you mean %s?", *similar)
		}
		return found, errors.New("there is no such table or view")
	case err != nil:
		return found, err
	case filtered:
		return found, fmt.Errorf("row-level security may hide rows from this role; use a role with BYPASSRLS or, "+
			"to measure just the rows that it sees, replace %[1]s.table with %[1]s.query: select * from %s", request.Of, found.name)
	}
	found.from = found.name
	if request.Where != "" {
		found.from += " where " + enclose(request.Where)
		found.plain = false
	}
	return found, nil
}

var qualifiedName = regexp.MustCompile(`^(?:("(?:[^"]|"")+"|[^."]+)\.)?("(?:[^"]|"")+"|[^."]+)$`)

// readName lists what a typed name may mean, quoted, best first: schema.name
// letter for letter, then in lower case as SQL reads it, then one name with dots
// in it. It also returns the name without its schema.
func readName(typed string) (readings []string, bare string) {
	whole := pgx.Identifier{typed}.Sanitize()
	parts := qualifiedName.FindStringSubmatch(typed)
	if parts == nil {
		return []string{whole}, typed
	}
	var exact, folded pgx.Identifier
	for _, part := range parts[1:] {
		if strings.HasPrefix(part, `"`) {
			part = strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)
			exact, folded = append(exact, part), append(folded, part)
		} else if part != "" {
			exact, folded = append(exact, part), append(folded, strings.ToLower(part))
		}
	}
	return []string{exact.Sanitize(), folded.Sanitize(), whole}, exact[len(exact)-1]
}

// sqlToken matches a comment or semicolon, or else, as its group, a quoted text,
// a word or a sign.
var sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|;|([eE]'(?:\\.|''|[^'\\])*'|'[^']*'|"[^"]*"|\$\w*\$.*?\$\w*\$|\w+|\S)`)

// enclose puts a user's SQL in parentheses, without the semicolon that may end
// it. The new line ends any comment.
func enclose(sql string) string {
	end := len(sql)
	for _, token := range sqlToken.FindAllStringSubmatchIndex(sql, -1) {
		if significant := token[2] >= 0; significant {
			end = len(sql)
		} else if sql[token[0]] == ';' {
			end = min(end, token[0])
		}
	}
	return "(" + sql[:end] + "\n)"
}
