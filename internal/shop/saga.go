package shop

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/stockade/stockade/wire"
)

// sagaPatience is how long after its last step a saga counts as abandoned.
const sagaPatience = 10 * Second

// Saga is the units that were taken, one SKU at a time, for an order that is not placed yet. They count
// as held. It is named by the order's idempotency key, so every repeat of the order shares it.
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

// RowKey implements Changeable.
func (s *Saga) RowKey() string { return s.Key }

// SaveTo implements Row.
func (s *Saga) SaveTo(to Writer) { to.PutSaga(s) }

// Taken is a saga's units of one SKU.
type Taken struct {
	SKU   string `json:"sku"`
	Units int64  `json:"units"`
	// Unknown keeps the fields that a later release has stored.
	Unknown jsontext.Value `json:",embed"`
}

// reserve moves units from the shelf to a saga, or back if there are fewer than none.
func (c *Changes) reserve(v View, sku string, units int64, cause wire.Cause) {
	stock := c.mover(v, Movement{Cause: cause})
	stock.shift(sku, wire.DefaultLocation, Units{Free: -units, Held: units})
	stock.touch(sku).sku.Reserved += units
	stock.finish()
}

// hasSaga reports whether the order wants units that its own saga may hold. The order is then a repeat
// of one that another instance has begun, and must finish that rather than be refused.
func (p *PlaceOrder) hasSaga(v View, g goods) bool {
	return g.mayHaveSaga && p.Key != "" && v.Saga(p.Key) != nil
}

// ReserveStock is a saga's step: it takes one SKU's units. It leaves to the order itself a SKU that has several locations.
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
func (r ReserveStock) Decide(v View, env Env) (*Changes, *Refusal) {
	saga, sku := changed(v.Saga(r.Key)), v.SKU(r.SKU)
	switch {
	case sku == nil, !sku.takesStock(), len(sku.Elsewhere) > 0, slices.ContainsFunc(saga.Taken, func(t Taken) bool { return t.SKU == r.SKU }):
		return &Changes{}, nil
	case sku.Available < r.Units:
		return nil, outOfStock(nil, sku, sku.Available, r.Units)
	}
	saga.Key, saga.Taken, saga.Deadline = r.Key, append(slices.Clip(saga.Taken), r.Taken), env.Now+sagaPatience
	changes := &Changes{}
	put(changes, saga.Key, saga)
	changes.reserve(v, sku.ID, r.Units, wire.ByReserve)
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
func (u UndoSaga) Decide(v View, env Env) (*Changes, *Refusal) {
	saga, changes := v.Saga(u.Key), &Changes{}
	if saga == nil || u.IfAbandoned && !saga.Deadline.passed(env.Now) {
		return changes, nil
	}
	for _, taken := range saga.Taken {
		changes.reserve(v, taken.SKU, -taken.Units, wire.ByUnreserve)
	}
	edit(changes, u.Key, saga).Taken = nil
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
	f.Order.cart.Needs(v)
}

// Decide implements Command.
func (f FinishSaga) Decide(v View, env Env) (*Changes, *Refusal) {
	g := f.Order.goods(v, env.ID)
	if step := countStep(v, g.limits); step != nil {
		return step, nil
	}
	changes, _ := UndoSaga{Key: f.Key}.Decide(v, env)
	restocks := changes.Events
	changes.Events = nil
	if _, refusal := f.Order.place(changes, afterUndo{v, changes}, g, env); refusal != nil {
		return nil, refusal
	}
	// A SKU that the saga emptied was announced then, and nobody saw it come back.
	for _, restocked := range restocks {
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

// afterUndo is a view in which a saga's units are back on the shelf.
type afterUndo struct {
	View
	changes *Changes
}

func (a afterUndo) SKU(id string) *SKU {
	if sku := own[string, SKU](a.changes, id); sku != nil {
		return sku
	}
	return a.View.SKU(id)
}
