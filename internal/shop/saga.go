package shop

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

// sagaPatience is how long after its last step a saga counts as abandoned.
const sagaPatience = 10 * Second

// Saga is the units that were taken, one SKU at a time, for an order that is not placed yet. They count
// as held. It is named by the order's idempotency key, so twins and retries share it.
//
// Each command below moves units and changes this record in one transaction, and acts only on what the
// record says then. So they may run in any order and any number of times: units come back exactly once,
// and an instance that wakes after its saga was undone simply finds nothing taken.
type Saga struct {
	Key string
	// Taken is empty once the saga is over, and its row is then removed.
	Taken    []Taken
	Deadline Time
	Versioned
}

// Taken is a saga's units of one SKU.
type Taken struct {
	SKU   string `json:"sku"`
	Units int64  `json:"units"`
}

func (t Taken) movement(cause wire.Cause, sign int64) Movement {
	return Movement{Cause: cause, Stock: Stock{Available: -sign * t.Units, Held: sign * t.Units}}
}

// ReserveStock is a saga's step: it takes one SKU's units.
type ReserveStock struct {
	Key string
	Taken
}

// Steps returns the steps of the order's saga, in the order of their SKUs.
func (p *PlaceOrder) Steps(key string) []ReserveStock {
	steps := make([]ReserveStock, len(p.demands))
	for i, d := range p.demands {
		steps[i] = ReserveStock{Key: key, Taken: Taken{SKU: d.sku, Units: d.units}}
	}
	return steps
}

// Needs implements Command.
func (r ReserveStock) Needs(v View) {
	v.Saga(r.Key)
	v.SKU(r.SKU)
}

// Decide implements Command.
func (r ReserveStock) Decide(v View, at Env) (*Changes, *Refusal) {
	saga, sku := changed(v.Saga(r.Key)), v.SKU(r.SKU)
	switch {
	case sku == nil, sku.Unlimited, slices.ContainsFunc(saga.Taken, func(t Taken) bool { return t.SKU == r.SKU }):
		return &Changes{}, nil
	case sku.Available < r.Units:
		return nil, outOfStock(nil, sku, r.Units)
	}
	saga.Key, saga.Taken, saga.Deadline = r.Key, append(slices.Clip(saga.Taken), r.Taken), at.Now+sagaPatience
	changes := &Changes{Saga: saga}
	changes.move(sku, r.movement(wire.ByReserve, +1))
	return changes, nil
}

// UndoSaga gives back whatever a saga has taken.
type UndoSaga struct {
	Key string
	// IfAbandoned leaves a saga alone that has made a step lately.
	IfAbandoned bool
}

// Needs implements Command.
func (u UndoSaga) Needs(v View) {
	if saga := v.Saga(u.Key); saga != nil {
		for _, taken := range saga.Taken {
			v.SKU(taken.SKU)
		}
	}
}

// Decide implements Command.
func (u UndoSaga) Decide(v View, at Env) (*Changes, *Refusal) {
	saga, changes := v.Saga(u.Key), &Changes{}
	if saga == nil || u.IfAbandoned && !saga.Deadline.passed(at.Now) {
		return changes, nil
	}
	for _, taken := range saga.Taken {
		changes.move(v.SKU(taken.SKU), taken.movement(wire.ByUnreserve, -1))
	}
	changes.Saga = changed(saga)
	changes.Saga.Taken = nil
	return changes, nil
}

// FinishSaga gives a saga's units back and places its order in the same instant, under the rules for
// any order. What the saga has not taken comes off the shelf.
type FinishSaga struct {
	Key   string
	Order *PlaceOrder
}

// Needs implements Command.
func (f FinishSaga) Needs(v View) {
	UndoSaga{Key: f.Key}.Needs(v)
	f.Order.Needs(v)
}

// Decide implements Command.
func (f FinishSaga) Decide(v View, at Env) (*Changes, *Refusal) {
	undone, _ := UndoSaga{Key: f.Key}.Decide(v, at)
	shelf := withSKUs{View: v, skus: map[string]*SKU{}}
	for _, sku := range undone.SKUs {
		shelf.skus[sku.ID] = sku
	}
	changes, refusal := f.Order.Decide(shelf, at)
	if refusal != nil {
		return nil, refusal
	}
	changes.Saga = undone.Saga
	changes.SKUs, changes.Movements = append(undone.SKUs, changes.SKUs...), append(undone.Movements, changes.Movements...)
	// A SKU that the saga emptied was announced then, and nobody saw it come back.
	for _, restocked := range undone.Events {
		soldOut := slices.IndexFunc(changes.Events, func(e Event) bool {
			return e.Type == wire.EventStockSoldOut && e.sku() == restocked.sku()
		})
		if soldOut < 0 {
			changes.Events = append(changes.Events, restocked)
		} else {
			changes.Events = slices.Delete(changes.Events, soldOut, soldOut+1)
		}
	}
	return changes, nil
}

// sku returns the subject of a stock event.
func (e Event) sku() string { return e.Data.(*wire.StockChange).SKU }

// withSKUs is a view in which some SKUs have changed.
type withSKUs struct {
	View
	skus map[string]*SKU
}

func (w withSKUs) SKU(id string) *SKU {
	if sku := w.skus[id]; sku != nil {
		return sku
	}
	return w.View.SKU(id)
}

// Rehearsal refuses as its command would, and changes nothing.
type Rehearsal struct{ Command }

// Decide implements Command.
func (r Rehearsal) Decide(v View, at Env) (*Changes, *Refusal) {
	if _, refusal := r.Command.Decide(v, at); refusal != nil {
		return nil, refusal
	}
	return &Changes{}, nil
}
