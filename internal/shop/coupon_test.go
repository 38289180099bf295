package shop_test

import (
	"testing"
	"time"

	"github.com/stockade/stockade/wire"
)

func TestCoupons(t *testing.T) {
	coupon := func(terms string) step {
		return all(stocked("tee", 1000, 9), editCoupon(put, "Spring", `"amount_off":100,`+terms))
	}
	use := func(member string) step { return buy(member, "tee", `"coupon":"spring"`) }
	stories{
		"first come, first served, once each": {
			coupon(`"quantity":2`), claim("SPRING", "ann"), answered(`"coupon":"Spring","status":"unused"`), emitted("coupon.claimed"),
			refused(wire.CouponLimit, claim("spring", "ann")), claim("spring", "bob"),
			refused(wire.CouponSoldOut, claim("spring", "eve")), couponIs("spring", 2, 0), refused(wire.NotFound, claim("autumn", "ann")),
		},
		"a quantity of 0 has no claims": {coupon(`"quantity":0`), refused(wire.CouponSoldOut, claim("spring", "ann"))},
		"a claim works once, and a used one still counts": {
			coupon(`"quantity":9`), refused(wire.CouponNotHeld, use("ann")), claim("spring", "ann"), refused(wire.CouponNotHeld, use("bob")),
			use("ann"), answered(`"coupon":"Spring","discount":100`), refused(wire.CouponNotHeld, use("ann")), refused(wire.CouponLimit, claim("spring", "ann")),
		},
		"it works again, once, after a cancel, an expiry or a refusal": {
			coupon(`"quantity":1`), claim("spring", "ann"), use("ann"), cancel(1),
			hold("ann", "tee", `"coupon":"spring"`), tick(time.Minute), sweep(2),
			refused(wire.OutOfStock, buy("ann", "tee*10", `"coupon":"spring"`)),
			use("ann"), refused(wire.CouponNotHeld, use("ann")), couponIs("spring", 1, 1),
		},
		"an end is exclusive, in whichever zone it was written": {
			coupon(`"ends_at":"2026-04-01T00:00:00+09:00"`), answered(`"is":{"ends_at":"2026-03-31T15:00:00Z"}`),
			claim("spring", "ann"), claim("spring", "bob"), tick(time.Hour - time.Second), use("ann"),
			tick(time.Second), refused(wire.CouponNotValid, use("bob")), refused(wire.CouponNotValid, claim("spring", "eve")),
		},
		"claims open at the start, and may close before use does": {
			coupon(`"starts_at":"2026-03-31T14:00:01Z","claim_ends_at":"2026-03-31T14:00:02Z"`), refused(wire.CouponNotValid, claim("spring", "ann")),
			tick(time.Second), claim("spring", "ann"), tick(time.Second), refused(wire.CouponNotValid, claim("spring", "bob")), use("ann"),
		},
		"a claim keeps its terms, but a pause stops all use": {
			coupon(`"quantity":9`), claim("spring", "ann"), editCoupon(patch, "spring", `"percent_off":1,"min_subtotal":5000,"ends_at":"2020-01-01T00:00:00Z"`),
			editCoupon(patch, "spring", `"status":"paused"`), refused(wire.CouponNotValid, use("ann")),
			editCoupon(patch, "spring", `"status":"active"`), use("ann"), answered(`"discount":100`),
		},
		"the valid claim that ends soonest goes first": {
			coupon(`"limit_per_member":3`), claim("spring", "ann"),
			editCoupon(patch, "spring", `"amount_off":200,"ends_at":"2026-03-31T16:00:00Z"`), claim("spring", "ann"),
			editCoupon(patch, "spring", `"amount_off":300,"ends_at":"2026-03-31T15:00:00Z"`), claim("spring", "ann"),
			quote("ann", "tee", `"coupon":"spring"`), answered(`"discount":300`), tick(time.Hour),
			use("ann"), answered(`"discount":200`), use("ann"), answered(`"discount":100`), refused(wire.CouponNotValid, use("ann")),
		},
		"a typed code is claimed by the order, and undone with it": {
			coupon(`"claim_on_order":true,"quantity":1`), use("ann"), emitted("order.confirmed coupon.claimed"), couponIs("spring", 1, 1),
			refused(wire.CouponLimit, use("ann")), refused(wire.CouponSoldOut, use("bob")),
			editCoupon(patch, "spring", `"claim_on_order":false`), cancel(1), couponIs("spring", 0, 0), refused(wire.CouponNotHeld, use("ann")),
			claim("spring", "ann"),
		},
		"a typed code uses a claim that the member has, which then stays": {
			coupon(`"claim_on_order":true`), claim("spring", "ann"), use("ann"), couponIs("spring", 1, 1), cancel(1), couponIs("spring", 1, 0),
		},
		"terms must make sense": {
			invalid("amount_off", editCoupon(put, "X", ``)), invalid("amount_off", editCoupon(put, "X", `"amount_off":1,"percent_off":1`)),
			invalid("percent_off", editCoupon(put, "X", `"percent_off":0`)), invalid("percent_off", editCoupon(put, "X", `"percent_off":101`)),
			invalid("ends_at", editCoupon(put, "X", `"amount_off":1,"starts_at":"2026-01-01T00:00:00Z","ends_at":"2026-01-01T00:00:00Z"`)),
			editCoupon(put, "X", `"amount_off":1`), claim("X", "ann"), invalid("quantity", editCoupon(patch, "X", `"quantity":0`)),
			invalid("amount_off", editCoupon(patch, "X", `"amount_off":null`)),
			editCoupon(patch, "x", `"percent_off":5`), answered(`"is":{"code":"X","amount_off":null,"percent_off":5,"claimed":1}`),
			editCoupon(put, "x", `"percent_off":5`), answered(`"created":false,"is":{"revision":2}`), emitted(""),
			refused(wire.VersionRequired, editCoupon(put, "x", `"percent_off":6`)),
		},
	}.run(t)
}
