package shop

import (
	"slices"

	"github.com/stockade/stockade/wire"
)

// Movement is one change to a SKU's counters.
type Movement struct {
	SKU   string     `json:"-"`
	Cause wire.Cause `json:"cause"`
	Stock
	Elsewhere Elsewhere `json:"locations,omitzero"`
	// After is what was available afterwards.
	After  int64  `json:"after"`
	Order  ID     `json:"order,omitzero"`
	Reason string `json:"reason,omitzero"`
	Actor  string `json:"actor,omitzero"`
}

// SaveTo implements Row.
func (m *Movement) SaveTo(to Writer) { to.AddMovement(m) }

// Resource returns the movement as users see it.
func (m *Movement) Resource(at Time) wire.Movement {
	return wire.Movement{
		Kind: m.Cause, Delta: m.Available, HeldDelta: m.Held, SoldDelta: m.Sold, UnlimitedDelta: m.SoldUnlimited,
		ShippedDelta: m.Shipped, ShortDelta: m.Short, Locations: m.locationChanges(),
		Available: m.After, Order: KindOrder.Format(m.Order), Reason: m.Reason, APIKey: m.Actor, CreatedAt: at.UTC(),
	}
}

func (m *Movement) locationChanges() (changes []wire.LocationChange) {
	if len(m.Elsewhere) == 0 {
		return nil
	}
	for at := range m.Elsewhere.all(m.units()) {
		if at.Units != (Units{}) {
			changes = append(changes, wire.LocationChange{Location: at.Location, Delta: at.Free, OnHandDelta: at.onHand()})
		}
	}
	return changes
}

// mover is the only way that SKUs' counters change. It makes one movement for each SKU that it touches.
type mover struct {
	changes *Changes
	view    View
	// like is what its movements have in common.
	like  Movement
	moved []moved
	// later finds those after the first scannedRows.
	later map[string]int
}

type moved struct {
	sku      *SKU
	movement *Movement
}

func (c *Changes) mover(v View, like Movement) mover { return mover{changes: c, view: v, like: like} }

// sku returns a SKU as it stands so far. One that is not loaded is empty, and the decision will be thrown away.
func (m *mover) sku(id string) *SKU {
	if sku := own[string, SKU](m.changes, id); sku != nil {
		return sku
	}
	if sku := m.view.SKU(id); sku != nil {
		return sku
	}
	return &SKU{ID: id}
}

// touch returns the command's own copy of a SKU, with its movement.
func (m *mover) touch(id string) moved {
	for _, done := range m.moved[:min(len(m.moved), scannedRows)] {
		if done.movement.SKU == id {
			return done
		}
	}
	if i, found := m.later[id]; found {
		return m.moved[i]
	}
	next := moved{edit(m.changes, id, m.view.SKU(id)), new(m.like)}
	next.movement.SKU, next.sku.HasMoved, next.sku.Elsewhere = id, true, slices.Clone(next.sku.Elsewhere)
	if len(m.moved) >= scannedRows {
		if m.later == nil {
			m.later = map[string]int{}
		}
		m.later[id] = len(m.moved)
	}
	m.moved = append(m.moved, next)
	return next
}

// shift changes a SKU's units at a location. Units that become free pay off a shortage first.
func (m *mover) shift(id, location string, delta Units) {
	next := m.touch(id)
	sku, free := next.sku, next.sku.units().Free+delta.Free
	change := Stock{
		Available: max(0, free) - sku.Available, Short: max(0, -free) - sku.Short,
		Held: delta.Held, Sold: delta.Sold, Shipped: delta.Shipped,
	}
	for _, s := range [...]*Stock{&sku.Stock, &next.movement.Stock} {
		s.Available, s.Short = s.Available+change.Available, s.Short+change.Short
		s.Held, s.Sold, s.Shipped = s.Held+change.Held, s.Sold+change.Sold, s.Shipped+change.Shipped
	}
	sku.Elsewhere.add(location, delta)
	next.movement.Elsewhere.add(location, delta)
}

// sellUnlimited counts units that take no stock.
func (m *mover) sellUnlimited(id string, units int64) {
	next := m.touch(id)
	next.sku.SoldUnlimited += units
	next.movement.SoldUnlimited += units
}

// finish records the movements, and announces what came of them.
func (m *mover) finish() {
	for _, done := range m.moved {
		done.movement.After = done.sku.Available
		m.changes.Rows = append(m.changes.Rows, done.movement)
		m.changes.announce(done.sku, done.movement)
	}
}

func (c *Changes) announce(sku *SKU, m *Movement) {
	emit := func(kind wire.EventType) {
		c.emit(kind, &wire.StockChange{
			SKU: sku.ID, Delta: m.Available, Available: sku.Available, Held: sku.Held, Sold: sku.Sold,
			Shipped: sku.Shipped, Short: sku.Short, OnHand: sku.units().onHand(), Locations: m.locationChanges(), Reason: m.Reason,
		})
	}
	switch m.Cause {
	case wire.ByAdjustment, wire.ByCount, wire.ByRepair:
		emit(wire.EventStockAdjusted)
	case wire.ByTransfer:
		emit(wire.EventStockTransferred)
	}
	switch {
	case sku.Unlimited:
	case sku.Available == 0 && m.Available < 0:
		emit(wire.EventStockSoldOut)
	case sku.Available == m.Available && m.Available > 0:
		emit(wire.EventStockRestocked)
	}
	if m.Short > 0 {
		emit(wire.EventStockShort)
	}
}
