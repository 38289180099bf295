package shop

import (
	"cmp"
	"math/bits"
	"slices"
)

// share splits total in proportion to the weights, whose sum must be at least total. Each part is
// rounded down; what is left goes to the largest remainders, ties to the earlier weight.
func share(total int64, weights []int64) []int64 {
	parts := make([]int64, len(weights))
	if total == 0 {
		return parts
	}
	var sum int64
	for _, weight := range weights {
		sum += weight
	}
	type remainder struct {
		index int
		size  int64
	}
	var remainders []remainder
	left := total
	for i, weight := range weights {
		var size int64
		parts[i], size = mulDiv(total, weight, sum)
		left -= parts[i]
		if size > 0 {
			remainders = append(remainders, remainder{i, size})
		}
	}
	slices.SortFunc(remainders, func(a, b remainder) int {
		return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.index, b.index))
	})
	for _, r := range remainders[:left] {
		parts[r.index]++
	}
	return parts
}

// mulDiv returns a*b/c and its remainder for 0 <= b <= c, where a*b may need 128 bits.
func mulDiv(a, b, c int64) (quotient, remainder int64) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(high, low, uint64(c))
	return int64(q), int64(r)
}

// repaid returns the part of paid that belongs to the units after the first done, up to done+units,
// of a line of the given quantity. Rounding the running total makes the parts add up to paid.
func repaid(paid, quantity, done, units int64) int64 {
	before, _ := mulDiv(paid, done, quantity)
	after, _ := mulDiv(paid, done+units, quantity)
	return after - before
}
