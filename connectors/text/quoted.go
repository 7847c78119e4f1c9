package text

import "bytes"

// quoted reads the field whose opening quote is at the given place. It returns
// the place of the delimiter or line end.
func (s *splitter) quoted(opening int) (span, int, error) {
	field, err := s.scanQuoted(opening, s.backslashes)
	if !s.backslashes && (err != nil || field.lines > 0) {
		// Spark and MySQL escape a quote with a backslash. A field that spans lines
		// is read so only if the head showed it, since the chunker must know.
		if escaped, err2 := s.scanQuoted(opening, true); err2 == nil && (escaped.lines == 0 || s.sampling && err != nil) {
			field, err, s.sawBackslashes = escaped, nil, true
		}
	}
	switch {
	case err == errAfterQuote && s.delimiter == '\t' && !bytes.ContainsAny(s.text[opening:field.closing], "\t\n"): //nolint:errorlint // It is never wrapped.
		// Many programs write tab-separated text without a thought for quotes.
		return s.unquoted(opening, field.end)
	case err != nil:
		return span{}, 0, err
	case field.escape != 0:
		field.closing = opening + 1 + unescape(s.text[opening+1:field.closing], field.escape)
	}
	s.lines += field.lines
	return span{uint32(opening + 1), uint32(field.closing)}, field.end, nil
}

// A quotedField is what a scan from an opening quote finds.
type quotedField struct {
	// closing is the place of the closing quote, and end of what follows its padding.
	closing, end int
	lines        int
	// escape is the byte that stands before the quotes within; 0 if there are none.
	escape byte
}

func (s *splitter) scanQuoted(opening int, backslashes bool) (field quotedField, err error) {
	text, at := s.text, opening
	for field.closing == 0 {
		switch at = unchecked(text).seek(at+1, '"'); {
		case text[at] == 0:
			return field, errNul
		case text[at] == '\n' && !s.multiline:
			return field, errQuotedLineEnd
		case at == len(text)-1:
			return field, errUnclosedQuote
		case text[at] == '\n':
			field.lines++
		case text[at] != '"':
		case backslashes && endsInEscape(text[:at]):
			field.escape = '\\'
		case text[at+1] == '"':
			at, field.escape = at+1, '"'
		default:
			field.closing = at
		}
	}
	for field.end = at + 1; s.class[text[field.end]]&(pads|delimits) == pads; {
		field.end++
	}
	if !s.is(text[field.end], delimits) {
		return field, errAfterQuote
	}
	return field, nil
}

// endsInEscape reports whether text ends in an odd number of backslashes.
func endsInEscape(text []byte) bool { return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1 }

// unescape drops the escape before each quote, and returns the new length.
func unescape(inner []byte, escape byte) (length int) {
	for at := 0; at < len(inner); at, length = at+1, length+1 {
		if inner[at] == escape && at+1 < len(inner) && inner[at+1] == '"' {
			at++
		}
		inner[length] = inner[at]
	}
	return length
}
