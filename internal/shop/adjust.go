package shop

import (
	"cmp"

	"github.com/stockade/stockade/wire"
)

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
	r.Location = c.location("location", r.Location)
	c.text("reason", r.Reason, wire.MaxTextChars)
	return &AdjustStock{SKU: sku, Request: r}, c.err()
}

// Needs implements Command.
func (a *AdjustStock) Needs(v View) {
	v.SKU(a.SKU)
	_ = checkLocation(v, a.Request.Location)
}

// Decide implements Command.
func (a *AdjustStock) Decide(v View, env Env) (*Changes, *Refusal) {
	sku := v.SKU(a.SKU)
	if sku == nil {
		return nil, NotFound("SKU", a.SKU)
	}
	return a.adjust(&Changes{}, v, sku, env)
}

func (a *AdjustStock) adjust(changes *Changes, v View, sku *SKU, env Env) (*Changes, *Refusal) {
	r := a.Request
	if refusal := cmp.Or(sku.checkHasStock(), checkLocation(v, r.Location)); refusal != nil {
		return nil, refusal
	}
	location := cmp.Or(r.Location, wire.DefaultLocation)
	// Without a location, the figure that the caller saw is the SKU's total.
	seen := sku.units().Free
	if r.Location != "" {
		seen = sku.unitsAt(location).Free
	}
	var delta int64
	switch {
	case r.Delta != nil:
		delta = *r.Delta
	case *r.Expected != max(0, seen):
		refusal := wire.Problemf(wire.StockChanged, "%q has %d available now, not the %d expected. Send a count with its time, or a delta.", sku.ID, max(0, seen), *r.Expected)
		refusal.Expected, refusal.Available, refusal.Held = r.Expected, new(max(0, seen)), new(sku.Held)
		return nil, refusal
	case *r.SetAvailable > 0 || seen > 0: // to set 0 says nothing against a shortage
		delta = *r.SetAvailable - seen
	}
	switch here := max(0, sku.unitsAt(location).Free); {
	case -delta > here && (r.Location != "" || len(sku.Elsewhere) > 0):
		return nil, outOfStockAt(sku, location, "available", here, -delta)
	case -delta > sku.Available:
		return nil, outOfStock(nil, sku, sku.Available, -delta)
	case sku.wouldOverflow(location, delta):
		return nil, overMaximum("delta", "stock")
	}
	stock := changes.mover(v, Movement{Cause: wire.ByAdjustment, Reason: r.Reason, Actor: env.Actor})
	stock.shift(sku.ID, location, Units{Free: delta})
	stock.finish()
	if r.SetAvailable != nil {
		stock.outdateCounts(sku.ID, location, env.Now)
	}
	changes.Made, changes.Result = Ref{KindSKU, sku.ID}, stock.sku(sku.ID)
	return changes, nil
}

// wouldOverflow counts held and sold units too, because they can come back.
func (s *SKU) wouldOverflow(location string, delta int64) bool {
	return max(s.units().total(), s.unitsAt(location).total())+delta > wire.MaxAmount
}

// TransferStock moves available units from one location to another.
type TransferStock struct{ Request wire.Transfer }

// NewTransferStock validates a transfer.
func NewTransferStock(r wire.Transfer) (*TransferStock, error) {
	var c check
	r.SKU, r.From, r.To = c.identifier("sku", r.SKU), c.identifier("from", r.From), c.identifier("to", r.To)
	if r.From == r.To {
		c.fail("to", "must be another location than from")
	}
	c.between("quantity", r.Quantity, 1, wire.MaxAmount)
	c.text("reason", r.Reason, wire.MaxTextChars)
	return &TransferStock{r}, c.err()
}

// Needs implements Command.
func (t *TransferStock) Needs(v View) {
	v.SKU(t.Request.SKU)
	_, _ = checkLocation(v, t.Request.From), checkLocation(v, t.Request.To)
}

// Decide implements Command.
func (t *TransferStock) Decide(v View, env Env) (*Changes, *Refusal) {
	r := t.Request
	sku := v.SKU(r.SKU)
	if sku == nil {
		return nil, checkKnown(v, []demand{{sku: r.SKU, units: r.Quantity}})
	}
	if refusal := cmp.Or(sku.checkHasStock(), checkLocation(v, r.From), checkLocation(v, r.To)); refusal != nil {
		return nil, refusal
	}
	if free := sku.unitsAt(r.From).Free; free < r.Quantity {
		return nil, outOfStockAt(sku, r.From, "available", max(0, free), r.Quantity)
	}
	changes := &Changes{Made: Ref{KindSKU, sku.ID}}
	stock := changes.mover(v, Movement{Cause: wire.ByTransfer, Reason: r.Reason, Actor: env.Actor})
	stock.shift(sku.ID, r.From, Units{Free: -r.Quantity})
	stock.shift(sku.ID, r.To, Units{Free: r.Quantity})
	stock.finish()
	changes.Result = stock.sku(sku.ID)
	return changes, nil
}
