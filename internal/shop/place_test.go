package shop_test

import (
	"strings"
	"testing"

	"github.com/stockade/stockade/wire"
)

func TestOrders(t *testing.T) {
	stories{
		"the last unit sells once": {
			stocked("tee", 1000, 2),
			buy("ann", "tee"), answered(`"status":"confirmed","version":1,"expires_at":null,"confirmed_at":"2026-03-31T14:00:00Z"`), emitted("order.confirmed"),
			buy("bob", "tee"), emitted("order.confirmed stock.sold_out"),
			refused(wire.OutOfStock, buy("eve", "tee")), stockIs("tee", 0, 0, 2),
		},
		"one SKU on two lines is checked by its sum, and kept as sent": {
			stocked("tee", 10, 5),
			refused(wire.OutOfStock, buy("ann", "tee*5 tee*5")), answered(`"wanted":10,"available":5`),
			buy("ann", "tee*2 tee*3"), answered(`"lines":[{"line":1,"quantity":2},{"line":2,"quantity":3}]`), stockIs("tee", 0, 0, 5),
		},
		"a refusal names every SKU at fault": {
			stocked("a", 1, 3), stocked("b", 1, 1), stocked("c", 1, 9), hold("bob", "a*2"),
			refused(wire.OutOfStock, buy("ann", "c b*2 a*2")),
			answered(`"skus":[{"sku":"a","wanted":2,"available":1,"held":2},{"sku":"b","wanted":2,"available":1,"held":0}]`),
			refused(wire.UnknownSKU, buy("ann", "A c x")), answered(`"skus":[{"sku":"A"},{"sku":"x"}]`),
		},
		"an order that fails on points keeps no stock and no coupon": {
			stocked("a", 10_000, 1), stocked("b", 10_000, 1), credit("ann", 10_000),
			editCoupon(put, "X", `"amount_off":1`), claim("X", "ann"),
			buy("ann", "a", `"points":9000`),
			refused(wire.InsufficientPoints, buy("ann", "b", `"points":9000,"coupon":"X"`)), answered(`"wanted":9000,"available":1000`),
			stockIs("b", 1, 0, 0), couponIs("X", 1, 0), pointsAre("ann", 1000, 0),
		},
		"points pay at most the total": {
			stocked("tee", 1000, 9), credit("ann", 2500),
			refused(wire.PointsExceedTotal, buy("ann", "tee", `"points":1001`)),
			buy("ann", "tee +200", `"pay_in_points":true`), answered(`"total":1200,"points":1200,"amount_due":0`),
			refused(wire.InsufficientPoints, buy("ann", "tee*2", `"pay_in_points":true`)),
			refused(wire.InsufficientPoints, buy("stranger", "tee", `"points":1`)),
		},
		"a free order needs no wallet": {
			stocked("gift", 0, 1), buy("ann", "gift", `"pay_in_points":true`), answered(`"total":0,"points":0`), cancel(1),
		},
		"the buyer pays the total that was shown, or nothing": {
			stocked("tee", 1000, 9), editSKU(patch, "tee", `"price":1100`),
			refused(wire.TotalChanged, buy("ann", "tee", `"expected_total":1000`)), answered(`"total":1100,"expected":1000`),
			refused(wire.TotalChanged, buy("ann", "tee", `"expected_total":0`)),
			buy("ann", "tee", `"expected_total":1100`),
		},
		"references and metadata come back": {
			stocked("tee", 1, 1, `"name":"Tee"`),
			buy("ann", "", `"reference":"R-1","metadata":{"n":12345678901234567890},"lines":[{"sku":" tee ","quantity":1,"metadata":{"gift":true}}]`),
			answered(`"reference":"R-1","metadata":{"n":12345678901234567890},"lines":[{"sku":"tee","name":"Tee","metadata":{"gift":true}}]`),
		},
	}.run(t)
}

