package race

import (
	"fmt"
	"io"
	"strings"
)

// WriteTable writes the report for a terminal.
func (r *Report) WriteTable(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s; %s\n%s\n", r.Database, r.Hardware, r.Load())
	for _, workload := range r.Workloads {
		fmt.Fprintf(&text, "\n%s: %s\n", workload.Name, workload.About)
		writeResults(&text, r.On(workload.Name)...)
		for _, result := range r.On(workload.Name) {
			for _, fault := range result.Faults {
				fmt.Fprintf(&text, "  FAILED %s: %s\n", result.Strategy, fault)
			}
		}
		if lead := r.Lead(workload.Name); lead != "" {
			fmt.Fprintf(&text, "  %s\n", lead)
		}
	}
	for _, e := range r.WrongDesigns {
		fmt.Fprintf(&text, "\nWrong on purpose, on %s: %s\n", e.Workload, e.Flaw)
		writeResults(&text, e.Result)
		fmt.Fprintf(&text, "  %s\n", e.Outcome())
		for _, step := range e.Trace {
			fmt.Fprintf(&text, "  %10.2f ms  %s %s\n", step.At, step.Transaction, step.Did)
		}
		if e.Moral != "" {
			fmt.Fprintf(&text, "  %s\n", e.Moral)
		}
	}
	if len(r.Skipped) > 0 {
		text.WriteString("\n")
	}
	for _, skip := range r.Skipped {
		fmt.Fprintf(&text, "Skipped %s: %s.\n", skip.Strategy, skip.Reason)
	}
	fmt.Fprintf(&text, "\n%s\n", r.Verdict())
	_, err := io.WriteString(w, text.String())
	return err
}

// writeResults has fixed widths, so that the columns of all the tables line up.
func writeResults(text *strings.Builder, results ...Result) {
	row := func(cells []string) {
		fmt.Fprintf(text, "  %-20s", cells[0])
		for i := 1; i < len(cells); i++ {
			fmt.Fprintf(text, " %*s", max(len(columns[i])+1, 7), cells[i])
		}
		text.WriteString("\n")
	}
	row(columns)
	for _, result := range results {
		row(result.Cells())
	}
}
