package shop

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stockade/stockade/wire"
)

// Subject is a kind of row whose counters can be repaired. The audit uses the same words.
type Subject string

// The subjects.
const (
	OfSKU              Subject = "sku"
	OfWallet           Subject = "wallet"
	OfCoupon           Subject = "coupon"
	OfClaimCount       Subject = "claim_count"
	OfProduct          Subject = "product"
	OfSKUPurchases     Subject = "sku_purchases"
	OfProductPurchases Subject = "product_purchases"
	// OfLikes is repaired outside the cycle, where likes are kept.
	OfLikes Subject = "likes"
)

// counters finds a row's counters by the names of their columns.
type counters[R any] map[string]func(*R) *int64

// These, and those in repairstock.go, are all the counters that can be repaired. A new one needs a line here, and a book in the audit.
var (
	walletCounters = counters[Wallet]{
		"balance": func(w *Wallet) *int64 { return &w.Balance },
		"held":    func(w *Wallet) *int64 { return &w.Held },
	}
	couponCounters = counters[Coupon]{
		"claimed": func(c *Coupon) *int64 { return &c.Claimed },
		"used":    func(c *Coupon) *int64 { return &c.Used },
	}
	claimCounters    = counters[ClaimCount]{"claims": func(c *ClaimCount) *int64 { return &c.Claims }}
	productCounters  = counters[Product]{"sku_count": func(p *Product) *int64 { return &p.SKUCount }}
	purchaseCounters = counters[PurchaseCount]{"units": func(p *PurchaseCount) *int64 { return &p.Units }}
)

// Repair is the record of one row's counters being put right.
type Repair struct {
	// Number counts the repairs from 1.
	Number    ID
	CreatedAt Time
	Subject   Subject
	// Name is the SKU, product or coupon key. A wallet has only its Member.
	Name, Member string
	Counters     []RepairedCounter
	Jumps        []Jump
	// Excess is how much more was given out than there was, or than a limit allowed.
	Excess int64
	Reason string
	// NeedsCount says that what a SKU has on hand changed where a count may have made up for the damage. It is not stored.
	NeedsCount bool `json:"-"`
}

// SaveTo implements Row.
func (r *Repair) SaveTo(to Writer) { to.AddRepair(r) }

// Counter is a column, or with a location a field in one of a SKU's lists.
type Counter struct{ Name, Location string }

// RepairedCounter is a counter before and after a repair.
type RepairedCounter struct {
	Name     string `json:"name"`
	Location string `json:"location,omitzero"`
	Before   int64  `json:"before"`
	After    int64  `json:"after"`
}

// Jump is a change that a history does not record: what follows the segment starts from another count
// than the segment ended with. History is never rewritten, so a repair lists those that it accounts for.
type Jump struct {
	Segment ID    `json:"segment"`
	By      int64 `json:"by"`
}

// RepairCounters adds to a row's counters what an audit found them to be off by. Orders move a counter
// and its books alike, so that difference still holds however many have come since.
type RepairCounters struct {
	// Repair has the next number as the audit saw it. If that is taken, the differences may be out of date.
	Repair
	Deltas map[Counter]int64
	// Counted is the part of a SKU's damage that a count has made up for since.
	Counted int64
	// CountingFrom is that of the limit which a purchase count was audited under.
	CountingFrom ID
}

// RepairReason validates the reason for a repair.
func RepairReason(reason string) (string, error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return "", wire.Invalidf("reason", "is required: the history keeps it with each repair")
	}
	return reason, CheckText("reason", reason, wire.MaxTextChars)
}

// Needs implements Command.
func (r *RepairCounters) Needs(v View) {
	v.Repair(r.Number)
	switch r.Subject {
	case OfSKU:
		v.SKU(r.Name)
	case OfWallet:
		v.Wallet(r.Member)
	case OfCoupon:
		v.Coupon(r.Name)
	case OfClaimCount:
		v.Coupon(r.Name)
		v.ClaimCount(CouponMember{r.Name, r.Member})
	case OfProduct:
		v.Product(r.Name)
	case OfSKUPurchases:
		v.SKU(r.Name)
		v.PurchaseCount(MemberItem{r.Member, ItemSKU, r.Name})
	case OfProductPurchases:
		v.Product(r.Name)
		v.PurchaseCount(MemberItem{r.Member, ItemProduct, r.Name})
	}
}

