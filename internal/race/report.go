package race

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Report is the outcome of a race. Its JSON is what --json prints.
type Report struct {
	Setup
	// Passed says that every right strategy passed every check. The wrong designs have no part in it.
	Passed       bool       `json:"passed"`
	Workloads    []Workload `json:"workloads"`
	Results      []Result   `json:"results"`
	WrongDesigns []Exhibit  `json:"wrong_designs"`
	Skipped      []Skip     `json:"skipped"`
}

// Setup is what a race ran on, and with which settings.
type Setup struct {
	Version     string    `json:"version"`
	StartedAt   time.Time `json:"started_at"`
	Database    string    `json:"database"`
	Hardware    string    `json:"hardware"`
	Connections int       `json:"connections"`
	Buyers      int       `json:"buyers"`
	Stock       int64     `json:"stock"`
	Seconds     float64   `json:"duration_seconds"`
}

// Result is one heat: one strategy on one workload.
type Result struct {
	Workload string `json:"workload"`
	Strategy string `json:"strategy"`
	// Rounds counts the sales, as one that sells out is followed by another.
	Rounds          int     `json:"rounds"`
	Seconds         float64 `json:"seconds"`
	Orders          int64   `json:"orders"`
	Refusals        int64   `json:"refusals"`
	Cancels         int64   `json:"cancels"`
	OrdersPerSecond float64 `json:"orders_per_second"`
	P50             float64 `json:"p50_ms"`
	P99             float64 `json:"p99_ms"`
	Transactions    int64   `json:"transactions"`
	Retries         int64   `json:"retries"`
	Deadlocks       int64   `json:"deadlocks"`
	// Timeouts counts the requests that were answered busy.
	Timeouts int64 `json:"timeouts"`
	// Withdrawn counts the orders that were still queued at the end. P50 and P99 are then lower bounds.
	Withdrawn int64 `json:"withdrawn"`
	// Oversold is the units that buyers were given beyond what there was, by their answers alone.
	Oversold int64 `json:"oversold"`
	// Undersold is the units that nobody was given, though a buyer was told that none was left.
	Undersold int64 `json:"undersold"`
	// Lost is the units by which the counters differ from the answers.
	Lost  int64   `json:"lost_updates"`
	Audit Verdict `json:"audit"`
	// Faults names each check that failed.
	Faults []string `json:"faults"`
}

// Verdict is what the audit made of a heat's database.
type Verdict string

// The verdicts.
const (
	Clean  Verdict = "clean"
	Failed Verdict = "failed"
)

// Exhibit is a wrong design's heat.
type Exhibit struct {
	Result
	// Flaw is what is wrong with the design.
	Flaw   string `json:"flaw"`
	Caught bool   `json:"caught"`
	// Trace is one occurrence of the fault in this heat, and Moral says what it shows.
	Trace []Step `json:"trace"`
	Moral string `json:"moral"`
}

// Step is one line of a trace.
type Step struct {
	// At counts from the trace's first step.
	At          float64 `json:"at_ms"`
	Transaction string  `json:"transaction"`
	Did         string  `json:"did"`
}

// Skip is a strategy that did not run.
type Skip struct {
	Strategy string `json:"strategy"`
	Reason   string `json:"reason"`
}

// WriteJSON writes the report for scripts.
func (r *Report) WriteJSON(w io.Writer) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  ")), r)
}

// On returns a workload's results, fastest first.
func (r *Report) On(workload string) []Result {
	results := slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return result.Workload != workload })
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.OrdersPerSecond, a.OrdersPerSecond) })
	return results
}
