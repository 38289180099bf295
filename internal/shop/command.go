// Package shop holds the rules for stock, points, coupons and orders.
//
// The rules know no SQL, HTTP or clock, and only they validate or refuse. A constructor checks
// what it can without rows and returns a Command; the command decides the rest on a View.
// The json tags in this package are a storage format: add to them, and never rename one.
package shop

import "github.com/stockade/stockade/wire"

// Refusal says why a command changed nothing.
type Refusal = wire.Problem

// Command is one change that happens whole or not at all.
type Command interface {
	// Needs looks at every row that Decide may read. A row that is not loaded yet looks absent;
	// Needs is called again once it is, so one row can lead to the next.
	Needs(View)
	// Decide never mutates the view, so a refusal needs no undo.
	Decide(View, Env) (*Changes, *Refusal)
}

// View is the rows as they stand. A row that does not exist is nil.
// What a command decides after it looked at a row that was not loaded is thrown away.
type View interface {
	Saga(key string) *Saga
	Order(ID) *Order
	Wallet(member string) *Wallet
	Coupon(key string) *Coupon
	SKU(id string) *SKU
	Product(id string) *Product

	// SKUsOf lists a product's SKUs as they were before any lock was taken.
	SKUsOf(product string) []string
	// Claim, Tally and UnusedClaims are guarded by their coupon.
	Claim(ID) *Claim
	Tally(Holder) *Tally
	UnusedClaims(Holder) []*Claim
	// Purchases returns at least those of the member's orders that may count toward the limits.
	// They are guarded by the SKU or product that has the limit.
	Purchases(member string, limits ...Limit) []*Order
	// Reload reports that the view is out of date, so the command must run again on a new one.
	Reload()
}

// Env is what a command may know of the world outside its rows.
type Env struct {
	Now Time
	// ID is the command's own, for whatever it creates.
	ID ID
	// Actor is the id of the API key that sent the command.
	Actor string
}

// Changes holds the rows as they stand after a command. A row whose version did not rise is only
// the command's answer, and is not written.
type Changes struct {
	Saga     *Saga
	Order    *Order
	Wallet   *Wallet
	Coupon   *Coupon
	SKUs     []*SKU
	Products []*Product
	Claim    *Claim
	Tally    *Tally
	Refund   *Refund

	Movements []Movement
	Entry     *PointEntry
	Events    []Event

	// Made is what a repeat of the command's idempotency key is shown.
	Made Ref
	// Created tells a PUT that created from one that replaced.
	Created bool
}

// Event is a change that the shop hears of after it commits.
type Event struct {
	Type wire.EventType
	Data wire.EventData
	// JSON is Data as the store encoded it, so that an answer need not encode it again.
	JSON string `json:"-"`
}

func (c *Changes) emit(kind wire.EventType, data wire.EventData) {
	c.Events = append(c.Events, Event{Type: kind, Data: data})
}

// versioned is a row whose every change raises its version, which guards that take no lock rely on.
type versioned[R any] interface {
	*R
	version() *int64
}

// changed returns a copy of the row, or a new row for nil, with its version raised.
func changed[R any, P versioned[R]](row P) P {
	next := P(new(R))
	if row != nil {
		*next = *row
	}
	*next.version()++
	return next
}

// Versioned is part of every row that can change.
type Versioned struct{ Version int64 }

func (v *Versioned) version() *int64 { return &v.Version }

// RowVersion returns how often the row has changed.
func (v *Versioned) RowVersion() int64 { return v.Version }

// Trail is where a SKU's or a wallet's history ends. The store keeps it, and the rules only carry it.
type Trail struct {
	LastPage ID
	Pages    int64
}
