package audit

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
)

// A book is one kind of number that is known in two ways: as it is stored, and from the history.
type book struct {
	kind string
	// text words an imbalance, with the fields of an account and its two sides in braces.
	text string
}

// account is one such number. Its book says which of the fields it uses.
type account struct {
	*book
	name, member string
	order, n     int64
	after        int64
}

type sides struct{ stored, derived int64 }

const (
	buckets = 1 << 18
	// maxSuspects bounds the memory of the second pass.
	maxSuspects = 1 << 10
)

// books compare millions of accounts in fixed memory, and without sorting. The first pass adds each
// amount, times its account's hash, to a bucket: a stored one with a plus, a derived one with a
// minus. Accounts that balance leave their bucket at zero. One that does not can never do so, as
// the factor is odd; two cancel out only if their randomly seeded hashes happen to fit. A second
// pass keeps the accounts of the other buckets exactly, to name them.
//
// Sums wrap around, so one that overflows on its way still ends right.
type books struct {
	placeSeed, factorSeed maphash.Seed
	sums                  []uint64
	// exact is nil in the first pass.
	exact map[account]sides
}

func newBooks() books {
	return books{placeSeed: maphash.MakeSeed(), factorSeed: maphash.MakeSeed(), sums: make([]uint64, buckets)}
}

func (b *books) secondPass() bool { return b.exact != nil }

func (b *books) stored(to account, amount int64)  { b.post(to, sides{stored: amount}) }
func (b *books) derived(to account, amount int64) { b.post(to, sides{derived: amount}) }

func (b *books) post(to account, amount sides) {
	if amount == (sides{}) {
		return
	}
	sum := &b.sums[maphash.Comparable(b.placeSeed, to)%buckets]
	if !b.secondPass() {
		*sum += (maphash.Comparable(b.factorSeed, to) | 1) * uint64(amount.stored-amount.derived)
	} else if *sum != 0 {
		old := b.exact[to]
		b.exact[to] = sides{old.stored + amount.stored, old.derived + amount.derived}
	}
}

// narrow begins the second pass. It returns how many buckets that will examine, and how many more are wrong.
func (b *books) narrow() (suspects, unexamined int64) {
	b.exact = map[account]sides{}
	for i, sum := range b.sums {
		switch {
		case sum == 0:
		case suspects < maxSuspects:
			suspects++
		default:
			unexamined++
			b.sums[i] = 0
		}
	}
	return suspects, unexamined
}

func (b *books) imbalances() []Discrepancy {
	var found []Discrepancy
	for at, sum := range b.exact {
		if sum.stored != sum.derived {
			found = append(found, Discrepancy{at.kind, at.describe(sum)})
		}
	}
	slices.SortFunc(found, func(a, b Discrepancy) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	})
	return found
}

func (a account) describe(sum sides) string {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	return strings.NewReplacer(
		"{name}", strconv.Quote(a.name), "{member}", strconv.Quote(a.member), "{order}", shown(orderPrefix, a.order),
		"{claim}", shown(claimPrefix, a.n), "{n}", number(a.n), "{after}", number(a.after),
		"{stored}", number(sum.stored), "{derived}", number(sum.derived),
	).Replace(a.text)
}
