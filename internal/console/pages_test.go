package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/query"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func TestOverviewShowsTheSale(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		s := openShop(t, server.Config{DB: location, Currency: "EUR"})
		v := s.admin()
		v.get("/console").want(http.StatusOK, "Open holds 0", "No orders yet", "None was refused")
		s.sell("cap", "Cap", 9)
		s.sell("tee", "Tee", 2)
		s.sell("idle", "Idle", 5)
		s.order(wire.OrderRequest{Member: "m-1"}, "tee", 1)
		s.order(wire.OrderRequest{Member: "m-2"}, "tee", 1)
		s.order(wire.OrderRequest{Member: "m-3", HoldSeconds: new(int64(3600))}, "cap", 2)
		for range 4 {
			if _, err := s.api.PlaceOrder(t.Context(), "", wire.OrderRequest{Member: "m-4", Lines: []wire.LineRequest{wire.Item("tee", 1)}}); err == nil {
				t.Fatal("oversold")
			}
		}
		eventually(t, "the chart", func() bool {
			page := v.get("/console")
			return page.shows("out of stock 4") && !page.shows("Recent peak 0")
		})
		v.get("/console").want(http.StatusOK, "Open holds 1 ", "Sold Tee sold out Cap 7 left Latest orders", "m-3 held €25.00")
	})
}

func TestFormThatArrivesManyTimesActsOnce(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 20)
	order := s.order(wire.OrderRequest{Member: "m-1"}, "tee", 10)
	v := s.admin()
	for _, f := range []struct{ page, action, typed, want string }{
		{about("sku", "tee"), "adjust", "how=add&units=5", "Available 15 "},
		{about("sku", "tee"), "count", "on_hand=50&unshipped=10", "Available 40 "},
		{about("order", order.ID), "refund", "units1=1&restock1=on", " 1 refunded"},
		{about("member", "m-1"), "adjust", "how=credit&points=700", "Points to spend 700 "},
		{"/console/coupons", "create", "code=TEN&discount=10", "TEN 10% off"},
	} {
		page := v.get(f.page)
		var clicks sync.WaitGroup
		for range 4 {
			clicks.Go(func() { page.submit(f.action, f.typed).want(http.StatusOK, f.want) })
		}
		clicks.Wait()
	}
	s.wantAvailable("tee", 41)
}

func TestRefusedStockFormSaysWhyAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	stale := s.admin().get(about("sku", "tee"))
	s.order(wire.OrderRequest{Member: "m-1"}, "tee", 5)

	stale.submit("adjust", "how=add&units=1.5").want(http.StatusUnprocessableEntity, "whole number")
	stale.submit("adjust", "how=remove&units=-3").want(http.StatusUnprocessableEntity, "above 0")
	stale.submit("adjust", "how=add&units=1&reason="+strings.Repeat("x", 300_000)).want(http.StatusBadRequest, "over the limit")
	refused := stale.submit("adjust", "how=remove&units=6&reason=Broken").want(http.StatusConflict, "has 5 available")
	for _, kept := range []string{`value="remove" selected`, `value="6"`, `value="Broken"`} {
		if !strings.Contains(refused.markup, kept) {
			t.Errorf("the form lost %s", kept)
		}
	}
	s.wantAvailable("tee", 5)
	refused.submit("adjust", "how=remove&units=2&reason=Broken").want(http.StatusOK, "The stock is adjusted", "Broken · key_")
	refused.submit("adjust", "how=remove&units=1").want(http.StatusUnprocessableEntity, "already sent")
	s.wantAvailable("tee", 3)
}

func TestFormWithAnUnknownOutcomeKeepsItsKey(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	page := s.admin().get(about("sku", "tee"))
	s.Engine.Close()
	_, sent := page.form("adjust")
	_, again := page.submit("adjust", "how=add&units=1").want(http.StatusServiceUnavailable, "try again").form("adjust")
	if again.Get("idempotency_key") != sent.Get("idempotency_key") {
		t.Errorf("the key changed from %v to %v", sent, again)
	}
}

