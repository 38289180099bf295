// Package workset holds the rows of one transaction in memory: what commands want loaded, what they
// see, and what they have changed. It does no I/O.
package workset

import (
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// Verdict says whether a command saw every row that it looked at.
type Verdict uint8

const (
	// Complete means that the command's decision stands.
	Complete Verdict = iota
	// Incomplete means that it must run again in another transaction.
	Incomplete
	// Blocked means that it needs a row that somebody else has kept locked.
	Blocked
)

// Set is the rows of one transaction. It implements shop.View.
type Set struct {
	Sagas    Rows[string, shop.Saga]
	Orders   Rows[shop.ID, shop.Order]
	Wallets  Rows[string, shop.Wallet]
	Coupons  Rows[string, shop.Coupon]
	SKUs     Rows[string, shop.SKU]
	Products Rows[string, shop.Product]
	Claims   Rows[shop.ID, shop.Claim]
	Tallies  Rows[shop.Holder, shop.Tally]
	Receipts Rows[string, shop.Receipt]

	ProductSKUs  Lists[string, string]
	HolderClaims Lists[shop.Holder, shop.ID]
	Bought       Purchases

	// What follows is only ever added to.
	NewReceipts []*shop.Receipt
	Refunds     []*shop.Refund
	Movements   map[string][]*shop.Movement
	Entries     map[string][]*shop.PointEntry
	Events      []*shop.Event

	verdict Verdict
	whole   bool
}

// NewWhole returns a set that is the whole world, so that the rules can run without a database.
func NewWhole() *Set { return &Set{whole: true} }

// Verdict returns the verdict on everything that was looked at since its last call.
func (s *Set) Verdict() Verdict {
	verdict := s.verdict
	s.verdict = Complete
	return verdict
}

// Changed reports whether there is anything to write. History, events, sagas, claims and refunds never come alone.
func (s *Set) Changed() bool {
	return len(s.NewReceipts)+len(s.Orders.changed)+len(s.Wallets.changed)+len(s.Coupons.changed)+len(s.SKUs.changed)+len(s.Products.changed) > 0
}

// Reload implements shop.View.
func (s *Set) Reload() { s.verdict = max(s.verdict, Incomplete) }

// Saga implements shop.View.
func (s *Set) Saga(key string) *shop.Saga { return s.Sagas.get(s, key) }

// Order implements shop.View.
func (s *Set) Order(id shop.ID) *shop.Order { return s.Orders.get(s, id) }

// Wallet implements shop.View.
func (s *Set) Wallet(member string) *shop.Wallet { return s.Wallets.get(s, member) }

// Coupon implements shop.View.
func (s *Set) Coupon(key string) *shop.Coupon { return s.Coupons.get(s, key) }

// SKU implements shop.View.
func (s *Set) SKU(id string) *shop.SKU { return s.SKUs.get(s, id) }

// Product implements shop.View.
func (s *Set) Product(id string) *shop.Product { return s.Products.get(s, id) }

// Claim implements shop.View.
func (s *Set) Claim(id shop.ID) *shop.Claim { return s.Claims.get(s, id) }

// Tally implements shop.View.
func (s *Set) Tally(holder shop.Holder) *shop.Tally { return s.Tallies.get(s, holder) }

// Receipt returns what an idempotency key has made.
func (s *Set) Receipt(key string) *shop.Receipt { return s.Receipts.get(s, key) }

// SKUsOf implements shop.View.
func (s *Set) SKUsOf(product string) []string { return s.ProductSKUs.list(s, product) }

// UnusedClaims implements shop.View.
func (s *Set) UnusedClaims(holder shop.Holder) []*shop.Claim {
	var claims []*shop.Claim
	for _, id := range s.HolderClaims.list(s, holder) {
		if claim := s.Claim(id); claim.Status == wire.ClaimUnused {
			claims = append(claims, claim)
		}
	}
	return claims
}

// Keep adds the receipt for an idempotency key, which later commands in the set see.
func (s *Set) Keep(receipt *shop.Receipt) {
	s.Receipts.Fill(receipt.Key, receipt)
	s.NewReceipts = append(s.NewReceipts, receipt)
}

// Apply adds a command's changes, which later commands in the set see.
func (s *Set) Apply(c *shop.Changes) {
	if c.Saga != nil {
		put(&s.Sagas, c.Saga.Key, c.Saga)
	}
	if c.Order != nil {
		put(&s.Orders, c.Order.ID, c.Order)
		s.Bought.update(s, c.Order)
	}
	if c.Wallet != nil {
		put(&s.Wallets, c.Wallet.Member, c.Wallet)
	}
	if c.Coupon != nil {
		put(&s.Coupons, c.Coupon.Key, c.Coupon)
	}
	for _, sku := range c.SKUs {
		put(&s.SKUs, sku.ID, sku)
		if c.Products != nil {
			s.ProductSKUs.include(s, sku.Product, sku.ID)
		}
	}
	for _, product := range c.Products {
		put(&s.Products, product.ID, product)
	}
	if c.Claim != nil {
		put(&s.Claims, c.Claim.ID, c.Claim)
		if c.Claim.Status == wire.ClaimUnused {
			s.HolderClaims.include(s, c.Claim.Holder, c.Claim.ID)
		}
	}
	if c.Tally != nil {
		put(&s.Tallies, c.Tally.Holder, c.Tally)
	}
	if c.Refund != nil {
		s.Refunds = append(s.Refunds, c.Refund)
	}
	for i := range c.Movements {
		s.Movements = appendTo(s.Movements, c.Movements[i].SKU, &c.Movements[i])
	}
	if c.Entry != nil {
		s.Entries = appendTo(s.Entries, c.Wallet.Member, c.Entry)
	}
	for i := range c.Events {
		s.Events = append(s.Events, &c.Events[i])
	}
}

func appendTo[E any](lists map[string][]E, owner string, entry E) map[string][]E {
	if lists == nil {
		lists = map[string][]E{}
	}
	lists[owner] = append(lists[owner], entry)
	return lists
}
