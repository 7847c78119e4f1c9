package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
)

// sessionSettings pin whatever a cluster's own defaults could change in a result.
var sessionSettings = []string{
	"ansi.enabled=true",
	"parser.escapedStringLiterals=false",
	"variable.substitute=true",
	"session.timeZone=UTC",
	"timestampType=TIMESTAMP_LTZ",
	"files.ignoreCorruptFiles=false",
	"files.ignoreMissingFiles=false",
	// Otherwise a row with too few or too many fields passes.
	"csv.parser.columnPruning.enabled=false",
	"sources.partitionColumnTypeInference.enabled=false",
	"parquet.inferTimestampNTZ.enabled=true",
	"legacy.parquet.nanosAsLong=false",
	// Otherwise each statement parses and resolves every view beneath it again.
	"legacy.storeAnalyzedPlanForView=true",
	// These let Spark split a hub's rows among tasks when it joins the labels.
	"adaptive.enabled=true",
	"adaptive.skewJoin.enabled=true",
	"adaptive.forceOptimizeSkewedJoin=true",
	"optimizer.canChangeCachedPlanOutputPartitioning=true",
}

// workspace is a session and what was made in it. In its statements, $ marks the name of a view.
type workspace struct {
	session spark.Session
	// nonce goes into each scan and each view's name. Spark shares its cache among
	// sessions: it would serve one run the rows that another had read from the same
	// path, and evict every run's rows when one dropped a view of the same name.
	nonce string
	// views lists those that were defined, oldest first.
	views []string
	// script holds the statements that set up the session and its sources and, in a
	// dry run, all later ones, which are not run and so give no rows.
	script []string
	dryRun bool
}

// view is a named query.
type view struct {
	name, query string
	keep        keeping
}

// keeping says whether and when a view's rows are cached.
type keeping uint8

const (
	uncached keeping = iota
	cachedOnUse
	cachedAtOnce
)

func (v view) String() string {
	command := [...]string{uncached: "CREATE OR REPLACE TEMPORARY VIEW", cachedOnUse: "CACHE LAZY TABLE", cachedAtOnce: "CACHE TABLE"}
	return fmt.Sprintf("%s %s AS\n%s", command[v.keep], v.name, v.query)
}

func (w *workspace) connect(ctx context.Context, url string) (err error) {
	if w.session, err = spark.Connect(url); err != nil {
		return reduce.SettingsErrorf("%w", err)
	}
	for _, setting := range sessionSettings {
		if err := w.prepare(ctx, "SET spark.sql."+setting, ""); err != nil {
			return err
		}
	}
	return nil
}

// viewName cannot match in a user's text, in which [spark.String] leaves no $.
var viewName = regexp.MustCompile(`\$([a-z]\w*)`)

func (w *workspace) named(sql string) string { return viewName.ReplaceAllString(sql, "${1}_"+w.nonce) }

// prepare runs a statement that belongs in the script.
func (w *workspace) prepare(ctx context.Context, sql, secret string) (err error) {
	if secret == "" {
		err = w.run(ctx, sql)
	} else {
		err = w.session.RunWithSecret(ctx, w.named(sql), secret)
	}
	if err == nil {
		w.script = append(w.script, w.named(sql))
	}
	return err
}

func (w *workspace) run(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if err := w.query(ctx, sql, nil); err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) query(ctx context.Context, sql string, each func(spark.Row) error) error {
	if w.dryRun {
		w.script = append(w.script, w.named(sql))
		return nil
	}
	return w.session.Run(ctx, w.named(sql), each)
}

func (w *workspace) define(ctx context.Context, v view) error {
	w.views = append(w.views, v.name)
	return w.run(ctx, v.String())
}

// release drops all but the oldest views, and their cached rows. Each needs those before it.
func (w *workspace) release(ctx context.Context, keep int) error {
	for last := len(w.views) - 1; last >= keep; last-- {
		if err := w.run(ctx, "DROP VIEW IF EXISTS "+w.views[last]); err != nil {
			return fmt.Errorf("releasing the cluster's cache: %w", err)
		}
		w.views = w.views[:last]
	}
	return nil
}

func (w *workspace) disconnect(ctx context.Context) error {
	if w.session == nil {
		return nil
	}
	err := w.release(ctx, 0)
	if errors.Is(err, spark.ErrUnreachable) {
		// The cache went with the server, and the run has said so.
		err = nil
	}
	err = errors.Join(err, w.session.Close())
	w.session, w.views = nil, nil
	return err
}
