package main

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

func printJSON[T any](w io.Writer, value T) error {
	if isTerminal(w) {
		return schemas.WriteJSON(w, value, "  ")
	}
	return schemas.WriteJSON(w, value, "")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printable keeps users' text from breaking a table or steering the terminal.
func printable(text string) string { return findings.Visible(text) }
