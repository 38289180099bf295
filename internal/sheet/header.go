package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/stockade/stockade/internal/shop"
)

// field is what a column means. Its value is the name that --column takes.
type field string

// layout is one kind of file. Columns vary by shop and year, so they are matched by name and the rest are ignored.
type layout struct {
	name string
	// headers lists the names that each field goes by.
	headers map[field][]string
	// fits reports whether a file with these fields has this layout.
	fits func(has func(field) bool) bool
}

// header is a file's header row.
type header struct {
	Place
	layout    *layout
	separator rune
	names     []string
	columns   map[field]int
	// clash is set if two columns mean the same.
	clash error
}

// titleRows is how far down the header may be.
const titleRows = 50

// simplify drops what people vary in a name: letter case, spaces and punctuation.
func simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, shop.Fold(norm.NFKC.String(name)))
}

// findHeader returns the row, under any separator, in which a layout knows the most columns.
func findHeader(text []byte, layouts []*layout, opts Options) (*header, error) {
	if err := checkMapping(layouts, opts.Columns); err != nil {
		return nil, err
	}
	var best *header
	var widest []string
	for _, separator := range separators {
		seen := 0
		for r := range records(text, separator) {
			if len(r.cells) > len(widest) {
				widest = slices.Clone(r.cells)
			}
			if h := match(r, layouts, opts); h != nil && (best == nil || len(h.columns) > len(best.columns)) {
				best, h.separator = h, separator
			}
			if seen++; seen == titleRows {
				break
			}
		}
	}
	switch {
	case widest == nil:
		return nil, errors.New("the file has no rows")
	case best == nil:
		return nil, fmt.Errorf("no row names the columns that are needed%s. The widest near the top is: %.300s\nName your columns with --column FIELD=HEADER. The fields are: %s",
			describeMapping(opts.Columns), printable(strings.Join(widest, " | ")), fieldNames(layouts))
	}
	return best, best.clash
}

func fieldNames(layouts []*layout) string {
	var names []string
	for _, l := range layouts {
		for f := range l.headers {
			names = append(names, string(f))
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func checkMapping(layouts []*layout, mapping map[string]string) error {
	for name := range mapping {
		if !slices.ContainsFunc(layouts, func(l *layout) bool { return l.knows(field(name)) }) {
			return fmt.Errorf("--column has no field %q. The fields are: %s", name, fieldNames(layouts))
		}
	}
	return nil
}

func describeMapping(mapping map[string]string) string {
	if len(mapping) == 0 {
		return ""
	}
	return fmt.Sprintf(", with %q from --column among them", slices.Sorted(maps.Values(mapping)))
}

func (l *layout) knows(f field) bool {
	_, known := l.headers[f]
	return known
}

// match returns the row as the header of the layout that fits it and knows the most columns, or nil.
// Of equals, the first wins.
func match(r record, layouts []*layout, opts Options) (best *header) {
	simple := make([]string, len(r.cells))
	for i, cell := range r.cells {
		simple[i] = simplify(cell)
	}
	for _, l := range layouts {
		h := &header{Place: r.Place, layout: l, names: slices.Clone(r.cells), columns: map[field]int{}}
		meanings := l.meanings(opts)
		for i, name := range simple {
			f, known := meanings[name]
			if earlier, taken := h.columns[f]; taken {
				h.clash = cmp.Or(h.clash, fmt.Errorf("%s: columns %d (%q) and %d (%q) both look like %s. Remove one, or choose with --column %[6]s=HEADER",
					r.Place, earlier+1, r.cells[earlier], i+1, r.cells[i], f))
			} else if known {
				h.columns[f] = i
			}
		}
		mapped := true
		for name := range opts.Columns {
			mapped = mapped && h.has(field(name))
		}
		if mapped && l.fits(h.has) && (best == nil || len(h.columns) > len(best.columns)) {
			best = h
		}
	}
	return best
}

// meanings maps simplified headers to fields. A field that the user has mapped goes by that name alone.
func (l *layout) meanings(opts Options) map[string]field {
	meanings := map[string]field{}
	for f, names := range l.headers {
		if _, mapped := opts.Columns[string(f)]; mapped {
			continue
		}
		for _, name := range names {
			meanings[simplify(name)] = f
			if f == fieldPrice {
				meanings[simplify(name+opts.Currency.Code)] = f // Price (EUR)
			}
		}
	}
	for name, column := range opts.Columns {
		if l.knows(field(name)) {
			meanings[simplify(column)] = field(name)
		}
	}
	return meanings
}

func (h *header) has(f field) bool {
	_, found := h.columns[f]
	return found
}

// ignored returns the names of the columns that mean nothing here.
func (h *header) ignored() []string {
	names := slices.Clone(h.names)
	for _, i := range h.columns {
		names[i] = ""
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// printable keeps a file's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
