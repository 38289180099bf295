package shop

import (
	"cmp"
	"slices"
	"time"

	"github.com/stockade/stockade/wire"
)

// LastCount is what a SKU remembers of the counts at one location.
type LastCount struct {
	Location string `json:"location"`
	// At is the time of the newest count, or of a later change that an older count would undo.
	At Time `json:"at,omitzero"`
	// Found and FoundShipped are the sums of what counts have added to the total and to Shipped. Those
	// units did not arrive or leave at that time.
	Found        int64 `json:"found,omitzero"`
	FoundShipped int64 `json:"found_shipped,omitzero"`

	// A count with unshipped splits the units that were sold by PresumedAt, and that no shipment reported.
	// Presumed of them count as shipped, and Unshipped were still on the shelf.
	PresumedAt Time  `json:"presumed_at,omitzero"`
	Presumed   int64 `json:"presumed,omitzero"`
	Unshipped  int64 `json:"unshipped,omitzero"`
	// Undone is a running total for Traffic. It is kept from the first count with unshipped on, so that other shops do not pay for it.
	Undone
}

func (s *SKU) lastCountAt(location string) LastCount {
	if i := slices.IndexFunc(s.Counts, func(c LastCount) bool { return c.Location == location }); i >= 0 {
		return s.Counts[i]
	}
	return LastCount{Location: location}
}

func (m *mover) setLastCount(id string, count LastCount) {
	sku := edit(m.changes, id, m.view.SKU(id))
	sku.Counts = append(slices.DeleteFunc(slices.Clone(sku.Counts), func(c LastCount) bool { return c.Location == count.Location }), count)
	if _, listed := sku.Elsewhere.find(count.Location); !listed {
		sku.Elsewhere = slices.Clone(sku.Elsewhere)
		sku.Elsewhere.add(count.Location, Units{})
	}
}

// outdateCounts makes the counts from before now stale. It is for a change that corrects the books and
// moves nothing, which such a count would take for a delivery or a shipment.
func (m *mover) outdateCounts(id, location string, now Time) {
	count := m.sku(id).lastCountAt(location)
	count.At = max(count.At, now)
	m.setLastCount(id, count)
}

// takePresumed returns how many of so many open units of an order a count has already presumed
// shipped, and takes them off that count. A count does not say which orders had left, so likely decides
// while it has units of both kinds.
func (m *mover) takePresumed(order *Order, a Allocation, units int64, likely bool) (presumed int64) {
	sku := m.sku(a.SKU)
	count, here := sku.lastCountAt(a.Location), sku.unitsAt(a.Location)
	before, isCovered := count, order.ConfirmedAt <= count.PresumedAt
	switch {
	case isCovered && likely:
		presumed = units
	case isCovered:
		presumed = units - count.Unshipped
	}
	// No more can be on the shelf than are sold and not shipped.
	presumed = min(count.Presumed, max(0, presumed, units-(here.Sold-here.Shipped)))
	if count.Presumed -= presumed; isCovered {
		count.Unshipped = max(0, count.Unshipped-(units-presumed))
	}
	if count != before {
		m.setLastCount(a.SKU, count)
	}
	return presumed
}

// countUndone notes that a refund or a cancellation has taken units which counted as still on the shelf.
func (m *mover) countUndone(a Allocation, units int64) {
	if count := m.sku(a.SKU).lastCountAt(a.Location); units > 0 && count.PresumedAt != 0 {
		count.add(m.like.Cause, units)
		m.setLastCount(a.SKU, count)
	}
}

// clockSlack is how far a warehouse's clock may be ahead of the database's.
const clockSlack = 5 * 60 * Second

// CheckCountTime refuses a time that has not come. A count from the future would make the next ones stale.
func CheckCountTime(asOf time.Time, now Time) (Time, error) {
	var c check
	if c.time("as_of", wire.Set(asOf)); asOf.IsZero() || asOf.Unix() <= 0 {
		c.fail("as_of", "is required: the time at which the shelves were counted")
	} else if TimeOf(asOf) > now+clockSlack {
		c.fail("as_of", "is in the future: it is %s now. Check its time zone", now)
	}
	return TimeOf(asOf), c.err()
}

