package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// checkSettings refuses what Spark cannot honour, whatever the sources hold.
func (e *Engine) checkSettings() error {
	settings := e.plan.Settings
	var faults []error
	refuse := func(wrong bool, setting, instead string) {
		if wrong {
			faults = append(faults, fmt.Errorf("the Spark engine cannot honour %s; %s, or set engine: local", setting, instead))
		}
	}
	for _, request := range []connectors.Request{e.columns.Edges, e.columns.Nodes} {
		of := request.Of
		refuse(request.From == "-", of+".from: - (standard input)", "name a path that the cluster can read")
		refuse(strings.Contains(request.From, "**") && !config.IsPostgres(request.From), "** in "+of+".from", "name the folder, which is searched in depth")
		refuse(!slices.Contains([]config.Format{"", config.CSV, config.TSV, config.Parquet}, request.Format), of+".format: "+string(request.Format), "use csv, tsv or parquet")
		refuse(request.Version != nil, of+".version", "export that version to plain Parquet")
		refuse(request.Delimiter == "space" || request.Delimiter == " ", of+".delimiter: space", "use a file with one character between fields")
		refuse(request.Comment != "" && request.Comment != "none", of+".comment", "remove the comment lines")
	}
	refuse(settings.Nodes.Conflicts == config.FirstLabelWins, "nodes.conflicts: first, since its rows have no order", "give each node one label")
	refuse(settings.MemoryLimit != 0, "memory_limit", "size the cluster's executors")
	refuse(settings.Edges.TimeFormat != "" && e.plan.UsesTimes(), "edges.time_format", "write the times as timestamps, numbers or ISO 8601 text")
	if e.columns.Edges.Names(schemas.Time) && e.plan.UsesTimes() {
		faults = append(faults, e.checkResolution())
	}
	if err := errors.Join(faults...); err != nil {
		return reduce.SettingsErrorf("%w", err)
	}
	return nil
}

func (e *Engine) checkResolution() error {
	if e.plan.Settings.History.Resolution.IsSet() {
		return nil
	}
	return reduce.SettingsErrorf("the Spark engine groups the edges' times, so it needs history.resolution, such as 1h; or set edges.time: none")
}
