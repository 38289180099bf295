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
	// Needs looks at every row that Decide may read. A row that is not loaded yet looks absent.
	// Needs is called until it has seen all that it looks at, so one row can lead to the next.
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
	CouponFinder
	SKU(id string) *SKU
	Product(id string) *Product
	Location(id string) *Location
	UsedKey(key string) *UsedKey
	Repair(number ID) *Repair

	// These two take no lock, so an order that is on its way may miss an edit of a location.

	// Locations returns the ids and priorities of those with a status, the preferred one first.
	Locations(wire.Status) []*Location
	// HasShipments reports whether the shop has ever reported one.
	HasShipments() bool

	// What follows has no lock of its own. Look at its parent too, and change that with it.

	// Claims and their counts belong to their coupon.
	Claim(ID) *Claim
	ClaimCount(CouponMember) *ClaimCount
	// UsableClaims returns unused claims that had not ended when they were loaded, those that end
	// soonest first. If there are more than most, it may leave some out, and then says so.
	UsableClaims(of CouponMember, most int) (claims []*Claim, more bool)
	// EndedClaim returns the last to end of the unused claims that UsableClaims leaves out as ended.
	EndedClaim(CouponMember) *Claim

	// SKUsOf belongs to the product.
	SKUsOf(product string) []string
	// PurchaseCount and PastOrders belong to the SKU or product that has the limit.
	PurchaseCount(MemberItem) *PurchaseCount
	// PastOrders returns the newest orders of a range, without their metadata, and whether it has more.
	PastOrders(OrderRange) (orders []*Order, more bool)
}

// Row is something that a command writes.
type Row interface{ SaveTo(Writer) }

// Writer takes the rows that commands have changed or made.
type Writer interface {
	PutSaga(*Saga)
	PutOrder(*Order)
	PutWallet(*Wallet)
	PutCoupon(*Coupon)
	AddCouponAlias(*CouponAlias)
	PutSKU(*SKU)
	PutProduct(*Product)
	PutLocation(*Location)
	PutClaim(*Claim)
	PutClaimCount(*ClaimCount)
	PutPurchaseCount(*PurchaseCount)
	AddRefund(*Refund)
	AddRepair(*Repair)
	AddShipment(*Shipment)
	AddMovement(*Movement)
	AddPointEntry(*PointEntry)
}

// Env is what a command may know of the world outside its rows.
type Env struct {
	Now Time
	// ID is for the first thing that the command creates. Changes.nextID gives further ones.
	ID ID
	// Actor is the id of the API key that sent the command.
	Actor string
}
