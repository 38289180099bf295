package sheet

import (
	"cmp"
	"fmt"
	"slices"
)

// Report says what an import found, and what it changed or would change.
type Report struct {
	Layout  string
	Ignored []string
	Rows    int
	// Currency is set if the shop had none, and the file named one.
	Currency string
	// Problems are the bad rows, by row.
	Problems []Remark
	// Differences are the rows whose stock differs from a live count, under AskAboutStock.
	Differences []Remark
	// Notes are what was assumed or adjusted, by kind.
	Notes map[string][]Remark
	// AlreadyAdded says when, in words, if an earlier run has added all of a delivery that has no label.
	AlreadyAdded string
	// Stopped says that nothing was imported, because of the problems, the differences or AlreadyAdded.
	Stopped bool
	// Failures are the rows that passed the checks and were then refused, as the shop changed meanwhile.
	Failures []Remark
	// Short has the counted SKUs that are short afterwards. It is nil but for a file of counts.
	Short map[string]Remark
	Counts
	// sharesSKUs says that some of the problems are variants with the same SKU.
	sharesSKUs bool
}

// Counts is what changed.
type Counts struct {
	Created, Updated, Unchanged int
	// Restocked counts the SKUs whose stock moved, and Units by how much in all.
	Restocked int
	Units     int64
	Renamed   int

	// Stale counts the counts that were no newer than the last. The others found units, or found them missing.
	Stale          int
	Found, Missing int64

	// Credited counts the members who got their opening balance, and Points is its sum. FileTotal is
	// the sum of every row that could be read.
	Credited          int
	Points, FileTotal int64

	// Repeated counts the rows that an earlier run had applied.
	Repeated int
}

// Remark is something about one row.
type Remark struct {
	Position
	Text string
}

func (r Remark) String() string {
	if r.Text == "" {
		return r.Position.String()
	}
	return r.Position.String() + ": " + r.Text
}

func remark(at Position, format string, args ...any) Remark {
	return Remark{at, fmt.Sprintf(format, args...)}
}

func (r *Report) reject(at Position, format string, args ...any) {
	r.Problems = append(r.Problems, remark(at, format, args...))
}

func (r *Report) note(at Position, kind, text string) {
	if r.Notes == nil {
		r.Notes = map[string][]Remark{}
	}
	r.Notes[kind] = append(r.Notes[kind], Remark{at, text})
}

// BadRows counts the rows that have a problem. It expects them in order.
func (r *Report) BadRows() int {
	return len(slices.CompactFunc(slices.Clone(r.Problems), func(a, b Remark) bool { return a.Position == b.Position }))
}

// judge ends the checks, and reports whether the file may be imported.
func (r *Report) judge(opts Options) bool {
	slices.SortStableFunc(r.Problems, func(a, b Remark) int { return cmp.Compare(a.Line, b.Line) })
	r.Stopped = r.AlreadyAdded != "" || len(r.Differences) > 0 || len(r.Problems) > 0 && !opts.SkipBadRows
	return !r.Stopped
}
