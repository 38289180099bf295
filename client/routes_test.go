package client_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

func count[T any](items iter.Seq2[T, error]) int { return len(ok(client.Collect(items))) }

func (n *network) receiver() string {
	receiver := httptest.NewServer(answer(http.StatusOK, "", ""))
	n.t.Cleanup(receiver.Close)
	return receiver.URL
}

func TestIdentifiersReachTheServerUnchanged(t *testing.T) {
	c, ctx := newNetwork(t).direct, t.Context()
	for _, id := range []string{"a/b", "../skus", ".", "..", "/", "50%", "%2F", "a b+c", "?x=1#y", "후드티", "a&product=b"} {
		equal(t, "SKU", ok(c.PutSKU(ctx, id, wire.SKUFields{Price: wire.Set[int64](1)})).SKU, id)
		equal(t, "member", ok(c.Like(ctx, id, id)).Member, id)
		equal(t, "listed", count(c.SKUs(ctx, client.SKUFilter{SKUs: []string{id}, Product: new(id)})), 1)
	}
	_, err := c.Order(ctx, "")
	equal(t, "an empty id", client.Code(err), wire.NotFound)
}

func TestListsPageLazilyAndSurviveALostPage(t *testing.T) {
	const total = 450
	n := newNetwork(t)
	n.stock(total)
	c, ctx, orders := n.client(), t.Context(), make([]wire.KeyedOrder, total)
	for i := range orders {
		orders[i].OrderRequest = oneTee
	}
	ok(c.PlaceOrders(ctx, orders))

	n.play(n.forward.ServeHTTP, n.loseAnswer)
	list, seen := c.Orders(ctx, client.OrderFilter{Member: new("ann")}), map[string]int{}
	for order, err := range list {
		seen[ok(order, err).ID]++
	}
	equal(t, "distinct orders", len(seen), total)
	equal(t, "a second pass", count(list), total)

	n.play()
	for range list { //nolint:errcheck // only leaving early is under test
		break
	}
	equal(t, "requests for the first item", len(n.requests()), 1)
	_, err := client.Collect(c.Orders(ctx, client.OrderFilter{Status: "lost"}))
	equal(t, "a bad filter", client.Code(err), wire.InvalidRequest)
}

func TestAnEmptyMemberOrReferenceListsNobodysOrders(t *testing.T) {
	n := newNetwork(t)
	n.stock(2)
	c, ctx, bobs := n.direct, t.Context(), oneTee
	bobs.Member, bobs.Reference = "bob", "cart-7"
	ok(c.PlaceOrder(ctx, "", oneTee))
	ok(c.PlaceOrder(ctx, "", bobs))
	equal(t, "with no filter", count(c.Orders(ctx, client.OrderFilter{})), 2)
	equal(t, "by member", count(c.Orders(ctx, client.OrderFilter{Member: new("ann")})), 1)
	equal(t, "by reference", count(c.Orders(ctx, client.OrderFilter{Reference: new("cart-7")})), 1)
	for _, filter := range []client.OrderFilter{{Member: new("")}, {Member: new(" ")}, {Reference: new("")}} {
		_, err := client.Collect(c.Orders(ctx, filter))
		equal(t, "refusal", client.Code(err), wire.InvalidRequest)
	}
}

func TestAnEmptyProductListsNoSKUs(t *testing.T) {
	n := newNetwork(t)
	n.stock(1)
	_, err := client.Collect(n.direct.SKUs(t.Context(), client.SKUFilter{Product: new("")}))
	equal(t, "refusal", client.Code(err), wire.InvalidRequest)
}

func TestCatalogRoutes(t *testing.T) {
	n := newNetwork(t)
	n.stock(3)
	c, ctx := n.direct, t.Context()
	equal(t, "price", ok(c.PatchSKU(ctx, "tee", wire.SKUFields{Price: wire.Set[int64](9)}, client.IfRevision(1))).Price, 9)
	_, err := c.PutSKU(ctx, "tee", wire.SKUFields{Price: wire.Set[int64](8)}, client.IfRevision(1))
	equal(t, "stale edit", client.Code(err), wire.VersionMismatch)
	equal(t, "movements", count(c.Movements(ctx, "tee", client.Period{To: time.Now().Add(time.Hour)})), 1)
	equal(t, "later movements", count(c.Movements(ctx, "tee", client.Period{From: time.Now().Add(time.Hour)})), 0)

	ok(c.PutProduct(ctx, "cap", wire.ProductFields{Name: wire.Set("Cap")}))
	ok(c.PatchProduct(ctx, "tee", wire.ProductFields{Name: wire.Set("Plain shirt")}))
	ok(c.Like(ctx, "tee", "ann"))
	equal(t, "likes", ok(c.Product(ctx, "tee")).Likes, 1)
	equal(t, "most liked", ok(client.Collect(c.Products(ctx, client.ProductFilter{Sort: "likes"})))[0].ID, "tee")
	equal(t, "found", count(c.Products(ctx, client.ProductFilter{Search: "shirt"})), 1)
	equal(t, "liked", count(c.Likes(ctx, "ann")), 1)
	equal(t, "unliked", ok(c.Unlike(ctx, "tee", "ann")).Likes, 0)
}

