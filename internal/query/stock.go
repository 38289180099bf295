package query

import (
	"context"
	"maps"
	"slices"

	"github.com/stockade/stockade/internal/db"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/internal/store"
	"github.com/stockade/stockade/wire"
)

var (
	locations = source[shop.Location, wire.Location]{"location", store.Locations.Select, store.Locations.Columns, (*shop.Location).Resource}
	shipments = source[shop.Shipment, wire.Shipment]{"shipment", store.Shipments.Select, store.Shipments.Columns, (*shop.Shipment).Resource}
)

// Location returns one location.
func (r *Reader) Location(ctx context.Context, id string) (wire.Location, error) {
	id, err := shop.Identifier("id", id)
	if err != nil {
		return wire.Location{}, err
	}
	return locations.get(ctx, r, "id", id, id)
}

// Locations lists locations by id.
func (r *Reader) Locations(ctx context.Context, p Paging) (wire.Page[wire.Location], error) {
	return locations.byKey(ctx, r, &filter{}, p, "id", func(l *shop.Location) string { return l.ID })
}

// Shipment returns one shipment.
func (r *Reader) Shipment(ctx context.Context, id string) (wire.Shipment, error) {
	return shipments.getByID(ctx, r, shop.KindShipment, id)
}

// Shipments lists shipments, newest first: those of one order, or of all if it is "".
func (r *Reader) Shipments(ctx context.Context, order string, period Period, p Paging) (wire.Page[wire.Shipment], error) {
	f, err := ofOrder(order)
	if err != nil {
		return wire.Page[wire.Shipment]{}, err
	}
	return shipments.newestFirst(ctx, r, &f, p, period, func(s *shop.Shipment) shop.ID { return s.ID })
}

func ofOrder(order string) (f filter, err error) {
	if order != "" {
		id, ok := shop.KindOrder.Parse(order)
		if !ok {
			return f, wire.Invalidf("order", "is not an order's id")
		}
		f.add("order_id = ?", int64(id))
	}
	return f, nil
}

// TrafficAt returns what had moved of the SKUs by a time.
func (r *Reader) TrafficAt(ctx context.Context, skus []string, at shop.Time) (traffic map[string]shop.Traffic, err error) {
	err = r.db.Batch(ctx, db.BatchOptions{LockWait: db.LockWait, ReadOnly: true}, func(batch db.Batch) (err error) {
		traffic, err = store.TrafficAt(batch, skus, at)
		return err
	})
	return traffic, err
}

var componentColumns = store.SKUs.Columns.Only("sku", "available", "unlimited")

// FillBundles sets each bundle's available to how many can be made.
func (r *Reader) FillBundles(ctx context.Context, skus []wire.SKU) error {
	components := map[string]*shop.SKU{}
	for i := range skus {
		for _, one := range skus[i].Components {
			components[one.SKU] = nil
		}
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(components)), wire.MaxLines) {
		var f filter
		f.among("sku", ids)
		err := r.db.Read(ctx, func(q db.Querier) error {
			return q.Each(func(row db.Row) error {
				sku, err := componentColumns.Decode(row)
				if err == nil {
					components[sku.ID] = sku
				}
				return err
			}, "select "+componentColumns.Names()+" from skus"+f.String(), f.args...)
		})
		if err != nil {
			return err
		}
	}
	for i := range skus {
		if skus[i].Components != nil {
			skus[i].Available = shop.CanMake(skus[i].Components, func(id string) *shop.SKU { return components[id] })
		}
	}
	return nil
}

// UnmarkedOrders looks at up to so many orders from an id on, among those confirmed before a time. It returns
// those that MarkShipped would change, and the id to go on from, or 0 at the end.
func (r *Reader) UnmarkedOrders(ctx context.Context, from shop.ID, before shop.Time, most int) (ids []shop.ID, next shop.ID, err error) {
	columns := store.Orders.Columns.Only("id", "confirmed_at", "line_items")
	err = r.db.Read(ctx, func(q db.Querier) error {
		return q.Each(func(row db.Row) error {
			order, err := columns.Decode(row)
			if err != nil {
				return err
			}
			if next = order.ID + 1; order.ConfirmedAt < before && order.HasUnmarkedUnits() {
				ids = append(ids, order.ID)
			}
			return nil
		}, "select "+columns.Names()+" from orders where id >= ? and id < ? order by id limit ?", int64(from), int64(shop.FirstID(before)), most)
	})
	return ids, next, err
}
