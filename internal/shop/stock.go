package shop

import "github.com/stockade/stockade/wire"

// Stock is a SKU's counters, or a change to them. Available, Held and Sold add up to its adjustments.
type Stock struct {
	Available     int64 `json:"available,omitzero"`
	Held          int64 `json:"held,omitzero"`
	Sold          int64 `json:"sold,omitzero"`
	SoldUnlimited int64 `json:"unlimited,omitzero"`
}

func (s *Stock) add(delta Stock) {
	s.Available += delta.Available
	s.Held += delta.Held
	s.Sold += delta.Sold
	s.SoldUnlimited += delta.SoldUnlimited
}

// Movement is one change to a SKU's counters.
type Movement struct {
	SKU   string     `json:"-"`
	Cause wire.Cause `json:"cause"`
	Stock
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
		Available: m.After, Order: KindOrder.Format(m.Order), Reason: m.Reason, APIKey: m.Actor, CreatedAt: at.UTC(),
	}
}

// move is the only way that a SKU's counters change. It returns the SKU as it is afterwards.
func (c *Changes) move(stored *SKU, m *Movement) *SKU {
	if stored == nil { // it is not loaded, so the decision will be thrown away
		return &SKU{}
	}
	sku := edit(c, stored.ID, stored)
	sku.add(m.Stock)
	sku.HasMoved = true
	m.SKU, m.After = sku.ID, sku.Available
	c.Rows = append(c.Rows, m)

	emit := func(kind wire.EventType) {
		c.emit(kind, &wire.StockChange{SKU: sku.ID, Delta: m.Available, Available: sku.Available, Held: sku.Held, Sold: sku.Sold, Reason: m.Reason})
	}
	if m.Cause == wire.ByAdjustment || m.Cause == wire.ByRepair {
		emit(wire.EventStockAdjusted)
	}
	switch {
	case sku.Unlimited:
	case sku.Available == 0 && m.Available < 0:
		emit(wire.EventStockSoldOut)
	case sku.Available == m.Available && m.Available > 0:
		emit(wire.EventStockRestocked)
	}
	return sku
}

// outOfStock adds a SKU to a refusal, which it starts if that is nil.
func outOfStock(refusal *Refusal, sku *SKU, wanted int64) *Refusal {
	if refusal == nil {
		refusal = wire.Problemf(wire.OutOfStock, "%q has %d available, and %d are wanted.", sku.ID, sku.Available, wanted)
		refusal.Wanted, refusal.Available, refusal.Held = &wanted, &sku.Available, &sku.Held
	}
	refusal.SKUs = append(refusal.SKUs, wire.SKUProblem{SKU: sku.ID, Wanted: wanted, Available: &sku.Available, Held: &sku.Held})
	return refusal
}

// AdjustStock changes what is available of a SKU.
type AdjustStock struct {
	SKU     string
	Request wire.StockAdjustment
}

// NewAdjustStock validates a stock adjustment.
func NewAdjustStock(sku string, r wire.StockAdjustment) (*AdjustStock, error) {
	var c check
	sku = c.identifier("sku", sku)
	switch {
	case (r.Delta == nil) == (r.SetAvailable == nil):
		c.fail("delta", "or set_available is required, and not both")
	case (r.Expected == nil) != (r.SetAvailable == nil):
		c.fail("expected", "goes with set_available: send both, so that sales since you counted are not overwritten")
	case r.Delta != nil:
		c.delta(*r.Delta)
	default:
		c.amount("set_available", *r.SetAvailable)
		c.amount("expected", *r.Expected)
	}
	c.text("reason", r.Reason, wire.MaxTextChars)
	return &AdjustStock{SKU: sku, Request: r}, c.err()
}

// Needs implements Command.
func (a *AdjustStock) Needs(v View) { v.SKU(a.SKU) }

// Decide implements Command.
func (a *AdjustStock) Decide(v View, env Env) (*Changes, *Refusal) {
	sku := v.SKU(a.SKU)
	if sku == nil {
		return nil, NotFound("SKU", a.SKU)
	}
	return a.adjust(&Changes{}, sku, env)
}

func (a *AdjustStock) adjust(changes *Changes, sku *SKU, env Env) (*Changes, *Refusal) {
	r := a.Request
	var delta int64
	switch {
	case r.Delta != nil:
		delta = *r.Delta
	case *r.Expected == sku.Available:
		delta = *r.SetAvailable - sku.Available
	default:
		refusal := wire.Problemf(wire.StockChanged, "%q has %d available now, not the %d expected. Count again, or send a delta.", sku.ID, sku.Available, *r.Expected)
		refusal.Expected, refusal.Available, refusal.Held = r.Expected, &sku.Available, &sku.Held
		return nil, refusal
	}
	if sku.Available+delta < 0 {
		return nil, outOfStock(nil, sku, -delta)
	}
	// Held and sold units count too, because they can come back.
	if sku.Available+sku.Held+sku.Sold+delta > wire.MaxAmount {
		return nil, overMaximum("delta", "stock")
	}
	changes.Made = Ref{KindSKU, sku.ID}
	changes.Result = changes.move(sku, &Movement{Cause: wire.ByAdjustment, Stock: Stock{Available: delta}, Reason: r.Reason, Actor: env.Actor})
	return changes, nil
}

func overMaximum(field, what string) *Refusal {
	var c check
	c.failLimit(field, wire.MaxAmount, "would take the "+what+" over the limit of %d")
	return c.refusal
}
