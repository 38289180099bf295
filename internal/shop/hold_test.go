package shop_test

import (
	"testing"
	"time"

	"github.com/stockade/stockade/wire"
)

// annHolds has the only tee, her claim and 300 of her 1,000 points on hold for a minute.
var annHolds = all(
	stocked("tee", 1000, 1), credit("ann", 1000), editCoupon(put, "X", `"amount_off":100`), claim("X", "ann"),
	hold("ann", "tee", `"coupon":"X","points":300`),
)

var (
	allOnHold   = all(stockIs("tee", 0, 1, 0), pointsAre("ann", 700, 300), couponIs("X", 1, 1))
	allSold     = all(stockIs("tee", 0, 0, 1), pointsAre("ann", 700, 0), couponIs("X", 1, 1))
	allReturned = all(stockIs("tee", 1, 0, 0), pointsAre("ann", 1000, 0), couponIs("X", 1, 0))
	annIsLate   = all(annHolds, tick(time.Minute), sweep(1))
)

func TestHolds(t *testing.T) {
	stories{
		"a hold takes everything": {
			annHolds, answered(`"status":"held","expires_at":"2026-03-31T14:01:00Z","confirmed_at":null`), emitted("order.held stock.sold_out"), allOnHold,
		},
		"confirm sells at the held price, whatever the catalog says now": {
			annHolds, editSKU(patch, "tee", `"price":5000,"status":"archived"`), editCoupon(patch, "X", `"status":"paused"`),
			tick(time.Minute - time.Microsecond), confirm(1, `"payment_reference":"pay-1"`),
			answered(`"status":"confirmed","total":900,"version":2,"expires_at":null`), emitted("order.confirmed"), allSold,
		},
		"a second payment is refused, and the same one is not": {
			annHolds, confirm(1, `"payment_reference":"pay-1"`),
			refused(wire.PaymentMismatch, confirm(1, `"payment_reference":"pay-2"`)), answered(`"payment_reference":"pay-1"`),
			confirm(1, `"payment_reference":"pay-1"`), confirm(1), answered(`"version":2,"payment_reference":"pay-1"`), emitted(""),
		},
		"a cancel ends an expired order for good, and frees nothing twice": {
			annHolds, tick(time.Minute), sweep(1), cancel(1), answered(`"status":"cancelled"`), emitted("order.cancelled"), allReturned,
			refused(wire.OrderCancelled, reacquire(1)), hold("ann", "tee"), tick(time.Minute), cancel(2), answered(`"status":"cancelled"`), allReturned,
		},
		"a coupon comes back once with the last unit that it discounted": {
			stocked("mug", 500, 5), editCoupon(put, "M", `"amount_off":100`), claim("M", "ann"), buy("ann", "mug*2 +300", `"coupon":"M"`),
			refund(1, restock(1, 1)), couponIs("M", 1, 1), refund(1, restock(1, 1)), couponIs("M", 1, 0),
			buy("ann", "mug", `"coupon":"M"`), cancel(1), couponIs("M", 1, 1),
		},
		"a coupon is not spent for nothing": {
			stocked("mug", 5, 5), editCoupon(put, "M", `"percent_off":10`), claim("M", "ann"),
			refused(wire.CouponNotApplicable, buy("ann", "mug +300", `"coupon":"M"`)),
		},
		"the deadline is exclusive, swept or not": {
			annHolds, tick(time.Minute - time.Microsecond), sweep(1), emitted(""), allOnHold,
			tick(time.Microsecond), refused(wire.OrderExpired, confirm(1)), refused(wire.OrderExpired, extend(1, 60)),
			sweep(1), answered(`"status":"expired"`), emitted("order.expired stock.restocked"), allReturned,
			sweep(1), emitted(""), release(1), answered(`"status":"expired","version":2`), allReturned,
		},
		"a release after the deadline is an expiry": {
			annHolds, tick(time.Minute), release(1), answered(`"status":"expired"`), allReturned,
		},
		"a confirmed order never expires": {annHolds, confirm(1), tick(time.Hour), sweep(1), emitted(""), allSold},
		"extend counts from now": {
			annHolds, tick(50 * time.Second), extend(1, 30), answered(`"expires_at":"2026-03-31T14:01:20Z"`),
			tick(29 * time.Second), sweep(1), allOnHold, invalid("hold_seconds", extend(1, 0)),
			confirm(1), refused(wire.OrderConfirmed, extend(1, 30)),
		},
		"release gives everything back once": {
			annHolds, release(1), answered(`"status":"cancelled","refunded_amount":0`), emitted("order.cancelled stock.restocked"), allReturned,
			release(1), emitted(""), cancel(1), emitted(""), allReturned,
			refused(wire.OrderCancelled, confirm(1)), refused(wire.OrderCancelled, reacquire(1)), refused(wire.OrderCancelled, extend(1, 9)),
		},
		"a late failure notice leaves the sale alone": {annHolds, confirm(1), refused(wire.OrderConfirmed, release(1)), allSold},
		"there is no such order": {
			refused(wire.NotFound, confirm(1)), refused(wire.NotFound, extend(1, 1)), refused(wire.NotFound, cancel(1)),
			refused(wire.NotFound, refund(1, restock(1, 1))),
		},
	}.run(t)
}

