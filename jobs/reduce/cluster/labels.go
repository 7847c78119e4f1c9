package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// The label numbers that stand for no label.
const (
	noNodeRow = iota
	noLabel
)

// maxSpellings bounds the labels that come back from the cluster.
const maxSpellings = 100_000

// spelling is a label as some row writes it.
type spelling struct {
	text  string
	label int
	// since is the first cut that holds a row spelled so.
	since int
}

// labelCount counts the nodes that have a label from one cut on.
type labelCount struct {
	label, since int
	nodes        int64
}

// readLabels numbers the labels in the nodes or on the edges, and groups them.
func (e *Engine) readLabels(ctx context.Context, from *table) error {
	if err := e.define(ctx, e.nodeRows()); err != nil {
		return from.explain(err)
	}
	spellings, err := e.fetchSpellings(ctx, from)
	if err == nil && from == e.nodes {
		err = e.checkIDs(ctx, from, schemas.ID)
	}
	if err != nil {
		return from.explain(err)
	}
	for _, v := range []view{labelsView(spellings), e.nodesView()} {
		if err := e.define(ctx, v); err != nil {
			return err
		}
	}
	counts, err := e.countLabels(ctx, from)
	if err != nil {
		return err
	}
	for cut := range e.plan.Cuts {
		var seen []string
		for _, known := range spellings {
			if known.since <= cut {
				seen = append(seen, known.text)
			}
		}
		nodes := map[reduce.Label]int64{}
		for _, count := range counts {
			if count.since <= cut {
				nodes[e.labels[count.label]] += count.nodes
			}
		}
		grouping, err := e.rules.Group(seen, nodes)
		if err != nil {
			return err
		}
		e.groupings = append(e.groupings, grouping)
	}
	return nil
}

// nodeRows has a row for each time that a node is given a label, with the first
// cut that holds it.
func (e *Engine) nodeRows() view {
	if e.nodes != nil {
		selected := []string{e.id(e.nodes, schemas.ID) + " AS id", e.nodes.spelling(schemas.Group) + " AS spelling", "0 AS since"}
		return view{"node_rows", e.nodes.scan(e.nonce, selected), cachedOnUse}
	}
	since := "0"
	if window := e.times.window; window != nil {
		since = rank("t", window.Ends[:len(window.Ends)-1], e.times.literal)
	}
	return view{name: "node_rows", query: fmt.Sprintf(`SELECT stack(2, src, source_spelling, dst, target_spelling) AS (id, spelling), since
FROM (SELECT *, %s AS since FROM timed_edges WHERE %s)`, since, e.inAnyCut())}
}

var spellingsQuery = fmt.Sprintf("SELECT spelling, bigint(min(since)) FROM node_rows GROUP BY spelling LIMIT %d", maxSpellings+1)

func (e *Engine) fetchSpellings(ctx context.Context, from *table) (spellings []spelling, err error) {
	e.labels = []reduce.Label{noNodeRow: "", noLabel: ""}
	numbers := map[reduce.Label]int{"": noLabel}
	err = e.query(ctx, spellingsQuery, func(row spark.Row) error {
		text := row.Text(0)
		if err := reduce.CheckSpelling(text); err != nil {
			return rowFault{err}
		}
		label := e.rules.Label(text)
		if _, seen := numbers[label]; !seen {
			numbers[label], e.labels = len(e.labels), append(e.labels, label)
		}
		spellings = append(spellings, spelling{text, numbers[label], int(row.Int(1))})
		if err := e.rules.CheckCount(len(e.labels)); err != nil {
			return rowFault{err}
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(spellings) > maxSpellings:
		return nil, rowFault{fmt.Errorf("there are more than %d different labels, the most that the Spark engine takes; check the label column", maxSpellings)}
	case len(spellings) == 0 && from == e.nodes:
		return nil, reduce.EmptySource(from.Report)
	}
	return spellings, nil
}

// labelsView gives each spelling the number of its label.
func labelsView(spellings []spelling) view {
	rows := []string{fmt.Sprintf("('', %d)", noLabel)}
	for _, known := range spellings {
		if known.text != "" {
			rows = append(rows, fmt.Sprintf("(%s, %d)", spark.String(known.text), known.label))
		}
	}
	return view{name: "labels", query: "SELECT * FROM VALUES " + strings.Join(rows, ", ") + " AS labels(spelling, label)"}
}

// nodesView has one row for each node. Where label and other differ, its rows conflict.
func (e *Engine) nodesView() view {
	const query = `SELECT /*+ %sBROADCAST(labels) */ id, min(label) AS label, max(label) AS other, min(since) AS since
FROM node_rows JOIN labels USING (spelling)%s
GROUP BY id`
	if e.nodes == nil {
		// An edge row without a label says nothing of its node.
		return view{name: "nodes", query: fmt.Sprintf(query, "", fmt.Sprintf(" WHERE label <> %d", noLabel))}
	}
	// Spark splits a hub's rows only in a join that shuffles both sides, so the
	// nodes must not stay partitioned by id alone.
	return view{"nodes", fmt.Sprintf(query, "REBALANCE(id, label), ", ""), cachedOnUse}
}

const labelCountsQuery = "SELECT bigint(label), bigint(since), count(*), count_if(label <> other) FROM nodes GROUP BY label, since"

func (e *Engine) countLabels(ctx context.Context, from *table) (counts []labelCount, err error) {
	var conflicts int64
	err = e.query(ctx, labelCountsQuery, func(row spark.Row) error {
		counts, conflicts = append(counts, labelCount{int(row.Int(0)), int(row.Int(1)), row.Int(2)}), conflicts+row.Int(3)
		return nil
	})
	if err != nil || conflicts == 0 {
		return counts, err
	}
	return nil, e.query(ctx, "SELECT string(id), bigint(label), bigint(other) FROM nodes WHERE label <> other ORDER BY id LIMIT 1", func(row spark.Row) error {
		return reduce.Conflict(from.Report.Name, row.Text(0), string(e.labels[row.Int(1)]), string(e.labels[row.Int(2)]))
	})
}

// labelledEdges has every row with the label numbers of its ends.
func (e *Engine) labelledEdges() view {
	const name = "labelled_edges"
	if !e.labelled() {
		return view{name: name, query: "SELECT src, dst, t, 0 AS source_label, 0 AS target_label FROM timed_edges"}
	}
	columns := fmt.Sprintf("src, dst, t, coalesce(a.label, %[1]d) AS source_label, coalesce(b.label, %[1]d) AS target_label", noNodeRow)
	if e.nodes == nil {
		return view{name: name, query: "SELECT /*+ BROADCAST(a, b) */ " + columns +
			"\nFROM timed_edges LEFT JOIN labels a ON a.spelling = source_spelling LEFT JOIN labels b ON b.spelling = target_spelling"}
	}
	return view{name, "SELECT " + columns + "\nFROM timed_edges LEFT JOIN nodes a ON a.id = src LEFT JOIN nodes b ON b.id = dst", cachedAtOnce}
}
