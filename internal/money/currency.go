// Package money turns minor units into decimal text and back. The engine itself never needs it.
package money

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bojanz/currency"
)

// Currency is an ISO 4217 currency. The zero value is none, and shows amounts as plain minor units.
type Currency struct {
	Code string
	// Digits is how many decimal places a minor unit is.
	Digits int
}

var english = currency.NewLocale("en")

// Parse returns the currency with the code, in any letter case. "" is none.
func Parse(code string) (Currency, error) {
	if code == "" {
		return Currency{}, nil
	}
	upper := strings.ToUpper(strings.TrimSpace(code))
	digits, known := currency.GetDigits(upper)
	if !known {
		return Currency{}, fmt.Errorf("%q is not an ISO 4217 currency code, such as EUR or KRW", code)
	}
	return Currency{Code: upper, Digits: int(digits)}, nil
}

// Decimal returns an amount for programs and spreadsheets, such as 1355.90.
func (c Currency) Decimal(minor int64) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(minor, 10), "-")
	if c.Digits > 0 {
		digits = strings.Repeat("0", max(0, c.Digits+1-len(digits))) + digits
		digits = digits[:len(digits)-c.Digits] + "." + digits[len(digits)-c.Digits:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// Format returns an amount for people, such as €1,355.90.
func (c Currency) Format(minor int64) string {
	amount, err := currency.NewAmountFromInt64(minor, c.Code)
	if c.Code == "" || err != nil {
		return c.Decimal(minor)
	}
	return currency.NewFormatter(english).Format(amount)
}
