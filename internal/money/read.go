package money

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/bojanz/currency"
	textcurrency "golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/wire"
)

// DecimalMark is what a number has before its decimals.
type DecimalMark byte

// With UnknownMark, a number that could be read either way is ErrAmbiguous.
const (
	UnknownMark DecimalMark = 0
	Point       DecimalMark = '.'
	Comma       DecimalMark = ','
)

// ErrAmbiguous is for a number like 1.234, which is about one in some countries and a thousand in others.
var ErrAmbiguous = errors.New("could have a decimal mark or a thousands separator")

var (
	errNotNumber = errors.New("is not a number")
	errTooLarge  = fmt.Errorf("is over the limit of %d minor units", int64(wire.MaxAmount))

	// Groups of two before the last are how India writes them.
	grouped  = regexp.MustCompile(`^[1-9]\d{0,2}(_\d{2,3})*_\d{3}$`)
	eitherOr = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)

	spellings = strings.NewReplacer("−", "-", "’", "'")
	grouping  = strings.NewReplacer(".", "_", ",", "_", " ", "_", "'", "_")
	noCents   = strings.NewReplacer(",-", "", ".-", "") // 12,- is 12,00
	// unitWords are written after an amount where no sign is.
	unitWords = map[string]string{"KRW": "원", "JPY": "円", "CNY": "元"}
)

// Read returns the minor units of an amount as people write it: 5,60 or €1,355.90 or 12 000. It never
// rounds. The mark settles only what the text leaves open; shown is the mark that the text itself proves.
// The zero Currency reads whole numbers.
func (c Currency) Read(text string, mark DecimalMark) (minor int64, shown DecimalMark, err error) {
	number, negative, err := c.strip(text)
	if err != nil {
		return 0, UnknownMark, err
	}
	shown = decimalMarkOf(number)
	switch {
	case !eitherOr.MatchString(number):
		mark = shown
	case mark == UnknownMark && c.Digits == 0 && strings.Contains(number, ","):
		mark = Point // 12,000 of something that has no decimals
	case mark == UnknownMark && c.Digits == 0 && !strings.HasSuffix(number, ".000"):
		mark = Comma // 12.500 is whole only as thousands, while 12.000 may be twelve
	case mark == UnknownMark:
		return 0, UnknownMark, ErrAmbiguous
	}

	whole, fraction := number, ""
	if mark != UnknownMark {
		whole, fraction, _ = strings.Cut(number, string(mark))
	}
	if groups := grouping.Replace(whole); groups != whole && grouped.MatchString(groups) {
		whole = strings.ReplaceAll(groups, "_", "")
	}
	if digits := whole + fraction; digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return !isDigit(r) }) {
		return 0, UnknownMark, errNotNumber
	}
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > c.Digits {
		if c.Code == "" {
			return 0, UnknownMark, errors.New("is not a whole number")
		}
		return 0, UnknownMark, fmt.Errorf("has more decimal places than the %d of %s", c.Digits, c.Code)
	}
	minor, err = strconv.ParseInt("0"+whole+fraction+strings.Repeat("0", c.Digits-len(fraction)), 10, 64)
	if err != nil || minor > wire.MaxAmount {
		return 0, UnknownMark, errTooLarge
	}
	if negative {
		minor = -minor
	}
	return minor, shown, nil
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// decimalMarkOf returns the decimal mark that a number proves.
func decimalMarkOf(number string) DecimalMark {
	last := strings.LastIndexAny(number, ".,")
	switch {
	case last < 0 || eitherOr.MatchString(number):
		return UnknownMark
	case strings.Count(number, number[last:last+1]) == 1:
		return DecimalMark(number[last])
	case number[last] == '.': // only a thousands separator repeats
		return Comma
	}
	return Point
}

// strip takes the sign and the currency off a number. Another currency is an error.
func (c Currency) strip(text string) (number string, negative bool, err error) {
	text = strings.TrimSpace(spellings.Replace(norm.NFKC.String(text)))
	first, last := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)
	if first < 0 {
		return "", false, errNotNumber
	}
	if before := text[:first]; before == "." || before == "," {
		first--
	}
	unit := strings.Join(strings.Fields(text[:first]+text[last+1:]), "")
	if inner, bracketed := strings.CutPrefix(unit, "("); bracketed && strings.HasSuffix(inner, ")") {
		unit = "-" + strings.TrimSuffix(inner, ")") // an accountant's minus
	}
	unit = noCents.Replace(unit)
	negative = strings.Count(unit, "-") == 1
	if negative {
		unit = strings.Replace(unit, "-", "", 1)
	}
	switch unit = strings.TrimPrefix(unit, "+"); {
	case unit == "" || c.goesBy(unit):
		return text[first : last+1], negative, nil
	case c.Code != "" && (currency.IsValid(strings.ToUpper(unit)) || strings.ContainsFunc(unit, func(r rune) bool { return unicode.Is(unicode.Sc, r) })):
		return "", false, fmt.Errorf("is not in the shop's currency, %s", c.Code)
	}
	return "", false, errNotNumber
}

func (c Currency) goesBy(name string) bool {
	if c.Code == "" {
		return false
	}
	if symbol, _ := currency.GetSymbol(c.Code, english); strings.EqualFold(name, c.Code) || name == symbol || name == unitWords[c.Code] {
		return true
	}
	unit, err := textcurrency.ParseISO(c.Code)
	return err == nil && name == fmt.Sprint(textcurrency.NarrowSymbol(unit))
}
