package simulation

import (
	"maps"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// saga is the units that redis-saga has taken ahead of an order, by SKU.
type saga struct {
	units    map[string]int64
	lastStep int64
}

func (m *model) reserved(id string) (units int64) {
	for _, s := range m.sagas {
		units += s.units[id]
	}
	return units
}

// sagaStep draws any step of any saga, as crashes and late wakers would send them.
func (d *dice) sagaStep() move {
	key := d.prefix + among(d, "first", "second")
	switch d.even(4) {
	case 0:
		return d.undoSaga(key, d.oneIn(2))
	case 1:
		order := d.buy()
		return move{shop.FinishSaga{Key: key, Order: order.command.(purchase).PlaceOrder}, func() faults {
			open := maps.Clone(d.sagas)
			delete(d.sagas, key)
			f := order.onModel()
			if f != nil {
				d.sagas = open
			}
			return f
		}}
	}
	id, units := d.bundleOrSKU(10), among[int64](d, 1, 3, 9)
	return move{shop.ReserveStock{Key: key, Taken: shop.Taken{SKU: id, Units: units}}, func() (f faults) {
		if !d.counted(id) || d.isElsewhere(id) || d.sagas[key].units[id] > 0 {
			return nil
		}
		if f.when(units > d.books()[spot{sku: id}].free(), wire.OutOfStock); f == nil {
			next := saga{map[string]int64{id: units}, d.now}
			maps.Copy(next.units, d.sagas[key].units)
			d.sagas[key] = next
		}
		return f
	}}
}

func (d *dice) undoSaga(key string, ifAbandoned bool) move {
	return move{shop.UndoSaga{Key: key, IfAbandoned: ifAbandoned}, func() faults {
		if !ifAbandoned || d.now >= d.sagas[key].lastStep+10*second {
			delete(d.sagas, key)
		}
		return nil
	}}
}
