package connectors

import "slices"

// NullWords are what programs write for no value, and nobody means as a label.
var NullWords = []string{"", `\N`, `\\N`, "NULL", "null", "#N/A", "<NA>", "NaN", "nan", "NaT"}

// DoubtfulWords mean no value among numbers and dates, but may be labels: NA is
// Namibia, and None a religion.
var DoubtfulWords = []string{"NA", "N/A", "n/a", "None"}

// SpreadsheetErrors are what a formula leaves where it fails. The second line is #N/A,
// which a failed look-up gives, as other languages spell it.
var SpreadsheetErrors = []string{
	"#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#NULL!",
	"#NV", "#N/D", "#N/B", "#Н/Д",
}

// TotalWords start the last row of a spreadsheet's table.
var TotalWords = []string{
	"Total", "Total:", "Totals", "Subtotal", "Grand Total", "Sum", "Count", "Average", "Mean",
	"Summe", "Gesamt", "Totale", "Totaal", "Итого", "合計", "合计",
}

// LongestMissing is the most bytes in a text that [IsMissing].
const LongestMissing = 4

// IsMissing reports whether a text that stands among numbers or dates is no value.
func IsMissing(text string) bool {
	return len(text) <= LongestMissing && (text == "" || text[0] > '9' || text[0] == '#') &&
		(slices.Contains(NullWords, text) || slices.Contains(DoubtfulWords, text))
}

// IsTwoLetterCode matches the codes of countries and the like, of which NA is one.
func IsTwoLetterCode(text string) bool {
	return len(text) == 2 && text[0]-'A' < 26 && text[1]-'A' < 26
}
