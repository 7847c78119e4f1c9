package text

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
)

// oneColumn is the delimiter of a file that has none.
const oneColumn = '\n'

const hiveDelimiter = '\x01'

const defaultMarks = "%#"

// commentMarks returns the characters that start a comment at the top of a file.
func commentMarks(request *connectors.Request) string {
	switch request.Comment {
	case "":
		return defaultMarks
	case "none":
		return ""
	}
	return request.Comment
}

// networkXRow matches a first row that ends in a Python dictionary, and the delimiter before that.
var networkXRow = regexp.MustCompile(`^[^{"\n]+?([ \t,;|])\{(?:'.*)?\}\r?\n`)

// findDialect settles the delimiter, and which lines below the top are comments.
func findDialect(request *connectors.Request, h *head) *dialect {
	delimiter, dictionary := givenDelimiter(request, h), networkXRow.FindSubmatch(h.body())
	if delimiter == 0 && dictionary != nil {
		delimiter = dictionary[1][0]
	} else if delimiter == 0 {
		delimiter = findDelimiter(request, h)
	}
	d := dialectOf(request, delimiter)
	d.dictionaries = dictionary != nil
	if delimiter == '\t' && request.Comment == "" && !slices.Contains(h.text, '"') {
		// Edge lists use tabs as blanks, but in a table #tag is an id.
		lenient := newDialect(delimiter, defaultMarks)
		lenient.spacedComments, lenient.dictionaries = true, d.dictionaries
		rows, _, _ := h.sample(lenient, delimiterSample)
		if numeric := count(rows, func(row record) bool { return isNumber(row.fields[0]) }); len(h.comments) > 0 || 2*numeric > len(rows) {
			return lenient
		}
	}
	return d
}

func dialectOf(request *connectors.Request, delimiter byte) *dialect {
	marks := ""
	if delimiter == blanks || request.Comment != "" {
		marks = commentMarks(request)
	}
	d := newDialect(delimiter, marks)
	d.multiline = d.multiline && delimiter != oneColumn
	return d
}

// givenDelimiter returns the delimiter that the settings or the file name, or 0.
func givenDelimiter(request *connectors.Request, h *head) byte {
	switch given := request.Delimiter; {
	case given == "tab" || given == `\t` || given == "" && request.Format == config.TSV:
		return '\t'
	case given == "space":
		return blanks
	case given == "":
		return h.separator
	default:
		return given[0]
	}
}

const delimiterSample = 64

// A trial is the outcome of splitting the first records by one delimiter.
type trial struct {
	delimiter byte
	rows      []record
	// width is the commonest number of fields above one, and share is the part
	// of the records that have it.
	width int
	share float64
}

func try(request *connectors.Request, h *head, delimiter byte) trial {
	rows, _, err := h.sample(dialectOf(request, delimiter), delimiterSample)
	result := trial{delimiter: delimiter, rows: rows}
	counts := map[int]int{}
	for _, row := range rows {
		if width := len(row.fields); width > 1 {
			if counts[width]++; counts[width] >= counts[result.width] {
				result.width = width
			}
		}
	}
	tried := len(rows)
	if err != nil {
		tried++
	}
	result.share = float64(counts[result.width]) / float64(max(tried, 1))
	return result
}

// findDelimiter picks the one that splits the first records most evenly. Blanks
// come last, since values hold them too.
func findDelimiter(request *connectors.Request, h *head) byte {
	var best trial
	for _, delimiter := range []byte{hiveDelimiter, '\t', ';', ',', '|'} {
		if !slices.Contains(h.body(), delimiter) {
			continue
		}
		if next := try(request, h, delimiter); next.beats(best) {
			best = next
		}
	}
	spaced := trial{}
	if request.Format != config.CSV {
		spaced = try(request, h, blanks)
	}
	named := slices.ContainsFunc(best.rows, func(row record) bool { return len(row.fields) == best.width && hasKnownNames(request, row.fields) })
	switch {
	case best.share < 0.5 && named, best.share >= 0.5 && !spaced.splitsNumbersOf(best):
		return best.delimiter
	case request.Of == connectors.OfNodes && best.share < 0.5 && isLabelList(spaced) && isLabelList(best):
		return oneColumn
	case spaced.share > 0 && (spaced.share > best.share || best.share >= 0.5):
		return blanks
	case best.share > 0:
		return best.delimiter
	}
	return ','
}

// beats breaks a tie in favour of tabs, which are rare within values unless
// they pad them, and then of more columns.
func (t trial) beats(earlier trial) bool {
	if t.share != earlier.share || t.share == 0 {
		return t.share > earlier.share
	}
	if earlier.delimiter == hiveDelimiter {
		return false
	}
	if earlier.delimiter == '\t' {
		return every(earlier.rows, 0, func(field string) bool { return strings.HasSuffix(field, string(t.delimiter)) })
	}
	return t.width > earlier.width && !t.splitsProse(earlier)
}

// splitsProse reports whether the delimiter is only the punctuation within the
// other trial's fields, as the comma is in "Lee, Ann;Ray, Bob".
func (t trial) splitsProse(other trial) bool {
	mark := string(t.delimiter)
	return every(other.rows, 0, func(field string) bool { return strings.Count(field, mark) <= 1 }) &&
		!slices.ContainsFunc(other.rows, func(row record) bool {
			line := strings.Join(row.fields, "")
			return strings.Count(line, mark) != strings.Count(line, mark+" ")
		})
}

// splitsNumbersOf reports whether blanks part numeric ids that the other trial
// leaves joined, as in "1 2<tab>1 1350" or "1 2 0,5".
func (t trial) splitsNumbersOf(other trial) bool {
	if len(t.rows) == 0 || !every(t.rows, 0, isDigits) || !every(t.rows, 1, isDigits) {
		return false
	}
	joined := func(field string) bool { return strings.ContainsAny(field, " \t") }
	joinedNumbers := func(field string) bool {
		return joined(field) && !slices.ContainsFunc(strings.Fields(field), func(word string) bool { return !isNumber(word) })
	}
	return other.delimiter == '\t' && t.share > other.share || every(other.rows, 0, joined) || every(other.rows, 1, joinedNumbers)
}

// isLabelList reports whether the records are lone labels, some of several
// words, rather than ids with labels: ids would not come twice.
func isLabelList(t trial) bool {
	if t.share == 0 {
		return true
	}
	lone := slices.ContainsFunc(t.rows, func(row record) bool { return len(row.fields) == 1 })
	return lone && len(distinct(t.rows, 0)) < len(t.rows) && !every(t.rows[1:], 0, isDigits)
}
