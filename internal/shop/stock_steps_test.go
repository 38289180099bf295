package shop_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// pastMovement is a movement with its time, for a late count to rewind.
type pastMovement struct {
	*shop.Movement
	at shop.Time
}

func editLocation(how shop.Edit, id, fields string) step {
	return do(func(*world) (*shop.EditLocation, error) {
		return shop.NewEditLocation(id, how, decode[wire.LocationFields](fields))
	}, func(c *shop.Changes) wire.Location { return shop.ResultOf[*shop.Location](c).Resource() })
}

func deliver(sku, location string, units int64) step {
	return adjust(sku, fmt.Sprintf(`"delta":%d,"location":%q`, units, location))
}

func transfer(sku, from, to string, units int64) step {
	return do(func(*world) (*shop.TransferStock, error) {
		return shop.NewTransferStock(wire.Transfer{SKU: sku, From: from, To: to, Quantity: units})
	}, func(c *shop.Changes) wire.SKU { return shop.ResultOf[*shop.SKU](c).Resource() })
}

func ship(n int, fields ...string) step {
	return do(func(w *world) (*shop.ShipOrder, error) {
		return shop.NewShipOrder(w.order(n), decode[wire.ShipmentRequest](strings.Join(fields, ",")))
	}, func(c *shop.Changes) wire.Shipment { return shop.ResultOf[*shop.Shipment](c).Resource() })
}

func someOf(line, quantity int64) string {
	return fmt.Sprintf(`"lines":[{"line":%d,"quantity":%d}]`, line, quantity)
}

func markShipped(n int) step {
	return do(func(w *world) (shop.MarkShipped, error) { return shop.MarkShipped{ID: w.order(n)}, nil },
		func(c *shop.Changes) int { return len(c.Rows) })
}

// countAgo sends a count that was made some time ago.
func countAgo(ago time.Duration, sku string, onHand int64, fields ...string) step {
	return do(func(w *world) (*shop.CountStock, error) {
		item := decode[wire.CountItem](strings.Join(fields, ","))
		item.SKU, item.OnHand = sku, &onHand
		command, err := shop.NewCountStock(w.now-shop.Time(ago.Microseconds()), item)
		if row := w.SKU(sku); row != nil {
			command.Then = row.Traffic()
			for _, m := range slices.Backward(w.movements) {
				if m.SKU == sku && m.at > command.AsOf {
					command.Then.Rewind(m.Movement, command.AsOf)
				}
			}
		}
		return command, err
	}, func(c *shop.Changes) (result wire.CountResult) {
		result.Status, result.Delta = shop.CountOutcome(c)
		return result
	})
}

// count is made now, a second after all before it.
func count(sku string, onHand int64, fields ...string) step {
	return all(tick(time.Second), countAgo(0, sku, onHand, fields...))
}

func shelfIs(sku string, available, short, onHand int64) step {
	return skuIs(sku, fmt.Sprintf(`"available":%d,"short":%d,"on_hand":%d`, available, short, onHand))
}

func returned(line, quantity int64, shipped bool, location string) wire.RefundLineRequest {
	return wire.RefundLineRequest{Line: line, Quantity: quantity, Restock: new(true), Shipped: &shipped, Location: location}
}
