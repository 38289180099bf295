//go:build unix

package torture

import (
	"context"
	"math"
	"time"

	"github.com/stockade/stockade/client"
	"github.com/stockade/stockade/wire"
)

type readSKU struct {
	reading
	sku int
}

func (r readSKU) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.SKU)(to.SKU(ctx, s.sku(r.sku)))
}

func (r readSKU) agrees(s *state, c *call) bool { return s.showsSKU(c, r.sku) }

// readBundle looks only at how many can be made.
type readBundle struct{ reading }

func (readBundle) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	return keep(&c.answer.SKU)(to.SKU(ctx, s.sku(bundleSKU)))
}

func (readBundle) agrees(s *state, c *call) bool {
	canMake := func(borrowed int64) int64 {
		each := takes(bundleSKU)
		return max(0, min((s.skus[plainSKU].free()-borrowed)/each[plainSKU], s.skus[splitSKU].free()/each[splitSKU]))
	}
	return canMake(c.borrowed[plainSKU]) <= c.answer.SKU.Available && c.answer.SKU.Available <= canMake(0)
}

// onShelf names a SKU at a location.
type onShelf struct {
	readSKU
	location int
}

// locationID names none for the plain SKU, as a shop with one location would.
func (o onShelf) locationID() string {
	if o.sku == plainSKU {
		return ""
	}
	return locationIDs[o.location]
}

func (o onShelf) in(s *state) *shelf { return &s.skus[o.sku].at[o.location] }

func locationID(location int) string {
	if location == anywhere {
		return ""
	}
	return locationIDs[location]
}

type adjustStock struct {
	onShelf
	delta int64
}

func (a adjustStock) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	adjustment := wire.StockAdjustment{Delta: &a.delta, Location: a.locationID(), Reason: c.key.text}
	return keep(&c.answer.SKU)(to.AdjustStock(ctx, c.key.text, s.sku(a.sku), adjustment))
}

func (a adjustStock) apply(s *state, c *call, v *verdict) {
	s.needStock(c, v, a.sku, -a.delta, func(sku skuState) int64 { return sku.removable(a.location) })
	a.in(s).free += a.delta
}

type setStock struct {
	onShelf
	expected, available int64
}

func (a setStock) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	adjustment := wire.StockAdjustment{SetAvailable: &a.available, Expected: &a.expected, Location: a.locationID(), Reason: c.key.text}
	return keep(&c.answer.SKU)(to.AdjustStock(ctx, c.key.text, s.sku(a.sku), adjustment))
}

func (a setStock) apply(s *state, c *call, v *verdict) {
	at := a.in(s)
	v.must(a.expected > max(0, at.free) || a.expected < at.free-c.borrowed[a.sku], wire.StockChanged)
	v.may(c.borrowed[a.sku] > 0, wire.StockChanged)
	delta := a.available - a.expected
	if a.available > 0 { // it says that there is no shortage
		delta += max(0, -at.free)
	}
	adjustStock{a.onShelf, delta}.apply(s, c, v)
	at.lastCount = math.MaxInt64
}

type transfer struct {
	// onShelf is where the units come from.
	onShelf
	quantity int64
}

func (t transfer) to() int { return home + east - t.location }

func (t transfer) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	request := wire.Transfer{SKU: s.sku(t.sku), From: t.locationID(), To: locationIDs[t.to()], Quantity: t.quantity, Reason: c.key.text}
	return keep(&c.answer.SKU)(to.TransferStock(ctx, c.key.text, request))
}

func (t transfer) apply(s *state, _ *call, v *verdict) {
	v.must(t.quantity > t.in(s).free, wire.OutOfStock)
	t.in(s).free -= t.quantity
	s.skus[t.sku].at[t.to()].free += t.quantity
}

// count is always late. It is of the quiet time after the shop opened, so that the model knows what has moved since: everything.
type count struct {
	onShelf
	// number is the count's time, in microseconds from the start of the quiet.
	number, onHand int64
	// saysUnshipped is for a shop that reports no shipments. Nothing was sold then, so it comes to the same.
	saysUnshipped bool
}

func (n count) send(ctx context.Context, to *client.Client, s *shop, c *call) error {
	item := wire.CountItem{SKU: s.sku(n.sku), Location: n.locationID(), OnHand: &n.onHand}
	if n.saysUnshipped {
		item.Unshipped = new(int64)
	}
	results, err := to.CountStock(ctx, wire.CountRequest{AsOf: s.quiet.Add(time.Duration(n.number) * time.Microsecond), Items: []wire.CountItem{item}})
	if err != nil {
		return err
	}
	c.answer.Count = &results[0]
	return errorOfItem(results[0].Problem)
}

func (n count) apply(s *state, c *call, v *verdict) {
	at, result := n.in(s), wire.CountResult{Status: wire.CountStale}
	if n.number > at.lastCount {
		v.may(!n.saysUnshipped && !s.hasShipped, wire.UnshippedRequired) // unless another shop has
		moved := at.onHand() - openingStock[n.sku][n.location] - at.found
		if result.Status, result.Delta = wire.CountChanged, max(0, n.onHand+moved)-at.onHand(); result.Delta == 0 {
			result.Status = wire.CountUnchanged
		}
		at.free, at.found, at.lastCount = at.free+result.Delta, at.found+result.Delta, n.number
	}
	v.must(c.outcome == done && (c.answer.Count.Status != result.Status || c.answer.Count.Delta != result.Delta), impossible)
}

// agrees has nothing left to check: what a count found shows only against the state before it.
func (count) agrees(*state, *call) bool { return true }

// everyLine stands for a shipment of all that is left.
const everyLine = -1

type ship struct {
	onOrder
	line     int
	quantity int64
	location int
}

func (h ship) send(ctx context.Context, to *client.Client, _ *shop, c *call) error {
	request := wire.ShipmentRequest{Location: locationID(h.location), Reference: c.key.text}
	if h.line != everyLine {
		request.Lines = []wire.ShipmentLineRequest{{Line: int64(h.line + 1), Quantity: h.quantity}}
	}
	return keep(&c.answer.Shipment)(to.ShipOrder(ctx, c.key.text, h.id, request))
}

func (h ship) apply(s *state, c *call, v *verdict) {
	o := h.find(s, v)
	if o == nil {
		return
	}
	if v.must(!o.paid(), wire.OrderNotConfirmed); !o.paid() {
		return
	}
	own := s.change(c.key)
	for i := range o.lines {
		switch line := &o.lines[i]; {
		case h.line == i:
			own.shipped[i] = h.quantity
			v.must(h.quantity > line.open(), wire.ShipmentExceedsOrder)
		case h.line == everyLine && line.sku != charge:
			own.shipped[i] = line.open()
		}
		s.ship(&o.lines[i], own.shipped[i], h.location, v)
	}
	v.must(own.shipped == [maxLines]int64{}, wire.ShipmentExceedsOrder)
	s.hasShipped = true
	o.become(wire.Confirmed)
}

func (h ship) agrees(s *state, c *call) bool {
	got := c.answer.Shipment
	if got == nil || got.Order != h.id {
		return false
	}
	var shipped [maxLines]int64
	for _, line := range got.Lines {
		shipped[line.Line-1] += line.Quantity
	}
	return shipped == s.slots[c.key.slot].shipped
}