func TestReacquire(t *testing.T) {
	fails := func(cause wire.Code) step {
		return all(refused(wire.OrderExpired, reacquire(1)), answered(`"problems":[{"code":"`+string(cause)+`"}]`))
	}
	claimAnother := func(terms string) step {
		return all(editCoupon(patch, "X", `"limit_per_member":9,`+terms), claim("X", "ann"))
	}
	annBuysCap := all(stocked("cap", 1000, 2), buy("ann", "cap", `"coupon":"X"`))
	stories{
		"it takes everything again at the held price": {
			annIsLate, editSKU(patch, "tee", `"price":5000`), refused(wire.OrderExpired, confirm(1)),
			reacquire(1), answered(`"status":"confirmed","total":900`), allSold, cancel(1), allReturned,
		},
		"an overdue hold that was not swept still has everything": {annHolds, tick(time.Hour), reacquire(1), allSold},
		"somebody bought the unit":                                {annIsLate, buy("bob", "tee"), fails(wire.OutOfStock), stockIs("tee", 0, 0, 1)},
		"the points are spent":                                    {annIsLate, credit("ann", -701), fails(wire.InsufficientPoints)},
		"the claim is spent":                                      {annIsLate, annBuysCap, fails(wire.CouponNotHeld)},
		"the sale is over":                                        {annIsLate, editSKU(patch, "tee", `"status":"paused"`), fails(wire.NotForSale)},
		"the member has reached the limit": {
			stocked("tee", 1, 9, `"limit_per_member":1`), hold("ann", "tee"), tick(time.Minute), sweep(1), buy("ann", "tee"), fails(wire.PurchaseLimit),
		},
		"its own claim goes before one that ends sooner": {
			annIsLate, claimAnother(`"amount_off":500,"ends_at":"2027-01-01T00:00:00Z"`), reacquire(1), annBuysCap, answered(`"discount":500`),
		},
		"a weaker claim does not pay for the held discount": {
			annIsLate, annBuysCap, claimAnother(`"amount_off":99`), fails(wire.CouponNotValid),
			claimAnother(`"amount_off":100,"min_subtotal":1001`), fails(wire.CouponNotValid),
			claimAnother(`"percent_off":10,"min_subtotal":null`), editSKU(patch, "tee", `"discountable":false`),
			reacquire(1), answered(`"discount":100`), quote("ann", "cap", `"coupon":"X"`), answered(`"discount":99`),
		},
		"nor does a typed code that gives less by now": {
			annIsLate, annBuysCap, editCoupon(patch, "X", `"amount_off":99,"limit_per_member":2,"claim_on_order":true`), fails(wire.CouponNotValid),
		},
		"a typed code is claimed anew": {
			stocked("tee", 9, 9), editCoupon(put, "X", `"amount_off":1,"quantity":1,"claim_on_order":true`), hold("ann", "tee", `"coupon":"X"`),
			tick(time.Minute), sweep(1), buy("bob", "tee", `"coupon":"X"`), fails(wire.CouponSoldOut),
			cancel(2), reacquire(1), couponIs("X", 1, 1), cancel(1), couponIs("X", 0, 0),
		},
	}.run(t)
}

