package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/internal/server/servertest"
	"github.com/stockade/stockade/wire"
)

const onlyOne = "signed-print"

type fixture struct {
	*testing.T
	url      string
	stockade *client.Client
	payments *provider
	// pay lets late cards go through.
	pay func()
	// outage is how many of the shop's next requests to Stockade lose their answer.
	outage atomic.Int64
}

func open(t *testing.T, holdSeconds int64) *fixture {
	t.Parallel()
	instance := servertest.Start(t, server.Config{DB: dbtest.New(t, db.SQLite)})
	late := make(chan struct{})
	f := &fixture{T: t, stockade: client.New(instance.URL, apitest.AdminKey), pay: sync.OnceFunc(func() { close(late) })}
	f.payments = &provider{dawdle: func() { <-late }}
	f.check(stockShelves(t.Context(), f.stockade))
	flaky := client.New(instance.URL, apitest.AdminKey, client.WithAttempts(1), client.WithTransport(f))
	backend := httptest.NewServer(newShop(flaky, f.payments, holdSeconds))
	f.url, f.payments.callbackURL = backend.URL, backend.URL+"/payments"
	t.Cleanup(func() { f.finishPayments(); backend.Close() })
	return f
}

func (f *fixture) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && f.outage.Add(-1) >= 0 {
		response.Body.Close()
		return nil, http.ErrHandlerTimeout
	}
	return response, err
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) finishPayments() {
	f.pay()
	f.payments.working.Wait()
}

// buy returns the order's id, if the status is 200.
func (f *fixture) buy(cart, card string, wantStatus int) string {
	f.Helper()
	response, err := http.PostForm(f.url+"/checkout", url.Values{"cart": {cart}, "member": {"ann"}, "sku": {onlyOne}, "card": {card}})
	f.check(err)
	defer response.Body.Close()
	var got orderSummary
	if response.StatusCode != wantStatus {
		f.Fatalf("checkout answered %s, want %d", response.Status, wantStatus)
	} else if wantStatus == http.StatusOK {
		f.check(json.NewDecoder(response.Body).Decode(&got))
	}
	return got.Order
}

// expect finishes the payments, and looks at an order, its payment, and the shelf.
func (f *fixture) expect(id string, status wire.OrderStatus, paid paymentStatus, available int64) {
	f.Helper()
	f.finishPayments()
	order, err := f.stockade.Order(f.Context(), id)
	f.check(err)
	sku, err := f.stockade.SKU(f.Context(), onlyOne)
	f.check(err)
	p, _ := f.payments.find("pay_" + id)
	if order.Status != status || p.status != paid || p.amount != 3000 || sku.Available != available || sku.Sold != 1-available {
		f.Errorf("the order is %s, its payment of %d is %s, %d are available and %d sold; want %s, 3000, %s and %d available",
			order.Status, p.amount, p.status, sku.Available, sku.Sold, status, paid, available)
	}
}

func (f *fixture) awaitExpiry(id string) {
	f.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		if order, err := f.stockade.Order(f.Context(), id); err == nil && order.Status == wire.Expired {
			return
		}
	}
	f.Fatal("the hold did not expire")
}

func TestGoodCardBuys(t *testing.T) {
	f := open(t, 600)
	order := f.buy("1", "good", http.StatusOK)
	f.buy("2", "good", http.StatusConflict)
	f.expect(order, wire.Confirmed, succeeded, 0)
}

func TestDeclinedCardReleasesTheHold(t *testing.T) {
	f := open(t, 600)
	f.expect(f.buy("1", "declined", http.StatusOK), wire.Cancelled, failed, 1)
}

func TestRepeatedCallbackAndDoubleClickSellOnce(t *testing.T) {
	f := open(t, 600)
	first, second := f.buy("1", "twice", http.StatusOK), f.buy("1", "twice", http.StatusOK)
	if f.expect(second, wire.Confirmed, succeeded, 0); first != second {
		t.Errorf("one cart made %s and %s", first, second)
	}
}

func TestLostAnswersAreRepeatedByTheBuyerAndTheProvider(t *testing.T) {
	f := open(t, 600)
	f.outage.Store(1)
	f.buy("1", "late", http.StatusServiceUnavailable)
	order := f.buy("1", "late", http.StatusOK)
	f.outage.Store(2)
	f.expect(order, wire.Confirmed, succeeded, 0)
}

func TestSecondPaymentForOneOrderIsRefunded(t *testing.T) {
	f := open(t, 600)
	order := f.buy("1", "late", http.StatusOK)
	_, err := f.stockade.ConfirmOrder(t.Context(), order, wire.ConfirmRequest{PaymentReference: "bank-transfer"})
	f.check(err)
	f.expect(order, wire.Confirmed, refunded, 0)
}

func TestLatePaymentTakesTheGoodsAgain(t *testing.T) {
	f := open(t, 1)
	order := f.buy("1", "late", http.StatusOK)
	f.awaitExpiry(order)
	f.expect(order, wire.Confirmed, succeeded, 0)
}

func TestLatePaymentForGoodsThatAreGoneIsRefundedForGood(t *testing.T) {
	f := open(t, 1)
	order := f.buy("1", "late", http.StatusOK)
	f.awaitExpiry(order)
	rival, err := f.stockade.PlaceOrder(t.Context(), "", wire.OrderRequest{Member: "bob", Lines: []wire.LineRequest{wire.Item(onlyOne, 1)}})
	f.check(err)
	f.expect(order, wire.Expired, refunded, 0)

	_, err = f.stockade.CancelOrder(t.Context(), rival.ID)
	f.check(err)
	f.payments.callBack("pay_" + order)
	f.expect(order, wire.Expired, refunded, 1)
}
