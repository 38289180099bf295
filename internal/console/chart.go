package console

import (
	"fmt"
	"strings"
)

// chart is two stacked series as SVG paths, in a box that is Seconds wide and Top high.
type chart struct {
	Seconds         int
	Top, Middle     int64
	Placed, Refused string
	Peak            int64
}

// chartOf draws two series that are newest first, with the newest on the right.
func chartOf(placed, refused []int64) chart {
	var c chart
	var lower, upper strings.Builder
	var tallest int64
	for age := range chartSeconds {
		below, above := valueAt(placed, age), valueAt(refused, age)
		c.Peak, tallest = max(c.Peak, below), max(tallest, below+above)
		bar(&lower, age, 0, below)
		bar(&upper, age, below, above)
	}
	c.Seconds, c.Top = chartSeconds, roundUp(tallest)
	c.Middle, c.Placed, c.Refused = c.Top/2, lower.String(), upper.String()
	return c
}

func valueAt(series []int64, age int) int64 {
	if age < len(series) {
		return series[age]
	}
	return 0
}

// bar draws upward from 0, where SVG's y is negative.
func bar(path *strings.Builder, age int, base, height int64) {
	if height > 0 {
		fmt.Fprintf(path, "M%d %dh-.74v%dh.74z", chartSeconds-age, -base, -height)
	}
}

// roundUp returns a round top for an axis, whose half is round too.
func roundUp(n int64) int64 {
	for magnitude := int64(1); ; magnitude *= 10 {
		for _, step := range []int64{10, 20, 30, 40, 60, 80} {
			if step*magnitude >= n {
				return step * magnitude
			}
		}
	}
}
