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
			counts = append(counts, it.sku+"\t"+integer(it.stock.Value)+shelvesText(it.shelves))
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
