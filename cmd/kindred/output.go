package main

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"golang.org/x/term"
)

// printJSON streams, where encoding/json would first hold 100 MB for 1,000 groups.
func printJSON[T any](w io.Writer, value T) error {
	options := []json.Options{jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false)}
	if isTerminal(w) {
		options = append(options, jsontext.WithIndent("  "))
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(json.MarshalWrite(buffered, value, options...), buffered.WriteByte('\n'), buffered.Flush())
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printable keeps users' text from breaking a table or steering the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
