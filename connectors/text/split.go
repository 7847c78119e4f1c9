package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"
)

// blanks as a delimiter stands for any run of spaces and tabs.
const blanks = ' '

// A byteClass says what a byte does outside quotes.
type byteClass uint8

const (
	pads     byteClass = 1 << iota // is dropped around a field
	delimits                       // ends a field
	comments                       // may start a comment
)

// A dialect is the way in which a file spells its records.
type dialect struct {
	delimiter byte
	// multiline is set if a quoted field may hold line ends.
	multiline bool
	// spacedComments is set if a comment needs a space after its mark.
	spacedComments bool
	class          [256]byteClass
}

// newDialect returns a dialect in which the marks start comment lines.
func newDialect(delimiter byte, marks string) *dialect {
	// A comment may hold any quotes, so only a reading from the very start
	// could tell it from a line within a field.
	d := &dialect{delimiter: delimiter, multiline: delimiter != blanks && marks == ""}
	for _, c := range []byte(" \t\r") {
		d.class[c] = pads
		if delimiter == blanks {
			d.class[c] |= delimits
		}
	}
	if delimiter != blanks {
		d.class[delimiter] = delimits
	}
	for _, mark := range []byte(marks) {
		d.class[mark] |= comments
	}
	d.class['\n'] = delimits
	return d
}

func (d *dialect) is(c byte, class byteClass) bool { return d.class[c]&class != 0 }

// A span locates a field, without its quotes and padding.
type span struct{ from, to uint32 }

// slack is the capacity that a splitter needs beyond its text, which it reads
// in words.
const slack = 8

// A splitter cuts text into records. It undoes doubled quotes in place.
type splitter struct {
	*dialect
	// text ends with a line end, and has [slack].
	text []byte
	at   int
	// lines counts the line ends before at.
	lines int
	// fields grows by each record's fields.
	fields []span
}

var (
	errUnclosedQuote = errors.New("a quote is opened and never closed")
	errQuotedLineEnd = errors.New("a quote is not closed on its line, as it must be in a file with comment lines, one column or blanks between fields")
	errAfterQuote    = errors.New(`a quote is not closed, or text follows its closing; within quotes, write a quote as ""`)
	errLoneReturn    = errors.New("a carriage return stands within the line: the file mixes kinds of line end")
	errNul           = errors.New("the line holds a NUL byte: the file is damaged, binary, or UTF-16 without a byte-order mark")
)

func (s *splitter) more() bool { return s.at < len(s.text) }

func (s *splitter) bytes(field span) []byte { return s.text[field.from:field.to] }

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// seek returns the place of the next byte that is a control character up to CR,
// or fills the pattern. It tests eight bytes at once: subtracting n borrows
// from the high bit of a byte that is below n.
func seek(text []byte, at int, pattern uint64) int {
	for ; ; at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		differs := word ^ pattern
		if found := ((differs-eachByte)&^differs | (word-('\r'+1)*eachByte)&^word) & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
}

// record adds the fields of the next record. A comment has none.
func (s *splitter) record() error {
	text, fields, class := s.text, s.fields, &s.class
	pattern := uint64(s.delimiter) * eachByte
	at := s.skipPadding(s.at)
	if s.is(text[at], comments) && (!s.spacedComments || text[at+1] == ' ') {
		s.at, s.lines = at+bytes.IndexByte(text[at:], '\n')+1, s.lines+1
		return nil
	}
	for {
		var field span
		var err error
		if text[at] == '"' {
			field, at, err = s.quoted(at)
		} else {
			end := seek(text, at, pattern)
			field = span{uint32(at), uint32(end)}
			if text[end] == '\r' && text[end+1] == '\n' {
				end++
			}
			if class[text[end]]&delimits == 0 || field.to > field.from && text[field.to-1] == ' ' {
				field, end, err = s.padded(at, int(field.to))
			}
			at = end
		}
		if err != nil {
			return err
		}
		fields = append(fields, field)
		if text[at] == '\n' {
			break
		}
		if at = s.skipPadding(at + 1); text[at] == '\n' && s.delimiter == blanks {
			break
		}
	}
	s.at, s.lines, s.fields = at+1, s.lines+1, fields
	return nil
}

func (s *splitter) skipPadding(at int) int {
	for s.is(s.text[at], pads) {
		at++
	}
	return at
}

// padded finishes an unquoted field that holds a control character or ends in
// padding. It returns the place of the delimiter or line end.
func (s *splitter) padded(from, at int) (span, int, error) {
	for !s.is(s.text[at], delimits) {
		if s.text[at] == 0 {
			return span{}, 0, errNul
		}
		if s.text[at] == '\r' && !s.is(s.text[s.skipPadding(at)], delimits) {
			return span{}, 0, errLoneReturn
		}
		at = seek(s.text, s.skipPadding(at+1), uint64(s.delimiter)*eachByte)
	}
	to := at
	for to > from && s.is(s.text[to-1], pads) {
		to--
	}
	return span{uint32(from), uint32(to)}, at, nil
}

// quoted reads the field whose opening quote is at the given place. It returns
// the place of the delimiter or line end.
func (s *splitter) quoted(opening int) (span, int, error) {
	text, closing, doubled := s.text, opening, false
	for {
		closing = seek(text, closing+1, '"'*eachByte)
		if c := text[closing]; c == '"' {
			if text[closing+1] != '"' {
				break
			}
			closing, doubled = closing+1, true
		} else if err := s.passControl(closing); err != nil {
			return span{}, 0, err
		}
	}
	end := closing + 1
	for s.class[text[end]]&(pads|delimits) == pads {
		end++
	}
	if !s.is(text[end], delimits) {
		// Many programs write tab-separated text without a thought for quotes.
		if s.delimiter == '\t' && !bytes.ContainsAny(text[opening:closing], "\t\n") {
			return s.padded(opening, end)
		}
		return span{}, 0, errAfterQuote
	}
	if doubled {
		inner := text[opening+1 : closing]
		closing = opening + 1 + copy(inner, strings.ReplaceAll(string(inner), `""`, `"`))
	}
	return span{uint32(opening + 1), uint32(closing)}, end, nil
}

// passControl accounts for a control character within quotes.
func (s *splitter) passControl(at int) error {
	switch c := s.text[at]; {
	case c == 0:
		return errNul
	case c != '\n':
		return nil
	case !s.multiline:
		return errQuotedLineEnd
	case at == len(s.text)-1:
		return errUnclosedQuote
	}
	s.lines++
	return nil
}
