package race

import (
	"fmt"
	"slices"
)

const rowHeight = 30

// chart is horizontal bars. Its widths are percentages, so its text keeps one size on any screen.
type chart struct {
	// Summary is for those who cannot see it.
	Summary string
	Height  int
	// Left is where the bars begin.
	Left float64
	Bars []bar
}

type bar struct {
	Name, Value string
	// Class colours the fastest strategy, and any that failed its checks.
	Class string
	Y     int
	// Tail is a paler bar behind the first, and End is where the longer one ends.
	Width, Tail, End float64
}

// frame is the part of a chart's width that bars may take. Names and values have the rest.
type frame struct{ left, right float64 }

// measure is what a chart shows of a result.
type measure func(Result) (solid, tail float64, value string)

func throughput(r Result) (solid, tail float64, value string) {
	return r.OrdersPerSecond, 0, whole(r.OrdersPerSecond)
}

func latency(r Result) (solid, tail float64, value string) {
	return r.P50, r.P99, rounded(r.P50) + " / " + r.showWait(r.P99)
}

// draw charts results, which come fastest first, on a scale that starts at zero.
func draw(title string, results []Result, of measure, in frame) chart {
	c := chart{Summary: title + ":", Height: len(results) * rowHeight, Left: in.left}
	var longest, scale float64
	for _, result := range results {
		solid, tail, _ := of(result)
		longest = max(longest, solid, tail)
	}
	if longest > 0 {
		scale = (in.right - in.left) / longest
	}
	for i, result := range results {
		solid, tail, value := of(result)
		b := bar{Name: result.Strategy, Value: value, Y: i * rowHeight, Width: solid * scale, Tail: tail * scale}
		b.End = in.left + max(b.Width, b.Tail)
		switch {
		case len(result.Faults) > 0:
			b.Class, b.Name = "failed", "✗ "+b.Name
		case i == 0:
			b.Class = "best"
		}
		c.Bars = append(c.Bars, b)
		c.Summary += fmt.Sprintf(" %s %s;", b.Name, value)
	}
	return c
}

// standing is a strategy's row of the overview: its bar in each workload, as a share of the fastest.
type standing struct {
	Strategy string
	Bars     []bar
}

func overview(r *Report) (rows []standing) {
	for _, result := range r.Results {
		if result.Workload == r.Workloads[0].Name {
			rows = append(rows, standing{Strategy: result.Strategy})
		}
	}
	for _, workload := range r.Workloads {
		results := r.On(workload.Name)
		for i, b := range draw("", results, throughput, frame{right: 100}).Bars {
			row := &rows[slices.IndexFunc(rows, func(s standing) bool { return s.Strategy == results[i].Strategy })]
			row.Bars = append(row.Bars, b)
		}
	}
	return rows
}
