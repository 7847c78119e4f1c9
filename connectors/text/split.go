package text

import (
	"bytes"
	"errors"
)

// blanks as a delimiter stands for any run of spaces and tabs.
const blanks = ' '

// A byteClass says what a byte does outside quotes.
type byteClass uint8

const (
	pads     byteClass = 1 << iota // is dropped around a field
	delimits                       // ends a field
	quotes                         // opens a quoted field
	comments                       // may start a comment
)

// A dialect is the way in which a file spells its records.
type dialect struct {
	delimiter byte
	// multiline is set if a quoted field may hold line ends.
	multiline bool
	// spacedComments is set if a comment needs a space after its mark.
	spacedComments bool
	// backslashes is set if a backslash escapes a quote within quotes.
	backslashes bool
	// dictionaries is set if a field that starts with { runs to the line's end.
	dictionaries bool
	class        [256]byteClass
}

// newDialect returns a dialect in which the marks start comment lines.
func newDialect(delimiter byte, marks string) *dialect {
	// A comment may hold any quotes, so only a reading from the very start
	// could tell it from a line within a field.
	d := &dialect{delimiter: delimiter, multiline: delimiter != blanks && marks == ""}
	for _, c := range []byte(" \t\r") {
		d.class[c] = pads
	}
	if delimiter == blanks {
		d.class[' '], d.class['\t'] = pads|delimits, pads|delimits
	} else {
		d.class[delimiter] = delimits
	}
	for _, mark := range []byte(marks) {
		d.class[mark] |= comments
	}
	d.class['\n'], d.class['"'] = delimits, quotes
	return d
}

func (d *dialect) is(c byte, class byteClass) bool { return d.class[c]&class != 0 }

func (d *dialect) skipPadding(text uncheckedText, at int) int {
	for d.is(text.byteAt(at), pads) {
		at++
	}
	return at
}

// A span locates a field, without its quotes and padding.
type span struct{ from, to uint32 }

// A splitter cuts text into records. It undoes doubled quotes in place.
type splitter struct {
	dialect
	// text ends with a line end, and has [slack].
	text []byte
	at   int
	// lines counts the line ends before at.
	lines int
	// fields are those of the last record.
	fields []span
	// sampling is set for a file's head, where sawBackslashes can still change the dialect.
	sampling, sawBackslashes bool
}

// mostFields keeps a line of bare delimiters from taking many times its size.
const mostFields = 100_000

var (
	errManyFields    = errors.New("the row has more than the limit of 100,000 fields")
	errUnclosedQuote = errors.New("a quote is opened and never closed")
	errQuotedLineEnd = errors.New("a quote is not closed on its line, as it must be in a file with comment lines, one column or blanks between fields")
	errAfterQuote    = errors.New(`a quote is not closed, or text follows its closing; within quotes, write a quote as ""`)
	errLoneReturn    = errors.New("a carriage return stands within the line: the file mixes kinds of line end")
	errNul           = errors.New("the line holds a NUL byte: the file is damaged, binary, or UTF-16 without a byte-order mark")
)

func (s *splitter) more() bool { return s.at < len(s.text) }

func (s *splitter) bytes(field span) []byte { return s.text[field.from:field.to] }

// record finds the fields of the next record. A comment has none, nor has a run
// of blank lines.
func (s *splitter) record() (err error) {
	s.fields = s.fields[:0]
	text, at := s.text, s.skipPadding(unchecked(s.text), s.at)
	switch {
	case text[at] == '\n':
		more := len(text[at+1:]) - len(bytes.TrimLeft(text[at+1:], "\n"))
		at, s.lines = at+more, s.lines+more
	case s.is(text[at], comments) && (!s.spacedComments || text[at+1] == ' '):
		at += bytes.IndexByte(text[at:], '\n')
	default:
		for {
			var field span
			switch {
			case text[at] == '"':
				field, at, err = s.quoted(at)
			case text[at] == '{' && s.dictionaries:
				field, at, err = s.unquoted(at, at+bytes.IndexByte(text[at:], '\n'))
			default:
				field, at, err = s.unquoted(at, at)
			}
			if err != nil {
				return err
			}
			if len(s.fields) == mostFields {
				return errManyFields
			}
			if s.fields = append(s.fields, field); text[at] == '\n' {
				break
			}
			if at = s.skipPadding(unchecked(text), at+1); text[at] == '\n' && s.delimiter == blanks {
				break
			}
		}
	}
	s.at, s.lines = at+1, s.lines+1
	return nil
}

// unquoted reads on from at in a field that started at from. It returns the
// place of the delimiter or line end.
func (s *splitter) unquoted(from, at int) (span, int, error) {
	text := unchecked(s.text)
	for at = text.seek(at, s.delimiter); !s.is(s.text[at], delimits); {
		if s.text[at] == 0 {
			return span{}, 0, errNul
		}
		next := s.skipPadding(text, at+1)
		if s.text[at] == '\r' && !s.is(s.text[next], delimits) {
			return span{}, 0, errLoneReturn
		}
		at = text.seek(next, s.delimiter)
	}
	to := at
	for to > from && s.is(s.text[to-1], pads) {
		to--
	}
	return span{uint32(from), uint32(to)}, at, nil
}