func TestOrderAndMemberTellTheirStory(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{Currency: "EUR"})
	s.sell("tee", "Tee", 10)
	v := s.admin()
	v.get("/console/coupons").submit("create", "code=Five&unit=money&discount=5,00&quantity=3&claim_on_order=on&ends_at=2999-01-31T09:00").
		want(http.StatusOK, "Five €5.00 off active 31 Jan 2999, 09:00:00 UTC 0 of 3")
	v.get("/console/coupons").submit("create", "code=FIVE&discount=90").want(http.StatusPreconditionRequired, "already exists", "€5.00 off")
	v.get(about("member", "m-1")).submit("adjust", "how=credit&points=1000&reason=Welcome")
	order := s.order(wire.OrderRequest{Member: "m-1", Coupon: "five", Points: 400, Reference: "web-7", HoldSeconds: new(int64(3600))}, "tee", 2)

	v.get("/console/orders?q=web-7").want(http.StatusOK, order.ID)
	v.get("/console/orders?by=member&q=m-1&status=held").want(http.StatusOK, order.ID)
	v.get("/console/orders?by=member&q=m-1&status=expired").want(http.StatusOK, "No order matches")
	held := v.get("/console/orders?q="+order.ID).want(http.StatusOK, "Held for payment", "Expires unless", "Coupon Five −€5.00 400 points −€4.00 Amount due €16.00")
	must(s.api.ConfirmOrder(t.Context(), order.ID, wire.ConfirmRequest{PaymentReference: "pay-9"}))

	// The page still showed a hold, and must not undo the payment.
	paid := held.submit("release", "").want(http.StatusConflict, "Confirmed with the payment pay-9")
	paid.submit("refund", "units1=").want(http.StatusUnprocessableEntity, "at least one line")
	paid.submit("refund", "units1=3").want(http.StatusConflict, "2 units left")
	paid.submit("refund", "units1=1&reason=Torn").want(http.StatusOK, "€8.00 to repay, 200 points returned 1 × Tee , not restocked Reason: Torn", "owe the buyer €8.00").
		submit("cancel", "").want(http.StatusOK, "Cancelled : €8.00 to repay", "Refunded in money €16.00")
	s.wantAvailable("tee", 9)

	v.get("/console/members").want(http.StatusOK, "m-1 "+order.ID)
	v.get(about("member", "m-1")).submit("adjust", "how=debit&points=1001").want(http.StatusConflict, "has 1000 points",
		"Credited Welcome", "Taken at checkout for "+order.ID, "−400 600", "Refunded from "+order.ID+" Torn", "+200 800", "Returned on cancellation of "+order.ID, "+200 1,000")
}

func TestCurrencyIsNeverGuessed(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 1)
	v := s.admin()
	v.get(about("sku", "tee")).want(http.StatusOK, "Price 1250 ")
	must(0, store.SetCurrency(t.Context(), s.DB, "KRW"))
	v.get(about("sku", "tee")).want(http.StatusOK, "Price ₩1,250 ")
}

func TestSearchKeepsItsWordsFromPageToPage(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	for i := range 28 {
		s.sell(fmt.Sprintf("a-%02d", i), "100% Wool", 1)
	}
	s.sell("b", "1000 wool", 1)
	v := s.admin()
	first := v.get("/console/skus?q=WOOL+100%25").want(http.StatusOK, "a-00", "a-24")
	last := v.get(html.UnescapeString(nextLink.FindStringSubmatch(first.markup)[1])).want(http.StatusOK, "a-25", "a-27", "First page")
	if last.shows("a-24") || last.shows("1000 wool") || last.shows("Next page") {
		t.Errorf("the last page shows %s", last.text())
	}
}

