package console_test

import (
	"net/http"
	"testing"

	"github.com/stockade/stockade/internal/api/apitest"
	"github.com/stockade/stockade/internal/server"
	"github.com/stockade/stockade/wire"
)

// openLocation creates a location, and moves units of a SKU there.
func (s *testShop) openLocation(location, sku string, units int64) {
	must(s.api.PutLocation(s.tb.Context(), location, wire.LocationFields{Name: wire.Set(location), Priority: wire.Set[int64](1)}))
	must(s.api.TransferStock(s.tb.Context(), "", wire.Transfer{SKU: sku, From: wire.DefaultLocation, To: location, Quantity: units}))
}

func (s *testShop) ship(order wire.Order, units int64) {
	must(s.api.ShipOrder(s.tb.Context(), "", order.ID, wire.ShipmentRequest{Reference: "track-1", Lines: []wire.ShipmentLineRequest{{Line: 1, Quantity: units}}}))
}

func TestCountIsAsOfItsPageAndKeepsLaterSales(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	v := s.admin()
	open := func() screen {
		apitest.Now()
		defer apitest.Now()
		return v.get(about("sku", "tee"))
	}
	older, page := open(), open()
	s.order(wire.OrderRequest{Member: "m-1"}, "tee", 5)
	page.submit("count", "on_hand=12").want(http.StatusOK, "The count is recorded", "Available 7 ", "On hand 12 With 5 sold")
	page.submit("count", "on_hand=13").want(http.StatusConflict, "changed nothing")
	older.submit("count", "on_hand=12").want(http.StatusConflict, "changed nothing")

	// Three of the five have left. The refused form keeps its time, so the delivery still comes on top.
	page = open().want(http.StatusOK, "sold and not yet shipped")
	must(s.api.AdjustStock(t.Context(), "", "tee", wire.StockAdjustment{Delta: new(int64(100))}))
	page.submit("count", "on_hand=9").want(http.StatusUnprocessableEntity, "wait to be shipped").
		submit("count", "on_hand=9&unshipped=2").want(http.StatusOK, "Available 107 ", "Sold 5 3 shipped On hand 109 ")
}

func TestPagesShowLocationsShortagesAndBundles(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("cup", "Cup", 10)
	s.openLocation("store", "cup", 4)
	must(s.api.PutSKU(t.Context(), "set", wire.SKUFields{Price: wire.Set[int64](1), Components: wire.Set([]wire.Component{{SKU: "cup", Quantity: 2}})}))
	v := s.admin()
	v.get("/console/skus?q=set").want(http.StatusOK, "set in stock 1 5")
	bundle := v.get(about("sku", "set")).want(http.StatusOK, "Available 5 ", "Units in each cup 2")
	if bundle.shows("Adjust") || bundle.shows("On hand") {
		t.Errorf("a bundle seems to have stock: %s", bundle.text())
	}
	order := s.order(wire.OrderRequest{Member: "m-1"}, "set", 4)
	v.get(about("order", order.ID)).want(http.StatusOK, "6 × cup from default 2 × cup from store")
	s.ship(order, 1)
	v.get(about("sku", "cup")).submit("adjust", "how=remove&units=1&location=store").want(http.StatusOK, "default Never 0 4 store Never 1 3", "transfer default : −4 store : +4").
		submit("count", "on_hand=0&location=store").want(http.StatusOK, "Cup short", "Short 2 ", "Sold 8 2 shipped On hand 4 ", "0 2 short 0", "count store : −3", "+2 short")
}

func TestRefundFormAsksWhichUnitsOfAPartlyShippedLine(t *testing.T) {
	t.Parallel()
	s := openShop(t, server.Config{})
	s.sell("tee", "Tee", 10)
	order := s.order(wire.OrderRequest{Member: "m-1"}, "tee", 4)
	v := s.admin()
	before := v.get(about("order", order.ID))
	s.ship(order, 2)
	page := before.submit("cancel", "").want(http.StatusConflict, "have left", "4 2 shipped", "Shipped : track-1 2 × Tee", "Not shipped")
	if path, _ := page.form("cancel"); path != "" {
		t.Error("a shipped order offers to be cancelled")
	}
	page.submit("refund", "units1=1&restock1=on").want(http.StatusUnprocessableEntity, "Choose which").
		submit("refund", "units1=1&restock1=on&shipped1=yes").want(http.StatusOK, "1 × Tee , shipped, restocked").
		submit("refund", "units1=1&restock1=on&shipped1=no").want(http.StatusOK, "1 × Tee , restocked")
	v.get(about("sku", "tee")).want(http.StatusOK, "Available 8 ", "On hand 9 ")
}
