package api

import (
	"slices"
	"testing"

	"github.com/stockade/stockade/wire"
)

func TestABulkCallIsPlacedInPartsOfBoundedLines(t *testing.T) {
	for _, c := range []struct {
		name         string
		lines, parts []int
	}{
		{"small orders stay together", slices.Repeat([]int{2}, wire.MaxBulkOrders), []int{wire.MaxBulkOrders}},
		{"larger ones are cut", slices.Repeat([]int{20}, 250), []int{100, 100, 50}},
		{"no part is empty", []int{wire.MaxLines + 1, 1, wire.MaxLines}, []int{1, 1, 1}},
		{"too many are refused whole", slices.Repeat([]int{20}, wire.MaxBulkOrders+1), []int{wire.MaxBulkOrders + 1}},
		{"none are refused too", nil, []int{0}},
	} {
		orders := make([]wire.KeyedOrder, len(c.lines))
		for i, n := range c.lines {
			orders[i].Lines = make([]wire.LineRequest, n)
		}
		var got []int
		for _, part := range bulkParts(orders) {
			got = append(got, len(part))
		}
		if !slices.Equal(got, c.parts) {
			t.Errorf("%s: got parts of %v orders, want %v", c.name, got, c.parts)
		}
	}
}
