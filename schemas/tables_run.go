package schemas

import (
	"encoding/json"
	"time"

	"github.com/kindred/kindred/kpa"
)

// RunsTable has one row for each run.
var RunsTable = newTable(Table{Name: "runs", Since: 1, Key: "run_id", Doc: "Every run, whatever its outcome."}, runRows)

type runKey struct {
	Graph string `column:"graph" doc:"The name of the graph."`
	AsOf  *date  `column:"as_of" doc:"The last day whose edges count; NULL for a run without --as-of."`
	RunID string `column:"run_id" doc:"The id of the run."`
}

func keyOf(run *Run) runKey { return runKey{run.Graph, (*date)(run.AsOf), run.ID} }

type runRow struct {
	runKey
	Status     string     `column:"status" doc:"running, complete, rejected, failed or interrupted."`
	Reason     optional   `column:"reason" doc:"Why the run was rejected, failed or was interrupted."`
	StartedAt  time.Time  `column:"started_at" doc:"When the run started."`
	ReadAt     *time.Time `column:"read_at" doc:"When the source was read."`
	FinishedAt *time.Time `column:"finished_at" doc:"When the run ended; NULL if it is running or was killed."`
	Version    string     `column:"version" doc:"The version of Kindred."`
	Selected   optional   `column:"selected" doc:"The value of --select."`
	Config     string     `column:"config" doc:"YAML that repeats the run, with variables unexpanded and no secrets."`
	Timings    jsonText   `column:"timings" doc:"Seconds by step."`
	inputCells
	SetID     optional `column:"set_id" since:"3" doc:"With groupings, the id of the run on the whole graph, which all runs of a set share; otherwise NULL."`
	Grouping  optional `column:"grouping_name" since:"3" doc:"The name under groupings; NULL for a run on the whole graph."`
	LiveEdges *int64   `column:"live_edges" since:"3" doc:"Edges that had not ended, which the snapshot used; NULL if none had, or without that step."`
}

type inputCells struct {
	Rows        *int64     `column:"input_rows" doc:"Rows read: edges plus all that were dropped."`
	Edges       *int64     `column:"edges" doc:"Edges kept."`
	ScoredEdges *int64     `column:"scored_edges" doc:"Edges inside the window."`
	Nodes       *int64     `column:"nodes" doc:"Nodes that have an edge."`
	Directed    *bool      `column:"directed" doc:"Whether the graph is directed."`
	Repeats     optional   `column:"repeats" doc:"What was done with repeated pairs: keep or collapse."`
	NewestEdge  kpa.Moment `column:"newest_edge" doc:"The time of the last edge: RFC 3339, or a plain number if times are not dates."`
}

func runRows(record *Record) []runRow {
	run := &record.Run
	seconds := map[string]float64{}
	for _, timing := range run.Timings {
		seconds[timing.Step] += timing.Seconds
	}
	timings, _ := json.Marshal(seconds) // Durations are finite.
	var input inputCells
	var live *int64
	if record.Result != nil {
		in := &record.Result.Input
		input = inputCells{&in.Rows, &in.Edges, &in.ScoredEdges, &in.Nodes, &in.Directed, optional(in.Repeats), in.NewestEdge}
		live = in.LiveEdges
	}
	return []runRow{{
		keyOf(run), string(run.Status), optional(run.Reason), run.StartedAt, run.ReadAt, run.FinishedAt,
		run.Version, optional(run.Selected), run.Config, jsonText(timings), input, optional(run.SetID), optional(run.Grouping), live,
	}}
}

var settingsTable = newTable(Table{
	Name: "settings", Since: 2, Key: "setting",
	Doc: "The settings in force.",
}, settingRows)

type settingRow struct {
	Key      string `column:"setting" doc:"The config key."`
	Value    string `column:"value" doc:"Its value, with no secret in it."`
	Defining bool   `column:"defining" doc:"Whether a change in it changes what the figures mean."`
}

func settingRows(record *Record) (rows []settingRow) {
	for _, setting := range record.Run.Settings {
		rows = append(rows, settingRow{setting.Key, setting.Value, setting.Defining})
	}
	return rows
}

var warningsTable = resultTable(Table{
	Name: "warnings", Since: 2, Key: "warning",
	Doc: "What the run warned of.",
}, warningRows)

type warningRow struct {
	Number  int64  `column:"warning" doc:"Its place in the list, from 1."`
	Message string `column:"message" doc:"The warning."`
}

func warningRows(result *Result) (rows []warningRow) {
	for i, message := range result.Warnings {
		rows = append(rows, warningRow{int64(i + 1), message})
	}
	return rows
}

var checksTable = resultTable(Table{
	Name: "checks", Since: 2, Index: "name",
	Doc: "The outcomes of the data checks.",
}, checkRows)

type checkRow struct {
	Name    string   `column:"name" doc:"The key under checks in the config, or as_of or settings."`
	Outcome string   `column:"outcome" doc:"passed, skipped, warned or failed."`
	Value   *float64 `column:"value" doc:"What was measured."`
	Limit   *float64 `column:"allowed" doc:"The limit."`
	Detail  optional `column:"detail" doc:"The outcome in words."`
}

func checkRows(result *Result) (rows []checkRow) {
	for _, check := range result.Checks {
		rows = append(rows, checkRow{check.Name, string(check.Outcome), check.Value, check.Limit, optional(check.Detail)})
	}
	return rows
}