func TestMemberAndCouponRoutes(t *testing.T) {
	c, ctx := newNetwork(t).direct, t.Context()
	ok(c.PutMember(ctx, "ann", wire.MemberFields{Name: wire.Set("Ann")}))
	ok(c.PatchMember(ctx, "ann", wire.MemberFields{Name: wire.Set("Anne")}))
	equal(t, "name", ok(c.Member(ctx, "ann")).Name, "Anne")
	ok(c.AdjustPoints(ctx, "", "ann", wire.PointsAdjustment{Delta: 40}))
	equal(t, "balance", ok(c.Points(ctx, "ann")).Balance, 40)
	equal(t, "entries", count(c.PointEntries(ctx, "ann", client.Period{})), 1)

	ok(c.PutCoupon(ctx, "TEN", wire.CouponFields{PercentOff: wire.Set[int64](10)}))
	equal(t, "quantity", *ok(c.PatchCoupon(ctx, "TEN", wire.CouponFields{Quantity: wire.Set[int64](2)})).Quantity, 2)
	equal(t, "member", ok(c.ClaimCoupon(ctx, "", "TEN", "ann")).Member, "ann")
	equal(t, "claimed", ok(c.Coupon(ctx, "TEN")).Claimed, 1)
	equal(t, "coupons", count(c.Coupons(ctx)), 1)
	equal(t, "claims", count(c.Claims(ctx, "ann", client.Period{})), 1)
}

func TestOrderRoutes(t *testing.T) {
	n := newNetwork(t)
	n.stock(9)
	c, ctx := n.direct, t.Context()
	hold := wire.OrderRequest{Member: "ann", Lines: []wire.LineRequest{wire.Item("tee", 2)}, HoldSeconds: new(int64(600))}
	equal(t, "quote", ok(c.Quote(ctx, hold)).Total, 200)
	equal(t, "released", ok(c.ReleaseHold(ctx, ok(c.PlaceOrder(ctx, "", hold)).ID)).Status, wire.Cancelled)

	order := ok(c.PlaceOrder(ctx, "", hold))
	equal(t, "extended", ok(c.ExtendHold(ctx, order.ID, 900)).ExpiresAt.After(*order.ExpiresAt), true)
	equal(t, "payment", ok(c.ConfirmOrder(ctx, order.ID, wire.ConfirmRequest{PaymentReference: "pay"})).PaymentReference, "pay")
	refund := wire.RefundRequest{Lines: []wire.RefundLineRequest{{Line: 1, Quantity: 1, Restock: new(true)}}}
	equal(t, "repaid", ok(c.RefundOrder(ctx, "", order.ID, refund)).Amount, 100)
	ok(c.CancelOrder(ctx, order.ID))
	equal(t, "repaid in all", ok(c.Order(ctx, order.ID)).RefundedAmount, 200)
	equal(t, "the order's refunds", count(c.OrderRefunds(ctx, order.ID)), 2)
	equal(t, "all refunds", count(c.Refunds(ctx, client.Period{})), 2)
}

func TestFollowResumesAfterALostAnswerAndWaitsForMore(t *testing.T) {
	n := newNetwork(t)
	n.stock(1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	n.play(n.loseAnswer, n.forward.ServeHTTP, n.loseAnswer)
	var seen []string
	for event, err := range n.client().Follow(ctx, 0) {
		if err != nil {
			equal(t, "ended by the context", errors.Is(err, context.Canceled), true)
			break
		}
		switch data := ok(client.EventData(event)).(type) {
		case *wire.StockChange:
			if event.Type == wire.EventStockAdjusted {
				seen = append(seen, data.SKU)
				ok(n.direct.PlaceOrder(ctx, "", oneTee))
			}
		case *wire.Order:
			seen = append(seen, data.Member)
			cancel()
		}
	}
	equal(t, "events", fmt.Sprint(seen), "[tee ann]")
}

func TestEventDataKnowsEveryType(t *testing.T) {
	for _, kind := range wire.EventTypes {
		if ok(client.EventData(wire.Event{Type: kind, Data: []byte("{}")})) == nil {
			t.Errorf("%s is not decoded", kind)
		}
	}
}

func TestWebhookRoutes(t *testing.T) {
	n := newNetwork(t)
	c, ctx := n.client(), t.Context()
	hook := ok(c.CreateWebhook(ctx, "", wire.WebhookRequest{URL: n.receiver()}))
	equal(t, "status", ok(c.Webhook(ctx, hook.ID)).Status, wire.WebhookActive)
	equal(t, "new secret", ok(c.RotateWebhookSecret(ctx, hook.ID)).Secret != hook.Secret, true)
	equal(t, "deliveries", count(c.Deliveries(ctx, hook.ID, wire.DeliveryFailed)), 0)
	equal(t, "replayed", ok(c.ReplayDeliveries(ctx, hook.ID, wire.ReplayRequest{})).Replayed, 0)
	n.play(n.loseAnswer)
	equal(t, "deleting", c.DeleteWebhook(ctx, hook.ID), nil)
	equal(t, "deleting again", client.Code(c.DeleteWebhook(ctx, hook.ID)), wire.NotFound)
}
