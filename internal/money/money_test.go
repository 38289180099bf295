package money_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/wire"
)

func currency(t *testing.T, code string) money.Currency {
	t.Helper()
	c, err := money.Parse(code)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		code, text string
		mark       money.DecimalMark
		want       int64
		fails      string
	}{
		{code: "EUR", text: "5,60", want: 560},
		{code: "EUR", text: "5.6", want: 560},
		{code: "EUR", text: "5,60", mark: money.Point, want: 560},
		{code: "EUR", text: "1.355,90", want: 135590},
		{code: "EUR", text: "1,355.90", want: 135590},
		{code: "EUR", text: "1\u202f355,90\u00a0€", want: 135590},
		{code: "EUR", text: "12,- eur", want: 1200},
		{code: "EUR", text: "0.500", want: 50},
		{code: "EUR", text: ".5", want: 50},
		{code: "EUR", text: "12.5000", want: 1250},
		{code: "EUR", text: "1.234.567", want: 123456700},
		{code: "EUR", text: "1.234", mark: money.Comma, want: 123400},
		{code: "EUR", text: "1.230", mark: money.Point, want: 123},
		{code: "CHF", text: "CHF 1’355.90", want: 135590},
		{code: "INR", text: "₹1,23,456.00", want: 12345600},
		{code: "CAD", text: "$12", want: 1200},
		{code: "USD", text: "($3.50)", want: -350},
		{code: "KRW", text: "12,000", want: 12000},
		{code: "KRW", text: "１２,０００원", want: 12000},
		{code: "KRW", text: "12000.00", want: 12000},
		{code: "KWD", text: "1.234", mark: money.Point, want: 1234},
		{text: "−3", want: -3},
		{text: "3.0", want: 3},
		{text: "1,200", want: 1200},
		{text: "12.500", want: 12500},
		{code: "KRW", text: "₩12.500", want: 12500},
		{text: "9007199254740991", want: wire.MaxAmount},

		{code: "EUR", text: "1.234", fails: "thousands separator"},
		{code: "KWD", text: "1,234", fails: "thousands separator"},
		{text: "1.000", fails: "thousands separator"},
		{code: "EUR", text: "1.234", mark: money.Point, fails: "decimal places"},
		{code: "KRW", text: "9.5", fails: "decimal places"},
		{code: "EUR", text: "$5", fails: "shop's currency"},
		{code: "EUR", text: "5 USD", fails: "shop's currency"},
		{code: "EUR", text: "1,2,3", fails: "not a number"},
		{code: "EUR", text: "12 50", fails: "not a number"},
		{code: "EUR", text: "5%", fails: "not a number"},
		{text: "12.500", mark: money.Point, fails: "whole number"},
		{text: "2,3", fails: "whole number"},
		{text: "1E+3", fails: "not a number"},
		{text: "3-5", fails: "not a number"},
		{text: "--3", fails: "not a number"},
		{text: "9007199254740992", fails: "over the limit"},
	} {
		got, _, err := currency(t, c.code).Read(c.text, c.mark)
		if c.fails == "" && (err != nil || got != c.want) || c.fails != "" && (err == nil || !strings.Contains(err.Error(), c.fails)) {
			t.Errorf("%q in %q: got %d, %v; want %d, %q", c.text, c.code, got, err, c.want, c.fails)
		}
	}
}

func TestWhatIsShownReadsBack(t *testing.T) {
	currencies := []money.Currency{{}, currency(t, "eur"), currency(t, "KRW"), currency(t, "KWD"), currency(t, "IDR")}
	rapid.Check(t, func(t *rapid.T) {
		c, minor := rapid.SampledFrom(currencies).Draw(t, "currency"), rapid.Int64Range(-wire.MaxAmount, wire.MaxAmount).Draw(t, "minor")
		for _, text := range []string{c.Decimal(minor), c.Format(minor)} {
			if got, _, err := c.Read(text, money.Point); got != minor || err != nil {
				t.Fatalf("%q read as %d, %v", text, got, err)
			}
		}
	})
}

func TestFormat(t *testing.T) {
	for code, want := range map[string]string{"EUR": "€1,355.90", "KRW": "₩135,590", "": "135590"} {
		if got := currency(t, code).Format(135590); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
	if _, err := money.Parse("EURO"); err == nil {
		t.Error("EURO was taken for a currency")
	}
}
