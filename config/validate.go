package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kindred/kindred/config/secrets"
)

// LocalEngine is the value of [Config.Engine] that needs no cluster.
const LocalEngine = "local"

// faults collects what is wrong, so that one run of the program shows it all.
type faults []error

func (f *faults) when(wrong bool, message string) {
	if wrong {
		*f = append(*f, errors.New(message))
	}
}

func (f *faults) unlessUpToOne(key string, value, low float64) {
	f.when(value < low || value > 1, fmt.Sprintf("%s must be from %v to 1", key, low))
}

func (c *Config) validate() error {
	var found faults
	local := c.Engine == LocalEngine
	found.when(!local && !strings.HasPrefix(c.Engine, "sc://"), "engine must be local, or sc://host:15002 for Spark Connect")

	found.when(c.Edges.From == "", "no edges to read: pass --edges FILE, or set edges.from in a config given with -c")
	c.Edges.validate("edges", local, &found)
	c.Nodes.validate("nodes", local, &found)
	found.when(c.Nodes.From == "" && c.Nodes.Table+c.Nodes.Query != "", "nodes.table and nodes.query need nodes.from")
	found.when(c.Edges.From == "-" && c.Nodes.From == "-", "edges.from and nodes.from cannot both be standard input")
	found.when((c.Edges.SourceGroup == "") != (c.Edges.TargetGroup == ""), "set both edges.source_group and edges.target_group, or neither")
	found.when(c.Edges.SourceGroup != "" && c.Nodes.From != "", "labels come from nodes.from or from edges.source_group and edges.target_group, not both")
	found.when(c.Edges.TimeUnit != "" && c.Edges.TimeFormat != "", "set edges.time_unit for numbers or edges.time_format for text, not both")

	labels := c.Nodes.From
	if labels == "" {
		labels = c.Edges.From
	}
	found.when(c.Nodes.Conflicts == FirstLabelWins && IsPostgres(labels),
		"nodes.conflicts: first needs files, since a table's rows have no order; choose one row a node in a query, with DISTINCT ON")

	c.validateGroupings(&found)
	c.validateSlices(&found)
	found.when(c.Edges.Ended != "" && c.Edges.Time == NoTime, "edges.ended needs the edges' times, but edges.time is none")
	found.when(c.Window.Last.IsSet() && c.Window.From != "", "set window.last or window.from, not both")
	bounds := c.Tuning.Bounds
	found.when(len(bounds) != 2 || bounds[0] <= 0 || bounds[0] > 1 || bounds[1] < 1, "tuning.bounds must be [low, high] with 0 < low ≤ 1 ≤ high")
	found.unlessUpToOne("tuning.strength", c.Tuning.Strength, 0)
	found.unlessUpToOne("tuning.affinity", c.Tuning.Affinity, -1)
	found.unlessUpToOne("checks.max_unlabelled", c.Checks.MaxUnlabelled, 0)
	found.unlessUpToOne("checks.max_group_shift", c.Checks.MaxGroupShift, 0)
	found.unlessUpToOne("checks.max_theta_shift", c.Checks.MaxThetaShift, 0)
	found.when(c.Checks.MaxEdgeChange < 0, "checks.max_edge_change must be 0 or more")
	found.when(c.Metrics != "" && !strings.HasSuffix(c.Metrics, ".prom"), "metrics must end in .prom, as the node exporter requires; each run replaces that file")
	return errors.Join(append(found, c.Results.validate())...)
}

func (s *Source) validate(section string, local bool, found *faults) {
	fault := func(wrong bool, message string) { found.when(wrong, strings.ReplaceAll(message, "@", section)) }
	switch {
	case s.From == "":
	case IsPostgres(s.From):
		fault((s.Table == "") == (s.Query == ""), "@.from is Postgres, so set either @.table or @.query")
		fault(s.Where != "" && s.Query != "", "@.where goes with @.table; put the condition in @.query")
		fault(s.Format != "" || s.Delimiter != "" || s.Header != nil || s.Comment != "" || s.Version != nil, "@.format, delimiter, header, comment and version are for files, but @.from is Postgres")
	case secrets.Address(s.From) != s.From && strings.Contains(s.From, "://"):
		fault(true, "@.from must be a file, or a URL with no password or token in it unless it is postgres://; give keys in the environment")
	case IsCatalog(s.From) && s.Table != "":
		fault(s.Where+s.Query != "", "@.where and query are for Postgres, but @.from is an Iceberg catalog")
	default:
		fault(s.Where != "", "@.where is SQL, which only Postgres runs, but @.from is a file; filter the rows before Kindred reads them, or clear it with --set @.where=")
		fault(s.Query != "", "@.query is for Postgres, but @.from is a file; clear it with --set @.query=")
		fault(s.Table != "", "@.table is for Postgres or an Iceberg catalog, but @.from is a file; clear it with --set @.table=")
		fault(secrets.IsAddress(s.From) && !IsS3(s.From) && (local || !strings.Contains(s.From, "://")),
			"@.from must be a file, folder or glob, -, a postgres:// or s3:// URL, or an Iceberg catalog with @.table"+pathAdvice)
		fault(s.Version != nil && s.Format != "" && s.Format != Delta && s.Format != Iceberg, "@.version is for Delta and Iceberg tables")
		fault(!delimiter.MatchString(s.Delimiter), "@.delimiter must be tab, space, or one character of ASCII other than a digit, quote or line end")
	}
}

var delimiter = regexp.MustCompile(`^(|tab|\\t|space|[^[:^ascii:]\d"\r\n\x00])$`)

const pathAdvice = "; write ./ before a path that looks like a connection string"

func (r *Results) validate() error {
	if !IsPostgres(r.To) && (secrets.IsAddress(r.To) || r.To == "-") {
		return errors.New("results.to must be an SQLite file or a URL such as postgres://user@host:5432/database" + pathAdvice)
	}
	return nil
}
