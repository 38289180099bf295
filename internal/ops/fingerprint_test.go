package ops_test

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/engine"
	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

func decoded[T any](t *testing.T, body string) T {
	t.Helper()
	request, err := ops.Decode[T]([]byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return request
}

// Keys never expire. If one of these values changes, a retry across an upgrade is refused as another request.
func TestStoredFingerprintsNeverChange(t *testing.T) {
	want := map[string]int64{
		"delta":          -5371669334352296252,
		"set":            -472217857927279885,
		"points":         41023171672526494,
		"claim":          5134865539584258222,
		"small order":    -1380186722327193193,
		"full order":     -9044621190237763686,
		"paid in points": 8327793055443607768,
		"refund":         233908522432333407,
	}

	ctx, database := t.Context(), dbtest.Open(t, filepath.Join(t.TempDir(), "shop.db"))
	e, err := engine.Start(database, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	s, put := ops.New(database, e), shop.Edit{Replace: true}
	done := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	order := func(key, body string) {
		t.Helper()
		done(s.PlaceOrder(ctx, ops.Call{Key: key}, decoded[wire.OrderRequest](t, body)))
	}
	done(s.EditSKU(ctx, "tee", put, wire.SKUFields{Price: wire.Set[int64](100)}))
	done(s.EditCoupon(ctx, "Spring", put, wire.CouponFields{AmountOff: wire.Set[int64](10)}))
	done(s.AdjustStock(ctx, ops.Call{Key: "delta"}, "tee", decoded[wire.StockAdjustment](t, `{"delta":5}`)))
	done(s.AdjustStock(ctx, ops.Call{Key: "set"}, "tee", decoded[wire.StockAdjustment](t, `{"set_available":9,"expected":5,"reason":"count"}`)))
	done(s.AdjustPoints(ctx, ops.Call{Key: "points"}, "ann", decoded[wire.PointsAdjustment](t, `{"delta":900,"reason":"<gift> é"}`)))
	done(s.ClaimCoupon(ctx, ops.Call{Key: "claim"}, "SPRING", wire.ClaimRequest{Member: " ann"}))
	order("small order", `{"member":"ann","lines":[{"sku":"tee","quantity":1}]}`)
	order("paid in points", `{"member":"ann","lines":[{"sku":"tee","quantity":1}],"pay_in_points":true}`)
	order("full order", `{"member":"ann","coupon":"SPRING","points":7,"hold_seconds":60,"expected_total":195,"reference":"R-1",
		"metadata":{"z": 1.50, "a": "\u00e9"},"lines":[{"sku":" tee","quantity":2,"metadata":{"gift":true}},{"name":"Shipping","unit_price":5}]}`)
	// An order's id is new each time, so a refund is hashed for a fixed one.
	got := map[string]int64{}
	got["refund"], err = ops.Fingerprint("refund order", "ord_1",
		decoded[wire.RefundRequest](t, `{"lines":[{"line":1,"quantity":2,"restock":false}],"reason":"torn"}`))
	done(nil, err)
	done(nil, database.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			got[row.Text(0)] = row.Int(1)
			return nil
		}, "select idempotency_key, fingerprint from idempotency_keys")
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}
