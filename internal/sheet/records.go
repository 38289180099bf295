package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"
)

// Position is where a row is. Row is the number that a spreadsheet shows; Line differs from it below a
// cell that has line breaks.
type Position struct{ Row, Line int }

func (p Position) String() string {
	if p.Row == p.Line {
		return fmt.Sprintf("row %d", p.Row)
	}
	return fmt.Sprintf("row %d (line %d)", p.Row, p.Line)
}

// record is a row that is not empty. Its cells are valid until the next one.
type record struct {
	Position
	cells []string
	raw   []byte
	// err is a fault in the quoting. With lost, rows after this one may have been swallowed.
	err  error
	lost bool
}

var separators = []rune{',', ';', '\t', '|'}

var (
	errOpenQuote    = errors.New(`a quote opens a cell and is not closed where the cell ends; write a " inside a quoted cell as ""`)
	spaceAfterQuote = regexp.MustCompile(`"[ \x{a0}]+([,;|\t\r\n]|$)`)
)

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would trim empty cells away
	return reader
}

// records reads the rows strictly, because a lenient reader lets one stray quote swallow the rows after it unnoticed.
func records(text []byte, separator rune) iter.Seq[record] {
	return func(yield func(record) bool) {
		reader, breaksInCells := newReader(text, separator), 0
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			raw := bytes.Trim(text[start:reader.InputOffset()], "\r\n")
			r := record{cells: cells, raw: raw}
			breaks := bytes.Count(raw, []byte("\n"))
			if fault, faulty := errors.AsType[*csv.ParseError](err); faulty {
				r.Line = fault.StartLine
				r.cells, r.err = readLeniently(raw, separator)
				r.lost = r.err != nil && breaks > 0
			} else {
				r.Line, _ = reader.FieldPos(0)
			}
			r.Row = r.Line - breaksInCells
			breaksInCells += breaks

			empty := true
			for i, cell := range r.cells {
				r.cells[i] = strings.TrimSpace(cell)
				empty = empty && r.cells[i] == ""
			}
			if (!empty || r.err != nil) && !yield(r) {
				return
			}
		}
	}
}

// guessCells splits a row whose quoting is broken, well enough to tell what it is about.
func (r record) guessCells(separator rune) (cells []string) {
	for cell := range strings.SplitSeq(string(r.raw), string(separator)) {
		cells = append(cells, strings.TrimSpace(strings.ReplaceAll(cell, `"`, "")))
	}
	return cells
}

// readLeniently reads a row with the two slips that have only one meaning: spaces after a closing quote, and a
// quote inside a cell that is not quoted, as in 12" ruler.
func readLeniently(raw []byte, separator rune) ([]string, error) {
	raw = spaceAfterQuote.ReplaceAll(raw, []byte(`"$1`))
	cells, err := newReader(raw, separator).Read()
	if errors.Is(err, csv.ErrBareQuote) {
		lenient := newReader(append(raw, '\n'), separator)
		lenient.LazyQuotes = true
		// A cell that is left open takes in the line's end.
		if cells, err = lenient.Read(); err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
			err = errOpenQuote
		}
	}
	if err != nil {
		return nil, errOpenQuote
	}
	return cells, nil
}
