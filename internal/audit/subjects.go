package audit

import (
	"hash/maphash"
	"strconv"
	"strings"
)

// subjectKind is a kind of row that findings are about.
type subjectKind struct {
	// word is what a repair calls it, and title what a finding does, with {name} and {member} in it.
	word, title string
}

var (
	ofSKU              = &subjectKind{"sku", "SKU {name}"}
	ofWallet           = &subjectKind{"wallet", "member {name}"}
	ofCoupon           = &subjectKind{"coupon", "coupon {name}"}
	ofClaimCount       = &subjectKind{"claim_count", "coupon {name}"}
	ofProduct          = &subjectKind{"product", "product {name}"}
	ofLikes            = &subjectKind{"likes", "product {name}"}
	ofSKUPurchases     = &subjectKind{"sku_purchases", "SKU {name}"}
	ofProductPurchases = &subjectKind{"product_purchases", "product {name}"}
	ofOrder            = &subjectKind{"order", "the order"}
)

// subject is one such row. Only the counts of a member have both a name and a member.
type subject struct {
	*subjectKind
	name, member string
}

func (k *subjectKind) named(name string) subject { return subject{subjectKind: k, name: name} }

func (s subject) String() string { return strings.ReplaceAll(s.title, "{name}", strconv.Quote(s.name)) }

// Part is a share of the SKUs, wallets, coupons and products, each with all that is about it. The zero
// value is everything. Damage that is too wide for an audit's memory can be examined part by part.
type Part struct{ bits, index uint64 }

// maxPartBits ends the halving where one subject alone has too many findings.
const maxPartBits = 12

var partSeed = maphash.MakeSeed()

// Halves returns the two halves of the part, or none if it is as small as can be.
func (p Part) Halves() []Part {
	if p.bits == maxPartBits {
		return nil
	}
	return []Part{{p.bits + 1, p.index}, {p.bits + 1, p.index | 1<<p.bits}}
}

func (p Part) has(s subject) bool {
	return p.bits == 0 || maphash.Comparable(partSeed, s)&(1<<p.bits-1) == p.index
}
