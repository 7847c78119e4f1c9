package text

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"
)

// A head is the start of a file, from which its form is found.
type head struct {
	// text is what was read of the stream, and rest gives the remainder.
	text []byte
	rest io.Reader
	// whole is set if text is the entire file.
	whole bool

	// The preamble is the comments and blank lines above the first record.
	comments []comment
	// separator is the delimiter that a spreadsheet's sep= line names, or 0.
	separator byte
	// bodyAt and bodyLine are the place and number of the line after the preamble.
	bodyAt   int
	bodyLine int64
}

// A comment is a line of the preamble.
type comment struct {
	text string
	line int64
}

const (
	headSize = 32 << 10
	// headLines is the fewest lines of the body that a head should hold.
	headLines    = 20
	mostComments = 1 << 20
)

// readHead reads on until it is well past the preamble, in which the marks
// start comments. An error is of the line h.bodyLine.
func readHead(stream io.Reader, marks string) (*head, error) {
	h := &head{rest: stream, bodyLine: 1}
	for size := headSize; ; size = min(4*size, longestRecord) {
		var err error
		h.text, err = fill(h.rest, h.text, size)
		if h.whole = errors.Is(err, io.EOF); err != nil && !h.whole {
			h.bodyLine = countLines(h.text) + 1
			return h, err
		}
		h.mendReturns()
		if h.whole {
			h.text, h.rest = endLine(h.text), bytes.NewReader(nil)
		}
		h.passPreamble(marks)
		if size == headSize {
			if err := cmp.Or(refuseForeign(h.text), refuseForeign(h.body()), refuseDIMACS(h.body())); err != nil {
				return h, err
			}
		}
		switch lines := countLines(h.body()); {
		case len(h.comments) > mostComments:
			return h, errors.New("the file starts with over a million comment lines")
		case h.whole || lines >= headLines || lines > 0 && size == longestRecord:
			return h, nil
		case size == longestRecord && h.bodyAt > size/2:
			return h, errors.New("there is no row in the first 16 MiB, only comments and blank lines")
		case size == longestRecord && h.bodyAt == 0:
			return h, errLongLine
		case size == longestRecord:
			h.text, h.bodyAt = h.text[h.bodyAt:], 0
		}
	}
}

// body returns the whole lines after the preamble.
func (h *head) body() []byte {
	body := h.text[h.bodyAt:]
	return body[:bytes.LastIndexByte(body, '\n')+1]
}

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([[:punct:]\t])"?[,;\r]*$`)

func (h *head) passPreamble(marks string) {
	for body := h.body(); len(h.comments) <= mostComments; {
		content := bytes.TrimLeft(body, " \t\r\n")
		blank := body[:bytes.LastIndexByte(body[:len(body)-len(content)], '\n')+1]
		h.bodyAt, h.bodyLine = h.bodyAt+len(blank), h.bodyLine+countLines(blank)
		if len(content) == 0 {
			return
		}
		line, rest, _ := bytes.Cut(content, []byte{'\n'})
		if strings.IndexByte(marks, line[0]) >= 0 {
			h.comments = append(h.comments, comment{string(bytes.TrimSpace(line)), h.bodyLine})
		} else if named := separatorLine.FindSubmatch(line); named != nil {
			h.separator = named[1][0]
		} else {
			return
		}
		h.bodyAt, h.bodyLine = h.bodyAt+len(body)-len(blank)-len(rest), h.bodyLine+1
		body = rest
	}
}

// mendReturns gives line feeds to a file whose lines end in carriage returns
// alone, as spreadsheets on a Mac may save them.
func (h *head) mendReturns() {
	_, after, _ := bytes.Cut(h.text, []byte{'\r'})
	after = bytes.TrimLeft(after, "\r")
	isLone := len(after) > 0 && after[0] != '\n'
	if isLone && int64(bytes.Count(h.text, []byte{'\r'})) > 2*countLines(h.text) {
		returnsToFeeds(h.text)
		h.rest = returnReader{h.rest}
	}
}

type returnReader struct{ io.Reader }

func (r returnReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	returnsToFeeds(buffer[:n])
	return n, err
}

func returnsToFeeds(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}

// A record is one of the first of a file.
type record struct {
	// fields are trimmed, even within quotes.
	fields []string
	// at and line locate the record in the head; end and endLine what follows it.
	at, end       int
	line, endLine int64
}

// filled counts the fields up to the last that is not empty.
func (r record) filled() int {
	count := len(r.fields)
	for count > 0 && r.fields[count-1] == "" {
		count--
	}
	return count
}

// sample returns up to the given number of the body's records, but no empty
// ones. It stops before a malformed one, and returns that with its error. If they
// escape quotes with backslashes, it says so in the dialect.
func (h *head) sample(d *dialect, most int) (records []record, malformed record, err error) {
	s := splitter{dialect: *d, text: endLine(bytes.Clone(h.body())), sampling: true}
	defer func() { d.backslashes = d.backslashes || s.sawBackslashes }()
	for s.more() && len(records) < most {
		next := record{at: h.bodyAt + s.at, line: h.bodyLine + int64(s.lines)}
		if next.fields, err = s.strings(); err != nil {
			return records, next, err
		}
		if next.end, next.endLine = h.bodyAt+s.at, h.bodyLine+int64(s.lines); next.filled() > 0 {
			records = append(records, next)
		}
	}
	return records, record{}, nil
}

// strings returns the trimmed fields of the next record.
func (s *splitter) strings() ([]string, error) {
	start := s.at
	if err := s.record(); err != nil {
		return nil, err
	}
	line, fields := string(s.text[start:s.at]), make([]string, len(s.fields))
	for i, field := range s.fields {
		fields[i] = strings.TrimFunc(line[int(field.from)-start:int(field.to)-start], func(r rune) bool { return r <= ' ' || isInvisible(r) })
	}
	return fields, nil
}

// splitLine returns the fields of one line, or none if it is malformed.
func splitLine(line string, delimiter byte) []string {
	s := splitter{dialect: *newDialect(delimiter, ""), text: endLine([]byte(line))}
	fields, _ := s.strings()
	return fields
}
