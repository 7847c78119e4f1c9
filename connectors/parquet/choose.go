package parquet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// chooseColumns gives each role one of the columns that any part has, and returns
// their names.
func (s *source) chooseColumns() ([]string, error) {
	request := s.request
	names, indexes := s.columnNames(request, true)
	layout, report, err := request.Choose(request.From, connectors.Columns{Names: names, Count: len(names)})
	if err != nil {
		// A folder named date=... should not make a stored ts ambiguous.
		names, _ = s.columnNames(request, false)
		var storedErr error
		layout, report, storedErr = request.Choose(request.From, connectors.Columns{Names: names, Count: len(names)})
		if storedErr != nil || slices.ContainsFunc(report.Columns, isByPosition) {
			return nil, err
		}
	}
	report.Unused = append(report.Unused, indexes...)
	s.info.Layout, s.info.Report = layout, report
	return names, nil
}

// noteUnused lists the columns of dates, and gives up a likely weight that cannot be
// read: a column that nobody asked for must not fail the run.
func (s *source) noteUnused(names []string) {
	weight := &s.info.Layout[schemas.UnusedWeight]
	for _, part := range s.parts {
		for _, field := range part.fields {
			if (field.kind == date || field.kind == timestamp) && !slices.Contains(s.info.Dates, field.name) {
				s.info.Dates = append(s.info.Dates, field.name)
			}
		}
		if *weight != connectors.Absent && part.rows > 0 {
			if found := part.named(names[*weight]); len(found) != 1 || found[0].suits(schemas.Labels) != nil {
				*weight = connectors.Absent
			}
		}
	}
}

func isByPosition(use schemas.ColumnUse) bool {
	return use.Inferred && !connectors.IsUsualName(use.Column)
}

// columnNames lists the columns of all parts, each once. pandas' unnamed index
// is set apart unless it is asked for, so that two columns remain two.
func (s *source) columnNames(request *connectors.Request, withPartitions bool) (names, indexes []string) {
	names = []string{}
	seen := map[string]bool{}
	hasRows := slices.ContainsFunc(s.parts, func(p *part) bool { return p.rows > 0 })
	for _, part := range s.parts {
		// A writer may not know the columns or types of a part without rows.
		if hasRows && part.rows == 0 {
			continue
		}
		for _, field := range part.fields {
			switch {
			case seen[strings.ToLower(field.name)], field.constant != nil && !withPartitions:
			case strings.HasPrefix(field.name, "__index_level_") && !slices.ContainsFunc(request.Fields, func(asked connectors.Field) bool { return asked.Column == field.name }):
				indexes = append(indexes, field.name)
			default:
				names = append(names, field.name)
			}
		}
		for _, field := range part.fields {
			seen[strings.ToLower(field.name)] = true
		}
	}
	return names, indexes
}

// named returns the fields with this very name or, failing that, with it in
// another letter case.
func (p *part) named(name string) []*field {
	var exact, folded []*field
	for i := range p.fields {
		if field := &p.fields[i]; field.name == name {
			exact = append(exact, field)
		} else if strings.EqualFold(field.name, name) {
			folded = append(folded, field)
		}
	}
	if exact != nil {
		return exact
	}
	return folded
}

func (p *part) assign(role schemas.Role, kind schemas.Kind, name string) error {
	if p.rows == 0 {
		return nil
	}
	matches := p.named(name)
	switch {
	case len(matches) == 0:
		return fmt.Errorf("this file lacks the column %q, which other files have", name)
	case len(matches) > 1:
		return fmt.Errorf("%d columns are named %q; rename one", len(matches), name)
	}
	p.chosen[role] = matches[0]
	return matches[0].suits(kind)
}
