package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// shownOfEach bounds the lists that only inform. Bad rows are always named in full.
const shownOfEach = 20

// Summary says what was read, and what changed or, in a dry run, would change.
func (r *Report) Summary(dryRun bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Read %s as: %s.\n", plural(r.Rows, "row"), r.Layout)
	if len(r.Ignored) > 0 {
		fmt.Fprintf(&b, "Columns ignored: %.400s\n", printable(strings.Join(r.Ignored, ", ")))
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Notes)) {
		list(&b, fmt.Sprintf("Note, on %s: %s", plural(len(r.Notes[kind]), "row"), kind), r.Notes[kind], shownOfEach)
	}
	if r.Stopped {
		return b.String()
	}
	if dryRun {
		b.WriteString("Dry run: nothing was written. An import would give:\n")
	}
	line := func(n int, always bool, noun, format string, args ...any) {
		if n > 0 || always {
			fmt.Fprintf(&b, "  %s %s\n", plural(n, noun), fmt.Sprintf(format, args...))
		}
	}
	if r.Currency != "" {
		fmt.Fprintf(&b, "  %s as the shop's currency, from the file\n", r.Currency)
	}
	switch {
	case r.Short != nil:
		line(r.Restocked, true, "count", "changed the stock: %d units found, %d missing", r.Found, r.Missing)
		line(r.Unchanged, true, "count", "unchanged")
		line(r.Stale, true, "count", "stale: the stock there was counted or set at that time or later")
		line(len(r.Short), true, "SKU", "now short")
	case r.Layout == pointsLayout.name:
		line(r.Credited, true, "member", "credited, with %d points", r.Points)
		line(r.Unchanged, false, "member", "with no points")
		line(r.Repeated, false, "member", "already credited by an earlier run")
	default:
		line(r.Created, true, "SKU", "created")
		line(r.Updated, true, "SKU", "updated")
		line(r.Restocked, true, "SKU", "with a change of stock, by %+d units in all", r.Units)
		line(r.Unchanged, true, "SKU", "unchanged")
		line(r.Renamed, false, "product", "renamed")
		line(r.Repeated, false, "row", "already applied by an earlier run; to apply the file again, give it a new --label")
	}
	line(r.BadRows(), false, "bad row", "skipped")
	list(&b, "Short, with more promised than there is", slices.SortedFunc(maps.Values(r.Short), func(a, b Remark) int { return a.Line - b.Line }), shownOfEach)
	if r.Layout == pointsLayout.name {
		fmt.Fprintf(&b, "Control total: the file adds up to %d points.\n", r.FileTotal)
	}
	return b.String()
}

// Faults names what is wrong, and what to do about it. It is empty if nothing is.
func (r *Report) Faults() string {
	var b strings.Builder
	list(&b, plural(r.BadRows(), "bad row"), r.Problems, len(r.Problems))
	list(&b, plural(len(r.Differences), "SKU")+" with a live count that differs from the file", r.Differences, shownOfEach)
	list(&b, plural(len(r.Failures), "row")+" not imported, because the shop changed after the check", r.Failures, len(r.Failures))
	if r.sharesSKUs {
		b.WriteString("Several variants share a SKU. With --split-shared-skus, each is imported under a SKU of its own, which stays the same in later imports.\n")
	}
	if !r.Stopped {
		return b.String()
	}
	b.WriteString("Nothing was imported.\n")
	if len(r.Problems) > 0 {
		b.WriteString("Mend the bad rows, or leave them out with --skip-bad-rows.\n")
	}
	if r.AlreadyAdded != "" {
		fmt.Fprintf(&b, "The same counts were already added, %s. If this is another delivery, name it with --label, such as its number. "+
			"To import only the other columns, use --stock skip.\n", r.AlreadyAdded)
	}
	if len(r.Differences) > 0 {
		b.WriteString("Say what to do with stock that differs: --stock set overwrites the live count, --stock add adds to it, --stock skip leaves it.\n")
	}
	return b.String()
}

func list(b *strings.Builder, title string, remarks []Remark, most int) {
	if len(remarks) == 0 {
		return
	}
	b.WriteString(title + ":\n")
	for _, r := range remarks[:min(len(remarks), most)] {
		b.WriteString("  " + r.String() + "\n")
	}
	if len(remarks) > most {
		fmt.Fprintf(b, "  and %d more\n", len(remarks)-most)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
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
