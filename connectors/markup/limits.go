package markup

import (
	"errors"
	"io"

	"github.com/kindred/kindred/schemas"
)

const (
	deepestNesting = 64
	mostAttributes = 10_000
	mostKept       = 100
	// longestStretch bounds what a parser may hold of one value, and the time that a
	// compression bomb can take.
	longestStretch = schemas.MaxText
)

var (
	errTooDeep        = errors.New("the nesting is deeper than the limit of 64")
	errManyAttributes = errors.New("there are more attributes than the limit of 10,000, of which 100 may have names that Kindred reads")
	errLongStretch    = errors.New("a node or an edge, or the text between two, is longer than the limit of 16 MiB")
	errSecondGraph    = errors.New("the file holds a second graph; keep one graph in a file")
	errNoGraph        = errors.New("the file holds no graph")
	errCutShort       = errors.New("the file ends before its graph does: it is cut short")
)

// A guardedReader fails once too much was read for one node or edge, or the run has stopped.
type guardedReader struct {
	text    io.Reader
	stopped func() error
	// unused counts the bytes since the last node or edge.
	unused int
}

func (r *guardedReader) Read(buffer []byte) (int, error) {
	if err := r.stopped(); err != nil {
		return 0, err
	}
	if r.unused > longestStretch {
		return 0, errLongStretch
	}
	n, err := r.text.Read(buffer)
	r.unused += n
	return n, err
}
