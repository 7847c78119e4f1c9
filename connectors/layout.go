package connectors

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// Layout holds each role's column, counted from 0, or [Absent].
type Layout []int

// Absent in a [Layout] means that no column has the role.
const Absent = -1

// Has reports whether a column has the role.
func (l Layout) Has(role schemas.Role) bool { return l[role] != Absent }

// Columns are those of one file or table.
type Columns struct {
	// Names is nil where there is no header.
	Names []string
	Count int
	// IndexIsID is set if the first column holds the nodes' ids, whatever its name.
	IndexIsID bool
}

// Name returns a column's name, or its position where it has none.
func (c Columns) Name(column int) string {
	if c.Names == nil || c.Names[column] == "" {
		return fmt.Sprintf("column %d", column+1)
	}
	return c.Names[column]
}

// explain adds the columns to an error in choosing among those of a file or table.
func (c Columns) explain(name string, err error) error {
	if c.Names == nil {
		return fmt.Errorf("%s: %w; there is no header", name, err)
	}
	names := make([]string, c.Count)
	for column := range names {
		names[column] = fmt.Sprintf("%.80s", c.Name(column))
	}
	// What was taken for a header may be a row.
	list := strings.Join(abridge(names), ", ")
	return fmt.Errorf("%s: %w; %w", name, err, schemas.Quoting(list, errors.New("the columns are "+list)))
}

// abridge keeps a table of a thousand feature columns from flooding the output.
func abridge(names []string) []string {
	const most = 30
	if len(names) <= most {
		return names
	}
	return append(names[:most], fmt.Sprintf("%d more", len(names)-most))
}

// Choose gives each role its column, and reports the choice. name is the file
// or table, for errors.
func (r *Request) Choose(name string, columns Columns) (Layout, schemas.SourceReport, error) {
	layout, err := r.choose(columns)
	report := schemas.SourceReport{Of: r.Of, Name: name, Unused: []string{}, Notes: []string{}}
	if err != nil {
		return layout, report, columns.explain(name, err)
	}
	for role, field := range r.Fields {
		if layout[role] != Absent {
			use := schemas.ColumnUse{Setting: field.Setting, Column: columns.Name(layout[role]), Inferred: field.Column == ""}
			report.Columns = append(report.Columns, use)
		}
	}
	for column := range columns.Count {
		if !slices.Contains(layout, column) {
			report.Unused = append(report.Unused, columns.Name(column))
		}
	}
	if i := slices.IndexFunc(report.Unused, isTimeLike); i >= 0 && r.Of == OfEdges && r.Fields[schemas.Time].Column == "" && !layout.Has(schemas.Time) {
		report.Notes = append(report.Notes, fmt.Sprintf("No times were read. If the column %.80q holds them, name it with --time or edges.time.", report.Unused[i]))
	}
	report.Unused = abridge(report.Unused)
	if r.WatchesWeights {
		layout[schemas.UnusedWeight] = slices.IndexFunc(columns.Names, func(name string) bool { return isWeightLike(name) && slices.Contains(report.Unused, name) })
		for column := range columns.Count {
			if name := columns.Name(column); !slices.Contains(layout, column) && !isTimeLike(name) {
				report.PossibleTies = append(report.PossibleTies, name)
			}
		}
	}
	return layout, report, nil
}

// ChooseLabelList is Choose for nodes that come as a lone column of labels. The
// source numbers the rows to give the ids, so both roles have that column.
func (r *Request) ChooseLabelList(name string, columns Columns) (Layout, schemas.SourceReport, error) {
	layout := slices.Repeat(Layout{Absent}, len(r.Fields))
	layout[schemas.ID], layout[schemas.Group] = 0, 0
	report := schemas.SourceReport{Of: r.Of, Name: name, Unused: []string{}, Notes: []string{}}
	group := r.Fields[schemas.Group].Column
	report.Columns = []schemas.ColumnUse{
		{Setting: schemas.ID.String(), Column: "row number", Inferred: true},
		{Setting: schemas.Group.String(), Column: columns.Name(0), Inferred: group == ""},
	}
	var err error
	if group != "" {
		_, err = columns.find(group)
	}
	if err == nil && (r.Fields[schemas.ID].Column != "" || len(r.Fields) > int(schemas.UsualRoles) || slices.Contains(usualNames[schemas.ID], plainName(columns.Name(0)))) {
		err = errors.New("one column cannot hold both ids and labels")
	}
	if err != nil {
		err = columns.explain(name, err)
	}
	return layout, report, err
}

