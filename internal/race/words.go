package race

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/stockade/stockade/internal/strategies"
)

var english = message.NewPrinter(language.English)

func whole[N int | int64 | float64](n N) string { return english.Sprintf("%.0f", float64(n)) }

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return whole(n) + " " + noun
}

// rounded keeps a decimal only where it matters.
func rounded(n float64) string {
	if n < 10 {
		return strconv.FormatFloat(n, 'f', 1, 64)
	}
	return whole(n)
}

// showWait marks a percentile that would be longer had every order been waited for.
func (r Result) showWait(percentile float64) string {
	if r.Withdrawn > 0 {
		return rounded(percentile) + "+"
	}
	return rounded(percentile)
}

// columns heads a table of results, whose rows are Cells.
var columns = []string{"strategy", "orders/s", "p50 ms", "p99 ms", "retries", "deadlocks", "timeouts", "oversold", "audit"}

// Cells is the result as a row of a table.
func (r Result) Cells() []string {
	return []string{
		r.Strategy, whole(r.OrdersPerSecond), r.showWait(r.P50), r.showWait(r.P99),
		whole(r.Retries), whole(r.Deadlocks), whole(r.Timeouts), whole(r.Oversold), string(r.Audit),
	}
}

// Load says how hard the database was driven.
func (s Setup) Load() string {
	return fmt.Sprintf("%s, %s, %g s a heat", plural(int64(s.Buyers), "buyer"), plural(int64(s.Connections), "writing connection"), s.Seconds)
}

// Verdict sums up the checks of the right strategies.
func (r *Report) Verdict() string {
	var orders, failed int64
	for _, result := range r.Results {
		orders += result.Orders
		if len(result.Faults) > 0 {
			failed++
		}
	}
	switch {
	case len(r.Results) == 0:
		return "Only wrong designs ran."
	case failed > 0:
		return fmt.Sprintf("The right strategies failed their checks in %d of %s.", failed, plural(int64(len(r.Results)), "heat"))
	}
	return fmt.Sprintf("The right strategies took %s in %s: nothing oversold, no deadlock, every audit clean.", plural(orders, "order"), plural(int64(len(r.Results)), "heat"))
}

// Lead compares a workload's fastest strategy with pessimistic locking, which is the usual design.
func (r *Report) Lead(workload string) string {
	results := r.On(workload)
	for i, usual := range results {
		if i > 0 && usual.Strategy == strategies.Pessimistic.Name && usual.Orders > 0 {
			return fmt.Sprintf("%s was %.1f times as fast as %s.", results[0].Strategy, results[0].OrdersPerSecond/usual.OrdersPerSecond, usual.Strategy)
		}
	}
	return ""
}

// Outcome says what the checks made of a wrong design.
func (e Exhibit) Outcome() string {
	if !e.Caught {
		return "The fault did not occur in this run. More buyers or a longer heat make it likelier."
	}
	return "Caught: " + strings.Join(e.Faults, "; ") + "."
}