func TestRefunds(t *testing.T) {
	repays := func(points, amount string) step { return answered(`"points":` + points + `,"amount":` + amount) }
	stories{
		"a refund repays the share, not the list price": {
			stocked("a", 600, 1), stocked("b", 400, 1), editCoupon(put, "X", `"percent_off":10`), claim("X", "ann"), buy("ann", "a b", `"coupon":"X"`),
			editSKU(patch, "a", `"price":1`), refund(1, restock(1, 1)), repays("0", "540"), couponIs("X", 1, 1), orderIs(1, `"status":"confirmed"`),
			refund(1, restock(2, 1)), repays("0", "360"), emitted("order.refunded stock.restocked"),
			orderIs(1, `"status":"refunded","refunded_amount":900`), couponIs("X", 1, 0),
			refused(wire.RefundExceedsOrder, refund(1, restock(1, 1))), cancel(1), answered(`"status":"refunded"`), emitted(""),
			refused(wire.OrderConfirmed, release(1)), confirm(1), emitted(""),
		},
		"points come back as points": {
			stocked("a", 5000, 2), credit("ann", 2000), buy("ann", "a a", `"points":2000`),
			refund(1, restock(2, 1)), repays("1000", "4000"), pointsAre("ann", 1000, 0),
		},
		"rounding is on the running total": {
			stocked("a", 4, 3), credit("ann", 2), buy("ann", "a*3", `"points":2`),
			refund(1, restock(1, 1)), repays("0", "3"), refund(1, restock(1, 1)), repays("1", "3"), refund(1, restock(1, 1)), repays("1", "4"),
		},
		"cancel after a refund returns only the rest": {
			stocked("a", 10, 100), buy("ann", "a*3"), refund(1, restock(1, 1)), cancel(1),
			answered(`"status":"cancelled","refunded_amount":30,"lines":[{"refunded_quantity":3}]`), emitted("order.cancelled"), stockIs("a", 100, 0, 0),
			cancel(1), emitted(""), stockIs("a", 100, 0, 0), refused(wire.OrderCancelled, refund(1, restock(1, 1))),
		},
		"units that are not restocked stay sold": {
			stocked("a", 10, 5), buy("ann", "a*4 +7"), refund(1, writeOff(1, 1), restock(1, 1), restock(2, 1)), repays("0", "27"), stockIs("a", 2, 0, 3),
			cancel(1), stockIs("a", 4, 0, 1),
		},
		"a refund is whole or nothing": {
			stocked("a", 10, 5), buy("ann", "a*2 a"),
			refused(wire.RefundExceedsOrder, refund(1, restock(2, 1), restock(1, 2), writeOff(1, 1))), answered(`"wanted":3,"available":2`),
			invalid("lines[0].line", refund(1, restock(3, 1))), invalid("lines[0].line", refund(1, restock(0, 1))),
			invalid("lines[0].quantity", refund(1, restock(1, 0))), invalid("lines", refund(1)),
			invalid("lines[0].restock", refund(1, wire.RefundLineRequest{Line: 1, Quantity: 1})), stockIs("a", 2, 0, 3),
		},
		"only a confirmed order is refunded": {
			annHolds, refused(wire.OrderNotConfirmed, refund(1, restock(1, 1))),
			tick(time.Minute), refused(wire.OrderExpired, refund(1, restock(1, 1))),
		},
		"undoing follows the order, not the catalog": {
			stocked("a", 10, 5), editSKU(put, "b", `"price":10,"unlimited":true`), buy("ann", "a*2 b*7"), hold("ann", "a b"),
			editSKU(patch, "a", `"unlimited":true,"status":"archived"`), editSKU(patch, "b", `"unlimited":false`),
			confirm(2), skuIs("b", `"sold":0,"sold_unlimited":8`), cancel(1), cancel(2),
			stockIs("a", 5, 0, 0), stockIs("b", 0, 0, 0), skuIs("b", `"sold_unlimited":0`),
		},
	}.run(t)
}
