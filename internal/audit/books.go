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
	// of is the kind of row that an account's name belongs to.
	of *subjectKind
	// counter is the column that a repair can correct. Without one, an imbalance is damage to the books themselves.
	counter string
	rank    rank
	// text words an imbalance, with the fields of an account and its two sides in braces.
	text string
}

// rank orders findings so that a cause comes before what follows from it.
type rank int

const (
	brokenHistory rank = iota - 2
	miscountedHistory
	_ // most books
	jump
)

// counterBook returns the book of a counter that can be repaired.
func counterBook(kind string, of *subjectKind, counter, text string) *book {
	return &book{kind: kind, of: of, counter: counter, text: of.title + " " + text}
}

// account is one such number. Its book says which of the fields it uses.
type account struct {
	*book
	name, member, location string
	order, n               int64
}

func (a account) subject() subject {
	switch {
	case a.of == ofClaimCount:
		return subject{a.of, a.name, a.member}
	case a.book == claimUses: // it has the code as it is spelled
		return a.of.named(strings.ToLower(a.name))
	}
	return a.of.named(a.name)
}

type sides struct {
	stored, derived int64
	// next is, for a jump, the segment that came after it. For a SKU's available, it is the last count that changed its default location.
	next int64
}

type imbalance struct {
	account
	sides
}

const (
	buckets = 1 << 18
	// maxSuspects bounds the memory of the second reading.
	maxSuspects = 1 << 10
)

// books compare millions of accounts in fixed memory, and without sorting. The first reading adds each
// amount, times its account's hash, to a bucket: a stored one with a plus, a derived one with a
// minus. Accounts that balance leave their bucket at zero. One that does not can never do so, as
// the factor is odd; two cancel out only if their randomly seeded hashes happen to fit. A second
// reading keeps the accounts of the other buckets exactly, to name them.
//
// Sums wrap around, so one that overflows on its way still ends right.
type books struct {
	bucketSeed, factorSeed maphash.Seed
	sums                   []uint64
	part                   Part
	// exact is nil in the first reading.
	exact map[account]sides
}

func newBooks(part Part) books {
	return books{bucketSeed: maphash.MakeSeed(), factorSeed: maphash.MakeSeed(), sums: make([]uint64, buckets), part: part}
}

func (b *books) secondReading() bool { return b.exact != nil }

func (b *books) stored(to account, amount int64)  { b.post(to, sides{stored: amount}) }
func (b *books) derived(to account, amount int64) { b.post(to, sides{derived: amount}) }

func (b *books) post(to account, amount sides) {
	if amount == (sides{}) || b.part.bits > 0 && !b.part.has(to.subject()) {
		return
	}
	sum := &b.sums[maphash.Comparable(b.bucketSeed, to)%buckets]
	if !b.secondReading() {
		*sum += (maphash.Comparable(b.factorSeed, to) | 1) * uint64(amount.stored-amount.derived)
	} else if *sum != 0 {
		old := b.exact[to]
		b.exact[to] = sides{old.stored + amount.stored, old.derived + amount.derived, max(old.next, amount.next)}
	}
}

// narrow begins the second reading. It returns how many buckets that will examine, and how many more are wrong.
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

func (b *books) imbalances() []imbalance {
	var found []imbalance
	for at, sum := range b.exact {
		if sum.stored != sum.derived {
			found = append(found, imbalance{at, sum})
		}
	}
	slices.SortFunc(found, func(a, b imbalance) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), cmp.Compare(a.member, b.member),
			cmp.Compare(a.location, b.location), cmp.Compare(a.order, b.order), cmp.Compare(a.n, b.n))
	})
	return found
}

func (found imbalance) describe() string {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	onlyIn := "the claim"
	if found.stored < found.derived {
		onlyIn = "the order"
	}
	return strings.NewReplacer(
		"{name}", strconv.Quote(found.name), "{member}", strconv.Quote(found.member), "{order}", describeOrder(found.order),
		"{claim}", shown(claimPrefix, found.n), "{location}", strconv.Quote(found.location), "{n}", number(found.n), "{time}", timeOf(found.n),
		"{stored}", number(found.stored), "{derived}", number(found.derived), "{only in}", onlyIn,
	).Replace(found.text)
}