func (r *Request) choose(columns Columns) (layout Layout, err error) {
	layout = slices.Repeat(Layout{Absent}, len(r.Fields))
	required, roles := r.roles()
	for role := schemas.UsualRoles; int(role) < len(r.Fields); role++ {
		roles = append(roles, role)
	}
	for _, role := range roles {
		if r.Fields[role].Column == "" {
			continue
		}
		column, err := columns.find(r.Fields[role].Column)
		if err != nil {
			return layout, fmt.Errorf("%s: %w", r.Fields[role].Setting, err)
		}
		if other := slices.Index(layout, column); other >= 0 {
			return layout, fmt.Errorf("%s and %s are both %s", r.Fields[other].Setting, r.Fields[role].Setting, columns.Name(column))
		}
		layout[role] = column
	}
	for _, role := range roles {
		if !layout.Has(role) {
			if layout[role], err = columns.findUsual(role, layout); err != nil {
				return layout, err
			}
		}
	}
	if columns.IndexIsID && !r.Names(schemas.ID) {
		layout[schemas.ID] = 0
	}
	if layout.Has(schemas.SourceGroup) != layout.Has(schemas.TargetGroup) {
		if r.Names(schemas.SourceGroup) || r.Names(schemas.TargetGroup) {
			return layout, fmt.Errorf("set both %s and %s", schemas.SourceGroup, schemas.TargetGroup)
		}
		layout[schemas.SourceGroup], layout[schemas.TargetGroup] = Absent, Absent
	}
	if len(columns.Names) == 2 && isReversed(r.Of, columns.Names[0], columns.Names[1]) {
		slices.Reverse(required)
	}
	return layout, columns.fillByPosition(layout, required)
}

// roles lists the usual roles that the table must have, and all that it may.
func (r *Request) roles() (required []schemas.Role, all []schemas.Role) {
	if r.Of == OfNodes && r.LabelsElsewhere {
		return []schemas.Role{schemas.ID}, []schemas.Role{schemas.ID}
	}
	if r.Of == OfNodes {
		return []schemas.Role{schemas.ID, schemas.Group}, []schemas.Role{schemas.ID, schemas.Group}
	}
	all = []schemas.Role{schemas.Source, schemas.Target}
	if r.Fields[schemas.Time].Column != config.NoTime {
		all = append(all, schemas.Time)
	}
	if r.Names(schemas.SourceGroup) || r.Names(schemas.TargetGroup) || !r.LabelsElsewhere {
		all = append(all, schemas.SourceGroup, schemas.TargetGroup)
	}
	return []schemas.Role{schemas.Source, schemas.Target}, all
}

// find resolves a setting: an exact name, a name in any case, or a position.
func (c Columns) find(wanted string) (int, error) {
	if position, err := strconv.Atoi(wanted); err == nil {
		switch {
		case position >= 1 && position <= c.Count:
			return position - 1, nil
		case position < 0 && position >= -c.Count:
			return c.Count + position, nil
		case !slices.Contains(c.Names, wanted):
			return Absent, fmt.Errorf("there is no column %d (1 is the first, -1 the last)", position)
		}
	}
	matches := c.matching(func(_ int, name string) bool { return name == wanted })
	if len(matches) == 0 {
		matches = c.matching(func(_ int, name string) bool { return strings.EqualFold(name, wanted) })
	}
	switch len(matches) {
	case 0:
		return Absent, fmt.Errorf("there is no column %q", wanted)
	case 1:
		return matches[0], nil
	}
	return Absent, fmt.Errorf("%d columns are named %q, so give a position", len(matches), wanted)
}

func (c Columns) findUsual(role schemas.Role, layout Layout) (int, error) {
	matches := c.matching(func(column int, name string) bool {
		return slices.Contains(usualNames[role], plainName(name)) && !slices.Contains(layout, column)
	})
	switch len(matches) {
	case 0:
		return Absent, nil
	case 1:
		return matches[0], nil
	}
	return Absent, fmt.Errorf("set %s: it could be %q or %q", role, c.Names[matches[0]], c.Names[matches[1]])
}

func (c Columns) matching(match func(column int, name string) bool) (matches []int) {
	for column, name := range c.Names {
		if match(column, name) {
			matches = append(matches, column)
		}
	}
	return matches
}

// fillByPosition gives the required roles the first free columns, in a table that
// has two or no header. The unnamed index of pandas or R does not count among edges.
func (c Columns) fillByPosition(layout Layout, required []schemas.Role) error {
	first := 0
	if len(c.Names) == 3 && c.Names[0] == "" && slices.Contains(required, schemas.Source) && slices.Max(layout) == Absent {
		first = 1
	}
	var settings, flags []string
	for _, role := range required {
		free := first
		for slices.Contains(layout, free) {
			free++
		}
		switch {
		case layout.Has(role):
		case free < c.Count && (c.Names == nil || c.Count-first == 2):
			layout[role] = free
		default:
			settings, flags = append(settings, role.String()), append(flags, fmt.Sprintf("--set %s=COLUMN", role))
		}
	}
	if settings == nil {
		return nil
	}
	return fmt.Errorf("cannot tell which column to use: set %s in a config, or pass %s", strings.Join(settings, " and "), strings.Join(flags, " "))
}
