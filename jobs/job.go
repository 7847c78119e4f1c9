package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/jobs/reduce/local"
)

// Options are what the command line asks for.
type Options struct {
	Settings config.Options
	// AsOf is a day or a range of days; empty for all history.
	AsOf string
	// Select lists the steps to run; empty for all that the input allows.
	Select  []string
	Publish bool

	// Version is recorded with each run.
	Version string
	// Stdin is what the source "-" reads.
	Stdin io.Reader
	// Progress, if set, shows long reads.
	Progress func(task string, total int64) local.Progress
}

// Job is the runs that one command makes: a set for each date.
type Job struct {
	options   Options
	templates []runTemplate
	batches   []batch
}

// batch is dates that share their settings, and so one read of the sources.
type batch struct {
	settings *config.Config
	dates    []date
}

// New checks the options and settings. Its errors are the user's to mend.
func New(options Options) (*Job, error) {
	document, err := config.Read(options.Settings)
	if err != nil {
		return nil, err
	}
	zone, err := document.Zone()
	if err != nil {
		return nil, err
	}
	dates, err := parseDates(options.AsOf, time.Now(), zone)
	if err != nil {
		return nil, err
	}
	job := &Job{options: options}
	if err := job.resolve(document, dates); err != nil {
		return nil, err
	}
	if err := cmp.Or(checkSelected(options.Select, job.batches[0].settings), job.checkPublishable()); err != nil {
		return nil, err
	}
	return job, job.listTemplates(document)
}

func (j *Job) resolve(document *config.Document, dates []date) error {
	size := len(dates)
	settings, err := document.Resolve(dates[0].name)
	if err != nil {
		return err
	}
	// Which edge row comes first depends on which rows the date lets in.
	if document.UsesAsOf() || settings.Nodes.Conflicts == config.FirstLabelWins && settings.Nodes.From == "" {
		size = 1
	}
	if size < len(dates) && (location.IsPipe(settings.Edges.From) || location.IsPipe(settings.Nodes.From)) {
		return errors.New("these settings read the sources once for each date, but a pipe can be read only once")
	}
	for part := range slices.Chunk(dates, size) {
		if settings, err = document.Resolve(part[0].name); err != nil {
			return err
		}
		j.batches = append(j.batches, batch{settings, part})
	}
	return nil
}

func (j *Job) last() (*config.Config, date) {
	last := j.batches[len(j.batches)-1]
	return last.settings, last.dates[len(last.dates)-1]
}

func (j *Job) checkPublishable() error {
	settings, day := j.last()
	switch {
	case !j.options.Publish:
		return nil
	case settings.Graph == "":
		return errors.New("--publish needs the name that the recommender looks for: set graph in the config")
	case day.name == "":
		return errors.New("--publish needs --as-of, such as --as-of yesterday")
	case day.end.After(time.Now()):
		return fmt.Errorf("--publish needs a day that has ended, and %s has not in %s", day.name, settings.Timezone)
	case len(j.options.Select) > 0:
		return errors.New("--publish runs every step, so it cannot be used with --select")
	}
	return nil
}

func (j *Job) writesMetrics(settings *config.Config) bool {
	return j.options.Publish && settings.Metrics != ""
}

// graphName falls back on the name of the config, table or file.
func (j *Job) graphName(settings *config.Config) string {
	stem := func(path string) string {
		if path == "" || path == "-" || config.IsPostgres(path) {
			return ""
		}
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		return name
	}
	name := cmp.Or(settings.Graph, stem(j.options.Settings.File), settings.Edges.Table, stem(settings.Edges.From), "graph")
	// A file's name or a variable may hold any bytes; Postgres and Prometheus may not.
	return strings.ToValidUTF8(name, "\uFFFD")
}

func (j *Job) engine(part batch) reduce.Engine {
	plan := planReduction(part.settings, part.dates, j.options.Select)
	if part.settings.Engine != config.LocalEngine {
		return cluster.New(plan)
	}
	engine := local.New(plan, j.options.Stdin)
	if j.options.Progress != nil {
		engine.Progress = j.options.Progress
	}
	return engine
}

func withTimeout(ctx context.Context, settings *config.Config) (context.Context, context.CancelFunc) {
	if settings.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	timeout := time.Duration(settings.Timeout)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the timeout of %v has passed", timeout))
}
