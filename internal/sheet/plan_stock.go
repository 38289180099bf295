package sheet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/stockade/stockade/internal/ops"
	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

const importReason = "import"

// delivery is a file that is added without a label, and so is known only by its counts.
type delivery struct {
	digest string
	// pending says that some of its units or SKUs have not been added yet.
	pending bool
	// added is a SKU that an earlier run has added units to: the one whose history is likely the shortest.
	added struct {
		sku            string
		units, version int64
	}
}

// deliveryOf gives the same digest when a file is saved again, sorted, or edited in other columns.
func deliveryOf(items []*item) delivery {
	var counts []string
	for _, it := range items {
		if it.stock.Sent {
			counts = append(counts, it.sku+"\t"+integer(it.stock.Value))
		}
	}
	slices.Sort(counts)
	return delivery{digest: ops.ImportKey(counts...)}
}

// reason is what its movements say, by which a later run finds when they were made.
func (d *delivery) reason() string {
	if d.digest == "" {
		return importReason
	}
	return "import of delivery " + d.digest[len(d.digest)-8:]
}

// see is told of each row, and whether an earlier run has added its units.
func (d *delivery) see(it *item, sku *shop.SKU, repeated bool) {
	switch {
	case d.digest == "", !it.stock.Sent, it.stock.Value == it.seen.Value && sku != nil:
	case !repeated:
		d.pending = true
	case sku != nil && !it.seen.Sent && (d.added.sku == "" || sku.Version < d.added.version): // an edited export is no delivery
		d.added.sku, d.added.units, d.added.version = it.sku, it.stock.Value, sku.Version
	}
}

// checkDelivery stops a file whose units have all been added: it may be a second delivery, which must not be lost unseen.
func (c *catalogRun) checkDelivery(ctx context.Context) error {
	d := &c.delivery
	if d.pending || d.added.sku == "" {
		return nil
	}
	// Older imports do not name their delivery, so one of theirs that added as many units is only a likely match.
	var likely *wire.Movement
	certain, err := c.service.ImportedMovement(ctx, d.added.sku, func(m wire.Movement) bool {
		if likely == nil && m.Reason == importReason && m.Delta == d.added.units {
			likely = &m
		}
		return m.Reason == d.reason()
	})
	switch {
	case certain != nil:
		c.report.AlreadyAdded = "at " + certain.CreatedAt.Format(time.RFC3339)
	case likely != nil:
		c.report.AlreadyAdded = fmt.Sprintf("probably at %s, when an import last added %d to %q", likely.CreatedAt.Format(time.RFC3339), d.added.units, d.added.sku)
	default:
		c.report.AlreadyAdded = fmt.Sprintf("before the recent movements of %q", d.added.sku)
	}
	return err
}

// key returns the idempotency key of a change of stock that would do harm twice, or "".
func (c *catalogRun) key(it *item) string {
	switch {
	case !it.stock.Sent, c.opts.Stock == SetStock, c.opts.Stock == SkipStock:
	case it.seen.Sent && it.stock != it.seen:
		return ops.ImportKey("edit", it.sku, integer(it.exported.Version), integer(it.seen.Value), integer(it.stock.Value), c.opts.Label)
	case c.opts.Stock == AddStock:
		return ops.ImportKey("add", it.sku, c.delivery.digest, c.opts.Label)
	}
	return ""
}

// countsHeldUnits reports whether the file's counts include held units, as a shelf does. Stockade's own export has what is available.
func (t *table) countsHeldUnits() bool { return !t.hasAny(fieldStockSeen, fieldExported) }

// planStock returns nil if the stock stays as it is.
func (c *catalogRun) planStock(it *item, sku *shop.SKU) (stock *wire.StockAdjustment, ok bool) {
	// "Out of stock" contradicts a live count, and is too little to be a SKU's first one.
	if it.soldOut && sku != nil && sku.Available > 0 {
		it.stock = wire.Set[int64](0)
	}
	units, held := it.stock.Value, int64(0)
	if sku != nil && c.countsHeldUnits() {
		held = sku.Held
	}
	set := func(expected *int64) *wire.StockAdjustment {
		return &wire.StockAdjustment{SetAvailable: &units, Expected: expected, Reason: c.delivery.reason()}
	}
	switch mode := c.opts.Stock; {
	case !it.stock.Sent, sku != nil && it.seen == it.stock:
		return nil, true
	case sku == nil, !sku.EverCounted():
		return set(new(int64)), true
	case mode == AddStock && units != it.seen.Value:
		return &wire.StockAdjustment{Delta: new(units - it.seen.Value), Reason: c.delivery.reason()}, true
	case mode == AddStock, mode == SkipStock, units == sku.Available+held:
		return nil, true
	case mode == SetStock:
		if units < held {
			c.report.note(it.Position, "more units are held than the file counts, so none is available. A hold that ends gives its units back, so count again then",
				fmt.Sprintf("%q has %d in the file and %d held", it.sku, units, held))
		}
		if max(0, units-held) == sku.Available {
			return nil, true
		}
		return set(nil), true
	case it.seen == wire.Set(sku.Available):
		return set(new(sku.Available)), true
	}
	c.report.Differences = append(c.report.Differences, Remark{it.Position, it.difference(sku.Available, held)})
	return nil, false
}

func (it *item) difference(available, held int64) string {
	switch {
	case it.seen.Sent:
		return fmt.Sprintf("%q was edited from %d to %d, and has moved to %d since the export", it.sku, it.seen.Value, it.stock.Value, available)
	case held > 0:
		return fmt.Sprintf("%q has %d in the file, and %d available and %d held", it.sku, it.stock.Value, available, held)
	}
	return fmt.Sprintf("%q has %d in the file and %d available", it.sku, it.stock.Value, available)
}
