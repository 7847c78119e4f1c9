package schemas

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
)

// RunsTable has one row for each run.
var RunsTable = newTable("runs", runRows)

// ResultTables are all the other tables, without the fields that say which run
// a row belongs to; see [Table.Stored] and [Table.Labelled].
var ResultTables = []Table{
	newTable("settings", settingRows),
	resultTable("warnings", warningRows),
	resultTable("checks", checkRows),
	resultTable("sources", sourceRows),
	resultTable("source_columns", sourceColumnRows),
	resultTable("dropped", droppedRows),
	resultTable("groups", groupRows),
	resultTable("degrees", degreeRows),
	resultTable("mixing", mixingRows),
	resultTable("estimates", estimateRows),
	resultTable("verdicts", verdictRows),
	resultTable("predictions", predictionRows),
	stepTable("periods", historicalOf, periodRows),
	stepTable("change_points", changesOf, changePointRows),
	stepTable("segments", changesOf, segmentRows),
	stepTable("segment_shares", changesOf, segmentShareRows),
	stepTable("attachment_ratios", attachmentOf, ratioRows),
	stepTable("attachment_bins", attachmentOf, ratioBinRows),
	stepTable("attachment_history", attachmentOf, preferenceRows),
	stepTable("tuning", tuningOf, tuningRows),
	stepTable("tuning_groups", tuningOf, tuningGroupRows),
	stepTable("tuning_pairs", tuningOf, tuningPairRows),
	stepTable("tuning_degrees", tuningOf, tuningDegreeRows),
}

func historicalOf(r *Result) *kpa.Historical { return r.Historical }
func changesOf(r *Result) *kpa.ChangePoints  { return r.ChangePoint }
func attachmentOf(r *Result) *kpa.Attachment { return r.Attachment }
func tuningOf(r *Result) *Tuning             { return r.Tuning }

// resultTable is empty for a run that found nothing.
func resultTable[R any](name string, rows func(*Result) []R) Table {
	return newTable(name, func(record *Record) []R {
		if record.Result == nil {
			return nil
		}
		return rows(record.Result)
	})
}

// stepTable is empty where its step did not run.
func stepTable[Step, R any](name string, step func(*Result) *Step, rows func(*Step) []R) Table {
	return resultTable(name, func(result *Result) []R {
		if step(result) == nil {
			return nil
		}
		return rows(step(result))
	})
}

type runKey struct {
	Graph string `column:"graph"`
	AsOf  *date  `column:"as_of"`
	RunID string `column:"run_id"`
}

func keyOf(run *Run) runKey { return runKey{run.Graph, (*date)(run.AsOf), run.ID} }

type runRow struct {
	runKey
	Status     string     `column:"status"`
	Reason     optional   `column:"reason"`
	StartedAt  time.Time  `column:"started_at"`
	ReadAt     *time.Time `column:"read_at"`
	FinishedAt *time.Time `column:"finished_at"`
	Version    string     `column:"version"`
	Selected   optional   `column:"selected"`
	Config     string     `column:"config"`
	Timings    jsonText   `column:"timings"`
	inputCells
}

type inputCells struct {
	Rows        *int64     `column:"input_rows"`
	Edges       *int64     `column:"edges"`
	ScoredEdges *int64     `column:"scored_edges"`
	Nodes       *int64     `column:"nodes"`
	Directed    *bool      `column:"directed"`
	Repeats     optional   `column:"repeats"`
	NewestEdge  kpa.Moment `column:"newest_edge"`
}

func runRows(record *Record) []runRow {
	run := &record.Run
	seconds := map[string]float64{}
	for _, timing := range run.Timings {
		seconds[timing.Step] += timing.Seconds
	}
	timings, _ := json.Marshal(seconds) // Durations are finite.
	var input inputCells
	if record.Result != nil {
		in := &record.Result.Input
		input = inputCells{&in.Rows, &in.Edges, &in.ScoredEdges, &in.Nodes, &in.Directed, optional(in.Repeats), in.NewestEdge}
	}
	return []runRow{{
		keyOf(run), string(run.Status), optional(run.Reason), run.StartedAt, run.ReadAt, run.FinishedAt,
		run.Version, optional(run.Selected), run.Config, jsonText(timings), input,
	}}
}

type settingRow struct {
	Key      string `column:"setting"`
	Value    string `column:"value"`
	Defining bool   `column:"defining"`
}

func settingRows(record *Record) (rows []settingRow) {
	for _, setting := range record.Run.Settings {
		rows = append(rows, settingRow(setting))
	}
	return rows
}

type warningRow struct {
	Number  int64  `column:"warning"`
	Message string `column:"message"`
}

func warningRows(result *Result) (rows []warningRow) {
	for i, message := range result.Warnings {
		rows = append(rows, warningRow{int64(i + 1), message})
	}
	return rows
}

type checkRow struct {
	Name    string   `column:"name"`
	Outcome string   `column:"outcome"`
	Value   *float64 `column:"value"`
	Limit   *float64 `column:"allowed"`
	Detail  optional `column:"detail"`
}

func checkRows(result *Result) (rows []checkRow) {
	for _, check := range result.Checks {
		rows = append(rows, checkRow{check.Name, string(check.Outcome), check.Value, check.Limit, optional(check.Detail)})
	}
	return rows
}

type sourceRow struct {
	Of     string   `column:"source"`
	Name   string   `column:"name"`
	Format string   `column:"format"`
	Notes  optional `column:"notes"`
}

func sourceRows(result *Result) (rows []sourceRow) {
	for _, source := range result.Input.Sources {
		rows = append(rows, sourceRow{source.Of, source.Name, source.Format, optional(strings.Join(source.Notes, "\n"))})
	}
	return rows
}

type sourceColumnRow struct {
	Of       string   `column:"source"`
	Column   string   `column:"column_name"`
	Setting  optional `column:"setting"`
	Inferred bool     `column:"inferred"`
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

type droppedRow struct {
	Reason string `column:"reason"`
	Rows   int64  `column:"input_rows"`
}

func droppedRows(result *Result) (rows []droppedRow) {
	for _, count := range result.Input.Dropped.Counts() {
		rows = append(rows, droppedRow{count.Reason, count.Rows})
	}
	return rows
}

type groupRow struct {
	Name      string `column:"group_name"`
	Nodes     int64  `column:"nodes"`
	Isolated  int64  `column:"isolated_nodes"`
	Degree    int64  `column:"degree"`
	SameEdges int64  `column:"same_edges"`
}

func groupRows(result *Result) (rows []groupRow) {
	for _, group := range result.Groups {
		rows = append(rows, groupRow{group.Name, group.Nodes, group.IsolatedNodes, group.Degree, group.SameEdges})
	}
	return rows
}

type degreeRow struct {
	Group  string `column:"group_name"`
	Degree int64  `column:"degree"`
	Nodes  int64  `column:"nodes"`
}

func degreeRows(result *Result) (rows []degreeRow) {
	for _, group := range result.Groups {
		for _, count := range group.Degrees {
			rows = append(rows, degreeRow{group.Name, count.Degree, count.Nodes})
		}
	}
	return rows
}

type mixingRow struct {
	Source string `column:"source_group"`
	Target string `column:"target_group"`
	Edges  int64  `column:"edges"`
}

func mixingRows(result *Result) []mixingRow {
	rows := make([]mixingRow, len(result.Mixing))
	for i, cell := range result.Mixing {
		rows[i] = mixingRow{cell.SourceGroup, cell.TargetGroup, cell.Edges}
	}
	return rows
}
