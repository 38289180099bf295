package sheet

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An apostrophe before a cell escapes it. It keeps a spreadsheet from running a cell as a formula, or from
// turning 0017 into 17 and 3-4 into a date. Shopify's and WooCommerce's exports use it too.

var (
	numberLike = regexp.MustCompile(`^\.?\d[\d.,/:eE+ -]*$`)
	// safeNumber is the numbers that a spreadsheet shows as they were written.
	safeNumber = regexp.MustCompile(`^[1-9]\d{0,10}$`)
)

func isFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.ContainsRune("=+-@＝＋－＠#", first) || strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r")
}

// needsEscape reports whether an apostrophe before the text is an escape, and not part of it as in 'Tis.
func needsEscape(text string) bool {
	text = strings.TrimLeft(text, "'")
	return isFormula(text) || numberLike.MatchString(text)
}

// escapeText returns users' text as a cell that a spreadsheet leaves alone, and that unescapeText reads back.
func escapeText(text string) string {
	if needsEscape(text) && !safeNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

func unescapeText(cell string) string {
	if text, escaped := strings.CutPrefix(cell, "'"); escaped && needsEscape(text) {
		return text
	}
	// Other programs keep leading zeros with a formula: ="0017".
	if text, quoted := strings.CutPrefix(cell, `="`); quoted && strings.Count(text, `"`) == 1 && strings.HasSuffix(text, `"`) {
		return strings.TrimSuffix(text, `"`)
	}
	return cell
}