// Decide implements Command. It has no result if another repair has taken the number, and refuses only
// a row that is gone.
func (r *RepairCounters) Decide(v View, env Env) (*Changes, *Refusal) {
	if v.Repair(r.Number) != nil {
		return &Changes{}, nil
	}
	record := r.Repair
	record.CreatedAt = env.Now
	changes := &Changes{Rows: []Row{&record}, Result: &record}
	if !(repairing{changes, &record, r.Deltas}).row(v, r) {
		return nil, NotFound(string(r.Subject), r.Name+r.Member)
	}
	return changes, nil
}

// repairing is one decision of a repair.
type repairing struct {
	*Changes
	record *Repair
	deltas map[Counter]int64
}

// row reports whether the row, or the parent that it belongs to, exists.
func (r repairing) row(v View, command *RepairCounters) bool {
	name, member := r.record.Name, r.record.Member
	switch subject := r.record.Subject; {
	case subject == OfSKU && v.SKU(name) != nil:
		r.sku(v, command.Counted)
	case subject == OfWallet && v.Wallet(member) != nil:
		r.wallet(edit(r.Changes, member, v.Wallet(member)))
	case subject == OfCoupon && v.Coupon(name) != nil:
		r.coupon(edit(r.Changes, name, v.Coupon(name)))
	case subject == OfClaimCount && v.Coupon(name) != nil:
		of := CouponMember{name, member}
		coupon, count := edit(r.Changes, name, v.Coupon(name)), edit(r.Changes, of, v.ClaimCount(of))
		count.CouponMember = of
		claimCounters.correct(r, count)
		r.record.Excess = max(0, count.Claims-coupon.LimitPerMember)
	case subject == OfProduct && v.Product(name) != nil:
		productCounters.correct(r, edit(r.Changes, name, v.Product(name)))
	case subject == OfSKUPurchases && v.SKU(name) != nil:
		return r.purchases(v, v.SKU(name).limitFor(member), command.CountingFrom)
	case subject == OfProductPurchases && v.Product(name) != nil:
		return r.purchases(v, v.Product(name).limitFor(member), command.CountingFrom)
	default:
		return false
	}
	return true
}

// correct changes the row and records that. A counter stops at 0, and the result is how far below it belongs.
func (c counters[R]) correct(r repairing, row *R) (below int64) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if delta := r.deltas[Counter{Name: name}]; delta != 0 {
			counter := c[name](row)
			right := *counter + delta
			r.note(Counter{Name: name}, *counter, max(0, right))
			*counter, below = max(0, right), below+max(0, -right)
		}
	}
	return below
}

func (r repairing) note(c Counter, before, after int64) {
	if before != after {
		r.record.Counters = append(r.record.Counters, RepairedCounter{c.Name, c.Location, before, after})
	}
}

func (r repairing) wallet(wallet *Wallet) {
	before := wallet.Balance
	r.record.Excess = walletCounters.correct(r, wallet)
	entry := &PointEntry{
		Member: wallet.Member, Cause: wire.ByRepair, Delta: wallet.Balance - before, Balance: wallet.Balance, Reason: r.reason("overspent"),
	}
	r.Rows = append(r.Rows, entry)
	r.emit(wire.EventPointsAdjusted, &wire.PointsChange{Points: wallet.Resource(), Delta: entry.Delta, Reason: entry.Reason})
}

// reason returns what the history says of the repair.
func (r repairing) reason(over string) string {
	if r.record.Excess == 0 {
		return r.record.Reason
	}
	return fmt.Sprintf("%s (%s by %d)", r.record.Reason, over, r.record.Excess)
}

// coupon raises the quantity to the claims that were given, as those cannot be taken back.
func (r repairing) coupon(coupon *Coupon) {
	couponCounters.correct(r, coupon)
	if coupon.Quantity != NoQuantityLimit && coupon.Claimed > coupon.Quantity {
		r.record.Excess = coupon.Claimed - coupon.Quantity
		r.note(Counter{Name: "quantity"}, coupon.Quantity, coupon.Claimed)
		coupon.Quantity = coupon.Claimed
		coupon.Revision++
	}
	r.emit(wire.EventCouponUpdated, new(coupon.Resource()))
}

func (r repairing) purchases(v View, limit memberLimit, countingFrom ID) bool {
	if limit.countingFrom != countingFrom {
		return false
	}
	count := limit.stored(v)
	purchaseCounters.correct(r, &count)
	r.saveCount(v, count)
	r.record.Excess = max(0, count.Units-limit.PerMember)
	return true
}
