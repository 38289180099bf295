package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/internal/money"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// row reads one row's cells. An absent column and a blank cell are both not sent. A cell that cannot
// be read is reported, and makes the row bad.
type row struct {
	*table
	Position
	cells []string
	bad   bool
	// malformed says that the cells may be in the wrong columns.
	malformed bool
	// report is the table's, but for a malformed row.
	report *Report
}

// rejectWhole names the cause, and drops later remarks on the row's cells, which would only mislead.
func (r *row) rejectWhole(format string, args ...any) {
	r.report.reject(r.Position, format, args...)
	r.bad, r.malformed, r.report = true, true, &Report{}
}

func (r *row) cell(f field) string {
	if i, found := r.columns[f]; found && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r *row) fail(f field, format string, args ...any) {
	r.bad = true
	r.report.reject(r.Position, "%s %.80q %s", printable(r.names[r.columns[f]]), r.cell(f), fmt.Sprintf(format, args...))
}

func (r *row) lacks(what string) {
	r.bad = true
	r.report.reject(r.Position, "it has no %s", what)
}

// text returns a copy, so that what is kept does not hold on to its whole row.
func (r *row) text(f field) string {
	text := unescapeText(r.cell(f))
	if r.opts.Encoding != "" && strings.ContainsRune(text, '\ufffd') {
		r.fail(f, "is not %s text: check --encoding", r.opts.Encoding)
	}
	return strings.Clone(norm.NFC.String(text))
}

func (r *row) optionalText(f field) wire.Optional[string] {
	if text := r.text(f); text != "" {
		return wire.Set(text)
	}
	return wire.Optional[string]{}
}

// damaged matches what a spreadsheet makes of a long number, and of a formula that failed.
var damaged = regexp.MustCompile(`^(\d([.,]\d+)?[Ee]\+\d+|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!))$`)

// identifier returns "" for a blank cell.
func (r *row) identifier(f field) string { return r.asIdentifier(f, r.text(f)) }

func (r *row) asIdentifier(f field, text string) string {
	if text == "" {
		return ""
	}
	if damaged.MatchString(r.cell(f)) {
		r.fail(f, "was damaged by a spreadsheet. Format the column as text, and enter it again")
	}
	id, err := shop.Identifier("it", text)
	if err != nil {
		r.fail(f, "cannot be an identifier: %s", detail(err))
	}
	return id
}

func (r *row) number(f field, unit money.Currency) wire.Optional[int64] {
	text := strings.TrimPrefix(unescapeText(r.cell(f)), "'")
	if text == "" {
		return wire.Optional[int64]{}
	}
	mark := r.decimalMark
	if mark == money.UnknownMark && unit.Digits == 0 && r.pointsGroup {
		mark = money.Comma
	}
	n, _, err := unit.Read(text, mark)
	// Other cells' decimals are too little to take 12,000 for 12 of something that has none.
	if plain, _, _ := unit.Read(text, r.opts.DecimalMark); unit.Digits == 0 && err == nil && plain != 0 && plain != n {
		err = money.ErrAmbiguous
	}
	switch {
	case errors.Is(err, money.ErrAmbiguous):
		r.fail(f, "%v. Say which the file uses with --decimal point or --decimal comma", err)
	case damaged.MatchString(text):
		r.fail(f, "was damaged by a spreadsheet. Format the column as a plain number, and enter it again")
	case err != nil:
		r.fail(f, "%v", err)
	}
	return wire.Set(n)
}

func (r *row) whole(f field) wire.Optional[int64] { return r.number(f, money.Currency{}) }

func (r *row) price(f field) wire.Optional[int64] {
	price := r.number(f, r.opts.Currency)
	if price.Value < 0 {
		r.fail(f, "is below zero")
	}
	return price
}

// ParseTime takes no time without an offset: a drop or a count that is hours off is worse than an error.
func ParseTime(text string) (time.Time, error) {
	text = strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	if local, inUTC := strings.CutSuffix(text, "UTC"); inUTC {
		text = local + "Z"
	}
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, errors.New("must be a time with its offset, such as 2030-01-31T09:00:00+09:00")
}

func (r *row) instant(f field) wire.Optional[time.Time] {
	if r.cell(f) == "" {
		return wire.Optional[time.Time]{}
	}
	t, err := ParseTime(r.text(f))
	if err != nil {
		r.fail(f, "%v", err)
	}
	return wire.Set(t)
}
