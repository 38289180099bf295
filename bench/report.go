package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/stockade/stockade/internal/db"
)

// result is one scenario's figures. Zero is not measured.
type result struct {
	// PerSecond counts what the scenario is about: orders, also in a bulk call, or claims, reads or rows.
	PerSecond float64 `json:"per_second"`
	Median    float64 `json:"median_ms,omitzero"`
	P99       float64 `json:"p99_ms,omitzero"`
	// CPU is the server's own, without that of a database server.
	CPU     float64 `json:"cpu_us_each,omitzero"`
	PeakMiB float64 `json:"peak_mib,omitzero"`
	// Busy counts the answers of 503, which are left out of the other figures.
	Busy int    `json:"busy,omitzero"`
	Note string `json:"note,omitzero"`
	// done includes the warm-up.
	done int
}

// ratio is one scenario's rate over another's.
type ratio struct{ over, under, target string }

var ratios = []ratio{
	{"http/hot", "sql/hot", "at least 4 on PostgreSQL"},
	{"http/cart", "sql/cart", "at least 1.5 on PostgreSQL"},
	{"bulk/hot", "http/hot", "at least 2.5"},
	{"http/hot", "http/hold-confirm", "at most 2.5"},
	{"http/claim", "http/hot", "at least 1"},
	{"http/sold-out", "http/hot", "at least 1"},
	{"http/drain", "http/hot", "new orders still flow"},
	{"http/hot", "http/pessimistic", "at least 6 on MariaDB"},
	{"http/lone", "http/lone-pessimistic", "at least 0.9"},
	{"http/far", "http/far-pessimistic", "at least 25 on PostgreSQL"},
	{"http/hot", "empty/hot", "at least 0.7"},
	{"http/cart", "empty/cart", "at least 0.7"},
}

// report prints each result as it comes, and keeps each scenario's best.
type report struct {
	Database db.Engine          `json:"database"`
	Cores    int                `json:"cores"`
	Results  map[string]result  `json:"results"`
	Ratios   map[string]float64 `json:"ratios"`

	table, json io.Writer
	failures    error
}

const rowFormat = "%-28s %10s %7s %9s %9s %8s %8s  %s\n"

func newReport(b *bench, stdout io.Writer) *report {
	r := &report{Database: b.db.Engine(), Cores: runtime.NumCPU(), Results: map[string]result{}, Ratios: map[string]float64{}, table: stdout, json: io.Discard}
	if b.JSON {
		r.table, r.json = b.log, stdout
	}
	fmt.Fprintf(r.table, "\n%s, %d cores, %s/%s, %s, %d connections\n\n", r.Database, r.Cores, runtime.GOOS, runtime.GOARCH, runtime.Version(), b.Connections)
	fmt.Fprintf(r.table, rowFormat, "SCENARIO", "A SECOND", "x SQL", "MEDIAN ms", "P99 ms", "CPU us", "PEAK MiB", "")
	return r
}

func figure(value float64, decimals int) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf("%.*f", decimals, value)
}

func (r *report) over(rate float64, name string) float64 {
	if under := r.Results[name].PerSecond; under > 0 {
		return rate / under
	}
	return 0
}

func (r *report) add(s scenario, measured result, err error) {
	if why, ok := errors.AsType[skipped](err); ok {
		fmt.Fprintf(r.table, "%-28s skipped: %s\n", s.name, why)
		return
	} else if err != nil {
		fmt.Fprintf(r.table, "%-28s FAILED\n", s.name)
		r.failures = errors.Join(r.failures, fmt.Errorf("%s on %s: %w", s.name, r.Database, err))
		return
	}
	if measured.PerSecond >= r.Results[s.name].PerSecond {
		r.Results[s.name] = measured
	}
	note := measured.Note
	if measured.Busy > 0 {
		note = fmt.Sprintf("%d busy. %s", measured.Busy, note)
	}
	fmt.Fprintf(r.table, rowFormat, s.name, figure(measured.PerSecond, 0), figure(r.over(measured.PerSecond, s.yardstick), 2),
		figure(measured.Median, 2), figure(measured.P99, 2), figure(measured.CPU, 0), figure(measured.PeakMiB, 0), note)
}

func (r *report) finish() error {
	fmt.Fprintln(r.table)
	for _, pair := range ratios {
		if name, value := pair.over+" over "+pair.under, r.over(r.Results[pair.over].PerSecond, pair.under); value > 0 {
			r.Ratios[name] = value
			fmt.Fprintf(r.table, "%-40s %7.2f  target: %s\n", name, value, pair.target)
		}
	}
	return errors.Join(r.failures, json.NewEncoder(r.json).Encode(r))
}
