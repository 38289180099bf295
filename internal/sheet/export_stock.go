package sheet

import (
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

func exportStock(e *exporter) error {
	type shelf struct {
		sku *shop.SKU
		wire.LocationStock
		units shop.Units
	}
	write := writer(e,
		text("sku", func(s shelf) string { return s.sku.ID }),
		text("name", func(s shelf) string { return s.sku.Name }),
		text("location", func(s shelf) string { return s.Location }),
		number("on_hand", func(s shelf) int64 { return s.OnHand }),
		number("available", func(s shelf) int64 { return s.Available }),
		number("held", func(s shelf) int64 { return s.units.Held }),
		number("sold", func(s shelf) int64 { return s.units.Sold }),
		number("shipped", func(s shelf) int64 { return s.units.Shipped }),
		number("short", func(s shelf) int64 { return s.Short }),
		timestamp("last_counted_at", func(s shelf) shop.Time {
			if s.CountedAt == nil {
				return 0
			}
			return shop.TimeOf(*s.CountedAt)
		}),
	)
	return each(e, store.SKUs, func(sku *shop.SKU) (err error) {
		locations := sku.Resource().Locations
		for i := 0; i < len(locations) && sku.EverCounted() && err == nil; i++ {
			err = write(shelf{sku, locations[i], sku.UnitsAt(locations[i].Location)})
		}
		return err
	}, "order by sku")
}

func exportLocations(e *exporter) error {
	type location = *shop.Location
	return each(e, store.Locations, writer(e,
		text("id", func(l location) string { return l.ID }),
		text("name", func(l location) string { return l.Name }),
		number("priority", func(l location) int64 { return l.Priority }),
		text("status", func(l location) string { return string(l.Status) }),
	), "order by priority, id")
}

// allocationsText names a bundle's component before its location, as in "cup@north=2".
func allocationsText(allocations []wire.Allocation) string {
	return pairsText(allocations, func(a wire.Allocation) (string, int64) {
		if a.SKU != "" {
			return a.SKU + "@" + a.Location, a.Quantity
		}
		return a.Location, a.Quantity
	})
}

func exportShipments(e *exporter) error {
	// part is a line of a shipment, or all of it.
	type part struct {
		shipment *shop.Shipment
		wire.ShipmentLine
	}
	columns := []column[part]{
		text("id", func(p part) string { return shop.KindShipment.Format(p.shipment.ID) }),
		timestamp("created_at", func(p part) shop.Time { return p.shipment.ID.Time() }),
		text("order", func(p part) string { return shop.KindOrder.Format(p.shipment.Order) }),
		text("location", func(p part) string { return p.shipment.Location }),
		text("reference", func(p part) string { return p.shipment.Reference }),
		number("quantity", func(p part) int64 { return p.Quantity }),
	}
	if e.Lines {
		columns = append(columns,
			number("line", func(p part) int64 { return p.Line }),
			text("sku", func(p part) string { return p.SKU }),
			text("allocations", func(p part) string { return allocationsText(p.Allocations) }))
	}
	write := writer(e, columns...)
	return eachCreated(e, store.Shipments, 0, func(s *shop.Shipment) (err error) {
		if !e.Lines {
			whole := part{shipment: s}
			for _, line := range s.Lines {
				whole.Quantity += line.Quantity
			}
			return write(whole)
		}
		lines := s.Resource().Lines
		for i := 0; i < len(lines) && err == nil; i++ {
			err = write(part{s, lines[i]})
		}
		return err
	})
}
