package reduce

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors"
)

// plainNumber spells 7.0, 7.00 and 7.000e+00 as 7, as ids are.
func plainNumber(spelling string) string {
	digits, negative := strings.CutPrefix(spelling, "-")
	if strings.Contains(digits, ".00") && strings.HasSuffix(strings.TrimRight(digits, "0"), ".") {
		digits = strings.TrimRight(digits, "0") + "0"
	}
	number, _, exact := connectors.WholeFloat([]byte(digits))
	if !exact {
		return spelling
	}
	if negative {
		return strconv.FormatInt(-int64(number), 10)
	}
	return strconv.FormatInt(int64(number), 10)
}

// isNullWord reports whether a spelling in a text file means no label, as it does
// unless the settings make a group of it.
func (r *LabelRules) isNullWord(spelling string) bool {
	spelling = strings.TrimSpace(spelling)
	isNull := strings.EqualFold(strings.Trim(spelling, "()[]<>"), "null") // As SQL clients show it.
	return r.inText && (isNull || slices.Contains(connectors.NullWords, spelling) || slices.Contains(connectors.SpreadsheetErrors, spelling)) && !r.isListed(spelling)
}

func (r *LabelRules) isListed(spelling string) bool {
	_, merged := r.merged[r.tidy(spelling)]
	return merged || slices.Contains(r.settings.Keep, spelling)
}

// numberMarks mean no value among numbers, as in Stata, SAS and Weka, and are labels elsewhere.
var numberMarks = []string{".", "?", "-", "NAN", "na", "undefined"}

// missingWords finds the labels such as NA that mean none, by the other labels of
// the text file: all do among numbers, and NA does not where most are two-letter codes.
func (r *LabelRules) missingWords(spellings []string) (missing []Label, err error) {
	if noneMissing := r.settings.Missing != nil && len(r.settings.Missing) == 0; !r.inText || noneMissing {
		return nil, nil
	}
	var doubtful []string
	numbers, codes, others := 0, 0, 0
	for _, spelling := range spellings {
		switch spelling = strings.TrimSpace(spelling); {
		case r.Label(spelling) == "":
		case slices.Contains(connectors.DoubtfulWords, spelling) || slices.Contains(numberMarks, spelling):
			doubtful = append(doubtful, spelling)
		case connectors.IsTwoLetterCode(spelling):
			codes++
		case isNumberOrTruth(spelling):
			numbers++
		default:
			others++
		}
	}
	for _, word := range doubtful {
		switch {
		case r.isListed(word), word == "NA" && codes > numbers+others:
		case numbers > 0 && codes+others == 0:
			missing = append(missing, r.Label(word))
		case len(r.settings.Keep) == 0 && !slices.Contains(numberMarks, word):
			return nil, SettingsErrorf("the label %s may be a group, or mean that the label is missing; "+
				"set groups.missing to [%[1]s] if it is missing, or to [] if it is a group", word)
		}
	}
	return missing, nil
}

func isNumberOrTruth(spelling string) bool {
	_, isNumber := parseDecimal(spelling)
	return isNumber || strings.EqualFold(spelling, "true") || strings.EqualFold(spelling, "false")
}
