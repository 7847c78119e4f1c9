package connectors

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// Request says what to read from a source.
type Request struct {
	config.Source
	// Of is "edges" or "nodes", the section of the config that errors name.
	Of string
	// Fields holds the columns that are asked for, by role.
	Fields []Field
	// LabelsElsewhere is set if no column of labels is to be inferred: the edges
	// have a table of nodes, or the nodes have groupings.
	LabelsElsewhere bool
	// SkipTimes leaves the edges' times undecoded, though their column is still
	// chosen, unless they are needed to order deletions.
	SkipTimes bool
	Times     TimeRules
	// Directed is the setting edges.directed.
	Directed *bool
	// Nodes is what to read of the nodes, if the file of the edges has them; nil if
	// they come from elsewhere.
	Nodes *Request
	// FirstID is the id of the first row in a list of labels; nil if unset.
	FirstID *int64
	// WatchesWeights asks for [schemas.UnusedWeight], if a column looks like it.
	WatchesWeights bool
}

// Field is a column that a source is asked for.
type Field struct {
	// Setting is the config key that errors and reports name.
	Setting string
	// Column is a name or a position; empty if unset.
	Column string
	Kind   schemas.Kind
	// Endless is [TimeRules.Endless] for this column.
	Endless bool
}

// TimeRules say how to read the time column.
type TimeRules struct {
	// Unit makes numbers dates; 0 leaves them numbers.
	Unit time.Duration
	// Format spells date text; empty means the unambiguous spellings.
	Format string
	// Zone is for times that have none.
	Zone *time.Location
	// Endless reads infinity, and dates such as 9999-12-31, as no time.
	Endless bool
}

// The values of [Request.Of].
const (
	OfEdges = "edges"
	OfNodes = "nodes"
)

// NewRequest asks for the usual roles, with no column set.
func NewRequest(of string, source config.Source) Request {
	kinds := [schemas.UsualRoles]schemas.Kind{
		schemas.SourceGroup: schemas.Labels, schemas.TargetGroup: schemas.Labels, schemas.Group: schemas.Labels, schemas.Time: schemas.Times,
		schemas.Sign: schemas.Labels, schemas.UnusedWeight: schemas.Labels, schemas.EdgeType: schemas.Labels,
	}
	request := Request{Source: source, Of: of}
	for role, kind := range kinds {
		request.Fields = append(request.Fields, Field{Setting: schemas.Role(role).String(), Kind: kind})
	}
	return request
}

// EdgeRequest asks for the configured edges.
func EdgeRequest(settings *config.Config) Request {
	edges := &settings.Edges
	request := NewRequest(OfEdges, edges.Source)
	request.Fields[schemas.Source].Column, request.Fields[schemas.Target].Column = edges.SourceColumn, edges.TargetColumn
	request.Fields[schemas.SourceGroup].Column, request.Fields[schemas.TargetGroup].Column = edges.SourceGroup, edges.TargetGroup
	request.Fields[schemas.Time].Column = edges.Time
	request.LabelsElsewhere = settings.Nodes.From != ""
	request.Directed, request.WatchesWeights = edges.Directed, edges.Weight == ""
	request.Times = TimeRules{Unit: edges.TimeUnit.Duration(), Format: edges.TimeFormat, Zone: settings.Timezone.Location}
	return request
}

// NodeRequest asks for the configured nodes.
func NodeRequest(nodes config.Nodes) Request {
	request := NewRequest(OfNodes, nodes.Source)
	request.Fields[schemas.ID].Column, request.Fields[schemas.Group].Column = nodes.ID, nodes.Group
	request.FirstID = nodes.FirstID
	return request
}

// Add asks for one more column, which must be set, and returns its role. Settings
// that name one column share a role.
func (r *Request) Add(field Field) schemas.Role {
	role := slices.IndexFunc(r.Fields, func(asked Field) bool { return asked.Column == field.Column && asked.Kind == field.Kind })
	if role < 0 {
		role, r.Fields = len(r.Fields), append(slices.Clip(r.Fields), field)
	}
	return schemas.Role(role)
}

// Names reports whether the settings give a column for a role.
func (r *Request) Names(role schemas.Role) bool { return r.Fields[role].isSet() }

// NamesAny reports whether the settings give any column.
func (r *Request) NamesAny() bool { return slices.ContainsFunc(r.Fields, Field.isSet) }

// IsConfigured reports whether the settings give this name, in any letter case.
func (r *Request) IsConfigured(name string) bool {
	return slices.ContainsFunc(r.Fields, func(field Field) bool { return field.isSet() && strings.EqualFold(field.Column, name) })
}

// MayUse reports whether [Request.Choose] could pick a column for its name or its
// place, counted from 0, before the other columns are known.
func (r *Request) MayUse(name string, column int) bool {
	return r.IsConfigured(name) || r.IsConfigured(strconv.Itoa(column+1)) || IsUsualName(name) || isWeightLike(name)
}

func (f Field) isSet() bool {
	return f.Column != "" && (f.Kind != schemas.Times || f.Column != config.NoTime)
}

// TimeRulesOf returns the rules for one column of times.
func (r *Request) TimeRulesOf(role schemas.Role) TimeRules {
	rules := r.Times
	rules.Endless = r.Fields[role].Endless
	return rules
}

// Reads reports whether a source with this layout should decode a role.
func (r *Request) Reads(layout Layout, role schemas.Role) bool {
	return layout.Has(role) && (role != schemas.Time || !r.SkipTimes || layout.Has(schemas.Sign))
}

// Decoded lists the roles that a source with this layout should decode.
func (r *Request) Decoded(layout Layout) (roles []schemas.Role) {
	for role := range schemas.Role(len(layout)) {
		if r.Reads(layout, role) {
			roles = append(roles, role)
		}
	}
	return roles
}

// NewBatch makes an empty batch with a place for each role.
func (r *Request) NewBatch() schemas.Batch {
	return schemas.Batch{Columns: make([]schemas.Column, len(r.Fields)), Times: make([]schemas.TimeColumn, len(r.Fields))}
}
