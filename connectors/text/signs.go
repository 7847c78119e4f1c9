package text

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kindred/kindred/connectors"
)

// signs are what a comparison of one record with those below it shows.
type signs struct {
	// aboveValues counts the words above a column of numbers or dates, and
	// aboveCodes those above one of codes.
	aboveValues, aboveCodes int
	// alike: a field is a number, date or code, as others in its column are.
	alike bool
	// recurs: a word comes again below.
	recurs bool
}

func compare(fields []string, below []record) (found signs) {
	for column, field := range fields {
		if connectors.IsMissing(field) {
			continue
		}
		var filled, values, codes int
		shape, sameShape := shapeOf(field), false
		for i, row := range below {
			if column < 2 && !isValue(field) && slices.Contains(row.fields[:min(2, len(row.fields))], field) {
				found.recurs = true
			}
			if column >= len(row.fields) || connectors.IsMissing(row.fields[column]) {
				continue
			}
			other := row.fields[column]
			found.recurs = found.recurs || other == field && !isValue(field)
			if i >= shapeSample {
				continue
			}
			filled++
			if isValue(other) {
				values++
			} else if isCode(other) {
				codes++
				sameShape = sameShape || shapeOf(other) == shape
			}
		}
		const fewestCodes = 3
		switch {
		case isValue(field):
			found.alike = found.alike || values+codes > 0
		case values > 0 && values == filled:
			found.aboveValues++
		case isCode(field) && (sameShape || codes > 0 && !isNameLike(field)):
			found.alike = true
		case filled >= fewestCodes && values+codes == filled && !isCode(field):
			found.aboveCodes++
		}
	}
	return found
}

// shapeSample is how many records show what a column holds.
const shapeSample = 64

func isFilled(field string) bool { return field != "" }

func isLetter(field string) bool { return utf8.RuneCountInString(field) == 1 }

func isDigits(field string) bool {
	return field != "" && !strings.ContainsFunc(field, func(r rune) bool { return r < '0' || r > '9' })
}

// isNumber admits a decimal comma.
func isNumber(field string) bool {
	if field == "" || !isDigits(field[len(field)-1:]) {
		return false
	}
	if isDigits(field) {
		return true
	}
	_, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	return err == nil
}

// isValue matches numbers, and dates and clocks in figures.
func isValue(field string) bool {
	return isNumber(field) || field != "" && isDigits(field[:1]) && strings.Trim(field, "0123456789-/:.,+ TZ") == ""
}

// isCode matches ids that are no words, such as u17, hashes and addresses.
func isCode(field string) bool { return strings.ContainsAny(field, "0123456789@/") }

// shapeOf drops the digits, so that user1 and user22 have one shape.
func shapeOf(field string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, field)
}

// columnWords are common in the names of columns, and rare as ids or labels.
var columnWords = strings.Fields(`
	id ids uid uuid guid key name username handle login email account user node vertex member person actor item page
	src source dst dest destination target from to origin head tail start end parent child left right
	follower followee following followed friend sender receiver recipient caller callee author citing cited
	group label class category community cluster type kind country region city gender sex party department team language
	weight time timestamp date created col column field unnamed index`)

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	unitName  = regexp.MustCompile(`(?i)^([(\[].*[)\]]|-|ids?|units?|text|string|str|int(eger|32|64)?|bigint|number|s|ms|sec(ond)?s)$`)
)

// isNameLike reports whether a field reads like the name of a column.
func isNameLike(field string) bool {
	if connectors.IsUsualName(field) {
		return !isLetter(field)
	}
	const mostDigits = 1
	if strings.ContainsAny(field, "@/") || len(field)-len(shapeOf(field)) > mostDigits {
		return false
	}
	return slices.ContainsFunc(words(field), func(word string) bool { return slices.Contains(columnWords, word) })
}

func words(field string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(field, "$1 $2")), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isUnit(field string) bool { return unitName.MatchString(field) }

// holdsNumbers reports whether a column has numbers, and else only missing values.
func holdsNumbers(rows []record, column int) bool {
	rows = rows[:min(len(rows), shapeSample)]
	return !every(rows, column, connectors.IsMissing) &&
		every(rows, column, func(field string) bool { return isNumber(field) || connectors.IsMissing(field) })
}

// startAlike matches pairs of ids such as user_ann and user_bob.
func startAlike(a, b string) bool {
	first, second := words(a), words(b)
	return len(first) > 0 && len(second) > 0 && first[0] == second[0]
}

// areTwins matches pairs of names such as mentor and mentee.
func areTwins(a, b string) bool {
	const shared = 4
	return a != b && min(len(a), len(b)) > shared && (a[:shared] == b[:shared] || a[len(a)-shared:] == b[len(b)-shared:])
}

// mostlyRecur reports whether nearly every record shares a value in the columns
// with another, so that one that does not is suspect.
func mostlyRecur(rows []record, columns ...int) bool {
	const fewestRows, mostLonely = 8, 0.05
	seen := map[string]int{}
	for _, row := range rows {
		for _, column := range columns {
			if column < len(row.fields) {
				seen[row.fields[column]]++
			}
		}
	}
	lonely := count(rows, func(row record) bool {
		return !slices.ContainsFunc(columns, func(column int) bool { return column < len(row.fields) && seen[row.fields[column]] > 1 })
	})
	return len(rows) >= fewestRows && float64(lonely) <= mostLonely*float64(len(rows))
}
