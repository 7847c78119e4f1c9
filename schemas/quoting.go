package schemas

import (
	"errors"
	"strings"
)

// Quoting marks an error whose message repeats a piece of the input that may be
// a node's id. The user sees the piece, but no stored record may.
func Quoting(piece string, err error) error { return quotingError{err, piece} }

type quotingError struct {
	error
	piece string
}

func (e quotingError) Unwrap() error { return e.error }

// WithoutQuote returns an error's message, less the piece that [Quoting] marked.
func WithoutQuote(err error) string {
	quoting, marked := errors.AsType[quotingError](err)
	if !marked || quoting.piece == "" {
		return err.Error()
	}
	return strings.ReplaceAll(err.Error(), quoting.Error(), strings.Replace(quoting.Error(), quoting.piece, "…", 1))
}
