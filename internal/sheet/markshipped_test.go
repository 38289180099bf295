package sheet_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/db/dbtest"
	"github.com/stockade/stockade/internal/server/binary"
	"github.com/stockade/stockade/internal/sheet"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// refundOfSchema1 refunds a unit of an order's first line without restock, and stores that as schema 1 did: with nothing lost or shipped.
type refundOfSchema1 struct{ *shop.RefundOrder }

func (r refundOfSchema1) Decide(v shop.View, env shop.Env) (*shop.Changes, *shop.Refusal) {
	changes, refusal := r.RefundOrder.Decide(v, env)
	if refusal != nil {
		return nil, refusal
	}
	rows := changes.Rows[:0]
	for _, row := range changes.Rows {
		switch row := row.(type) {
		case *shop.Order:
			row.Lines[0].Lost = 0
		case *shop.SKU:
			row.Shipped = 0
		case *shop.Movement:
			continue
		}
		rows = append(rows, row)
	}
	changes.Rows = rows
	return changes, nil
}

func TestMarkShippedAndThenCount(t *testing.T) {
	location := dbtest.New(t, db.SQLite)
	f := openShop(t, location, "EUR")
	run := func(status int, phrase string, args ...string) {
		t.Helper()
		output := binary.Run(t, append(args, "--db", location)...)
		if output.Status != status {
			t.Errorf("%v exited %d, want %d: %s", args, output.Status, status, output.Stderr)
		}
		mentions(t, output.Stdout+output.Stderr, phrase)
	}
	f.catalog("sku,price,stock,backorder_limit\nA,1,10,\nP,1,0,2\n", sheet.Options{})
	refunded := must(shop.OrderID(f.order(wire.Item("A", 3))))
	f.storedBySchema1("refund", 1, refundOfSchema1{must(shop.NewRefundOrder(refunded, wire.RefundRequest{
		Lines: []wire.RefundLineRequest{{Line: 1, Quantity: 1, Restock: new(false)}},
	}))})
	preorder := f.order(wire.Item("P", 2))
	f.hold("A", 1)
	before := f.now().Format(time.RFC3339Nano)
	f.sell("A", 2)
	f.shelves("A|default|10|4|0", "P|default|0|0|2")

	run(2, "--before", "mark-shipped")
	run(2, "--before", "mark-shipped", "--before", "2020-01-31 06:00")
	run(1, "Not marked: "+preorder, "mark-shipped", "--before", before)
	f.shelves("A|default|7|4|0", "P|default|0|0|2")
	must(f.AdjustStock(t.Context(), call(), "P", wire.StockAdjustment{Delta: new(int64(2))}))
	run(0, "1 marked as shipped, 0 not", "mark-shipped", "--before", before)
	run(0, "0 marked as shipped, 0 not", "mark-shipped", "--before", before)
	f.exports("stock", false, "sku on_hand available shipped", "A|7|4|3", "P|0|0|2")
	f.exports("refunds", true, "sku quantity restock", "A|1|false")
	run(0, ",marked as shipped earlier,2,1,A,default=2", "export", "shipments", "--lines")

	file := filepath.Join(t.TempDir(), "counts.csv")
	if err := os.WriteFile(file, []byte("sku,on_hand\nA,6\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	run(2, "--as-of", "import", "counts", file)
	run(2, "with its offset", "import", "counts", file, "--as-of", "2020-01-31")
	run(0, "1 missing", "import", "counts", file, "--as-of", f.now().Format(time.RFC3339Nano))
	f.shelves("A|default|6|3|0", "P|default|0|0|0")
}
