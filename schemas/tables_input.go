package schemas

import (
	"strings"

	"github.com/kindred/kindred/kpa"
)

var sourcesTable = resultTable(Table{
	Name: "sources", Since: 2, Index: "source",
	Doc: "How each source was read.",
}, sourceRows)

type sourceRow struct {
	Of      string   `column:"source" doc:"edges or nodes."`
	Name    string   `column:"name" doc:"The file, folder or table."`
	Format  string   `column:"format" doc:"The format that was found."`
	Notes   optional `column:"notes" doc:"Remarks, one to a line."`
	Version *int64   `column:"version" since:"3" doc:"The version of a Delta table, or the snapshot id of an Iceberg table."`
}

func sourceRows(result *Result) (rows []sourceRow) {
	for _, source := range result.Input.Sources {
		rows = append(rows, sourceRow{source.Of, source.Name, source.Format, optional(strings.Join(source.Notes, "\n")), source.Version})
	}
	return rows
}

var sourceColumnsTable = resultTable(Table{
	Name: "source_columns", Since: 2, Index: "source",
	Doc: "What became of each column of a source.",
}, sourceColumnRows)

type sourceColumnRow struct {
	Of       string   `column:"source" doc:"edges or nodes."`
	Column   string   `column:"column_name" doc:"The name or position of the column."`
	Setting  optional `column:"setting" doc:"The config key that it filled; NULL if it went unused."`
	Inferred bool     `column:"inferred" doc:"Whether Kindred chose it."`
}

func sourceColumnRows(result *Result) (rows []sourceColumnRow) {
	for _, source := range result.Input.Sources {
		for _, use := range source.Columns {
			rows = append(rows, sourceColumnRow{source.Of, use.Column, optional(use.Setting), use.Inferred})
		}
		for _, unused := range source.Unused {
			rows = append(rows, sourceColumnRow{Of: source.Of, Column: unused})
		}
	}
	return rows
}

var droppedTable = resultTable(Table{
	Name: "dropped", Since: 2, Key: "reason",
	Doc: "Rows that became no edge.",
}, droppedRows)

type droppedRow struct {
	Reason string `column:"reason" doc:"The first cleaning rule that applied."`
	Rows   int64  `column:"input_rows" doc:"Rows dropped."`
}

func droppedRows(result *Result) (rows []droppedRow) {
	for _, count := range result.Input.Dropped.Counts() {
		rows = append(rows, droppedRow{count.Reason, count.Rows})
	}
	return rows
}

var groupsTable = resultTable(Table{
	Name: "groups", Since: 2, Key: "group_name",
	Doc: "The totals of each group.",
}, groupRows)

type groupRow struct {
	Name      string `column:"group_name" doc:"The group."`
	Nodes     int64  `column:"nodes" doc:"Members that have an edge."`
	Isolated  int64  `column:"isolated_nodes" doc:"Members without one."`
	Degree    int64  `column:"degree" doc:"The total degree of the members."`
	SameEdges int64  `column:"same_edges" doc:"Edges with both ends in the group."`
}

func groupRows(result *Result) (rows []groupRow) {
	for _, group := range result.Groups {
		rows = append(rows, groupRow{group.Name, group.Nodes, group.IsolatedNodes, group.Degree, group.SameEdges})
	}
	return rows
}

var degreesTable = resultTable(Table{
	Name: "degrees", Since: 2, Key: "group_name, degree",
	Doc: "The histogram of total degree in each group.",
}, degreeRows)

type degreeRow struct {
	Group  string `column:"group_name" doc:"The group."`
	Degree int64  `column:"degree" doc:"A degree that some member has."`
	Nodes  int64  `column:"nodes" doc:"Members with that degree."`
}

func degreeRows(result *Result) (rows []degreeRow) {
	for _, group := range result.Groups {
		for _, count := range group.Degrees {
			rows = append(rows, degreeRow{group.Name, count.Degree, count.Nodes})
		}
	}
	return rows
}

var mixingTable = listTable(Table{
	Name: "mixing", Since: 2, PackedSince: 3, Key: "source_group, target_group",
	Doc: "Edges between groups. An undirected edge counts once; a pair without edges has no row.",
}, mixingOf, func(_ int, cell *kpa.MixingCell) mixingRow {
	return mixingRow{cell.SourceGroup, cell.TargetGroup, cell.Edges}
})

type mixingRow struct {
	Source string `column:"source_group" doc:"The group at the source, or the earlier name if undirected."`
	Target string `column:"target_group" doc:"The group at the other end."`
	Edges  int64  `column:"edges" doc:"Edges between them."`
}

func mixingOf(record *Record) []kpa.MixingCell {
	if record.Result == nil {
		return nil
	}
	return record.Result.Mixing
}
