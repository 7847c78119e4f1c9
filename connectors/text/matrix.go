package text

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

var matrixBanner = regexp.MustCompile(`(?i)^[%#]+\s*MatrixMarket.*`)

// A matrixSize is the size line of a Matrix Market file.
type matrixSize struct {
	// extent is the number of rows, then of columns.
	extent  [2]schemas.Cell
	entries int64
	line    int64
}

// findComment returns the submatches in the first comment that matches, or nil.
func (h *head) findComment(pattern *regexp.Regexp) []string {
	for _, comment := range h.comments {
		if found := pattern.FindStringSubmatch(comment.text); found != nil {
			return found
		}
	}
	return nil
}

// isMatrix reports whether a file is in the Matrix Market format.
func isMatrix(request *connectors.Request, path string, h *head) (bool, error) {
	if request.Of != connectors.OfEdges || request.Format != "" && request.Format != config.Matrix {
		return false, nil
	}
	banner := strings.ToLower(strings.Join(h.findComment(matrixBanner), ""))
	switch isTriangle := strings.Contains(banner, "symmetric") || strings.Contains(banner, "hermitian"); {
	case strings.Contains(banner, "array"):
		return false, errors.New("this is a dense Matrix Market array; only the coordinate form lists edges")
	case isTriangle && request.Directed != nil && *request.Directed:
		return false, errors.New("a symmetric matrix lists one triangle, whose entries have no direction; remove edges.directed")
	}
	_, extension := splitExtension(path)
	return banner != "" || extension == ".mtx" || request.Format == config.Matrix, nil
}

// findSize returns the size line, or nil if the first record is an entry. One
// that has the shape of an entry is taken for it only if it fits the others
// neither in extent nor in number.
func findSize(rows []record) *matrixSize {
	first, entries := rows[0], rows[1:]
	if first.filled() != 3 {
		return nil
	}
	var numbers [3]schemas.Cell
	for i := range numbers {
		var ok bool
		if numbers[i], ok = schemas.ParseNumber([]byte(first.fields[i])); !ok {
			return nil
		}
	}
	size := &matrixSize{extent: [2]schemas.Cell(numbers[:2]), entries: int64(numbers[2]), line: first.line}
	if len(entries) == 0 || entries[0].filled() != 3 || size.entries >= int64(len(entries)) {
		return size
	}
	for column, extent := range size.extent {
		if !every(entries, column, isUpTo(extent)) {
			return nil
		}
	}
	return size
}

// checkIndexes returns the number of cells before the first outside the matrix.
func (m *matrixSize) checkIndexes(indexes *schemas.Column, column int) (good int, err error) {
	if column < len(m.extent) {
		for row, index := range indexes.Cells {
			if index == 0 || index > m.extent[column] {
				id := fmt.Sprintf("%q", indexes.String(row))
				return row, schemas.Quoting(id, fmt.Errorf("%s is outside the %d × %d matrix that line %d declares, whose indexes start at 1; "+
					"if that line is an edge, set edges.header: false",
					id, m.extent[0], m.extent[1], m.line))
			}
		}
	}
	return len(indexes.Cells), nil
}

// checkSize compares the rows that were read with those that were declared.
func (t *table) checkSize() error {
	if t.size == nil || t.size.entries == t.rows.Load() {
		return nil
	}
	return t.errorAt(t.size.line, fmt.Errorf("the size line declares %d entries, but the file has %d; if that line is an edge, set edges.header: false",
		t.size.entries, t.rows.Load()))
}
