package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// header is a file's header row.
type header struct {
	Position
	layout    *layout
	separator rune
	// names are as the file spells them, and simple has each one simplified.
	names, simple []string
	columns       map[field]int
	// clash is set if two columns mean the same.
	clash error
}

// titleRows is how far down the header may be.
const titleRows = 50

// findHeader returns the row, under any separator, in which a layout knows the most columns.
func findHeader(text []byte, layouts []*layout, opts Options) (*header, error) {
	if err := checkMapping(layouts, opts.Columns); err != nil {
		return nil, err
	}
	meanings := map[*layout]map[string]field{}
	for _, l := range layouts {
		meanings[l] = l.meanings(opts)
	}
	var best *header
	var widest []string
	for _, separator := range separators {
		seen := 0
		for r := range records(text, separator) {
			if len(r.cells) > len(widest) {
				widest = slices.Clone(r.cells)
			}
			if h := matchHeader(r, layouts, meanings, opts); h != nil && (best == nil || len(h.columns) > len(best.columns)) {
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

// matchHeader returns the row as the header of the layout that fits it and knows the most columns, or nil.
// Of equals, the first wins.
func matchHeader(r record, layouts []*layout, meanings map[*layout]map[string]field, opts Options) (best *header) {
	simple := make([]string, len(r.cells))
	for i, cell := range r.cells {
		simple[i] = simplify(cell)
	}
	for _, l := range layouts {
		h := &header{Position: r.Position, layout: l, names: slices.Clone(r.cells), simple: simple, columns: map[field]int{}}
		for i, name := range simple {
			if f, known := meanings[l][name]; known {
				h.assign(f, i)
			}
		}
		for f, names := range l.lesserHeaders {
			if _, mapped := opts.Columns[string(f)]; mapped || h.has(f) {
				continue
			}
			for i, name := range simple {
				if meanings[l][name] == "" && slices.ContainsFunc(names, func(lesser string) bool { return simplify(lesser) == name }) {
					h.assign(f, i)
				}
			}
		}
		mapped := true
		for name, column := range opts.Columns {
			mapped = mapped && (column == "" || h.has(field(name)))
		}
		if mapped && l.fits(h) && (best == nil || len(h.columns) > len(best.columns)) {
			best = h
		}
	}
	return best
}

func (h *header) assign(f field, column int) {
	if earlier, taken := h.columns[f]; taken {
		h.clash = cmp.Or(h.clash, fmt.Errorf("%s: columns %d (%q) and %d (%q) both look like %s. Remove one, or choose with --column %[6]s=HEADER",
			h.Position, earlier+1, h.names[earlier], column+1, h.names[column], f))
	} else {
		h.columns[f] = column
	}
}

func (h *header) has(f field) bool {
	_, found := h.columns[f]
	return found
}

func (h *header) hasAny(fields ...field) bool { return slices.ContainsFunc(fields, h.has) }

// hasName reports whether a column has one of the names, whatever it means in this layout.
func (h *header) hasName(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(h.simple, simplify(name)) })
}

// ignored yields the columns that mean nothing here, by index and name.
func (h *header) ignored() iter.Seq2[int, string] {
	known := slices.Collect(maps.Values(h.columns))
	return func(yield func(int, string) bool) {
		for i, name := range h.names {
			if name != "" && !slices.Contains(known, i) && !yield(i, name) {
				return
			}
		}
	}
}
