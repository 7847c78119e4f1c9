package text

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// A countLine is a first record that may count the nodes and the edges below it, as
// "5 7" or "5 5 7" does. Only the whole file can show that, so it is read last.
type countLine struct {
	chunk
	nodes, edges schemas.Cell
	// unlikeRows is set if it has another width than the rows, or more edges than an id could be.
	// farFromRows is set if it has that width, or edges that not even the next of sparse ids could be.
	unlikeRows, farFromRows bool
	// exceeded is set once an id is no number up to nodes.
	exceeded atomic.Bool
}

// findCountLine returns the first record if the others could be what it counts, or nil.
func findCountLine(request *connectors.Request, h *head, rows []record) *countLine {
	first, below := rows[0], rows[1:]
	if request.Of != connectors.OfEdges || request.Header != nil || len(below) < fewestToJudge || first.filled() < 2 || first.filled() > 3 {
		return nil
	}
	fields := first.fields[:first.filled()]
	isSquare := len(fields) == 3 && fields[0] == fields[1]
	if isSquare {
		fields = fields[1:]
	}
	nodes, hasNodes := schemas.ParseNumber([]byte(fields[0]))
	edges, hasEdges := schemas.ParseNumber([]byte(fields[1]))
	if !hasNodes || !hasEdges || edges < schemas.Cell(len(below)/2) || !every(below, 0, isUpTo(nodes)) || !every(below, 1, isUpTo(nodes)) {
		return nil
	}
	// Among rows of three fields, "5 5 7" may be a loop with its weight or time, and "5 4 7" is an edge.
	otherWidth := first.filled() != below[0].filled()
	if !otherWidth && len(fields) == 3 && edges <= nodes+1 {
		return nil
	}
	return &countLine{
		chunk: chunk{text: endLine(bytes.Clone(h.text[first.at:first.end])), line: first.line, lines: 1},
		nodes: nodes, edges: edges, unlikeRows: otherWidth || !isSquare && edges > nodes+1, farFromRows: otherWidth || !isSquare && edges/2 > nodes,
	}
}

func (c *countLine) noteIDs(ids *schemas.Column) {
	if len(ids.Cells) > 0 && slices.Max(ids.Cells) > c.nodes {
		c.exceeded.Store(true)
	}
}

// settleCountLine skips the line if it counts the rows, which may list each edge both
// ways, and otherwise reads it as one of them.
func (r *reading) settleCountLine(t *table) error {
	line, rows := t.countLine, schemas.Cell(t.rows.Load())
	if line == nil {
		return nil
	}
	// Among this many rows, it is no chance that the first has the largest ids.
	const manyRows = 100
	endsComeFirst := max(t.layout[schemas.Source], t.layout[schemas.Target]) == 1
	switch matches := rows == line.edges || rows == 2*line.edges; {
	case line.exceeded.Load() || !endsComeFirst && !line.farFromRows || !matches && (!line.farFromRows || rows < manyRows):
		return newParser(&r.request, 0, r.sink, &r.offsets).parse(t, line.chunk, unreserved)
	case !matches || !line.unlikeRows:
		return t.errorAt(line.line, fmt.Errorf("this may be an edge, or count the nodes and edges (%d rows follow it); set edges.header to true to skip it, or to false", rows))
	}
	r.info.Report.Notes = append(r.info.Report.Notes, fmt.Sprintf("%s:%d counts the nodes and edges, so it was skipped.", t.name, line.line))
	return nil
}

var (
	footerWord = regexp.MustCompile(`^\pL\D+$`)
	thousands  = regexp.MustCompile(`[,.'\pZ](\d{3})`)
)

// checkLastRow refuses a footer in any language: a word and then the number of rows
// above it, with or without the header, where the rows are not of that shape.
func (t *table) checkLastRow() error {
	above, fields := t.rows.Load()-1, splitLine(string(t.chunker.lastLine), t.dialect.delimiter)
	if above < fewestToJudge || len(fields) < 2 || !t.mayHaveTotal() || !slices.Contains(t.layout, 1) || !footerWord.MatchString(fields[0]) {
		return nil
	}
	if total, _ := strconv.ParseInt(thousands.ReplaceAllString(fields[1], "$1"), 10, 64); total != above && total != above+1 {
		return nil
	}
	word := fmt.Sprintf("%.40q", fields[0])
	return fmt.Errorf("%s: %w", t.name, schemas.Quoting(word, fmt.Errorf("the last row has %s and the number of rows, so it is a footer; remove it", word)))
}