func TestSearchInPartsMissesNothing(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		s := openShop(t, server.Config{DB: location})
		for i, name := range strings.Fields("wool wool wool silk silk silk silk silk wool wool") {
			s.sell(fmt.Sprint(i), name, 1)
		}
		var pages []string
		for paging := (query.Paging{Limit: 2}); ; {
			page, ids := must(s.Service.SearchSKUs(t.Context(), "WOOL", 3, paging)), ""
			for _, sku := range page.Items {
				ids += sku.SKU
			}
			if pages = append(pages, ids); page.NextCursor == nil {
				break
			}
			paging.Cursor = *page.NextCursor
		}
		if got := strings.Join(pages, "|"); got != "01|2||89" {
			t.Errorf("the pages have %s", got)
		}
	})
}

func TestAuditNamesADiscrepancy(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	v := s.admin()
	audit := func() (page screen) {
		v.get("/console/audit").submit("run", "")
		eventually(t, "the audit", func() bool {
			page = v.get("/console/audit")
			return !page.shows("Auditing")
		})
		return page
	}
	audit().want(http.StatusOK, "Everything adds up")
	must(0, s.DB.Write(t.Context(), func(q db.Querier) error {
		_, err := q.Exec("update skus set available = 11")
		return err
	}))
	audit().want(http.StatusOK, "disagree", "sku.available", `"tee"`)
}

// failingWebhook registers a receiver that fails until it is mended.
func (s *testShop) failingWebhook() (hook wire.Webhook, mended *atomic.Bool) {
	mended = &atomic.Bool{}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			http.Error(w, "<b>down</b>", http.StatusInternalServerError)
		}
	}))
	s.tb.Cleanup(receiver.Close)
	return must(s.Webhooks.Create(s.tb.Context(), "", wire.WebhookRequest{URL: strings.Replace(receiver.URL, "//", "//user:opensesame@", 1)})), mended
}

var loopbackOnly = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}

func TestFailedDeliveryIsShownAndSentAgain(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{WebhookAllow: loopbackOnly})
	hook, mended := s.failingWebhook()
	s.sell("tee", "Tee", 10)
	v := s.admin()
	eventually(t, "the failures", func() bool { return v.get("/console").shows("3 retrying") })
	page := v.get(about("webhook", hook.ID)).want(http.StatusOK, "stock.adjusted", "500")
	for _, markup := range []string{page.markup, v.get("/console/webhooks").want(http.StatusOK, "Every event").markup} {
		if strings.Contains(markup, "opensesame") || strings.Contains(markup, hook.Secret) {
			t.Errorf("a secret is shown: %s", markup)
		}
	}
	mended.Store(true)
	page.submit("replay", "").want(http.StatusOK, "being sent again")
	eventually(t, "the deliveries", func() bool { return v.get(about("webhook", hook.ID)).shows("has accepted all") })
}

func TestWebhookIsCreatedOnceAndDeleted(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{WebhookAllow: loopbackOnly})
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	v := s.admin()
	page := v.get("/console/webhooks")
	page.submit("create", "url=nowhere").want(http.StatusUnprocessableEntity, "No webhooks yet")
	typed := "order.held=on&order.expired=on&url=" + receiver.URL
	if first := page.submit("create", typed).want(http.StatusOK, "whsec_"); page.submit("create", typed).markup != first.markup {
		t.Error("a second click showed another webhook or secret")
	}
	hooks := must(s.Webhooks.List(t.Context(), query.Paging{})).Items
	if len(hooks) != 1 {
		t.Fatalf("there are %d webhooks, want 1", len(hooks))
	}
	page = v.get(about("webhook", hooks[0].ID)).want(http.StatusOK, "order.expired, order.held")
	for range 2 {
		page.submit("delete", "").want(http.StatusOK, "is deleted", "No webhooks yet")
	}
}

func TestReferenceDescribesRoutesAndSchemas(t *testing.T) {
	t.Parallel()
	openShop(t, server.Config{}).admin().get("/console/api").want(http.StatusOK,
		"POST /v1/orders Take stock, a coupon and points together, or nothing Key checkout Body OrderRequest Answer 201 Order",
		"Idempotency-Key header, required", "list of LineRequest", "GET /v1/events")
}
