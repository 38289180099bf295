package sheet

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/stockade/stockade/internal/money"
)

// table is a file whose header has been found.
type table struct {
	*header
	text   []byte
	opts   Options
	report *Report
	// decimalMark is the one that the user named, or that the file's own numbers prove.
	decimalMark money.DecimalMark
	// pointsGroup says that a whole number such as 12.500 has shown a point to separate thousands.
	pointsGroup bool
	// named is how many columns there are up to the last that has a name. width is how many cells a row may
	// have, and usual how many it has with the file's trailing separators.
	named, width, usual int
	// ragged says that the file leaves blank cells off its rows' ends, so a short row is no sign of a slip.
	ragged bool
	last   Position
	// locationFields are the columns that each have one location's stock.
	locationFields []field
}

var totalWords = []string{"total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt", "합계", "合計", "合计"}

func openTable(file io.Reader, layouts []*layout, opts Options) (*table, error) {
	text, err := readText(file, opts.Encoding)
	if err != nil {
		return nil, err
	}
	h, err := findHeader(text, layouts, opts)
	if err != nil {
		return nil, err
	}
	t := &table{header: h, text: text, opts: opts, decimalMark: opts.DecimalMark, report: &Report{Layout: h.layout.name}}
	for _, name := range h.ignored() {
		t.report.Ignored = append(t.report.Ignored, name)
	}
	for i, name := range h.names {
		if name != "" {
			t.named = i + 1
		}
	}
	if err := t.takeCurrency(); err != nil {
		return nil, err
	}
	return t, t.survey()
}

// takeCurrency reads the prices in the currency that the file names, if the shop has none yet.
func (t *table) takeCurrency() (err error) {
	if t.opts.Currency.Code != "" || !t.has(fieldCurrency) || !t.has(fieldPrice) {
		return nil
	}
	for r := range t.body() {
		if code := (&row{table: t, cells: r.cells}).cell(fieldCurrency); code != "" {
			if t.opts.Currency, err = money.Parse(code); err != nil {
				return fmt.Errorf("%s: %w", r.Position, err)
			}
			break
		}
	}
	return nil
}

// body yields the records below the header, but for repeats of it, which joined files have.
func (t *table) body() iter.Seq[record] {
	return func(yield func(record) bool) {
		for r := range records(t.text, t.separator) {
			if r.Line > t.Line && !slices.Equal(r.cells, t.names) && !yield(r) {
				return
			}
		}
	}
}

// survey learns what only the whole file can tell: its usual widths, its decimal mark and its last row.
func (t *table) survey() error {
	endBlank, marks := map[int]int{}, map[money.DecimalMark]bool{} // endBlank counts rows by their width
	short, endsFilled := 0, false
	for r := range t.body() {
		if r.lost {
			return fmt.Errorf("%s: %w. The rows after it cannot be told apart", r.Position, r.err)
		}
		// A broken row and a row of totals say nothing of how the others are written.
		if r.err == nil && !(&row{table: t, cells: r.cells}).isTotal() {
			switch n := len(r.cells); {
			case r.cells[n-1] == "":
				endBlank[n]++
			case n < t.named:
				short++
			case n == t.named:
				endsFilled = true
			}
		}
		t.last = r.Position
		t.report.Rows++
		for f, unit := range t.numericFields() {
			if i, found := t.columns[f]; found && i < len(r.cells) && strings.ContainsAny(r.cells[i], ".,") {
				_, shown, err := unit.Read(unescapeText(r.cells[i]), money.UnknownMark) // a bad number proves nothing
				marks[shown] = true
				t.pointsGroup = t.pointsGroup || err == nil && shown == money.UnknownMark && strings.Contains(r.cells[i], ".")
			}
		}
	}
	if t.report.Rows == 0 {
		return errors.New("the file has a header and no rows")
	}
	t.ragged = len(endBlank) == 0 && short > max(1, t.report.Rows/10)
	// Some programs end every row, but not the header, with a separator.
	t.width, t.usual = len(t.names), len(t.names)
	switch wider, even := endBlank[t.width+1], endBlank[t.width]; {
	case !endsFilled && wider > even:
		t.width, t.usual = t.width+1, t.width+1
	case !endsFilled && wider > 0 && wider == even: // either half may be the shifted one, so both are bad
		t.usual++
	case even == 0: // only the header has trailing separators
		t.usual = t.named
	}
	switch {
	case t.decimalMark != money.UnknownMark:
	case t.has(fieldExported) && t.separator == ',' && !marks[money.Comma]: // as Stockade wrote it
		t.decimalMark = money.Point
	case marks[money.Point] == marks[money.Comma]:
	case marks[money.Point]:
		t.decimalMark = money.Point
	default:
		t.decimalMark = money.Comma
	}
	return nil
}

func (t *table) numericFields() iter.Seq2[field, money.Currency] {
	return func(yield func(field, money.Currency) bool) {
		_ = yield(fieldPrice, t.opts.Currency) && yield(fieldRegularPrice, t.opts.Currency) && yield(fieldSalePrice, t.opts.Currency) &&
			yield(fieldStock, money.Currency{}) && yield(fieldPoints, money.Currency{}) && yield(fieldOnHand, money.Currency{})
	}
}

// rows yields malformed rows too, reported and marked bad, so that they spoil the rows that depend on them.
func (t *table) rows() iter.Seq[*row] {
	return func(yield func(*row) bool) {
		var widths wooWidths
		for rec := range t.body() {
			r := &row{table: t, Position: rec.Position, cells: rec.cells, report: t.report}
			switch {
			case rec.err != nil:
				r.cells = rec.guessCells(t.separator)
				r.rejectWhole("%v", rec.err)
			case len(r.cells) > t.width || len(r.cells) > t.named && strings.Join(r.cells[t.named:], "") != "":
				r.rejectWhole("it has more cells than the header has names. Put quotes around a value that contains %q", t.separator)
			case r.Position == t.last && r.isTotal():
				t.report.note(r.Position, "a last row of totals was left out", "")
				continue
			case t.layout == wooCommerce && widths.admit(len(r.cells), t.names[:t.named]):
			case r.isShort() && !t.ragged:
				r.rejectWhole("it has too few cells, %d of %d, so some may be in the wrong column. Write a %q for each blank cell too",
					len(r.cells), t.usual, t.separator)
			case r.isShort():
				t.report.note(r.Position, "a row that ends early was taken to be blank in its last columns", "")
			}
			if !yield(r) {
				return
			}
		}
	}
}

// isShort sees through trailing separators, where a missing cell moves a blank into the last named column.
func (r *row) isShort() bool {
	return len(r.cells) < r.named || len(r.cells) < r.usual && r.cells[r.named-1] == ""
}

func (r *row) isTotal() bool {
	first := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
	id := r.cell(fieldSKU) + r.cell(fieldMember) // a layout has one of the two
	return slices.Contains(totalWords, simplify(r.cells[first])) && (id == "" || id == r.cells[first]) && r.cell(fieldExported) == ""
}
