package text

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/kindred/kindred/schemas"
)

// A chunk is a run of whole records.
type chunk struct {
	// text ends with a line end, and has [slack].
	text []byte
	// line is the number of the first of its lines.
	line, lines int64
}

// A chunker cuts a stream between records.
type chunker struct {
	*dialect
	reader io.Reader
	// rest is the start of the record that the last chunk stopped short of.
	rest []byte
	// line is the number of the line that rest starts on.
	line int64
	// lastLine is the last so far that has a value, unless it is long.
	lastLine []byte
	// ended is the reader's last error, held until the records before it are out.
	ended error
}

// longestRecord counts the line end.
const longestRecord = schemas.MaxText + 1

var errLongLine = errors.New("the line is longer than the limit of 16 MiB, or opens a quote that is not closed")

// next reads a chunk of about the given size into buffer, which it grows if it
// must. After the last chunk it returns io.EOF.
func (c *chunker) next(buffer []byte, size int) (chunk, error) {
	text, end := buffer[:0], 0
	text = append(text, c.rest...)
	for end == 0 {
		switch {
		case len(text) >= longestRecord:
			return chunk{}, errLongLine
		case c.ended == nil:
			text, c.ended = fill(c.reader, text, min(len(text)+max(size, len(text)), longestRecord))
			end = c.lastRecordEnd(text)
		case errors.Is(c.ended, io.EOF) && len(text) > 0:
			text = endLine(text)
			end = len(text)
		default:
			return chunk{}, c.ended
		}
	}
	c.rest = append(c.rest[:0], text[end:]...)
	cut := chunk{text: text[:end], line: c.line, lines: countLines(text[:end])}
	c.line += cut.lines
	if filled := bytes.TrimRight(cut.text, " \t\r\n,;|"); len(filled) > 0 {
		const longestFooter = 200
		last := filled[bytes.LastIndexByte(filled, '\n')+1:]
		if c.lastLine = c.lastLine[:0]; len(last) <= longestFooter {
			c.lastLine = append(c.lastLine, last...)
		}
	}
	return cut, nil
}

// fill reads until text has the given length, and leaves [slack]. Unlike
// io.ReadFull it keeps the end of a stream apart from a truncated archive.
func fill(reader io.Reader, text []byte, length int) ([]byte, error) {
	text = slices.Grow(text, length-len(text)+slack)
	for len(text) < length {
		n, err := reader.Read(text[len(text):length])
		if text = text[:len(text)+n]; err != nil {
			return text, err
		}
	}
	return text, nil
}

// endLine makes text fit for a splitter.
func endLine(text []byte) []byte {
	if !bytes.HasSuffix(text, []byte{'\n'}) {
		text = append(text, '\n')
	}
	return slices.Grow(text, slack)
}

func countLines(text []byte) int64 { return int64(bytes.Count(text, []byte{'\n'})) }

// lastRecordEnd returns the length of the whole records in text, which starts
// with a record.
func (d *dialect) lastRecordEnd(text []byte) int {
	end := bytes.LastIndexByte(text, '\n') + 1
	if !d.multiline {
		return end
	}
	for inside := d.endsInQuotes(text[:end]); ; {
		// The line ends after the last odd run of quotes are all alike.
		run, opens := d.lastOddQuotes(text[:end])
		if !inside {
			if last := bytes.LastIndexByte(text[run+1:end], '\n'); last >= 0 || run < 0 {
				return run + 1 + last + 1
			}
		}
		if end = run; opens {
			inside = !inside
		} else {
			inside = d.endsInQuotes(text[:end])
		}
	}
}

// endsInQuotes reports whether text ends within a quoted field. It works
// backwards, and mostly looks at one field only, since runs of quotes act so:
//
//   - an even run changes nothing;
//   - an odd run where a field could start either opens or closes one;
//   - any other odd run closes a field or is a stray, and ends outside.
func (d *dialect) endsInQuotes(text []byte) (inside bool) {
	for {
		run, opens := d.lastOddQuotes(text)
		if !opens {
			return inside
		}
		text, inside = text[:run], !inside
	}
}

// lastOddQuotes returns the start of the last run of an odd number of quotes,
// or -1, and whether a field could start there.
func (d *dialect) lastOddQuotes(text []byte) (run int, opens bool) {
	for {
		last := lastQuote(text)
		if last < 0 {
			return -1, false
		}
		text = bytes.TrimRight(text[:last], `"`)
		run = len(text)
		if isOdd, isEscaped := (last-run)%2 == 0, d.backslashes && endsInEscape(text); isOdd == isEscaped {
			continue
		}
		before := run - 1
		for before >= 0 && d.is(text[before], pads) {
			before--
		}
		return run, before < 0 || d.is(text[before], delimits)
	}
}

// lastQuote steps back by blocks, since only the forward search is vectorised.
func lastQuote(text []byte) int {
	const block = 2048
	for end := len(text); end > 0; end -= block {
		if bytes.IndexByte(text[max(0, end-block):end], '"') >= 0 {
			return bytes.LastIndexByte(text[:end], '"')
		}
	}
	return -1
}
