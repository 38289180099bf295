package ops_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

// smallShop has two SKUs, a typed coupon and a member with points.
func smallShop() shop.View {
	set, first := store.NewWholeSet(), shop.Versioned{Version: 1}
	for id, price := range map[string]int64{"a": 333, "b": wire.MaxAmount / 7} {
		set.PutSKU(&shop.SKU{
			ID: id, SKUTerms: shop.SKUTerms{Product: id, Price: price, Status: wire.Active, Discountable: true},
			Inherited: shop.ProductRules{Status: wire.Active}, Stock: shop.Stock{Available: 1000}, Versioned: first,
		})
	}
	set.PutCoupon(&shop.Coupon{Key: "x", Code: "X", Versioned: first, CouponTerms: shop.CouponTerms{
		Offer: shop.Offer{PercentOff: 15}, Quantity: 1, LimitPerMember: 1, ClaimOnOrder: true, Status: wire.Active,
	}})
	set.PutWallet(&shop.Wallet{Member: "m", Balance: wire.MaxAmount, Versioned: first})
	return set.View()
}

func parseOrder(body []byte) (*shop.PlaceOrder, error) {
	request, err := ops.Decode[wire.OrderRequest](body)
	if err != nil {
		return nil, err
	}
	return shop.NewPlaceOrder(request)
}

// Any body is refused as the client's fault, or makes an order that adds up and can be listed.
func FuzzOrderBody(f *testing.F) {
	for _, body := range []string{
		`{"member":"m","lines":[{"sku":"a","quantity":2}]}`,
		`{"member":"m","lines":[{"sku":"b","quantity":6},{"sku":"a","quantity":3},{"name":"Tax","unit_price":7}],"coupon":"X","points":1000,"hold_seconds":9}`,
		`{"member":" m","lines":[{"sku":"a","quantity":1,"metadata":{"b":1e400,"a":"\u0000"}}],"pay_in_points":true,"expected_total":333,"reference":"é"}`,
		`{"member":"m","lines":[{"sku":"a","quantity":1.5}]}`, `{"member":"m","lines":[{"sku":"a","quantity":9223372036854775808}]}`,
		`{"member":"m","member":"n"}`, `{"lines":[null]}`, `{"":1}`, `{"0":1}`, `null`, `[]`, `{"member":"\ud800"}`, "\xef\xbb\xbf{}", ``,
		`{"member":"m","lines":[` + strings.Repeat(`{"sku":"a","quantity":1},`, 400) + `{"name":"Tax","unit_price":0}]}`,
		`{"member":"m","lines":[{"sku":"a","quantity":1}],"metadata":{"a":` + strings.Repeat("[", 9998) + strings.Repeat("]", 9998) + `}}`,
	} {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		command, err := parseOrder(body)
		if err != nil {
			refusal, ok := errors.AsType[*wire.Problem](err)
			if _, unsendable := json.Marshal(refusal); !ok || refusal.Status/100 != 4 || unsendable != nil {
				t.Fatalf("not a refusal that can be sent: %q", err)
			}
			return
		}
		checkNormalFormIsStable(t, command)
		changes, refusal := command.Decide(smallShop(), shop.Env{Now: 1, ID: shop.FirstID(1)})
		if refusal != nil {
			return
		}
		order := shop.ResultOf[*shop.Order](changes).Resource()
		if _, err := json.Marshal(wire.Page[wire.Order]{Items: []wire.Order{order}}); err != nil {
			t.Fatalf("the order cannot be listed: %.200v", err)
		}
		var due int64
		for _, line := range order.Lines {
			part := line.Quantity*line.UnitPrice - line.Discount - line.Points
			if due += part; min(part, line.Discount, line.Points, line.Quantity-1) < 0 {
				t.Errorf("a share is negative: %+v", line)
			}
		}
		if due != order.AmountDue || order.Subtotal > wire.MaxAmount {
			t.Errorf("the lines come to %d: %+v", due, order.Totals)
		}
	})
}

// checkNormalFormIsStable makes sure that an order sent again in its normal form counts as a repeat.
func checkNormalFormIsStable(t *testing.T, command *shop.PlaceOrder) {
	t.Helper()
	request := command.Request
	request.Coupon = "" // a folded code may be longer than a code can be
	normal, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	again, err := parseOrder(normal)
	if err != nil {
		t.Fatalf("%s: %v", normal, err)
	}
	if second, err := json.Marshal(again.Request); err != nil || string(second) != string(normal) {
		t.Errorf("%s became %s, %v", normal, second, err)
	}
}