func TestPricing(t *testing.T) {
	typed := func(terms string) step { return editCoupon(put, "X", `"claim_on_order":true,`+terms) }
	const withX = `"coupon":"X"`
	stories{
		"a percentage rounds down": {
			stocked("a", 4995, 1), typed(`"percent_off":10`), buy("ann", "a", withX), answered(`"subtotal":4995,"discount":499,"total":4496`),
		},
		"ties go to the earlier line": {
			stocked("a", 1000, 3), typed(`"amount_off":1000`),
			buy("ann", "a a a", withX), answered(`"lines":[{"discount":334},{"discount":333},{"discount":333}]`),
		},
		"the largest remainder comes before an earlier line": {
			stocked("a", 1, 9), typed(`"amount_off":2`),
			buy("ann", "a a*4 a*2", withX), answered(`"lines":[{"discount":0},{"discount":1},{"discount":1}]`),
		},
		"a discount above the total credits nothing": {
			stocked("a", 10_000, 1), credit("ann", 5), typed(`"amount_off":50000`),
			buy("ann", "a", withX), answered(`"discount":10000,"total":0`),
			cancel(1), answered(`"refunded_points":0,"refunded_amount":0`), pointsAre("ann", 5, 0),
		},
		"the cap bounds a percentage": {
			stocked("a", 10_000, 1), typed(`"percent_off":50,"max_discount":300`), buy("ann", "a", withX), answered(`"discount":300`),
		},
		"a coupon looks only at discountable lines": {
			stocked("a", 400, 9), stocked("card", 5000, 9, `"discountable":false`), typed(`"amount_off":9999,"min_subtotal":800`),
			refused(wire.CouponMinimum, buy("ann", "a card +700", withX)), answered(`"minimum":800,"total":400`),
			buy("ann", "card a*2 +700", withX), answered(`"total":5700,"lines":[{"discount":0},{"discount":800},{"discount":0,"sku":null}]`),
		},
		"points are shared by amount after discount, over charges too": {
			stocked("a", 1000, 1), credit("ann", 101), typed(`"percent_off":50`),
			buy("ann", "a +500", withX, `"points":101`), answered(`"amount_due":899,"lines":[{"points":51},{"points":50}]`),
		},
		"the largest amounts stay exact": {
			stocked("a", wire.MaxAmount/3, 4), credit("ann", wire.MaxAmount), typed(`"percent_off":99`),
			invalid("lines", buy("ann", "a*4")), invalid("lines", buy("ann", "a*3 +2")),
			buy("ann", "a*2 a +1", withX, `"pay_in_points":true`),
			answered(`"subtotal":9007199254740991,"discount":8917127262193580,"points":90071992547411`),
			cancel(1), pointsAre("ann", wire.MaxAmount, 0),
		},
	}.run(t)
}

func TestQuotes(t *testing.T) {
	stories{
		"a quote has every problem, and no effect": {
			stocked("a", 100, 1), stocked("b", 100, 1, `"status":"paused"`),
			quote("ann", "a*2 b", `"points":50,"expected_total":7`),
			answered(`"total":300,"problems":[{"code":"not_for_sale"},{"code":"out_of_stock"},{"code":"total_changed"},{"code":"insufficient_points"}]`),
			quote("ann", "a"), answered(`"total":100,"problems":[]`), stockIs("a", 1, 0, 0),
		},
		"without a member a coupon is priced as a new claim": {
			stocked("a", 100, 1), editCoupon(put, "X", `"percent_off":10`),
			quote("", "a", `"coupon":"x","points":20`), answered(`"discount":10,"amount_due":70,"problems":[]`), couponIs("X", 0, 0),
			quote("ann", "a", `"coupon":"x","expected_total":90`), answered(`"discount":0,"problems":[{"code":"coupon_not_held"}]`),
		},
	}.run(t)
}

func TestBadOrders(t *testing.T) {
	nested := func(depth int) string {
		return `"metadata":` + strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
	}
	stories{
		"quantities": {
			stocked("a", 1, 2_000_000),
			invalid("lines[0].quantity", buy("ann", "a*-1")), invalid("lines[0].quantity", buy("ann", "a*0")),
			invalid("lines[1].quantity", buy("ann", "a*3 a*-2")), invalid("lines[0].quantity", buy("ann", "", `"lines":[{"sku":"a"}]`)),
			invalid("lines[0].quantity", buy("ann", "a*1000001")), answered(`"limit":1000000`),
			invalid("lines", buy("ann", "a*1000000 a")), answered(`"limit":1000000`), buy("ann", "a*999999 a"),
		},
		"lines": {
			stocked("a", 1, 2000), invalid("lines", buy("ann", "")),
			invalid("lines", buy("ann", strings.Repeat("a ", 2001))), answered(`"limit":2000`), buy("ann", strings.Repeat("a ", 2000)),
			invalid("lines[0].sku", buy("ann", "", `"lines":[{"sku":"a","quantity":1,"unit_price":0}]`)),
			invalid("lines[0].name", buy("ann", "", `"lines":[{"unit_price":5}]`)),
			invalid("lines[0].unit_price", buy("ann", "", `"lines":[{"name":"Rebate","unit_price":-5}]`)),
		},
		"fields": {
			invalid("member", buy(" ", "+1")), invalid("points", buy("ann", "+1", `"points":-1`)),
			invalid("points", buy("ann", "+1", `"points":1,"pay_in_points":true`)),
			invalid("hold_seconds", buy("ann", "+1", `"hold_seconds":0`)), invalid("hold_seconds", buy("ann", "+1", `"hold_seconds":604801`)),
			buy("ann", "+1", `"hold_seconds":604800`), answered(`"expires_at":"2026-04-07T14:00:00Z"`),
			invalid("reference", buy("ann", "+1", `"reference":"a\u0000"`)), invalid("metadata", buy("ann", "+1", `"metadata":[1]`)),
			refused(wire.UnknownCoupon, buy("ann", "+1", `"coupon":"nope"`)),
		},
		"metadata too deep for a list or an event to carry": {
			buy("ann", "+1", nested(wire.MaxObjectDepth)), invalid("metadata", buy("ann", "+1", nested(wire.MaxObjectDepth+1))),
		},
	}.run(t)
}
