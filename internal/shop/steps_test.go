package shop_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

var (
	put   = shop.Edit{Replace: true}
	patch = shop.Edit{}
)

func ifMatch(edit shop.Edit, revisions ...string) shop.Edit {
	edit.IfMatch = revisions
	return edit
}

type edited[R any] struct {
	Created  bool `json:"created"`
	Resource R    `json:"is"`
}

func editSKU(how shop.Edit, id, fields string) step {
	return do(func(*world) (*shop.EditSKU, error) { return shop.NewEditSKU(id, how, decode[wire.SKUFields](fields)) },
		func(c *shop.Changes) edited[wire.SKU] {
			return edited[wire.SKU]{c.Created, shop.ResultOf[*shop.SKU](c).Resource()}
		})
}

func editProduct(how shop.Edit, id, fields string) step {
	return do(func(*world) (*shop.EditProduct, error) {
		return shop.NewEditProduct(id, how, decode[wire.ProductFields](fields))
	},
		func(c *shop.Changes) edited[wire.Product] {
			return edited[wire.Product]{c.Created, shop.ResultOf[*shop.Product](c).Resource()}
		})
}

func editCoupon(how shop.Edit, code, fields string) step {
	return do(func(*world) (*shop.EditCoupon, error) {
		return shop.NewEditCoupon(code, how, decode[wire.CouponFields](fields))
	},
		func(c *shop.Changes) edited[wire.Coupon] {
			return edited[wire.Coupon]{c.Created, shop.ResultOf[*shop.Coupon](c).Resource()}
		})
}

func adjust(sku, fields string) step {
	return do(func(*world) (*shop.AdjustStock, error) {
		return shop.NewAdjustStock(sku, decode[wire.StockAdjustment](fields))
	},
		func(c *shop.Changes) wire.Movement { return first[*shop.Movement](c).Resource(1) })
}

// stocked creates a SKU with some units.
func stocked(id string, price, units int64, fields ...string) step {
	return all(editSKU(put, id, strings.Join(append(fields, fmt.Sprint(`"price":`, price)), ",")), adjust(id, fmt.Sprint(`"delta":`, units)))
}

func credit(member string, delta int64) step {
	return do(func(*world) (*shop.AdjustPoints, error) {
		return shop.NewAdjustPoints(member, wire.PointsAdjustment{Delta: delta})
	},
		func(c *shop.Changes) wire.PointEntry { return first[*shop.PointEntry](c).Resource(1) })
}

func claim(code, member string) step {
	return do(func(*world) (*shop.ClaimCoupon, error) {
		return shop.NewClaimCoupon(code, wire.ClaimRequest{Member: member})
	},
		func(c *shop.Changes) wire.Claim { return shop.ResultOf[*shop.Claim](c).Resource() })
}

// cart reads lines such as "tee*2 mug +500": two tees, a mug and a charge of 500.
func cart(member, lines string, fields []string) wire.OrderRequest {
	request := decode[wire.OrderRequest](strings.Join(fields, ","))
	request.Member = member
	for line := range strings.FieldsSeq(lines) {
		if line[0] == '+' {
			request.Lines = append(request.Lines, wire.Charge("Shipping", number(line)))
		} else if sku, quantity, several := strings.Cut(line, "*"); several {
			request.Lines = append(request.Lines, wire.Item(sku, number(quantity)))
		} else {
			request.Lines = append(request.Lines, wire.Item(sku, 1))
		}
	}
	return request
}

func number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		panic(err)
	}
	return n
}

func orderOf(c *shop.Changes) wire.Order { return shop.ResultOf[*shop.Order](c).Resource() }

func buy(member, lines string, fields ...string) step {
	return do(func(*world) (*shop.PlaceOrder, error) { return shop.NewPlaceOrder(cart(member, lines, fields)) }, orderOf)
}

// hold is buy with a minute to pay.
func hold(member, lines string, fields ...string) step {
	return buy(member, lines, append(fields, `"hold_seconds":60`)...)
}

func quote(member, lines string, fields ...string) step {
	return func(w *world) error {
		command, err := shop.NewQuoteOrder(cart(member, lines, fields))
		if err == nil {
			quote, _ := command.Quote(w, w.env())
			w.answer = encode(quote)
		}
		return err
	}
}

// order returns the id of the story's nth order, from 1, or one that names none.
func (w *world) order(n int) shop.ID {
	if n > len(w.orders) {
		return 1
	}
	return w.orders[n-1]
}

func confirm(n int, fields ...string) step {
	return do(func(w *world) (*shop.ConfirmOrder, error) {
		return shop.NewConfirmOrder(w.order(n), decode[wire.ConfirmRequest](strings.Join(fields, ",")))
	}, orderOf)
}

func reacquire(n int) step { return confirm(n, `"reacquire":true`) }

func extend(n int, seconds int64) step {
	return do(func(w *world) (*shop.ExtendHold, error) {
		return shop.NewExtendHold(w.order(n), wire.ExtendRequest{HoldSeconds: seconds})
	}, orderOf)
}

func end(n int, cause wire.Cause) step {
	return do(func(w *world) (shop.EndOrder, error) { return shop.EndOrder{ID: w.order(n), Cause: cause}, nil }, orderOf)
}

func release(n int) step { return end(n, wire.ByRelease) }
func cancel(n int) step  { return end(n, wire.ByCancel) }
func sweep(n int) step   { return end(n, wire.ByExpiry) }

func restock(line, quantity int64) wire.RefundLineRequest {
	return wire.RefundLineRequest{Line: line, Quantity: quantity, Restock: new(true)}
}

func writeOff(line, quantity int64) wire.RefundLineRequest {
	return wire.RefundLineRequest{Line: line, Quantity: quantity, Restock: new(false)}
}

func refund(n int, lines ...wire.RefundLineRequest) step {
	return do(func(w *world) (*shop.RefundOrder, error) {
		return shop.NewRefundOrder(w.order(n), wire.RefundRequest{Lines: lines})
	},
		func(c *shop.Changes) wire.Refund { return shop.ResultOf[*shop.Refund](c).Resource() })
}

func skuIs(id, fields string) step {
	return func(w *world) error { return match(encode(w.SKU(id).Resource()), fields) }
}

func stockIs(id string, available, held, sold int64) step {
	return skuIs(id, fmt.Sprintf(`"available":%d,"held":%d,"sold":%d`, available, held, sold))
}

func pointsAre(member string, balance, held int64) step {
	return func(w *world) error {
		return match(encode(w.Wallet(member).Resource()), fmt.Sprintf(`"balance":%d,"held":%d`, balance, held))
	}
}

func couponIs(code string, claimed, used int64) step {
	return func(w *world) error {
		return match(encode(w.Coupon(shop.Fold(code)).Resource()), fmt.Sprintf(`"claimed":%d,"used":%d`, claimed, used))
	}
}

func orderIs(n int, fields string) step {
	return func(w *world) error { return match(encode(w.Order(w.order(n)).Resource()), fields) }
}