// CountStock says what was on one shelf at some time.
type CountStock struct {
	Item wire.CountItem
	AsOf Time
	// Then is the SKU's traffic up to AsOf. The past does not change, so it is read beforehand and under no lock.
	Then Traffic
}

// NewCountStock validates an item of a count.
func NewCountStock(asOf Time, item wire.CountItem) (*CountStock, error) {
	var c check
	item.SKU, item.Location = c.identifier("sku", item.SKU), cmp.Or(c.location("location", item.Location), wire.DefaultLocation)
	if item.OnHand == nil {
		c.fail("on_hand", "is required")
	} else {
		c.amount("on_hand", *item.OnHand)
	}
	if item.Unshipped != nil {
		c.amount("unshipped", *item.Unshipped)
	}
	return &CountStock{Item: item, AsOf: asOf}, c.err()
}

// Needs implements Command.
func (c *CountStock) Needs(v View) {
	v.SKU(c.Item.SKU)
	_ = checkLocation(v, c.Item.Location)
	if c.Item.Unshipped == nil {
		v.HasShipments()
	}
}

// Decide implements Command.
func (c *CountStock) Decide(v View, env Env) (*Changes, *Refusal) {
	sku, location := v.SKU(c.Item.SKU), c.Item.Location
	if sku == nil {
		return nil, checkKnown(v, []demand{{sku: c.Item.SKU}})
	}
	if refusal := cmp.Or(sku.checkHasStock(), checkLocation(v, location)); refusal != nil {
		return nil, refusal
	}
	last := sku.lastCountAt(location)
	if c.AsOf <= last.At {
		return &Changes{}, nil
	}
	if c.Item.Unshipped == nil && (sku.Sold > 0 || c.Then.at(location).Sold > 0) && !v.HasShipments() {
		return nil, wire.Problemf(wire.UnshippedRequired, "%q has sold units, and this shop has reported no shipment. "+
			"Say in unshipped how many sold units had not been sent yet, backorders included.", sku.ID)
	}
	delta := c.correction(sku, last)
	if sku.wouldOverflow(location, delta.Free) {
		return nil, overMaximum("on_hand", "stock")
	}
	changes := &Changes{}
	stock := changes.mover(v, Movement{Cause: wire.ByCount, Actor: env.Actor})
	if delta != (Units{}) {
		stock.shift(sku.ID, location, delta)
		stock.finish()
	}
	last.At, last.Found, last.FoundShipped = c.AsOf, last.Found+delta.Free, last.FoundShipped+delta.Shipped
	if here := stock.sku(sku.ID).unitsAt(location); c.Item.Unshipped != nil {
		last.PresumedAt, last.Presumed, last.Unshipped = c.AsOf, last.Presumed+delta.Shipped, min(*c.Item.Unshipped, here.Sold-here.Shipped)
	}
	stock.setLastCount(sku.ID, last)
	return changes, nil
}

// correction returns what the books must change by, to agree with the count and all that has moved since.
func (c *CountStock) correction(sku *SKU, last LastCount) Units {
	here, then, now := sku.unitsAt(last.Location), c.Then.at(last.Location), sku.Traffic().at(last.Location)
	arrived, left := now.Arrived-then.Arrived, now.Left-then.Left
	shipped, shippedThen := here.Shipped, here.Shipped-left
	if c.Item.Unshipped != nil {
		shippedThen = max(0, then.Sold-*c.Item.Unshipped)
		// Units that were undone since may be among those that had left. To presume them shipped now would
		// hide as many that other orders still wait for. As in takeBack, a cancellation takes the unshipped ones first.
		undone := now.Refunded - then.Refunded + max(0, now.Cancelled-then.Cancelled-*c.Item.Unshipped)
		shipped = min(here.Sold, max(here.Shipped-last.Presumed, shippedThen+left-undone)) // what was reported stays shipped
	}
	total := max(shipped, *c.Item.OnHand+shippedThen+arrived) // no shelf has fewer than none
	return Units{Free: total - here.total(), Shipped: shipped - here.Shipped}
}

// CountOutcome returns what a count's changes come to, and how many units it found.
func CountOutcome(c *Changes) (status wire.CountStatus, found int64) {
	for m := range RowsOf[*Movement](c) {
		return wire.CountChanged, m.units().total()
	}
	if len(c.Rows) == 0 {
		return wire.CountStale, 0
	}
	return wire.CountUnchanged, 0
}
