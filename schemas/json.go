package schemas

import (
	"bufio"
	"cmp"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// WriteJSON writes what encoding/json would, and a line break, but as it goes: a
// result with 1,000 groups is over 100 MB of text. Without an indent it is one line.
func WriteJSON[T any](w io.Writer, value T, indent string) error {
	options := []json.Options{jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false)}
	if indent != "" {
		options = append(options, jsontext.WithIndent(indent))
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(json.MarshalWrite(buffered, value, options...), buffered.WriteByte('\n'), buffered.Flush())
}
